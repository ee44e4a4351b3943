"""The examples, with the same checks for Script-Fu and Python-Fu."""

import csv
import os
from pathlib import Path

import numpy as np
from headless import Skip, call
from PIL import Image
from pictures import load, page, save, sky, town

STARS = {"frames/1.png": [(30.3, 40.6), (100, 90.5)], "frames/2 é.png": [(70.8, 20.2)]}


def in_python(gimp, name, *arguments):
    if not gimp.python:
        raise Skip("WARPAINT_PYGIMP names no Python with pygimp; tools/build-pygimp makes one")
    return gimp.run(call(f"python-fu-{name} RUN-NONINTERACTIVE", *arguments))


def measure_tilt(path):
    """The angle at which the rows of text differ most from the gaps between them."""
    ink = Image.fromarray(255 - load(path, "L").astype(np.uint8))
    angles = np.arange(-6, 6.01, 0.2)
    contrasts = [np.asarray(ink.rotate(-angle)).sum(axis=1).var() for angle in angles]
    return angles[np.argmax(contrasts)]


def check_straighten(run):
    Path("scans").mkdir()
    Path("scans/bad.png").write_text("no picture")
    save(page(4), "scans/grey.png")
    save(page(-3).convert("1", dither=Image.NONE), "scans/ink.tif")
    save(page(2), "scans/pages.tif", save_all=True, append_images=[page(1)])
    log = run("scans/*", "out")
    assert "Not straightened: scans/bad.png" in log and "Not straightened: scans/pages.tif" in log
    assert sorted(os.listdir("out")) == ["straight-grey.png", "straight-ink.tif"]
    for name, tilt in ("grey.png", 4), ("ink.tif", -3):
        assert abs(measure_tilt(f"scans/{name}") - tilt) < 0.3
        assert abs(measure_tilt(f"out/straight-{name}")) < 0.3
        assert load(f"out/straight-{name}", "L")[:3].min() == 255


def check_list_stars(run):
    """`run` returns rows that start with the file, x and y."""
    for path, stars in STARS.items():
        save(sky(stars), path)
    Path("frames/0.png").write_text("no picture")
    rows = run("frames/*.png", 'my "lists"')
    assert [row[0] for row in rows] == [path for path, stars in STARS.items() for _ in stars]
    places = [(float(row[1]), float(row[2])) for row in rows]
    np.testing.assert_allclose(places, sum(STARS.values(), []), atol=0.1)


def check_night_lights(run):
    save(town(), "town.png")
    run("town.png", "night.png")
    night = load("night.png")
    for road in night[100, 20:180], night[120:280, 200]:
        red, green, blue = road.T
        assert (red > 200).all() and (blue < 70).all()
        assert (abs(green / red - 0xB0 / 0xFF) < 0.1).all()
    far = np.s_[150:, :150]
    assert (night[far] < town()[far] / 2).all() and night[far].min() > 20
    assert night[110, 20:150, 0].mean() > night[far][..., 0].mean() + 15  # the glow


def test_script_fu_straighten(gimp):
    check_straighten(lambda *arguments: gimp.run(call("example-straighten", *arguments)))


def test_script_fu_list_stars(gimp):
    def run(pattern, folder):
        gimp.run(call("example-list-stars", pattern, folder))
        return list(csv.reader(Path(folder, "stars.csv").read_text("utf-8").splitlines()))[1:]

    check_list_stars(run)


def test_script_fu_night_lights(gimp):
    check_night_lights(lambda *arguments: gimp.run(call("example-night-lights", *arguments)))


def test_python_fu_straighten(gimp):
    check_straighten(lambda *arguments: in_python(gimp, "straighten", *arguments))


def test_python_fu_list_stars(gimp):
    def run(*arguments):
        log = in_python(gimp, "list-stars", *arguments)
        assert "frames/0.png: GIMP cannot load" in log
        return [line.split("\t") for line in log.splitlines() if line.count("\t") == 3]

    check_list_stars(run)


def test_python_fu_night_lights(gimp):
    check_night_lights(lambda *arguments: in_python(gimp, "night-lights", *arguments))
