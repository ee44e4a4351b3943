"""Inputs with known answers."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw


def save(picture, path, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    image.save(path, **options)


def load(path, mode=None):
    with Image.open(path) as image:
        return np.asarray(image.convert(mode) if mode else image).astype(float)


def noise(*channels, seed=1, side=48):
    return np.random.default_rng(seed).integers(0, 256, (side, side, *channels), dtype=np.uint8)


def page(degrees):
    """Rows of black words on white, turned anticlockwise."""
    image = Image.new("L", (500, 640), 255)
    random = np.random.default_rng(2)
    for y in range(80, 560, 24):
        for x in range(60, 420, 45):
            ImageDraw.Draw(image).rectangle((x, y, x + random.integers(25, 40), y + 7), fill=0)
    return image.rotate(degrees, Image.BICUBIC, fillcolor=255)


def sky(stars):
    """16 bits of noise, with a Gaussian star at each (x, y), the first the brightest."""
    y, x = np.mgrid[:128, :160]
    pixels = np.random.default_rng(3).normal(5000, 100, x.shape)
    for rank, (star_x, star_y) in enumerate(stars, 1):
        pixels += 30000 / rank * np.exp(-((x - star_x) ** 2 + (y - star_y) ** 2) / (2 * 1.27**2))
    return pixels.astype(np.uint16)


def town():
    """Sand with two dark roads: along row 100 and column 200."""
    pixels = np.random.default_rng(4).normal((170, 160, 140), 3, (300, 300, 3))
    pixels[98:103, :] = pixels[:, 198:203] = 60
    return pixels.astype(np.uint8)


def stripes(*channels):
    """Black and white columns, which a wrapping blur turns into half the light."""
    row = np.tile(np.uint8([0, 255]), 16).reshape(-1, *[1] * len(channels))
    return np.broadcast_to(row, (32, 32, *channels)).copy()


def png_chunks(path):
    content, at, chunks = Path(path).read_bytes(), 8, []
    while at < len(content):
        length, kind = struct.unpack_from(">I4s", content, at)
        chunks.append((kind, content[at + 8 : at + 8 + length]))
        at += 12 + length
    return chunks


def add_chunks(path, *chunks, before=b"IDAT"):
    old = png_chunks(path)
    at = [kind for kind, _ in old].index(before)
    Path(path).write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
            for kind, data in [*old[:at], *chunks, *old[at:]]
        )
    )


def add_segments(path, *segments):
    """Each is a JPEG marker's second byte, and its data."""
    old = Path(path).read_bytes()
    new = b"".join(struct.pack(">BBH", 255, kind, len(data) + 2) + data for kind, data in segments)
    Path(path).write_bytes(old[:2] + new + old[2:])


def directory(tags, start, following=0, order="<"):
    """One of TIFF or EXIF, to stand at `start`. A tag has bytes, rationals or whole numbers."""
    entries, heap = b"", b""
    heap_start = start + 6 + 12 * len(tags)
    for tag, value in sorted(tags.items()):
        if isinstance(value, bytes):
            kind, count, data = 2 if value.endswith(b"\0") else 7, len(value), value
        elif isinstance(value, float):
            kind, count, data = 5, 1, struct.pack(f"{order}II", round(value * 100), 100)
        else:
            numbers = np.atleast_1d(value)
            is_long = numbers.max() > 65535 or tag in (273, 279, 324, 325, 513, 514, 0x8769, 0xA005)
            kind, count = 4 if is_long else 3, len(numbers)
            data = numbers.astype(f"{order}u{4 if is_long else 2}").tobytes()
        if len(data) > 4:
            data, heap = struct.pack(f"{order}I", heap_start + len(heap)), heap + data
            heap += bytes(len(heap) % 2)
        entries += struct.pack(f"{order}HHI4s", tag, kind, count, data)
    return (
        struct.pack(f"{order}H", len(tags)) + entries + struct.pack(f"{order}I", following) + heap
    )


def tiff_header(first_directory, order="<"):
    return (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, first_directory)


def exif_block(image, camera, interop=None, thumbnail=b"", order="<"):
    """Each directory has 2,000 bytes of room."""
    blocks = [
        directory(image | {0x8769: 2000}, 8, 6000 if thumbnail else 0, order).ljust(1992, b"\0"),
        directory(camera | ({0xA005: 4000} if interop else {}), 2000, 0, order).ljust(2000, b"\0"),
        directory(interop or {}, 4000, 0, order).ljust(2000, b"\0"),
        directory({513: 6100, 514: len(thumbnail)}, 6000, 0, order).ljust(100, b"\0"),
    ]
    return b"Exif\0\0" + tiff_header(8, order) + b"".join(blocks) + thumbnail


def small_jpeg(seed):
    content = io.BytesIO()
    Image.fromarray(noise(3, seed=seed, side=16)).save(content, "JPEG")
    return content.getvalue()
