"""Inputs with known answers."""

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
