"""Odd files that are whole open, cut ones do not, and neither is taken for the other."""

import gzip
import resource
import struct
from pathlib import Path

import numpy as np
import tifffile
from numpy.testing import assert_array_equal
from pictures import add_chunks, add_segments, directory, load, noise, save, tiff_header, town

from cli.command import files
from cli.test_fits import need_astropy

SAME = "convolve kernel=1 space=stored"


def test_harmless_jpeg_warnings(warpaint):
    save(town(), "plain.jpg")
    plain = Path("plain.jpg").read_bytes()
    scan = plain.index(b"\xff\xda")
    data = scan + 2 + struct.unpack_from(">H", plain, scan + 2)[0]
    Path("in").mkdir()
    for name, content in {
        "spectrum": plain[: data - 2] + b"\0" + plain[data - 1 :],
        "padded": plain[:scan] + bytes(2) + plain[scan:],
        "late-end": plain[:-2] + bytes(40) + plain[-2:],
        "trailer": plain + b"\xff\xd8 more",
        "version": plain.replace(b"JFIF\0\1", b"JFIF\0\7"),
        "segments": plain,
    }.items():
        Path(f"in/{name}.jpg").write_bytes(content)
    add_segments(
        "in/segments.jpg", (0xE1, b"Exif\0\0II*\0\xff\xff"), (0xE2, b"ICC_PROFILE\0\1\2half")
    )
    warpaint(f"in -o out --format png -- {SAME}")
    for name in files("out"):
        assert_array_equal(load(f"out/{name}"), load("plain.jpg"), name)


def test_harmless_tiff_and_png_warnings(warpaint):
    pixels = noise(side=8)
    plain = {256: 8, 257: 8, 258: 8, 262: 1, 273: 8, 279: 64}
    directories = {
        "private": directory(plain | {65000: [1, 2, 3]}, 72),
        "astray": directory(plain | {65000: bytes(range(1, 99))}, 72)[:-98],
        "wrong-type": directory(plain | {305: [1, 2, 3], 274: 9, 296: 0}, 72),
        "no-sizes": directory({tag: plain[tag] for tag in plain if tag != 279}, 72),
        "no-photometric": directory({tag: plain[tag] for tag in plain if tag != 262}, 72),
    }
    ordered = directory(plain, 72)
    directories["unsorted"] = ordered[:2] + ordered[14:26] + ordered[2:14] + ordered[26:]
    for name, content in directories.items():
        Path(f"{name}.tif").write_bytes(tiff_header(72) + pixels.tobytes() + content)
    save(pixels, "chunks.png")
    add_chunks(
        "chunks.png",
        (b"iCCP", b"icc\0\0junk"),
        (b"gAMA", bytes(4)),
        (b"zTXt", b"XML:com.adobe.xmp\0\0x"),
    )
    warpaint(f". -o out -- {SAME}")
    assert len(files("out")) == 7
    for name in files("out"):
        assert_array_equal(load(f"out/{name}"), pixels, name)


def fits_file(cards, pixels, filler=b" "):
    header = b"".join(card.ljust(80) for card in [*cards, b"END"])
    return header + filler * (-len(header) % 2880) + pixels.astype(">i2").tobytes()


def test_odd_fits_ends_and_keywords(warpaint):
    fits = need_astropy()
    pixels = noise().astype(np.int16)
    first = [b"SIMPLE  = T", b"BITPIX  = 16", b"NAXIS   = 2", b"NAXIS1  = 48", b"NAXIS2  = 48"]
    short = fits_file(first, pixels)
    whole = short + bytes(-len(short) % 2880)
    odd = [
        b"CCD TEMP= -5",
        b"ccd.gain= 3",
        b"OBJECT  = 'M 31",
        b"OBSERVER= 'J\xfcrgen'",
        b"BZERO   =",
    ]
    contents = {
        "short.fits": short,
        "short-zipped.fits.gz": gzip.compress(short),
        "zeros.fits": whole + bytes(100),
        "text.fits": whole + b"saved by the camera" * 400,
        "nuls.fits": fits_file(first, pixels, b"\0"),
        "order.fits": fits_file([first[0], b"EXTEND  = T", *first[:0:-1]], pixels),
        "comma.fits": fits_file([*first, b"BZERO   = 100,0", b"BSCALE  = 1,0"], pixels - 100),
        "keywords.fits": fits_file(first + odd, pixels),
    }
    for name, content in contents.items():
        Path(name).write_bytes(content)
    warpaint(f". -o out -- {SAME}")
    assert len(files("out")) == len(contents)
    for name in files("out"):
        assert_array_equal(fits.getdata(f"out/{name}"), pixels, name)
    assert fits.getheader("out/keywords.fits")["CCD_TEMP"] == -5

    Path("scale.fits").write_bytes(fits_file([*first, b"BSCALE  = 'auto'"], pixels))
    warpaint.refuses("scale.fits -- blur", "BSCALE is auto")
    for name, content in ("byte.fits", short[:-1]), ("header.fits", whole + b"XTENSION= 'IMA"):
        Path(name).write_bytes(content)
        warpaint.refuses(f"{name} -- blur", "cut short", "--lenient")


def test_fits_as_astropy_packs_it(warpaint):
    fits = need_astropy()
    for kind in "u1", "i2", "u2", "i4", "u4":
        for method in "RICE_1", "GZIP_2", "HCOMPRESS_1":
            unit = fits.CompImageHDU(
                noise().astype(kind), fits.Header({"ZD": 30}), compression_type=method
            )
            unit.writeto(f"{kind}-{method}.fits.fz")
    warpaint(f". -o out -- {SAME}")
    for name in files("out"):
        with fits.open(f"out/{name}") as units:
            units.verify("exception")
            assert_array_equal(units[-1].data, noise(), name)
            assert [key for key in units[-1].header if key[0] in "ZT"] == ["ZD"]


def test_cut_files_name_lenient_where_it_helps(warpaint):
    pixels = noise(3, side=200)
    for name in "a.png", "a.jpg", "a.webp":
        save(pixels, name)
    save(pixels, "progressive.jpg", progressive=True)
    tifffile.imwrite("a.tif", pixels, rowsperstrip=8, compression="zlib")
    warpaint("a.png -o a.fits -- blur")
    for name in files():
        whole = Path(name).read_bytes()
        for length in 40, len(whole) // 2, len(whole) * 9 // 10:
            Path(f"cut-{name}").write_bytes(whole[:length])
            warpaint.refuses(f"cut-{name} -- blur", "cut short")
            helps = length > 40 and name != "a.webp"
            assert ("--lenient" in warpaint.log) == helps, (name, length)
            warpaint.run(f"cut-{name} --lenient -o saved.png -- {SAME}", 0 if helps else 1)
        if name in ("a.png", "a.tif"):
            assert_array_equal(load("saved.png")[:150], pixels[:150])
            assert_array_equal(load("saved.png")[-8:], 0)


def test_a_shortage_is_never_called_damage(warpaint):
    pixels = np.tile(noise(3, side=100), (15, 15, 1))
    for name in "a.png", "a.tif", "a.webp":
        save(pixels, f"in/{name}", method=0)
    save(pixels, "in/a.jpg", progressive=True)
    warpaint("in/a.png -o in/a.fits -- blur")
    Path("in/odd.fits").write_bytes(Path("in/a.fits").read_bytes() + bytes(7))
    limits = [(resource.RLIMIT_NOFILE, count) for count in range(4, 9)]
    limits += [(resource.RLIMIT_AS, size << 20) for size in range(70, 260, 10)]
    said = ""
    for kind, limit in limits:

        def restrict(kind=kind, limit=limit):
            resource.setrlimit(kind, (limit, limit))

        words = "in -o out --format tif --report r.json -- convolve kernel=1 device=cpu"
        with warpaint.start(words, preexec_fn=restrict) as process:
            said += process.communicate()[1]
    assert "damaged" not in said, said
    assert "Too many open files" in said and "memory" in said
