"""What a batch saves and reports when all goes well."""

import csv
import json
import os
from pathlib import Path

import numpy as np
from headless import batch, report
from PIL import Image
from pictures import load, noise, page, save, sky, town

# Moves the picture one pixel to the left, so the exact result is known at every precision.
SHIFT = "convolve kernel=1,0,0 edge=wrap space=stored"
COUNT_IMAGES = '(gimp-message (string-append "open: " (number->string (car (gimp-image-list)))))'


def shifted(pixels):
    return np.roll(pixels, -1, axis=1)


def outputs(folder):
    summary = report(folder)
    assert (summary["version"], summary["status"], summary["failed"]) == (1, "ok", 0), summary
    return [entry["output"] for entry in summary["files"]]


def test_formats_keep_precision_and_alpha(gimp):
    exact = {
        "alpha.png": noise(4) | np.uint8([0, 0, 0, 1]),
        "deep.png": noise().astype(np.uint16) * 251,
        "float.tif": noise().astype(np.float32) / 64 - 1,
        "plain.BMP": noise(3),
    }
    for name, pixels in exact.items():
        save(pixels, f"in/{name}")
    save(Image.fromarray(noise() > 127), "in/bits.png")
    save(Image.fromarray(noise(3)).quantize(16), "in/palette.gif")
    save(town(), "in/photo.jpg", progressive=True)
    Path("in/vector.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">'
        '<rect width="4" height="8" fill="#00f"/></svg>'
    )
    log = gimp.run(batch("in/*", "new/out", SHIFT), COUNT_IMAGES)

    names = [*exact, "bits.png", "palette.gif.png", "photo.jpg", "vector.svg.png"]
    assert outputs("new/out") == sorted(f"new/out/{name}" for name in names)
    assert sorted(os.listdir("new/out")) == sorted([*names, "warpaint-batch.json"])
    for name, pixels in exact.items():
        np.testing.assert_allclose(load(f"new/out/{name}"), shifted(pixels), atol=1e-5)
    for name, result in ("bits.png", "bits.png"), ("palette.gif", "palette.gif.png"):
        assert (load(f"new/out/{result}", "RGB") == shifted(load(f"in/{name}", "RGB"))).all()
    assert abs(load("new/out/photo.jpg") - shifted(load("in/photo.jpg"))).mean() < 2
    assert load("new/out/vector.svg.png")[4, 2:4].tolist() == [[0, 0, 255, 255], [0, 0, 0, 0]]
    assert "open: 0" in log and "leaked" not in log


def test_sheets_pictures_and_targets(gimp):
    save(town(), "town.bmp")
    cut_out = np.dstack([town(), np.full((300, 300), 255, np.uint8)])
    cut_out[:40, :40, 3] = 0
    save(cut_out, "cut-out.png")
    log = gimp.run(
        batch("{town.bmp,cut-out.png}", "sheet", "hough color=#00ff00 width=3"),
        batch("town.bmp", "picture", "hough show=accumulator"),
        batch("town.bmp", "replace", SHIFT + " target=replace"),
        batch("town.bmp", "paths", "hough target=path"),
        batch("town.bmp", ".", "hough target=none"),
        COUNT_IMAGES,
        """(let ((image (car (gimp-file-load 1 "paths/town.bmp.xcf" "xcf"))))
             (gimp-message (string-append "paths: "
               (number->string (car (gimp-image-get-vectors image))))))""",
    )
    for name, before in ("town.bmp", town()), ("cut-out.png", cut_out):
        after = load(f"sheet/{name}")
        assert after.shape == before.shape
        assert after[100, 50, :3].tolist() == [0, 255, 0]
        assert abs(after[120:, :180] - before[120:, :180]).max() == 0
    assert load("sheet/cut-out.png")[10, 10, 3] == 0
    assert outputs("picture") == ["picture/town.bmp.png"]
    accumulator = load("picture/town.bmp.png")
    assert (accumulator.shape[1], accumulator.max()) == (720, 65535)
    assert (load("replace/town.bmp") == shifted(town())).all()
    assert outputs(".") == [None]
    assert len(report(".")["files"][0]["report"]["results"][0]["steps"][0]["lines"]) == 2
    assert "open: 0" in log and "paths: 2" in log


def test_a_selection_counts(gimp):
    save(noise(3), "in.png")
    gimp.run(
        """(let ((image (car (gimp-file-load 1 "in.png" "png"))))
             (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 4 6 10 8)
             (gimp-file-save 1 image (car (gimp-image-get-active-layer image)) "in.xcf" "xcf"))""",
        batch("in.xcf", "out", SHIFT),
        """(let ((image (car (gimp-file-load 1 "out/in.xcf" "xcf"))))
             (gimp-file-save 1 image (car (gimp-image-flatten image)) "flat.png" "png"))""",
    )
    wanted = noise(3)
    wanted[6:14, 4:14] = shifted(wanted)[6:14, 4:14]
    assert (load("flat.png", "RGB") == wanted).all()


def test_layers(gimp):
    save(noise(3), "ground.png")
    save(noise(3, seed=2, side=16), "patch.png")
    gimp.run(
        """(let* ((image (car (gimp-file-load 1 "ground.png" "png")))
                  (patch (car (gimp-file-load-layer 1 image "patch.png"))))
             (gimp-image-insert-layer image patch 0 0)
             (gimp-file-save 1 image patch "two.xcf" "xcf")
             (gimp-file-save 1 image patch "two.psd" "psd"))""",
        batch("two.*", "out", SHIFT),
        batch("ground.png", "kernel", "convolve kernel=layer:Background"),
        """(let ((image (car (gimp-file-load 1 "out/two.xcf" "xcf"))))
             (gimp-message (string-append "layers: "
               (number->string (car (gimp-image-get-layers image))))))""",
    )
    visible = noise(3)
    visible[:16, :16] = noise(3, seed=2, side=16)
    assert outputs("out") == ["out/two.psd.png", "out/two.xcf"]
    assert (load("out/two.psd.png", "RGB") == shifted(visible)).all()
    assert "layers: 3" in gimp.log
    assert load(outputs("kernel")[0]).std() < noise(3).std() / 4


def test_awkward_names(gimp):
    names = ['a "b" \\c.png', "it's [1] %s.png", "-größe 星.png", "two\nlines.png"]
    for name in names:
        save(noise(), f"scans [2]/{name}")
    Path("scans [2]/folder.png").mkdir()
    gimp.run(batch("~/scans [[]2]/{*,-*}.png", '~/résultats "x"', SHIFT))
    assert [Path(path).name for path in outputs('résultats "x"')] == sorted(names)
    for name in names:
        assert (load(f'résultats "x"/{name}') == shifted(noise())).all()


def test_one_report_for_all_files(gimp):
    save(sky([(30, 40), (100, 90)]), '=a,"1".png')
    save(sky([(70, 20)]), "b.png")
    Path("c.png").write_text("no picture")
    gimp.run(
        batch("*.png", "out", "stars snr=20 target=none report=out/all.CSV"),
        batch("b.png", "out", "stars snr=20 source=layers target=none report=layers.csv"),
        batch("*.png", "out", "stars snr=20 target=none report=all.json"),
    )
    rows = list(csv.DictReader(Path("out/all.CSV").read_text().splitlines()))
    assert [(row["source"], round(float(row["x"]))) for row in rows] == [
        ('\'=a,"1".png', 30),
        ('\'=a,"1".png', 100),
        ("b.png", 70),
    ]
    assert Path("layers.csv").read_text().splitlines()[1].startswith('"b.png: Background",')
    assert json.loads(Path("all.json").read_text()) == report("out")
    assert (report("out")["matched"], report("out")["failed"]) == (3, 1)


def test_a_batch_straightens_and_lists_the_angles(gimp):
    save(page(3), "a.png")
    save(page(0), "b.png")
    gimp.run(batch("*.png", "out", "straighten corners=transparent report=out/angles.csv"))
    rows = list(csv.DictReader(Path("out/angles.csv").read_text().splitlines()))
    assert [(row["source"], round(float(row["angle"]), 1)) for row in rows] == [
        ("a.png", 3),
        ("b.png", 0),
    ]
    turned = load("out/a.png", "LA")
    assert (turned[0, 0, 1], turned[320, 250, 1]) == (0, 255)
    assert abs(turned[..., 0] - np.asarray(page(0)))[60:-60, 40:-40].mean() < 5
