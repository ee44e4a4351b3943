"""What the tests do in GIMP 3's own Python, which has no NumPy."""

import json
import subprocess
from pathlib import Path

import gi

gi.require_versions({"Gimp": "3.0", "Gegl": "0.4"})
from gi.repository import Gegl, Gimp, Gio, GLib  # noqa: E402

QUIETLY = Gimp.RunMode.NONINTERACTIVE
REPLACE = Gimp.ChannelOps.REPLACE


class Refused(Exception):
    pass


def main(function, arguments):
    Gegl.init(None)
    Path("returned.json").write_text(json.dumps(globals()[function](*arguments)))


def open_image(name):
    image = Gimp.file_load(QUIETLY, Gio.File.new_for_path(name))
    return image, image.get_layers()[0]


def save(image, name):
    assert Gimp.file_save(QUIETLY, image, Gio.File.new_for_path(name))


def pixels_of(drawable, encoding=None):
    buffer = drawable.get_buffer()
    return buffer.get(buffer.get_extent(), 1, encoding, Gegl.AbyssPolicy.NONE)


def dump(drawable, name):
    Path(name).write_bytes(pixels_of(drawable))


def configure(config, values):
    for name, value in values.items():
        config.set_property(name, Gegl.Color.new(value) if name == "color" else value)


def call(step, drawables, run_mode=QUIETLY, image=None, **values):
    """Returns the procedure's values, with the report parsed."""
    procedure = Gimp.get_pdb().lookup_procedure(f"plug-in-warpaint-{step}")
    config = procedure.create_config()
    configure(config, {"run-mode": run_mode, "image": image or drawables[0].get_image(), **values})
    config.set_core_object_array("drawables", drawables)
    result = procedure.run(config)
    if result.index(0) != Gimp.PDBStatusType.SUCCESS:
        raise Refused(Gimp.get_pdb().get_last_error())
    layer, report, *rest = (result.index(i) for i in range(1, result.length()))
    return layer, json.loads(report), *rest


def run(drawable, recipe):
    return call("run", [drawable], recipe=recipe)[0]


def new_filter(layer, step, values):
    """It is updated here and again when it is applied, as by Script-Fu."""
    live = Gimp.DrawableFilter.new(layer, f"warpaint:{step}", "")
    configure(live.get_config(), values)
    live.update()
    return live


def add_filter(layer, step, values):
    live = new_filter(layer, step, values)
    layer.append_filter(live)
    return live


def merged(image):
    """The layers of a copy, with their filters merged."""
    layers = image.duplicate().get_layers()
    for layer in layers:
        layer.merge_filters()
    return layers


def filter_files(names, recipes):
    """Dumps what the procedure, the live filter and the merged one make of each."""
    for name in names:
        image, layer = open_image(name)
        for index, recipe in enumerate(recipes):
            result = run(layer, recipe)
            dump(result, f"{name}.{index}.run")
            image.remove_layer(result)
            live = add_filter(layer, "run", {"recipe": recipe})
            dump(merged(image)[0], f"{name}.{index}.live")
            live.delete()
            copy = layer.copy()
            image.insert_layer(copy, None, 0)
            copy.merge_filter(new_filter(copy, "run", {"recipe": recipe}))
            dump(copy, f"{name}.{index}.merged")
            image.remove_layer(copy)


def filter_in_precision(name, precision, recipe):
    """Returns to 16 bits under the profile's curve."""
    image, layer = open_image(name)
    image.convert_precision(getattr(Gimp.Precision, precision))
    result = run(layer, recipe)
    image.convert_precision(Gimp.Precision.U16_NON_LINEAR)
    dump(result, precision)


def filter_in_precisions(name, precisions, recipe):
    for precision in precisions:
        filter_in_precision(name, precision, recipe)


def call_steps(name, cases):
    _, layer = open_image(name)
    for index, (step, values) in enumerate(cases):
        dump(call(step, [layer], **values)[0], str(index))


def report_defaults(name, steps):
    """Each step's entry in the report of its own procedure, and in that of a recipe."""
    _, layer = open_image(name)
    return [
        [report["results"][0]["steps"][0] for report in reports]
        for reports in ((call(it, [layer])[1], call("run", [layer], recipe=it)[1]) for it in steps)
    ]


def list_arguments(steps):
    pdb = Gimp.get_pdb()
    return {
        step: [
            spec.name for spec in pdb.lookup_procedure(f"plug-in-warpaint-{step}").get_arguments()
        ]
        for step in steps
    }


def refusal(*arguments, **values):
    try:
        call(*arguments, **values)
    except Refused as cause:
        return str(cause)
    raise AssertionError(f"{arguments} {values} ran")


def add_layer(image, name, width, height, parent=None):
    layer = Gimp.Layer.new(
        image, name, width, height, Gimp.ImageType.RGBA_IMAGE, 100, Gimp.LayerMode.NORMAL
    )
    image.insert_layer(layer, parent, 0)
    layer.fill(Gimp.FillType.WHITE)
    return layer


def names_of(items):
    return [item.get_name() for item in items]


def select_and_filter(name, box):
    image, layer = open_image(name)
    image.select_rectangle(REPLACE, *box)
    dump(run(layer, "blur sigma=4"), "layer")
    assert run(layer, "blur sigma=4 target=replace") is None
    dump(layer, "replace")


def check_targets(name):
    """The picture has a dark road along row 100, and one along column 200."""
    image, layer = open_image(name)
    other = add_layer(image, "Other", 20, 10)
    other.set_offsets(5, 7)

    image.set_selected_layers([layer, other])
    call("fill", [layer], x=5, y=5, threshold=40.0, target="selection")
    assert tuple(Gimp.Selection.bounds(image))[1:] == (True, 0, 0, 198, 98)
    assert set(image.get_selected_layers()) == {layer, other} and not image.get_channels()
    Gimp.Selection.none(image)

    call("hough", [layer], target="path", name="Road", **{"max-lines": 2})
    assert names_of(image.get_paths()) == ["Road 1", "Road 2"]
    _, points, _ = image.get_paths()[0].stroke_get_points(image.get_paths()[0].get_strokes()[0])
    assert any(
        all(abs(at - mid) < 4 for at in points[axis::2]) for axis, mid in enumerate([200, 100])
    )

    first, report = call("blur", [other, layer])
    assert [each["source"] for each in report["results"]] == names_of([other, layer])
    assert first.get_name() == "Other – Gaussian Blur" and first.get_offsets()[1:] == (5, 7)
    assert report["results"][0]["layer"] == first.get_id() and len(image.get_layers()) == 4
    assert json.loads(bytes(first.get_parasite("warpaint-recipe").get_data())[:-1])["version"] == 1

    group = Gimp.GroupLayer.new(image, "Group")
    image.insert_layer(group, None, 0)
    member = add_layer(image, "Member", 9, 9, group)
    assert run(member, "sobel place=below").get_parent() == group
    assert not run(group, "blur").is_group()
    assert call("blur", [], image=image, source="merged")[0] == image.get_layers()[0]
    assert run(layer, "hough show=accumulator").get_image() != image

    mask = layer.create_mask(Gimp.AddMaskType.COPY)
    layer.add_mask(mask)
    for asked, used in ("auto", "stored"), ("linear", "linear"):
        report = call("blur", [mask], target="replace", space=asked)[1]
        assert report["results"][0]["steps"][0]["space"] == used, report
    assert pixels_of(run(layer, "blur").get_mask()) == pixels_of(mask)

    image, layer = open_image(name)
    image.convert_indexed(
        Gimp.ConvertDitherType.NONE, Gimp.ConvertPaletteType.GENERATE, 9, False, False, ""
    )
    before = pixels_of(layer, "R'G'B' u8")
    assert "convert=yes" in refusal("blur", [layer])
    assert pixels_of(call("blur", [layer], sigma=0.0, convert=True)[0]) == before
    assert image.convert_indexed(
        Gimp.ConvertDitherType.NONE, Gimp.ConvertPaletteType.MONO, 2, False, False, ""
    )
    sheet = call("fill", [layer], x=0, y=100, color="#010203", convert=True)[0]
    assert (
        pixels_of(sheet)[:4] == bytes(4) and pixels_of(sheet)[100 * 300 * 4 :][:4] == b"\1\2\3\xff"
    )


def check_paint(name):
    image, layer = open_image(name)
    everything = {"x": 0, "y": 0, "threshold": 255.0}
    Gimp.context_set_foreground(Gegl.Color.new("#28c83c"))
    area = image.get_width() * image.get_height()
    assert pixels_of(call("fill", [layer], **everything)[0]) == b"\x28\xc8\x3c\xff" * area
    assert (
        pixels_of(call("fill", [layer], color="#010203", **everything)[0]) == b"\1\2\3\xff" * area
    )
    Gimp.edit_copy([layer])
    pattern = Gimp.Pattern.get_by_name("Clipboard Image")
    painted = call("fill", [layer], pattern=pattern, **everything)[0]
    assert pixels_of(painted) == pixels_of(layer, "R'G'B'A u8")
    assert "no such pattern" in refusal("run", [layer], recipe="fill x=0 y=0 pattern=none")


def check_live_filters_come_along(name):
    image, layer = open_image(name)
    plain = pixels_of(run(layer, "blur"))
    add_filter(layer, "sobel", {})
    result = run(layer, "blur")
    assert pixels_of(result) == plain and not layer.get_visible()
    assert [live.get_operation_name() for live in result.get_filters()] == ["warpaint:sobel"]


def check_refusals(name):
    image, layer = open_image(name)
    other = add_layer(image, "Other", 20, 10)
    other.set_lock_content(True)
    image.clean_all()
    for cause, step, drawables, values in [
        ("unknown step", "run", [layer], {"recipe": "blurr"}),
        ("low=-0.5", "canny", [layer], {"low": -0.5}),
        ("kernel=1,2;3", "convolve", [layer], {"kernel": "1,2;3"}),
        ("locked", "blur", [layer, other], {"target": "replace"}),
        ("one selection", "canny", [layer, other], {"target": "selection"}),
        ("No layer", "blur", [], {"image": image}),
        ("not part of", "blur", [layer.copy()], {}),
        ("/nowhere", "blur", [layer], {"report": "/nowhere/report.json"}),
    ]:
        assert cause in refusal(step, drawables, **values), cause
    assert len(image.get_layers()) == 2 and not image.is_dirty()


def check_orphans(name):
    """As after a Cancel, which ends the plug-in."""
    _, layer = open_image(name)
    loose = layer.copy()
    with subprocess.Popen(["sleep", "60"]) as owner:
        procedure = Gimp.get_pdb().lookup_procedure("extension-warpaint-orphan")
        config = procedure.create_config()
        configure(config, {"process": owner.pid, "item": loose.get_id()})
        procedure.run(config)
        GLib.usleep(300000)
        assert loose.is_valid()
        owner.kill()
    while loose.is_valid():
        GLib.usleep(20000)


def report_of_own_graph(name):
    graph = Gegl.Node()
    source, blur = graph.create_child("gegl:load"), graph.create_child("warpaint:blur")
    source.set_property("path", name)
    blur.set_property("sigma", 2.0)
    source.link(blur)
    blur.process()
    return blur.get_property("sigma-y"), json.loads(blur.get_property("report"))


def write_document(name, document, cases):
    """Two layers for each case, top first: the filter's result, and the filter itself."""
    image, source = open_image(name)
    for step, values in reversed(cases):
        layer = source.copy()
        image.insert_layer(layer, None, 0)
        layer.set_name(step)
        add_filter(layer, step, values)
        Gimp.Layer.new_from_visible(image, image, "drawn").delete()  # which runs the filter
        image.insert_layer(layer.copy(), None, 0)
        image.get_layers()[0].merge_filters()
    image.remove_layer(source)
    save(image, document)


def read_document(document, edits=()):
    """Each filter takes one of the edits. Returns the names of the filters."""
    image, _ = open_image(document)
    for layer, values in zip(image.get_layers()[1::2], edits):
        configure(layer.get_filters()[0].get_config(), values)
        layer.get_filters()[0].update()
    for index, layer in enumerate(merged(image)):
        dump(layer, f"read.{index}")
    return [
        [live.get_operation_name() for live in each.get_filters()] for each in image.get_layers()
    ]


def run_python(name, code):
    image, _ = open_image(name)
    exec(code, {"Gimp": Gimp})
    assert len(image.get_layers()) == 2


def show(name):
    image, layer = open_image(name)
    Gimp.Display.new(image)
    Gimp.displays_flush()
    return image, layer


def tell_on_request(image):
    """Each layer's name, and those of its filters. It goes on until GIMP is ended."""
    while True:
        while not Path("asked").exists():
            GLib.usleep(20000)
        Path("asked").unlink()
        layers = [names_of([layer, *layer.get_filters()]) for layer in image.get_layers()]
        print("told", json.dumps(layers), flush=True)


def wait_for_user(name):
    tell_on_request(show(name)[0])


def open_dialogs(name, steps):
    _, layer = show(name)
    for step in steps:
        refusal(step, [layer], Gimp.RunMode.INTERACTIVE)


def use_bucket(name):
    image, layer = show(name)
    layer.set_name("Stadt")
    dump(
        call("fill", [layer], Gimp.RunMode.INTERACTIVE, threshold=60.0, antialias=False)[0], "sheet"
    )
    tell_on_request(image)
