"""Colour profiles and metadata in GIMP's procedures and batches."""

import os
import struct
from pathlib import Path

import numpy as np
from cli.test_batches import attributes, mark
from cli.test_colors import seen_in_srgb
from headless import batch, report
from numpy.testing import assert_allclose
from pictures import add_chunks, exif_block, load, noise, save, small_jpeg, stripes
from PIL import Image
from profiles import ADOBE, PROPHOTO, from_srgb, gamma, gray_profile, rgb_profile, table

BUCKET = "(gimp-drawable-edit-bucket-fill layer FILL-FOREGROUND 5 5)"


def on_file(name, script):
    return f"""(let* ((image (car (gimp-file-load 1 "{name}" "{name}")))
                      (layer (car (gimp-image-get-active-layer image)))
                      (save (lambda (each name) (gimp-file-save 1 image each name name))))
                 {script})"""


def test_linear_undoes_the_images_curve(gimp):
    cases = {
        "wide.png": (stripes(3), rgb_profile(gamma(461 / 256), primaries=PROPHOTO), 461 / 256),
        "gray.png": (stripes(), gray_profile(table(1.5)), 1.5),
    }
    for name, (pixels, profile, _) in cases.items():
        save(pixels, f"in/{name}", icc_profile=profile)
    gimp.run(batch("in/*", "out", "blur sigma=3 edge=wrap"))
    for name, (_, _, power) in cases.items():
        assert_allclose(load(f"out/{name}"), 255 * 0.5 ** (1 / power), atol=0.55, err_msg=name)


def test_linear_undoes_a_pngs_gamma(gimp):
    files = {
        "linear": (stripes(3), 100000),
        "gray": (stripes(), 100000),
        "mac": (stripes(3), 55556),
    }
    for name, (pixels, number) in files.items():
        save(pixels, f"in/{name}.png")
        add_chunks(f"in/{name}.png", (b"gAMA", struct.pack(">I", number)))
    call = '(save (car (plug-in-warpaint-run 1 image layer "{}")) "{}")'.format
    gimp.run(
        on_file("in/linear.png", call("blur edge=wrap", "blur.png")),
        on_file("in/linear.png", call("fill x=0 y=0 color=#28c83c", "fill.png")),
        batch("in/*", "out", "blur edge=wrap"),
    )
    assert_allclose(load("blur.png"), 127.5, atol=0.5)
    assert list(load("fill.png")[0, 0]) == [40, 200, 60, 255]  # as GIMP shows and paints it
    for name in files:
        assert_allclose(seen_in_srgb(f"out/{name}.png"), 187.5, atol=1.5, err_msg=name)


def test_paint_is_converted_as_by_gimps_own_bucket(gimp):
    for primaries, power in (ADOBE, 563 / 256), (PROPHOTO, 461 / 256):
        profile = rgb_profile(gamma(power), primaries=primaries)
        save(np.full((16, 16, 3), 90, np.uint8), "in.png", icc_profile=profile)
        save(noise(3, side=16), "pattern.png")
        commands = [
            on_file("pattern.png", "(gimp-edit-copy layer)"),
            "(gimp-context-set-foreground '(40 200 60))",
        ]
        ours = '(plug-in-warpaint-fill 1 image layer 5 5 15 "target=replace {}")'.format
        for name, script in {
            "pattern": ours('pattern=\\"Clipboard Image\\"'),
            "ours-100": ours(""),
            "ours-50": ours("opacity=50"),
            "own-100": BUCKET,
            "own-50": f"(gimp-context-set-opacity 50) {BUCKET}",
        }.items():
            commands.append(on_file("in.png", f'{script} (save layer "{name}-out.png")'))
        assert "Error" not in gimp.run(f"(begin {' '.join(commands)})")
        assert_allclose(
            load("ours-100-out.png")[5, 5], from_srgb((40, 200, 60), primaries, power), atol=0.6
        )
        for opacity in 100, 50:
            assert_allclose(load(f"ours-{opacity}-out.png"), load(f"own-{opacity}-out.png"), atol=1)
        # GIMP's own conversion of an RGB pattern is off by several levels.
        assert_allclose(
            load("pattern-out.png"), from_srgb(noise(3, side=16), primaries, power), atol=0.7
        )


def test_batch_results_show_no_old_thumbnail(gimp):
    exif = exif_block(
        {274: 6}, {0xA002: 48, 0xA003: 32, 0x927C: b"NOTE" + small_jpeg(2)}, thumbnail=small_jpeg(1)
    )
    for name in "a.jpg", "b.png":
        save(noise(3)[:32], f"in/{name}", exif=exif)
    gimp.run(batch("in/*", "out", "blur sigma=9"))
    for entry in report("out")["files"]:
        with Image.open(entry["output"]) as result:
            texts = "".join(getattr(result, "text", {}).values()).replace("\n", "")
            is_turned = result.getexif().get(274, 1) == 1
            assert result.size == ((32, 48) if is_turned else (48, 32)), entry
        for scan in small_jpeg(1)[-100:-2], small_jpeg(2)[-100:-2]:
            assert scan not in Path(entry["output"]).read_bytes() and scan.hex() not in texts, entry


def test_replaced_files_keep_their_attributes_and_links(gimp):
    save(noise(), "a.png")
    names = ["out/a.png", "out/warpaint-batch.json", "batch.json", "call.json"]
    for folder in "out", "store":
        Path(folder).mkdir()
    for index, name in enumerate(names):
        Path(f"store/{index}").write_text("old")
        os.symlink(Path(f"store/{index}").resolve(), name)
    before = [mark(name) for name in names]
    call = on_file("a.png", '(plug-in-warpaint-run 1 image layer "blur report=call.json")')
    gimp.run(batch("a.png", "out", "blur report=batch.json"), call)
    assert [attributes(name) for name in names] == before
    assert all(Path(name).is_symlink() and Path(name).stat().st_size > 99 for name in names)
