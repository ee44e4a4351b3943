"""Linear light under every kind of profile, and paint in sRGB."""

import io
import struct

import numpy as np
import tifffile
from headless import need_program
from numpy.testing import assert_allclose, assert_array_equal
from pictures import add_chunks, exif_block, load, noise, png_chunks, save, stripes
from PIL import Image, ImageCms
from profiles import (
    ADOBE,
    PROPHOTO,
    SRGB,
    from_srgb,
    gamma,
    gray_profile,
    rgb_profile,
    scanner_profile,
    table,
)

MEAN = "blur sigma=3 edge=wrap"
GREEN = 40, 200, 60


def half(*powers):
    return 255 * 0.5 ** (1 / np.array(powers))


def assert_levels(path, levels, mode=None):
    pixels = load(path, mode)
    assert_allclose(pixels, np.broadcast_to(levels, pixels.shape), atol=0.55, err_msg=str(path))


def seen_in_srgb(path):
    with Image.open(path) as image:
        own = ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"]))
        return np.asarray(
            ImageCms.profileToProfile(image, own, ImageCms.createProfile("sRGB"), outputMode="RGB")
        )


def test_linear_undoes_the_profiles_curve(warpaint):
    cases = {
        "linear": (rgb_profile(gamma(1)), half(1)),
        "prophoto": (rgb_profile(gamma(461 / 256), primaries=PROPHOTO), half(461 / 256)),
        "monitor": (rgb_profile(table(1.6), gamma(2), table(2.6, 256)), half(1.6, 2, 2.6)),
        "scanner": (scanner_profile(1.5), half(1.5)),
        "gray": (gray_profile(table(1.75)), half(1.75)),
    }
    for name, (profile, _) in cases.items():
        for suffix in ["png", "tif"] + ["webp"] * (name != "gray"):
            pixels = stripes() if name == "gray" else stripes(3)
            save(pixels, f"in/{name}.{suffix}", icc_profile=profile, lossless=True)
    for entry in warpaint.report(f"in -o out --report - -- {MEAN}")["results"]:
        profile, levels = cases[entry["output"][4:].split(".")[0]]
        assert_levels(entry["output"], levels)
        assert Image.open(entry["output"]).info["icc_profile"] == profile

    for words, levels in [("--linear -- " + MEAN, 127.5), (f"-- {MEAN} space=stored", 127.5)]:
        warpaint(f"in/prophoto.png -o other.png {words}")
        assert_levels("other.png", levels)
    warpaint(f"in/prophoto.png -o float.tif --precision float -- {MEAN}")
    assert_allclose(tifffile.imread("float.tif"), half(461 / 256)[0] / 255, 1e-4)
    warpaint("float.tif -o light.fits -- blur")
    warpaint("light.fits -o light.tif -- blur")
    assert_allclose(tifffile.imread("light.tif"), 0.5, 1e-4)


def test_flat_areas_keep_their_level_under_a_table(warpaint):
    levels = np.arange(65536, dtype=np.uint16).reshape(256, 256)
    save(levels, "in.png", icc_profile=gray_profile(table(2.4)))
    warpaint("in.png -o out.png -- convolve kernel=1")
    assert_array_equal(load("out.png"), levels)


def test_png_gamma_is_undone_and_kept(warpaint):
    cases = {"linear": (100000, half(1)), "mac": (55556, half(1.8)), "srgb": (45455, 187.5)}
    for name, (number, levels) in cases.items():
        chunk = b"gAMA", struct.pack(">I", number)
        save(stripes(3), f"{name}.png")
        add_chunks(f"{name}.png", chunk)
        for suffix in "png", "tif":
            warpaint(f"{name}.png -o out.{suffix} -- {MEAN}")
            assert_levels(f"out.{suffix}", levels)
        assert chunk in png_chunks("out.png")
        if name != "srgb":
            assert_allclose(seen_in_srgb("out.tif"), 187.5, atol=1.5)


def test_a_cameras_adobe_rgb_needs_no_profile(warpaint):
    save(
        np.zeros((16, 16, 3), np.uint8),
        "in.jpg",
        exif=exif_block({}, {0xA001: 65535}, {1: b"R03\0"}),
    )
    warpaint("in.jpg -o out.png -- fill x=0 y=0 color=#28c83c")
    assert_levels("out.png", from_srgb(GREEN, ADOBE, 563 / 256))
    assert_allclose(seen_in_srgb("out.png")[0, 0], GREEN, atol=3)


def test_gray_keeps_its_look_in_rgb(warpaint):
    for name, curve in ("formula", gamma(1.5)), ("table", table(1.5)):
        save(np.full((9, 9), 100, np.uint8), f"{name}.png", icc_profile=gray_profile(curve))
        for words in "-o out.webp -- blur", "-o out.png -- blur convert=yes":
            warpaint(f"{name}.png {words}")
            assert_levels(words.split()[1], 100)
            assert_allclose(seen_in_srgb(words.split()[1]), 135.8, atol=1)


def test_colours_and_patterns_are_srgb(warpaint):
    pattern = noise(3, side=16)
    save(pattern, "pattern.png")
    for primaries, power in (ADOBE, 563 / 256), (PROPHOTO, 461 / 256), (SRGB, 1):
        profile = rgb_profile(gamma(power), primaries=primaries)
        save(np.zeros_like(pattern), "in.png", icc_profile=profile)
        warpaint("in.png -o out.png -- fill x=0 y=0 color=#28c83c")
        assert_levels("out.png", from_srgb(GREEN, primaries, power))
        warpaint("in.png -o out.png -- fill x=0 y=0 pattern=pattern.png")
        assert_allclose(load("out.png"), from_srgb(pattern, primaries, power), atol=0.7)
        warpaint("in.png -o out.png -- fill x=0 y=0 color=#ffffff opacity=50")
        assert_levels("out.png", half(power))

        save(pattern, "own.png", icc_profile=profile)
        warpaint("in.png -o out.png -- fill x=0 y=0 pattern=own.png")
        assert_array_equal(load("out.png"), pattern)


def test_gegl_undoes_the_profiles_curve(warpaint):
    need_program("gegl")
    save(stripes(3), "in.png", icc_profile=rgb_profile(gamma(461 / 256), primaries=PROPHOTO))
    for operation, levels in [
        (f"warpaint:{MEAN}", half(461 / 256)),
        (f"warpaint:{MEAN} space=stored", 127.5),
        (
            "warpaint:fill x=0 y=0 threshold=255 color=#28c83c",
            from_srgb(GREEN, PROPHOTO, 461 / 256),
        ),
        (
            "warpaint:run 'recipe=fill x=0 y=0 threshold=255 color=#28c83c'",
            from_srgb(GREEN, PROPHOTO, 461 / 256),
        ),
    ]:
        warpaint.run(f"in.png -o out.png -- {operation}", program="gegl")
        assert_allclose(
            load("out.png", "RGB")[9, 9], np.broadcast_to(levels, 3), atol=1, err_msg=operation
        )


def test_gegl_renders_mipmaps(warpaint):
    need_program("gegl")
    save(np.kron(noise(3, side=4), np.ones((64, 64, 1), np.uint8)), "in.png")
    for name, mipmaps in ("plain", "0"), ("mipmap", "1"):
        words = f"in.png -s 0.25 -o {name}.png -- invert-gamma warpaint:blur sigma=8 invert-gamma"
        warpaint.run(words, program="gegl", env={"GEGL_MIPMAP_RENDERING": mipmaps})
    assert load("plain.png").std() > 30
    assert_allclose(load("mipmap.png"), load("plain.png"), atol=4)
