"""The procedures, in headless GIMP 3."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import tifffile
from headless import Gimp, batch, manual_blocks
from numpy.testing import assert_allclose, assert_array_equal
from pictures import load, noise, save, sky, town
from profiles import PROPHOTO, gamma, gray_profile, rgb_profile, table

WIDE = rgb_profile(gamma(461 / 256), primaries=PROPHOTO)
JOB_OPTIONS = "device memory threads source target name place hide-source convert report from into"


def dumped(name, like):
    return np.fromfile(name, like.dtype).reshape(like.shape)


def by_command(gimp, name, recipe):
    gimp.warpaint([name, "-o", "wanted.tif", "--overwrite", "--", *recipe.split()])
    return tifffile.imread("wanted.tif")


def save_wide_16(name):
    pixels = np.random.default_rng(5).integers(0, 65536, (140, 150, 3), np.uint16)
    tifffile.imwrite(name, pixels, extratags=[(34675, 7, len(WIDE), WIDE)])


def test_every_front_end_gives_the_same_pixels(gimp):
    save(noise(3, side=150), "in/srgb.png")
    save(noise(4, side=150) | np.uint8([0, 0, 0, 1]), "in/alpha.png")
    save(noise(3, side=150), "in/wide.png", icc_profile=WIDE)
    save(noise(side=150), "in/gray.png", icc_profile=gray_profile(table(1.5)))
    save_wide_16("in/wide-16.tif")
    names = sorted(map(str, Path("in").iterdir()))
    recipes = [
        "blur sigma=3 device=cpu",
        "median unsharp device=cpu",
        "fill x=5 y=5 threshold=150 color=#28c83c opacity=70 flatten device=cpu",
    ]
    gimp.inside("filter_files", names, recipes)
    has_older = (gimp.build / "plugins/gimp2/warpaint").exists() and shutil.which(
        "gimp-console-2.10"
    )
    if has_older:
        older = Gimp(gimp.build, Path("older").resolve())
        older.run(*[batch("in/*.png", str(index), recipe) for index, recipe in enumerate(recipes)])
    for name in names:
        for index, recipe in enumerate(recipes):
            wanted, case = by_command(gimp, name, recipe), f"{name}: {recipe}"
            for route in "run", "merged":
                assert_array_equal(dumped(f"{name}.{index}.{route}", wanted), wanted, case)
            # A live filter gives floats, and GIMP rounds them.
            level = 1 if wanted.dtype == np.uint8 else 8
            live = dumped(f"{name}.{index}.live", wanted).astype(int)
            assert_allclose(live, wanted, atol=level, rtol=0, err_msg=case)
            if has_older and name.endswith(".png"):
                assert_array_equal(load(f"{index}/{Path(name).name}"), wanted, case)


def test_each_curve_of_a_precision_mixes_light(gimp):
    save_wide_16("in.tif")
    precisions = ["FLOAT_LINEAR", "FLOAT_NON_LINEAR", "FLOAT_PERCEPTUAL", "U32_PERCEPTUAL"]
    gimp.inside("filter_in_precisions", "in.tif", precisions, "blur")
    wanted = by_command(gimp, "in.tif", "blur")
    for name in precisions:
        assert_allclose(dumped(name, wanted).astype(int), wanted, atol=8, rtol=0, err_msg=name)


def spell(step, values):
    words = {True: "yes", False: "no"}
    options = (f"{key}={words[it] if isinstance(it, bool) else it}" for key, it in values.items())
    return " ".join([step, *options])


def test_each_step_takes_its_options_by_name(gimp):
    save(town(), "in.png")
    cases = [
        ("background", {"mode": "divide"}),
        ("straighten", {"angle": -1.0, "corners": "zoom"}),
        ("blur", {"sigma": 6.0}),
        ("blur", {"sigma": 6.0, "sigma-y": 3.0, "edge": "wrap", "space": "perceptual"}),
        ("box-blur", {"radius": 5}),
        ("canny", {"low": 0.1, "high": 0.2}),
        ("convolve", {"kernel": "1,2;0,1", "correlate": True, "normalize": False}),
        ("deconvolve", {"kernel": "disc:2", "iterations": 3, "noise": 0.0}),
        ("denoise", {"strength": 0.5}),
        ("flatten", {"mode": "multiply"}),
        ("median", {"radius": 1, "shape": "square"}),
        ("selective-blur", {"sigma": 1.0}),
        ("sobel", {"show": "x", "device": "cpu", "hide-source": "no"}),
        ("unsharp", {"amount": 2.0}),
    ]
    gimp.inside("call_steps", "in.png", cases)
    for index, case in enumerate(cases):
        wanted = by_command(gimp, "in.png", spell(*case))
        assert_array_equal(dumped(str(index), wanted), wanted, str(case))


def test_arguments_left_out_are_a_recipes_defaults(gimp):
    save(town(), "in.png")
    entries = gimp.inside("report_defaults", "in.png", ["hough", "stars", "lens-blur"])
    assert entries[0][0]["color"] == "#ff0000"
    for own, of_recipe in entries:
        assert own == of_recipe


def listed_in(help):
    return re.findall(r"^  ([a-z-]+)$", help, re.MULTILINE)


def test_each_option_is_an_argument(gimp):
    steps = listed_in(gimp.warpaint("--help").split("\nSteps")[1].split("\nOptions of")[0])
    listed = gimp.inside("list_arguments", [*steps, "run", "info"])
    assert len(steps) > 10 and listed.pop("info") == ["run-mode"]
    assert listed.pop("run") == ["run-mode", "image", "drawables", "recipe"]
    for step, names in listed.items():
        options = listed_in(gimp.warpaint(["--help", step]))
        assert options and names[3:] == options + JOB_OPTIONS.split(), step


def test_findings_come_back_to_script_fu(gimp):
    save(np.uint8(sky([(40, 30), (100, 90)]) >> 8), "sky.png")
    gimp.script("""
        (let* ((image (car (gimp-file-load 1 "sky.png"))) (layers (car (gimp-image-get-layers image)))
               (stars (plug-in-warpaint-stars #:image image #:drawables layers #:report "stars.csv"))
               (soft (vector (car (plug-in-warpaint-blur #:image image #:drawables layers #:sigma 2 #:space "stored"))))
               (seeing (plug-in-warpaint-stars #:image image #:drawables soft #:fwhm -1 #:report "auto.json"))
               (fill (plug-in-warpaint-fill #:image image #:drawables layers #:x 0 #:y 0 #:threshold 255
                                            #:color "#102030" #:antialias FALSE)))
          (call-with-output-file "values" (lambda (port) (write (list (caddr fill) (caddr stars)) port)))
          (call-with-output-file "fill.json" (lambda (port) (display (cadr fill) port))))""")
    pixels, *values = map(float, re.findall(r"[-\d.e+]+", Path("values").read_text()))
    assert_allclose(np.reshape(values, (-1, 4))[:2, :2], [(40, 30), (100, 90)], atol=0.2)
    assert len(values) / 4 == Path("stars.csv").read_text().count("\n") - 1
    measured = json.loads(Path("auto.json").read_text())["results"][0]["steps"][0]
    assert_allclose(measured["fwhm"], 2.355 * np.hypot(1.27, 2), rtol=0.1)
    step = json.loads(Path("fill.json").read_text())["results"][0]["steps"][0]
    assert (pixels, step["color"], step["antialias"]) == (128 * 160, "#102030", "no")


def test_a_selection_has_its_surroundings(gimp):
    source = noise(3, side=400)
    save(source, "in.png")
    gimp.inside("select_and_filter", "in.png", (130, 140, 120, 50))
    wanted = source.copy()
    wanted[140:190, 130:250] = by_command(gimp, "in.png", "blur sigma=4")[140:190, 130:250]
    for name in "layer", "replace":
        assert_allclose(dumped(name, wanted).astype(int), wanted, atol=1, err_msg=name)


def test_sources_targets_and_paint(gimp):
    save(town(), "in.png")
    gimp.inside("check_targets", "in.png")
    save(noise(3, side=600), "noise.png")
    gimp.inside("check_paint", "noise.png")


def test_a_new_layer_takes_live_filters_along(gimp):
    save(town(), "in.png")
    gimp.inside("check_live_filters_come_along", "in.png")


def test_errors_name_their_cause_and_change_nothing(gimp):
    save(town(), "in.png")
    gimp.inside("check_refusals", "in.png")


def test_the_keeper_deletes_an_unfinished_layer(gimp):
    save(noise(3), "in.png")
    gimp.inside("check_orphans", "in.png")


def test_scripts_of_the_manual(gimp):
    save(town(), "in.png")
    script = "".join(manual_blocks("docs/gimp3.md", "scheme"))
    gimp.script(f'(gimp-file-load RUN-NONINTERACTIVE "in.png") {script}')
    assert json.loads(Path("report.json").read_text())["results"][0]["steps"][0]["sigma-y"] == 10
    gimp.inside("run_python", "in.png", "".join(manual_blocks("docs/gimp3.md", "python")))


def test_the_gpu_is_in_the_resident_engine(gimp):
    gimp.warpaint.need_gpu()
    save(noise(3, side=600), "in.png")
    recipe = "blur sigma=3 device=cuda"
    gimp.inside("filter_files", ["in.png"], [recipe])
    assert "CUDA" not in gimp.log
    wanted = by_command(gimp, "in.png", recipe)
    for route in "run", "live", "merged":
        assert_allclose(dumped(f"in.png.0.{route}", wanted).astype(int), wanted, atol=1)
    gimp.script("""(let* ((image (car (gimp-file-load 1 "in.png"))) (layers (car (gimp-image-get-layers image))))
        (plug-in-warpaint-blur #:image image #:drawables layers #:device "cuda" #:report "report.json"))""")
    report = json.loads(Path("report.json").read_text())
    assert report["device"] == "cuda" and report["resident"]
