"""Files that a recipe names: depth maps, hints, and the picture that is painted into."""

import numpy as np
from numpy.testing import assert_array_equal
from pictures import load, noise, save


def save_page():
    page = np.full((60, 100), 255, np.uint8)
    page[:, 48:52] = 0
    save(page, "page.png")


def test_hints_colour_a_grey_scan(warpaint):
    save_page()
    strokes = np.zeros((50, 90, 4), np.uint8)
    strokes[20:30, 10:20], strokes[20:30, 70:80] = (255, 0, 0, 255), (0, 0, 255, 90)
    save(strokes, "strokes.png")
    warpaint.run("page.png -o out.png -- fill hints=layer:strokes.png ink=keep")
    assert "lined up at the top left" in warpaint.log
    assert_array_equal(load("out.png")[55, [0, 50, 99]], [[255, 0, 0], [0, 0, 0], [0, 0, 255]])


def test_into_goes_on_with_a_file(warpaint):
    save_page()
    fill = "-- fill y=5 grow=4 convert=yes"
    warpaint(f"page.png -o first.png {fill} x=5 color=#ff0000 into=none.png")
    warpaint(f"page.png -o second.png {fill} x=95 color=#0000ff into=first.png")
    assert_array_equal(load("second.png")[9, 49:51], [[255, 0, 0, 255], [0, 0, 255, 255]])
    before = load("first.png")
    warpaint.refuses(f"page.png -o first.png {fill} x=95 into=first.png", "input")
    assert_array_equal(load("first.png"), before)


def test_an_into_file_of_another_size_is_told(warpaint):
    save_page()
    save(np.full((80, 120, 4), 255, np.uint8), "large.png")
    report = warpaint.report("page.png -o out.png --report - -- fill x=5 y=5 into=large.png")
    warning = report["results"][0]["warning"]
    assert "large.png is 120×80 and the source 100×60" in warning and warning in warpaint.log
    assert load("out.png").shape[:2] == (60, 100)


def test_a_depth_map_must_be_there_and_cover(warpaint):
    save(noise(3), "in.png")
    save(np.zeros((3, 3), np.uint8), "small.png")
    lens = "in.png -o out.png -- lens-blur depth="
    warpaint.refuses(lens + "layer:none.png", "no such file", status=2)
    warpaint.refuses(lens + "selection", "no selection", status=2)
    warpaint.refuses(lens + "layer:small.png", "do not cover")
