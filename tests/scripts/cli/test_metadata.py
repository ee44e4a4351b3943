"""What a result says about itself is true, and --overwrite loses none of it."""

import json
import struct
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import tifffile
from pictures import (
    add_chunks,
    add_segments,
    directory,
    exif_block,
    noise,
    png_chunks,
    save,
    small_jpeg,
    tiff_header,
)
from PIL import Image
from profiles import gamma, rgb_profile

from cli.test_fits import need_astropy

APP1, APP2, APP13, COMMENT = 0xE1, 0xE2, 0xED, 0xFE
XMP_NAME = b"http://ns.adobe.com/xap/1.0/\0"
XMP = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description
 xmlns:xap="http://ns.adobe.com/xap/1.0/" xmlns:t="http://ns.adobe.com/tiff/1.0/"
 xmlns:ps="http://ns.adobe.com/photoshop/1.0/" t:Orientation="6" ps:City="Tromsø &amp; Å"
 ps:ICCProfile="Wide"><t:ImageWidth>48</t:ImageWidth><xap:Rating>4</xap:Rating>
<xap:Thumbnails><rdf:Alt><rdf:li>SHARP</rdf:li></rdf:Alt></xap:Thumbnails>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>""".encode()
GEO_TAGS = [
    (33550, "d", 3, (10, 10, 0), True),
    (34735, "H", 4, (1, 1, 0, 0), True),
    (34737, "s", 0, "UTM|", True),
]


def resource(number, data):
    return b"8BIM" + struct.pack(">H2xI", number, len(data)) + data + bytes(len(data) % 2)


def raw_profile(name, data):
    text = f"\n{name}\n{len(data):8}\n{data.hex()}\n".encode()
    return b"zTXt", f"Raw profile type {name}\0\0".encode() + zlib.compress(text)


def exif_of(path):
    with Image.open(path) as image:
        exif = image.getexif()
        return dict(exif) | exif.get_ifd(0x8769)


def camera_exif(order="<"):
    image = {274: 6, 282: 100.0, 283: 200.0, 315: "Åse\0".encode(), 0xC7A0: 7}
    camera = {0x927C: b"NOTE" + small_jpeg(2) + b"LENS", 0xA001: 1, 0xA002: 48, 0xA003: 32}
    return exif_block(image, camera | {0x9214: [3, 4]}, thumbnail=small_jpeg(1), order=order)


def test_no_preview_shows_the_source(warpaint):
    photoshop = resource(1036, bytes(28) + small_jpeg(3)) + resource(1028, b"\x1c\x02\x78\0\3Sun")
    save(noise(3)[:32], "in/a.jpg")
    add_segments(
        "in/a.jpg",
        (APP1, camera_exif()),
        (APP1, XMP_NAME + XMP),
        (APP13, b"Photoshop 3.0\0" + photoshop),
    )
    save(noise(3)[:32], "in/b.png")
    add_chunks(
        "in/b.png",
        raw_profile("exif", camera_exif()),
        raw_profile("iptc", photoshop),
        raw_profile("xmp", XMP),
    )
    save(noise(3)[:32], "in/c.webp", exif=camera_exif(">"), xmp=XMP)
    tifffile.imwrite(
        "in/d.tif",
        noise(3),
        extratags=[(700, "B", len(XMP), XMP, True), (34377, "B", len(photoshop), photoshop, True)],
    )
    scans = [small_jpeg(seed)[-100:-2] for seed in (1, 2, 3)]
    for suffix in "jpg", "png", "webp", "tif":
        for recipe in "blur sigma=9", "canny target=selection":
            for entry in warpaint.report(f"in -o out --format {suffix} --report - -- {recipe}")[
                "results"
            ]:
                content = Path(entry["output"]).read_bytes()
                if suffix == "png":
                    content += b"".join(
                        bytes.fromhex(data.split(b"\n", 3)[3].decode())
                        for _, data in png_chunks(entry["output"])
                        if data.startswith(b"Raw")
                    )
                assert not any(part in content for part in [*scans, b"SHARP"]), entry
                assert b"Rating>4<" in content, entry
                assert (b"\3Sun" in content) == (suffix != "webp" and "webp" not in entry["source"])


def test_exif_is_corrected_and_otherwise_kept(warpaint):
    for order in "<>":
        save(noise(3)[:32], "in.jpg", exif=camera_exif(order))
        old = exif_of("in.jpg")
        for name in "out.jpg", "out.png", "out.webp":
            warpaint(f"in.jpg -o {name} -- blur")
            new = exif_of(name)
            assert [new[tag] for tag in (274, 282, 283, 0xA002, 0xA003)] == [1, 200, 100, 32, 48]
            assert all(new[tag] == old[tag] for tag in (315, 0xC7A0, 0xA001)) and 0x9214 not in new
            assert new[0x927C] == b"NOTE" + bytes(len(small_jpeg(2))) + b"LENS"
        assert np.allclose(Image.open("out.png").info["dpi"], (200, 100), atol=0.02)
    warpaint("in.jpg -o mask.png -- canny target=selection")
    assert exif_of("mask.png")[0xA001] == 65535


def test_exif_passes_through_tiff(warpaint):
    for order in "<>":
        camera = {0x9003: b"2026:05:04 03:02:01\0", 0x829A: 0.25, 0xA001: 1}
        pixels = noise().astype(np.uint16) * 251
        save(
            pixels,
            "in.png",
            exif=exif_block({272: b"Pinhole\0"}, camera, {1: b"R98\0"}, order=order),
        )
        warpaint("in.png -o a.tif -- convolve kernel=1")
        warpaint("a.tif -o a.tif --overwrite -- convolve kernel=1")
        warpaint("a.tif -o b.png -- blur")
        assert (tifffile.imread("a.tif") == pixels).all()
        for name in "a.tif", "b.png":
            found = exif_of(name)
            assert [found[tag] for tag in (272, 0x9003, 0x829A)] == [
                "Pinhole",
                "2026:05:04 03:02:01",
                0.25,
            ]
        assert Image.open("b.png").getexif().get_ifd(0xA005) == {1: "R98"}

    save(noise(3), "noted.jpg", exif=camera_exif())
    warpaint("noted.jpg -o noted.tif -- blur")
    assert exif_of("noted.tif")[0x927C].endswith(b"LENS")
    warpaint.refuses("noted.tif -o noted.tif --overwrite -- blur", "maker")


def test_xmp_loses_only_what_is_untrue(warpaint):
    def properties(words):
        warpaint(words)
        packet = Image.open("out.png").info["XML:com.adobe.xmp"]
        description = ElementTree.fromstring(packet)[0][0]
        found = description.attrib | {each.tag: each.text for each in description}
        return {name.split("}")[1]: value for name, value in found.items()}

    for name, exif in ("plain.jpg", b""), ("turned.jpg", camera_exif()):
        save(noise(3), name, exif=exif)
        add_segments(name, (APP1, XMP_NAME + XMP))
    lasting = {"City": "Tromsø & Å", "Rating": "4"}
    layout = {"Orientation": "6", "ImageWidth": "48"}
    assert properties("plain.jpg -o out.png -- blur") == lasting | layout | {"ICCProfile": "Wide"}
    assert properties("turned.jpg -o out.png -- canny target=selection") == lasting


def test_png_text_keeps_its_bytes(warpaint):
    texts = [
        (b"tEXt", "Creation Time\0Tromsø (été)".encode("latin-1")),
        (b"zTXt", b"Comment\0\0" + zlib.compress("þ".encode("latin-1") * 999)),
        (b"iTXt", "Title\0\0\0ja\0題\0夜の道".encode()),
        *[(b"tEXt", f"Note\0{number}".encode()) for number in range(200)],
    ]
    late = b"tEXt", b"Author\0after the pixels"
    save(noise(3), "in.png")
    add_chunks(
        "in.png", *texts, (b"sBIT", bytes([5, 6, 5])), (b"tIME", bytes([7, 200, 1, 1, 0, 0, 0]))
    )
    add_chunks("in.png", late, before=b"IEND")
    warpaint("in.png -o in.png --overwrite -- blur")
    assert [chunk for chunk in png_chunks("in.png") if chunk[0][:1].islower()] == [*texts, late]


def test_resolution_crosses_formats_and_is_never_invented(warpaint):
    save(noise(3), "in/a.png", dpi=(300, 150))
    save(noise(3), "in/b.png")
    for suffix in "jpg", "tif", "webp":
        warpaint(f"in -o {suffix} --format {suffix} -- blur")
        warpaint(f"{suffix} -o back --format png -- blur")
        assert np.allclose(Image.open("back/a.png").info["dpi"], (300, 150), atol=0.02), suffix
        assert "dpi" not in Image.open("back/b.png").info


def test_tiff_descriptions_follow_the_layout(warpaint):
    scale = {"imagej": True, "resolution": (1 / 0.325, 1 / 0.325), "metadata": {"unit": "um"}}
    tifffile.imwrite("plane.tif", noise(), **scale)
    tifffile.imwrite("stack.tif", np.stack([noise(seed=seed) for seed in (1, 2)]), **scale)
    for words in "plane.tif", "plane.tif --precision float", "stack.tif --page 2":
        warpaint(f"{words} -o out.tif -- blur")
        with tifffile.TiffFile("out.tif") as file:
            tags = file.pages[0].tags
            assert np.isclose(np.divide(*tags["XResolution"].value), 1 / 0.325)
            assert (tags["ResolutionUnit"].value, file.imagej_metadata["unit"]) == (1, "um")
            assert file.asarray().shape == (48, 48) and file.imagej_metadata.get("images", 1) == 1
    tifffile.imwrite("long.tif", np.stack([noise()] * 2), truncate=True, imagej=True)
    warpaint.refuses("long.tif -- blur", "ImageJ stack", "--page 1")

    tags = [(274, "H", 1, 6, True)]
    tifffile.imwrite(
        "shaped.tif", noise(3)[:32], metadata={"axes": "YXS", "well": "B2"}, extratags=tags
    )
    warpaint("shaped.tif -o out.tif -- canny target=selection")
    with tifffile.TiffFile("out.tif") as file:
        assert json.loads(file.pages[0].description) == {
            "axes": "YX",
            "well": "B2",
            "shape": [48, 32],
        }
    tifffile.imwrite("a.ome.tif", noise(3))
    warpaint("a.ome.tif -o same.tif -- blur")
    warpaint("a.ome.tif -o mask.tif -- canny target=selection")
    assert tifffile.TiffFile("same.tif").is_ome and not tifffile.TiffFile("mask.tif").is_ome


def test_overwrite_keeps_what_it_can(warpaint):
    tifffile.imwrite(
        "a.tif",
        noise(),
        extratags=[*GEO_TAGS, (315, "s", 0, "Survey", True), (42113, "s", 0, "0", True)],
    )
    before = {tag.code: tag.value for tag in tifffile.TiffFile("a.tif").pages[0].tags}
    save(noise(3), "b.jpg", exif=camera_exif())
    index = tiff_header(8) + directory(
        {
            0xB002: struct.pack(
                "<III4xIII3xB",
                0x30000,
                0,
                0,
                0x10001,
                len(small_jpeg(4)),
                Path("b.jpg").stat().st_size + 56,
                1,
            )
        },
        8,
    )
    add_segments("b.jpg", (APP2, b"MPF\0" + index))
    with open("b.jpg", "ab") as file:
        file.write(small_jpeg(4) + bytes(99))
    save(noise(3), "c.jpg")
    add_segments("c.jpg", (COMMENT, "Tromsø".encode()))
    warpaint(". -o . --overwrite -- blur")
    after = {tag.code: tag.value for tag in tifffile.TiffFile("a.tif").pages[0].tags}
    assert all(after[tag] == before[tag] for tag in (270, 315, 33550, 34735, 34737, 42113))
    assert small_jpeg(4) not in Path("b.jpg").read_bytes()
    assert "Tromsø".encode() in Path("c.jpg").read_bytes()


def test_overwrite_refuses_to_lose_anything(warpaint):
    fits = need_astropy()
    pixels = noise(3)
    catalogue = fits.BinTableHDU.from_columns([fits.Column("A", "E", array=[1])], name="CAT")
    fits.HDUList([fits.PrimaryHDU(noise()), catalogue]).writeto("table.fits")
    tifffile.imwrite("turned.tif", pixels, extratags=[*GEO_TAGS, (274, "H", 1, 3, True)])
    tifffile.imwrite("private.tif", pixels, extratags=[(65001, "s", 0, "stage", True)])
    tifffile.imwrite("layers.tif", pixels, extratags=[(37724, "B", 4, b"Adob", True)])
    save(pixels, "pair.jpg", format="MPO", save_all=True, append_images=[Image.fromarray(pixels)])
    save(noise(), "misfit.png", icc_profile=rgb_profile(gamma(2)))
    save(pixels, "renamed.jpg", format="PNG")
    for name in "chunk.png", "live.jpg", "thermal.jpg", "tail.webp":
        save(pixels, name)
    add_chunks("chunk.png", (b"mkBT", b"layers"))
    add_segments("thermal.jpg", (APP1, b"FLIR\0raw"))
    for name in "live.jpg", "tail.webp":
        Path(name).write_bytes(Path(name).read_bytes() + b"....ftypmp42")
    losses = {
        "table.fits": "table or extension 1 CAT",
        "turned.tif": "coordinates",
        "private.tif": "tag 65001",
        "layers.tif": "Photoshop layers",
        "pair.jpg": "further images",
        "misfit.png": "colour profile",
        "renamed.jpg": "PNG",
        "chunk.png": "mkBT",
        "live.jpg": "follows",
        "tail.webp": "follows",
        "thermal.jpg": "APP1",
    }
    for name, loss in losses.items():
        before = Path(name).read_bytes()
        warpaint.refuses(f"{name} -o {name} --overwrite -- blur", name, "would lose", loss)
        assert Path(name).read_bytes() == before
    warpaint(". -o out -- blur")


def test_fits_cards_stay_true(warpaint):
    fits = need_astropy()
    cards = {
        "BAYERPAT": "RGGB",
        "DATAMEAN": 5,
        "DATAMAX": 9,
        "BUNIT": "ADU",
        "ZD": 30,
        "MINUTES": 2,
    }
    fits.writeto("in.fits", noise(), fits.Header(cards))
    Path("é.txt").write_text("1")
    for recipe, kept in {
        "convolve kernel=file:é.txt": ["BAYERPAT", "BUNIT", "ZD", "MINUTES"],
        "blur sigma=2.5 sobel": ["BUNIT", "ZD", "MINUTES"],
        "canny target=selection": ["ZD", "MINUTES"],
    }.items():
        warpaint(f"in.fits -o out.fits -- {recipe}")
        with fits.open("out.fits") as units:
            units.verify("exception")
            assert [name for name in cards if name in units[0].header] == kept
            history = "".join(units[0].header["HISTORY"]).split()
        words = recipe.replace("é", "\\303\\251").removesuffix("target=selection").split()
        assert history[0] == "Warpaint" and set(words) <= set(history), history
