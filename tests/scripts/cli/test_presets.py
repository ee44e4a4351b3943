"""The stock presets, and muted steps."""

import re

from numpy.testing import assert_array_equal
from pictures import load, save, town


def assert_same(warpaint, first, second):
    warpaint(f"in.png -o first.png {first}")
    warpaint(f"in.png -o second.png {second}")
    assert_array_equal(load("first.png"), load("second.png"))


def test_each_preset_runs_and_keeps_the_image_opaque(warpaint):
    save(town(), "in.png")
    warpaint.refuses("in.png --preset nothing", "unknown preset", "Clean a Scan", status=2)
    names = re.search("The presets are (.*)", warpaint.log)[1].split(", ")
    assert len(names) >= 20
    for name in names:
        warpaint.run(f"in.png -o out.png --preset '{name}'", 0)
        result = load("out.png")
        assert result.shape[:2] == town().shape[:2] and (result[..., 3:] == 255).all(), name


def test_words_change_a_preset_and_follow_it(warpaint):
    save(town(), "in.png")
    glow = "blur sigma={} flatten mode=screen opacity={}"
    assert_same(warpaint, "--preset Glow", "-- " + glow.format(12, 70))
    assert_same(
        warpaint,
        "--preset GLOW -- opacity=30 sigma=2 sobel sigma=1",
        f"-- {glow.format(2, 30)} sobel sigma=1",
    )
    assert_same(warpaint, "--preset remove-dust", "-- median radius=1 shape=square")
    for words in "radius=2: unknown option. blur takes sigma", "; flatten takes mode":
        warpaint.refuses("in.png --preset glow -- radius=2", words, status=2)


def test_a_muted_step_is_left_out(warpaint):
    save(town(), "in.png")
    assert_same(warpaint, "-- hough mute=yes blur mute=no", "-- blur")
    warpaint.refuses("in.png -- blur mute=yes", "Every step", status=2)
    warpaint.refuses("in.png -- blur mute=maybe sobel", "mute=maybe", status=2)
