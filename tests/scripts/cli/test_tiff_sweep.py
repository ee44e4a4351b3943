"""Every layout of TIFF is read right or refused by name. The files are packed here, bit by bit."""

import itertools
import zlib
from collections import namedtuple
from pathlib import Path

import numpy as np
import tifffile
from numpy.testing import assert_allclose
from pictures import directory, load, noise, save, tiff_header
from PIL import Image

UNSIGNED, SIGNED, FLOAT, COMPLEX = 1, 2, 3, 6
WHITE_IS_0, GRAY, RGB, PALETTE, MASK, CMYK, YCBCR, LAB, MOSAIC = 0, 1, 2, 3, 4, 5, 6, 8, 32803
COLORS = {WHITE_IS_0: 1, GRAY: 1, RGB: 3, PALETTE: 1, MASK: 1, CMYK: 4, YCBCR: 3, LAB: 3, MOSAIC: 1}
EXTRA_SAMPLES = {"none": [], "straight": [2], "premultiplied": [1], "untagged": [], "other": [0]}
DEPTHS = [(UNSIGNED, bits) for bits in (1, 2, 4, 6, 8, 10, 12, 14, 16, 24, 32, 64)]
DEPTHS += [(FLOAT, bits) for bits in (16, 24, 32, 64)] + [(SIGNED, 8), (SIGNED, 16), (COMPLEX, 64)]
HEIGHT, WIDTH, TILE, STRIP = 19, 21, 16, 8
LEAST_ALPHA = 0.6

Layout = namedtuple("Layout", "kind bits photometric alpha is_planar is_tiled order is_packed")


def refusal(layout):
    """Words of which the message has one; none if the layout must be read."""
    kind, bits, photometric, alpha = layout[:4]
    causes = {
        "CMYK": photometric == CMYK,
        "neither grey nor RGB": photometric in (MASK, LAB, MOSAIC)
        or (photometric == PALETTE and kind == FLOAT),
        "signed or complex": kind in (SIGNED, COMPLEX),
        "beyond 32 bits": (kind, bits) == (UNSIGNED, 64),
        "24-bit": (kind, bits) == (FLOAT, 24),
        "0 for white": photometric == WHITE_IS_0 and (kind == FLOAT or alpha == "premultiplied"),
        "palette": photometric == PALETTE and alpha == "premultiplied",
        "YCbCr": photometric == YCBCR and (bits != 8 or alpha != "none"),
        "channels beyond": alpha == "other",
    }
    return [word for word, applies in causes.items() if applies]


def pack(samples, layout):
    """Rows of samples, each filled up to a whole byte."""
    rows = samples.reshape(len(samples), -1)
    if layout.bits % 8:
        bits = rows[..., None] >> np.arange(layout.bits, dtype=np.uint64)[::-1] & np.uint64(1)
        return np.packbits(bits.reshape(len(rows), -1).astype(np.uint8), axis=1).tobytes()
    octets = rows.astype("<u8").view(np.uint8).reshape(-1, 8)[:, : layout.bits // 8]
    return (octets if layout.order == "<" else octets[:, ::-1]).tobytes()


def write(path, samples, layout, tags):
    planes = np.split(samples, samples.shape[2], 2) if layout.is_planar else [samples]
    if layout.is_tiled:
        planes = [np.pad(plane, [(0, TILE), (0, TILE), (0, 0)]) for plane in planes]
    rows, columns = (TILE, TILE) if layout.is_tiled else (STRIP, WIDTH)
    pieces = [
        pack(plane[y : y + rows, x : x + columns], layout)
        for plane in planes
        for y in range(0, HEIGHT, rows)
        for x in range(0, WIDTH, columns)
    ]
    pieces = [zlib.compress(piece) for piece in pieces] if layout.is_packed else pieces
    sizes = [len(piece) for piece in pieces]
    ends = np.cumsum([8, *sizes])
    count = samples.shape[2]
    tags = tags | {256: WIDTH, 257: HEIGHT, 258: [layout.bits] * count, 277: count}
    tags |= {259: 8 if layout.is_packed else 1, 262: layout.photometric, 284: 1 + layout.is_planar}
    tags |= {339: [layout.kind] * count}
    if layout.is_tiled:
        tags |= {322: TILE, 323: TILE, 324: ends[:-1], 325: sizes}
    else:
        tags |= {278: STRIP, 273: ends[:-1], 279: sizes}
    if EXTRA_SAMPLES[layout.alpha]:
        tags[338] = EXTRA_SAMPLES[layout.alpha]
    head = tiff_header(ends[-1], layout.order)
    path.write_bytes(head + b"".join(pieces) + directory(tags, ends[-1], order=layout.order))


def make(path, layout, random):
    """Returns what the file shows, from 0 to 1."""
    colors = COLORS[layout.photometric]
    values = random.random((HEIGHT, WIDTH, colors + (layout.alpha != "none")))
    if layout.alpha != "none":
        values[..., -1] = LEAST_ALPHA + (0.99 - LEAST_ALPHA) * values[..., -1]  # 0.999996 is opaque
    if layout.alpha == "premultiplied":
        values[..., :-1] *= values[..., -1:]
    if layout.kind == FLOAT and layout.bits != 24:
        stored = values.astype(f"f{layout.bits // 8}")
        samples, values = (
            stored.view(f"u{layout.bits // 8}").astype(np.uint64),
            stored.astype(float),
        )
    else:
        white = 2 ** min(layout.bits, 32) - 1
        samples = np.rint(values * white).astype(np.uint64)
        values = samples / white

    tags = {}
    if layout.alpha == "premultiplied":
        values[..., :-1] /= values[..., -1:]
    if layout.photometric == WHITE_IS_0:
        values[..., 0] = 1 - values[..., 0]
    if layout.photometric == PALETTE:
        palette = random.integers(0, 256, (2**layout.bits, 3))
        tags[320] = palette.T.flatten() * 257
        values = np.dstack([palette[samples[..., 0]] / 255, values[..., 1:]])
    if layout.photometric == YCBCR:
        tags[530] = [1, 1]
        mixing = [[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]]
        values = ((values[..., :3] - [0, 128 / 255, 128 / 255]) @ mixing).clip(0, 1)
    write(path, samples, layout, tags)
    return values


def tolerance(layout, result):
    if layout.photometric == YCBCR:
        return 1.01 / 255  # libtiff converts in whole numbers
    is_divided = layout.alpha == "premultiplied"
    if result.dtype.kind == "f":  # the filter works in float32
        return {16: 2**-11 * is_divided, 32: 2**-22 * is_divided, 64: 2**-22}[layout.bits]
    # A stretched colour and alpha are each rounded before the one is divided by the other.
    roundings = 1 + 2 / LEAST_ALPHA * (is_divided and result.itemsize * 8 != layout.bits)
    return roundings * 0.5 / np.iinfo(result.dtype).max + 2**-22


def test_every_tiff_layout_is_read_right_or_refused(warpaint):
    random = np.random.default_rng(5)
    Path("in").mkdir()
    files = {}
    choices = itertools.product(DEPTHS, COLORS, EXTRA_SAMPLES, [False, True], [False, True])
    for (kind, bits), photometric, *rest in choices:
        layout = Layout(
            kind, bits, photometric, *rest, random.choice(["<", ">"]), random.random() < 0.5
        )
        if photometric != PALETTE or bits <= 16:
            name = f"in/{'-'.join(map(str, layout))}.tif"
            files[name] = layout, make(Path(name), layout, random)

    results = warpaint.report(
        "in -o out --report - -- convolve kernel=1 space=stored alpha=keep", 1
    )["results"]
    warpaint.log = ""
    assert len(results) == len(files) > 3000
    for entry in results:
        layout, shown = files[entry["source"]]
        if refusal(layout):
            assert any(word in (entry["error"] or "") for word in refusal(layout)), (layout, entry)
            continue
        assert not entry["error"], (layout, entry["error"])
        result = tifffile.imread(entry["output"])
        assert (result.dtype.kind == "f") == (layout.kind == FLOAT), layout
        assert result.itemsize * 8 >= layout.bits or layout.photometric == PALETTE, layout
        white = 1 if layout.kind == FLOAT else np.iinfo(result.dtype).max
        found = np.atleast_3d(result).astype(float) / white
        assert_allclose(found, shown, 0, tolerance(layout, result), err_msg=str(layout))


def test_tiff_codecs(warpaint):
    smooth = Image.fromarray(noise(3, side=4)).resize((64, 48), Image.BICUBIC)
    for codec in "tiff_lzw", "packbits", "tiff_adobe_deflate", "jpeg":
        for mode in "L", "RGB", "YCbCr":
            quality = {"quality": 100} if codec == "jpeg" else {}
            save(smooth.convert(mode), f"in/{codec}-{mode}.tif", compression=codec, **quality)
    warpaint("in -o out -- convolve kernel=1")
    for path in Path("out").iterdir():
        expected = smooth.convert("L") if path.stem.endswith("-L") else smooth
        is_exact = "jpeg" not in path.stem and "YCbCr" not in path.stem
        assert_allclose(load(path), expected, atol=0 if is_exact else 5, err_msg=path.name)


def test_logluv_as_opencv_writes_floats(warpaint):
    """Each pixel is the logarithm of Y in 16 bits, and u' and v' in 8. Rows are run-length coded."""
    light, u, v = 0.25, 0.1978, 0.4683  # a grey in D65
    code = round(256 * (np.log2(light) + 64) - 0.5) << 16 | int(410 * u) << 8 | int(410 * v)
    row = b"".join(bytes([126 + 8, octet]) for octet in code.to_bytes(4, "big"))
    tags = {
        256: 8,
        257: 1,
        258: [16] * 3,
        259: 34676,
        262: 32845,
        273: 8,
        277: 3,
        279: 8,
        339: [2] * 3,
    }
    Path("in.tif").write_bytes(tiff_header(16) + row + directory(tags, 16))
    warpaint("in.tif -o out.tif -- convolve kernel=1")
    assert_allclose(tifffile.imread("out.tif"), light, 0.02)


def test_tiff_orientations(warpaint):
    pixels = noise(3, side=150)[:70]
    ways = [pixels, pixels[:, ::-1], pixels[::-1, ::-1], pixels[::-1]]
    for turn, stored in enumerate(ways + [way.swapaxes(0, 1) for way in ways], 1):
        tags = [(274, "H", 1, turn, True)]
        tifffile.imwrite(f"{turn}.tif", stored, resolution=(100, 200), extratags=tags)
    warpaint(". -o out -- convolve kernel=1")
    for turn in range(1, 9):
        with tifffile.TiffFile(f"out/{turn}.tif") as file:
            assert (file.asarray() == pixels).all(), turn
            assert file.pages[0].tags["XResolution"].value == (200 if turn > 4 else 100, 1)
