"""Results and reports of recipes, with SciPy as the judge."""

import csv
import os
from pathlib import Path

import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from pictures import load, noise, save, sky, town
from scipy import ndimage

from cli.command import SHIFT, files, shifted


def check_many_files(warpaint, device, **options):
    random = np.random.default_rng(5)
    kernel = random.random((10, 10))
    np.savetxt("kernel.txt", kernel)
    Path("in").mkdir()
    for index in range(40):
        tifffile.imwrite(f"in/{index:02}.tif", random.random((300, 200 + index % 3), np.float32))
    for method in "direct", "fft":
        recipe = f"convolve kernel=file:kernel.txt method={method} device={device}"
        report = warpaint.report(f"in -o out -j 8 --report - -- {recipe}", **options)
        assert report["device"] == device
        assert [each["output"] for each in report["results"]] == [f"out/{n}" for n in files("in")]
        for name in files("in"):
            source = tifffile.imread(f"in/{name}").astype(float)
            expected = ndimage.convolve(source, kernel / kernel.sum(), mode="nearest")
            assert_allclose(tifffile.imread(f"out/{name}"), expected, atol=1e-5)


def test_many_files_on_the_cpu(warpaint):
    check_many_files(warpaint, "cpu")


def test_many_files_on_the_gpu(warpaint):
    warpaint.need_gpu()
    check_many_files(warpaint, "cuda")


def test_every_step_agrees_on_the_gpu(warpaint):
    warpaint.need_gpu()
    save(town(), "in/town.png")
    save(sky([(40, 30), (90, 70)]), "in/sky.png")
    filters = "blur", "box-blur", "sobel", "canny", "deconvolve iterations=5", "unsharp"
    filters += "median radius=5", "selective-blur", "denoise noise=0.03"
    for recipe in *filters, "hough", "fill x=1 y=1", "stars":
        for device in "cpu", "cuda":
            warpaint(f"in -o {device} --precision 8 -- {recipe} device={device}")
        for name in files("in"):
            assert_allclose(load(f"cuda/{name}"), load(f"cpu/{name}"), atol=1, err_msg=recipe)


def test_more_files_than_wait_at_once(warpaint):
    for index in range(1100):
        save(noise(side=4, seed=index), f"in/{index:04}.png")
    report = warpaint.report(f"in -o out --report - -- {SHIFT}")
    assert [each["source"] for each in report["results"]] == [f"in/{n}" for n in files("in")]
    assert_array_equal(load("out/1099.png"), shifted(load("in/1099.png")))


def test_gpu_faults(warpaint):
    mock = warpaint.with_mock()
    save(noise(3, side=400), "in.png")
    Path("orders").write_text("no card today")
    warpaint.refuses("in.png -o out.png -- blur device=cuda", "no card today", status=2, **mock)
    Path("orders").write_text("2 1")
    warpaint.refuses("in.png -o out.png -- blur device=cuda", "in.png", "planted fault", **mock)
    assert not Path("out.png").exists()

    # Enough work that `auto` wants the GPU, however many cores there are.
    slow = "convolve kernel=disc:30 method=direct"
    names = [f"{index}.png" for index in range(100)]
    for name in names:
        os.link("in.png", name)
    Path("orders").write_text("2 1")
    warpaint.run(f"{' '.join(names)} -o out -j 1 -- {slow}", **mock)
    assert warpaint.log == "warpaint: The CPU took over: planted fault\n"
    warpaint(f"in.png -o cpu.png -- {slow} device=cpu")
    for name in names:
        assert_array_equal(load(f"out/{name}"), load("cpu.png"))


def test_overlays_and_targets(warpaint):
    save(town(), "in.png")
    warpaint("in.png -o over.png -- hough max-lines=4")
    over = load("over.png")
    assert_array_equal(over[:90, :190], town()[:90, :190])
    assert (over[90:110, 50] == [255, 0, 0]).all(axis=1).any()

    fill = "fill x=200 y=5 color=#0000ff"
    road = (town() == 60).all(axis=2)
    warpaint(f"in.png -o sheet.png -- {fill} target=layer")
    assert_array_equal(load("sheet.png")[..., 3], 255 * road)
    warpaint(f"in.png -o mask.png -- {fill} target=selection")
    assert_array_equal(load("mask.png"), 255 * road)
    warpaint("in.png -o votes.png -- hough show=accumulator angle-step=1")
    assert load("votes.png").shape[1] == 180

    save(town()[..., 0], "gray.png")
    warpaint(f"gray.png -o color.png -- {fill} convert=yes")
    expected = np.where(road[..., None], [0, 0, 255], town()[..., :1])
    assert_array_equal(load("color.png"), expected)


def test_pictures_as_kernels_and_patterns(warpaint):
    save(noise(3), "in.png")
    save(np.uint8([[255, 0, 0]]), "kernel.png")
    warpaint("in.png -o out.png -- convolve kernel=layer:kernel.png edge=wrap")
    assert_array_equal(load("out.png"), shifted(noise(3)))
    save(np.zeros((48, 96, 3), np.uint8), "black.png")
    warpaint("black.png -o out.png -- fill x=0 y=0 pattern=in.png")
    assert_array_equal(load("out.png"), np.tile(noise(3), (1, 2, 1)))


def test_report_alone(warpaint):
    save(town(), "in.png")
    report = warpaint.report("in.png missing.png -- hough device=cpu", status=1)
    assert (report["version"], report["device"]) == (1, "cpu")
    assert set(report["ms"]) == {"read", "compute", "write"}
    found, missing = report["results"]
    assert (found["source"], found["output"], found["error"]) == ("in.png", None, None)
    assert {round(line["theta"]) % 180 for line in found["steps"][0]["lines"]} == {0, 90}
    assert "No such file" in missing["error"]
    assert files() == ["in.png"]


def test_names_stay_text_in_reports(warpaint):
    names = ["=1+1.png", "@sum.png", 'a,"b"\n.png', "étoile.png", os.fsdecode(b"caf\xe9.png")]
    for name in names:
        save(sky([(40, 30)]), name)
    warpaint([*names, "--report", "stars.CSV", "--", "stars", "max-stars=1"])
    with open("stars.CSV", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["source"] for row in rows] == [
        "'=1+1.png",
        "'@sum.png",
        *names[2:4],
        "caf\ufffd.png",
    ]
    assert_allclose([float(row["x"]) for row in rows], 40, atol=0.1)
    results = warpaint.report([*names, "-o", "out", "--report", "-", "--", "blur"])["results"]
    assert [each["source"] for each in results][:4] == names[:4]
    assert files("out") == sorted(names)


def test_the_median_has_scipys_bits(warpaint):
    random = np.random.default_rng(3)
    Path("in").mkdir()
    for kind in "uint8", "uint16", "float32":
        tifffile.imwrite(f"in/{kind}.tif", (random.random((40, 50)) * 255).astype(kind))
    for radius, percentile in (2, 50), (6, 12.34), (11, 100):
        y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
        disc = x * x + y * y <= radius * radius + radius
        warpaint(f"in -o {radius} -- median radius={radius} percentile={percentile} edge=mirror")
        for name in files("in"):
            wanted = ndimage.percentile_filter(
                tifffile.imread(f"in/{name}"), percentile, footprint=disc
            )
            assert_array_equal(tifffile.imread(f"{radius}/{name}"), wanted)
