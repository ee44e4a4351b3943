"""Folders of scans: all pages, one bit, and files that need no turn."""

import csv
import os
from pathlib import Path

import numpy as np
import tifffile
from headless import PROJECT, Skip, manual_blocks
from numpy.testing import assert_allclose, assert_array_equal
from pictures import load, noise, page, save, sky
from PIL import Image, ImageOps

from cli.command import SHIFT, files, shifted
from cli.test_fits import need_astropy


def fax(path, *tilts):
    first, *rest = (page(tilt).convert("1", dither=Image.NONE) for tilt in tilts)
    save(first, path, compression="group4", dpi=(204, 196), save_all=True, append_images=rest)


def rows_of(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_jobs_of_the_manual(warpaint):
    fits = need_astropy()
    fax("scans/fax.tif", 3, 0, -2)
    save(page(0), "scans/level.jpg")
    shade = np.linspace(0.5, 0.9, 500)
    save((np.asarray(page(4)) * shade).astype(np.uint8), "page.jpg", quality=95)
    Path("night").mkdir()
    fits.writeto("night/a.fits", sky([(40, 30), (90, 70), (120, 20)]))
    fits.writeto("m13.fits", sky([(40, 30)]) + 20 * np.arange(160, dtype=np.uint16))
    for script in manual_blocks("docs/scans.md", "sh") + manual_blocks("docs/stars.md", "sh"):
        warpaint.shell(script)

    angles = rows_of("angles.csv")
    assert list(angles[0]) == ["source", "skew", "confidence", "angle", "page"]
    assert [row["page"] for row in angles] == ["1", "2", "3", "1"]
    assert_allclose([float(row["angle"]) for row in angles], [3, 0, -2, 0], atol=0.1)
    assert Path("straight/level.jpg").read_bytes() == Path("scans/level.jpg").read_bytes()
    with tifffile.TiffFile("straight/fax.tif") as file:
        assert [(each.compression, each.bitspersample) for each in file.pages] == [(4, 1)] * 3
        assert {each.get_resolution() for each in file.pages} == {(204, 196)}
    assert Path("straight/fax.tif").stat().st_size < 1.3 * Path("scans/fax.tif").stat().st_size
    with Image.open("straight/fax.tif") as result:
        for index in range(3):
            result.seek(index)
            assert (np.asarray(result) != (np.asarray(page(0)) > 127)).mean() < 0.004

    assert abs(load("clean.png") - np.asarray(page(0))).mean() < 5
    assert_allclose([float(row["fwhm"]) for row in rows_of("stars.csv")], 3, rtol=0.05)
    assert_allclose(np.median(fits.getdata("flat.fits"), axis=0), 5000 + 20 * 79.5, atol=60)


def test_real_scans_at_known_angles(warpaint):
    folder = Path(os.environ.get("WARPAINT_TEST_DATA", PROJECT / "../shared/data"), "scans")
    if not folder.exists():
        raise Skip(f"there is no {folder}")
    by_leptonica = {
        "feyn.tif": 0.95,
        "galfar-1-g4.tif": -1.38,
        "lucasta.047.jpg": 0.05,
        "pageseg1.tif": 0.12,
        "witten.tif": 0.05,
    }
    wanted = []
    for name, skew in by_leptonica.items():
        scan = Image.open(folder / name).convert("L")
        for index, angle in enumerate((-15, -7.3, 0, 0.15, 2.2, 15)):
            turned = scan.rotate(-angle, Image.BILINEAR, fillcolor=15 if index % 2 else 255)
            save(ImageOps.expand(turned, 100 * (index % 2), 15), f"{len(wanted):02}.tif")
            wanted.append(skew + angle)
    warpaint(". --report angles.csv -- straighten")
    rows = rows_of("angles.csv")
    errors = abs(np.array([float(row["skew"]) for row in rows]) - wanted)
    print("# errors in degrees:", *errors.round(2))
    assert errors.max() <= 0.1 and all(float(row["confidence"]) >= 0.5 for row in rows)


def test_a_file_is_copied_only_where_that_is_its_result(warpaint):
    fax("level.tif", 0, 0)
    save(page(0), "level.jpg")
    for words, is_copy in {
        "level.tif -o out.tif --page all -- straighten": True,
        "level.tif -o level.tif --page all --overwrite -- straighten": True,
        "level.tif -o out.tif --page 2 -- straighten": False,
        "level.tif -o out.tif --page all --precision 8 -- straighten": False,
        "level.jpg -o out.jpg --quality 50 -- straighten": False,
        "level.jpg -o out.png -- straighten": False,
        "level.jpg -o out.jpg -- straighten blur": False,
    }.items():
        source, _, output = words.split()[:3]
        result = warpaint.report(f"--report - {words}")["results"][0]
        assert result.get("copied", False) == is_copy, words
        assert (Path(output).read_bytes() == Path(source).read_bytes()) == is_copy, words


def test_one_bit_on_request_or_where_it_came(warpaint):
    colors = noise(4, side=45)
    colors[..., 1] = colors[..., 2] = colors[..., 0]
    colors[..., 3] = 255 * (colors[..., 3] > 40)
    save(colors, "in.png")
    for name in "out.png", "out.tif":
        warpaint(f"in.png -o {name} --precision 1 -- blur sigma=0")
        assert Image.open(name).mode == "1"
        assert_array_equal(load(name), (colors[..., 0] > 127) | (colors[..., 3] == 0))
    warpaint.refuses("in.png -o out.jpg --precision 1 -- blur", "JPEG cannot hold")
    for recipe, mode in ("straighten angle=2", "1"), ("straighten angle=2 blur", "L"):
        warpaint(f"out.png -o again.png -- {recipe}")
        assert Image.open("again.png").mode == mode
    warpaint("out.tif -o clear.png -- straighten angle=9 corners=transparent")
    assert load("clear.png")[0, 0, 1] == 0


def test_all_pages_of_a_tiff(warpaint):
    pages = [noise(3), noise(side=20).astype(np.uint16) * 257, noise(4, side=31)]
    with tifffile.TiffWriter("in.tif") as file:
        for each in pages:
            file.write(each, photometric="rgb" if each.ndim == 3 else "minisblack")
    pages[2][..., 3] = 255
    results = warpaint.report(f"in.tif -o out.tif --page all --report - -- {SHIFT}")["results"]
    assert [each["page"] for each in results] == [1, 2, 3]
    with tifffile.TiffFile("out.tif") as file:
        assert len(file.pages) == 3
        for got, wanted in zip(file.pages[:2], pages):
            assert_array_equal(got.asarray(), shifted(wanted))
    warpaint.refuses("in.tif -o out.png --page all -- blur", "3 pages, and PNG holds only one")

    with tifffile.TiffWriter("odd.tif") as file:
        file.write(noise())
        file.write(noise().astype(np.int16))
    words = "odd.tif -o bad.tif --page all --report odd.csv -- straighten"
    warpaint.refuses(words, "Page 2: ", "signed")
    assert files() == ["in.tif", "odd.csv", "odd.tif", "out.tif"]
    assert list(rows_of("odd.csv")[0].values()) == ["odd.tif", "", "", "", ""]


def test_all_images_of_a_fits_file(warpaint):
    fits = need_astropy()
    planes = [noise(seed=1).astype(np.float32), noise(seed=2, side=30).astype(np.int16)]
    for first in fits.PrimaryHDU(), fits.PrimaryHDU(noise(seed=3)):
        first.header["OBJECT"] = "M 13"
        named = [fits.ImageHDU(plane, name=name) for plane, name in zip(planes, ("SCI", "ERR"))]
        fits.HDUList([first, *named]).writeto("in.fits", overwrite=True)
        warpaint(f"in.fits -o out.fits --page all -- {SHIFT}")
        with fits.open("out.fits") as units:
            units.verify("exception")
            assert len(units) == 3 and units[0].header["OBJECT"] == "M 13"
            for name, plane in zip(("SCI", "ERR"), planes):
                assert_array_equal(units[name].data, shifted(plane))


def test_clipping_is_told(warpaint):
    tifffile.imwrite("counts.tif", sky([]).astype(np.float32))
    result = warpaint.report("counts.tif -o out.png --report - -- blur")["results"][0]
    assert "About 100% of the picture is clipped" in result["warning"]
    assert result["warning"] in warpaint.log
    warpaint("counts.tif -o out.tif -- blur")
    warpaint("counts.tif -o out.png -- convolve kernel=0.0001 normalize=no")
