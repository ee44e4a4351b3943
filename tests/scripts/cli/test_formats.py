"""What the command reads and keeps. Pillow and tifffile make the files and judge the results."""

from pathlib import Path

import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from pictures import load, noise, save, town
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

from cli.command import SHIFT, files, shifted

ORIENTATION, ARTIST = 0x0112, 0x013B


def test_tiff_keeps_every_precision(warpaint):
    Path("in").mkdir()
    pictures = {}
    for kind, unit in [("uint8", 1), ("uint16", 257), ("float32", 1 / 64)]:
        for channels in 1, 2, 3, 4:
            pixels = (noise(channels) | np.uint8(1)).astype(kind) * np.array(unit, kind)
            if "float" in kind:
                pixels -= 0.5
                pixels[..., 1 if channels == 2 else 3 :] = 0.5
            pictures[f"{kind}-{channels}.tif"] = pixels.squeeze()
            tifffile.imwrite(
                f"in/{kind}-{channels}.tif",
                pixels.squeeze(),
                photometric="rgb" if channels > 2 else "minisblack",
                extrasamples=["unassalpha"] * (1 - channels % 2),
            )
    warpaint(f"in -o out -- {SHIFT}")
    for name, pixels in pictures.items():
        result = tifffile.imread(f"out/{name}")
        assert result.dtype == pixels.dtype, name
        assert_array_equal(result, shifted(pixels), name)


def test_tiff_layouts(warpaint):
    pixels = noise(3).astype(np.uint16) * 251
    tifffile.imwrite("tiled.tif", pixels, tile=(16, 32), compression="zlib")
    tifffile.imwrite("big.tif", pixels, bigtiff=True, byteorder=">")
    tifffile.imwrite("planes.tif", pixels.transpose(2, 0, 1), photometric="rgb", planarconfig=2)
    with tifffile.TiffWriter("thumbnail.tif") as file:
        file.write(pixels[::4, ::4], subfiletype=1)
        file.write(pixels)
    names = files()
    tifffile.imwrite("negative.tif", noise(), photometric="miniswhite")
    warpaint(f". -o out -- {SHIFT}")
    for name in names:
        assert_array_equal(tifffile.imread(f"out/{name}"), shifted(pixels), name)
    assert_array_equal(load("out/negative.tif"), 255 - shifted(noise()))


def test_palettes_bits_and_depths(warpaint):
    palette = Image.fromarray(noise(3)).quantize(16)
    inputs = {
        "bits.png": (Image.fromarray(noise() > 127), "L", {}),
        "fax.tif": (Image.fromarray(noise() > 127), "L", {"compression": "group4"}),
        "palette.png": (palette, "RGB", {}),
        "palette.tif": (palette, "RGB", {}),
        "clear.png": (palette, "RGBA", {"transparency": bytes(range(15, 256, 16))}),
        "deep.png": (noise().astype(np.uint16) * 251, None, {}),
        "UPPER[1].PNG": (noise(3), None, {}),
        "exact.webp": (noise(3), "RGB", {"lossless": True}),
    }
    for name, (picture, _, options) in inputs.items():
        save(picture, f"in/{name}", **options)
    warpaint(f"in -o out -- {SHIFT}")
    for name, (_, mode, _) in inputs.items():
        assert_array_equal(load(f"out/{name}", mode), shifted(load(f"in/{name}", mode)), name)


def test_orientation_is_applied_once(warpaint):
    for turn in range(1, 9):
        exif = Image.Exif()
        exif[ORIENTATION] = turn
        save(town()[:200], f"in/{turn}.jpg", exif=exif, quality=98, subsampling=0)
    warpaint("in -o out --quality 100 -- blur sigma=0")
    for name in files("in"):
        with Image.open(f"in/{name}") as source, Image.open(f"out/{name}") as result:
            assert result.getexif().get(ORIENTATION, 1) == 1
            upright = np.asarray(ImageOps.exif_transpose(source), float)
        assert_allclose(load(f"out/{name}"), upright, atol=4)


def test_profile_and_metadata_stay(warpaint):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ARTIST] = "The night shift"
    text.add_text("Title", "Two roads")
    save(town(), "in/a.jpg", icc_profile=profile, exif=exif, dpi=(300, 300))
    save(town(), "in/a.png", icc_profile=profile, pnginfo=text, dpi=(300, 300))
    save(town(), "in/a.tif", icc_profile=profile, description="Two roads", dpi=(300, 300))
    warpaint("in -o out -- blur")
    for name in files("in"):
        with Image.open(f"out/{name}") as result:
            assert result.info["icc_profile"] == profile, name
            assert_allclose(np.array(result.info["dpi"], float), 300, atol=0.1)
    assert Image.open("out/a.jpg").getexif()[ARTIST] == "The night shift"
    assert Image.open("out/a.png").text["Title"] == "Two roads"
    assert Image.open("out/a.tif").tag_v2[270] == "Two roads"

    warpaint("in/a.png -o mask.png -- fill x=0 y=0 target=selection")
    assert "icc_profile" not in Image.open("mask.png").info


def test_floats_are_linear_and_integers_are_not(warpaint):
    stripes = np.tile(np.uint8([0, 255]), (32, 16))
    save(stripes, "stripes.png")
    tifffile.imwrite("stripes.tif", stripes / np.float32(255))
    for words, expected in [
        ("stripes.png -o out.png", 188),
        ("stripes.png -o out.png --precision 16", 48192),
        ("stripes.png -o out.png --linear", 127.5),
        ("stripes.png -o out.tif --precision float", 0.5),
        ("stripes.tif -o out.tif", 0.5),
        ("stripes.tif -o out.png", 48192),
        ("stripes.tif -o out.jpg", 188),
    ]:
        warpaint(f"{words} -- blur sigma=3 edge=wrap")
        assert_allclose(load(words.split()[2]), expected, 1e-4, 0.5 * (expected > 1), err_msg=words)
    warpaint.refuses("stripes.png -o a.jpg --precision 16 -- blur", "JPEG cannot hold")


def test_jpeg_lays_transparency_over_white(warpaint):
    save(np.zeros((16, 16, 4), np.uint8), "clear.png")
    warpaint("clear.png -o out.jpg -- blur")
    assert_array_equal(load("out.jpg"), 255)


def test_what_is_not_read_is_refused_by_name(warpaint):
    pages = [Image.fromarray(noise(3, seed=seed)) for seed in (1, 2)]
    for name in "cmyk.jpg", "cmyk.tif":
        save(pages[0].convert("CMYK"), name)
    for name in "pages.tif", "frames.png", "frames.webp":
        save(pages[0], name, save_all=True, append_images=pages[1:])
    tifffile.imwrite("signed.tif", noise().astype(np.int16))
    tifffile.imwrite("lab.tif", noise(3), photometric="cielab")
    tifffile.imwrite("infrared.tif", noise(4), photometric="rgb", extrasamples=["unspecified"])
    tifffile.imwrite("long.tif", noise().astype(np.uint64))
    save(pages[0], "other.bmp")
    causes = {
        "cmyk.jpg": "CMYK",
        "cmyk.tif": "CMYK",
        "pages.tif": "multi-page",
        "frames.png": "animated",
        "frames.webp": "multi-page",
        "signed.tif": "signed",
        "long.tif": "64-bit",
        "lab.tif": "neither grey nor RGB",
        "infrared.tif": "channels beyond",
        "other.bmp": "no PNG",
    }
    for name, cause in causes.items():
        warpaint.refuses(f"{name} -o out/ -- blur", name, cause)
    assert files("out") == []

    warpaint(f"pages.tif --page 2 -o second.png -- {SHIFT}")
    assert_array_equal(load("second.png"), shifted(noise(3, seed=2)))
    save(pages[0], "exact.webp", save_all=True, append_images=pages[1:], lossless=True)
    warpaint(f"exact.webp --page 2 -o second.png -- {SHIFT}")
    assert_array_equal(load("second.png", "RGB"), shifted(noise(3, seed=2)))
    warpaint.refuses("pages.tif --page 3 -- blur", "the last one is 2")
