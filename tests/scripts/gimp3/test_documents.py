"""The operations in real GIMP 3, which stores their properties in the image's file."""

import re
from pathlib import Path

import numpy as np
from headless import PROJECT
from numpy.testing import assert_allclose, assert_array_equal
from pictures import load, noise, save, stripes, town

from .program import HERE
from .test_procedures import by_command, dumped, spell

# What GIMP sends beside these must not get in their way.
CASES = [
    ("blur", {"sigma": 6.0}),
    ("blur", {"sigma": 6.0, "sigma-y": 3.0}),
    ("box-blur", {"radius": 7}),
    ("canny", {"low": 0.3, "high": 0.4, "sigma": 1.3}),
    ("denoise", {"noise": 0.05}),
    ("fill", {"x": 3, "y": 4, "threshold": 40.1, "color": "#28c83c"}),
    ("hough", {"min-votes": 250.0, "rho-step": 0.01, "angle-step": 45.0, "width": 0.1}),
    ("median", {"percentile": 33.3}),
    ("deconvolve", {"kernel": "disc:2", "noise": 1e30, "iterations": 2}),
    ("straighten", {"angle": -1.0}),
    ("background", {"size": 80.0}),
    ("lens-blur", {"radius": 4.5, "blades": 5, "highlights": 2.0}),
]

# Layers that `stars` left as they were, wrongly: it missed a star beside a dark bar.
CORRECTED = {("first-release.xcf", 16), ("unset-numbers.xcf", 22)}


def assert_as_by_command(gimp, cases):
    for index, (step, values) in enumerate(cases):
        recipe = spell(step, values) + " flatten" * (step in ("fill", "hough"))
        wanted = by_command(gimp, "in.png", recipe)
        live = dumped(f"read.{2 * index + 1}", wanted).astype(int)
        assert_allclose(live, wanted, atol=1, err_msg=recipe)


def assert_keeps_its_pixels(gimp, document, levels):
    """Returns the names of its filters."""
    names = gimp.inside("read_document", str(document))
    assert not any(names[::2]) and all(names[1::2])
    for index in range(0, len(names), 2):
        then, now = (np.fromfile(f"read.{index + below}", np.uint8) for below in (0, 1))
        if (Path(document).name, index) in CORRECTED:
            save(then.reshape(32, 40, 3), "then.png")
            then = by_command(gimp, "then.png", "stars max-stars=1").ravel()
        assert_allclose(now.astype(int), then, atol=levels, err_msg=f"{document} {index}")
    return [name for (name,) in names[1::2]]


def test_filters_are_saved_reopened_and_edited(gimp):
    save(town() + noise(3, side=300) // 16, "in.png")
    cases = [*CASES, ("run", {"recipe": "blurr"})]
    gimp.inside("write_document", "in.png", "a.xcf", cases)
    assert "unknown step" in gimp.log
    for said in b"unknown step", b"device_name":
        assert said not in Path("a.xcf").read_bytes()

    assert assert_keeps_its_pixels(gimp, "a.xcf", 0) == [f"warpaint:{step}" for step, _ in cases]
    assert_as_by_command(gimp, CASES)

    edits = [{"sigma": 2.0}, {"sigma": 1.0}, {"radius-y": 1}, {"low-auto": True, "high": -1.0}]
    gimp.inside("read_document", "a.xcf", edits)
    edited = [(step, values | edit) for (step, values), edit in zip(CASES[:3], edits)]
    assert_as_by_command(gimp, [*edited, ("canny", {"sigma": 1.3})])


def test_stored_documents_keep_their_pixels(gimp):
    """inside.write_document() made them. A new operation comes with a further one."""
    names = set()
    for document in HERE.glob("documents/*.xcf"):
        names.update(assert_keeps_its_pixels(gimp, document, 1))
    frozen = (PROJECT / "tests/gegl/properties.txt").read_text()
    assert names == set(re.findall(r"^warpaint:\S+", frozen, re.M))


def test_an_xcf_file_reaches_no_other(gimp):
    save(stripes(3), "in.png")
    here = Path.cwd()
    filters = {
        "report": ("run", "recipe", f"blur edge=wrap report={here}/notes.txt"),
        "new": ("run", "recipe", f"stars report={here}/new.csv"),
        "recipe": ("run", "recipe", f"blur stars kernel=file:{here}/kernel.txt"),
        "kernel": ("convolve", "kernel", f"file:{here}/kernel.txt"),
    }
    gimp.script(
        "".join(
            f"""(let* ((image (car (gimp-file-load 1 "in.png")))
                   (layer (vector-ref (car (gimp-image-get-layers image)) 0)))
              (gimp-drawable-append-new-filter layer "warpaint:{name}" "" LAYER-MODE-REPLACE 1.0 "{key}" "{value}")
              (gimp-file-save 1 image "{document}.xcf"))"""
            for document, (name, key, value) in filters.items()
        )
    )
    Path("notes.txt").write_text("mine")
    Path("kernel.txt").write_text("1,1")
    gimp.script(
        "".join(
            f"""(let ((image (car (gimp-file-load 1 "{document}.xcf"))))
              (gimp-image-flatten image)
              (gimp-file-save 1 image "{document}.png"))"""
            for document in filters
        )
    )

    assert Path("notes.txt").read_text() == "mine" and not Path("new.csv").exists()
    assert "report= is ignored" in gimp.log and "kernel=file: is refused" in gimp.log
    assert_allclose(load("report.png", "RGB"), 187.5, atol=0.6)
    for document in "recipe", "kernel":
        assert_array_equal(load(f"{document}.png", "RGB"), stripes(3))


def test_a_plug_ins_own_graph_reads_as_elsewhere(gimp):
    save(noise(3), "in.png")
    follower, report = gimp.inside("report_of_own_graph", "in.png")
    assert follower == report["results"][0]["steps"][0]["sigma-y"] == 2


def test_the_gegl_command_keeps_its_files(gimp):
    save(stripes(3), "in.png")
    Path("kernel.txt").write_text("1,1")
    recipe = "recipe=convolve kernel=file:kernel.txt edge=wrap report=report.json"
    gimp.run("gegl", "in.png", "-o", "out.png", "--", "warpaint:run", recipe)
    assert '"convolve"' in Path("report.json").read_text()
    assert_allclose(load("out.png", "RGB"), 187.5, atol=0.6)
