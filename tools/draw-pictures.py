#!/usr/bin/python3 -B
"""Makes the manual's pictures with a build's command, from the photographs of python3-skimage.

draw-pictures.py BUILD
"""

import math
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageOps

PICTURES = Path(__file__).resolve().parents[1] / "docs/pictures"
PHOTOS = Path("/usr/lib/python3/dist-packages/skimage/data")
SIZE, GAP = (420, 280), 4

# The pages name these recipes.
RECIPES = {
    "blur": ("coffee.png", "blur sigma=5"),
    "box-blur": ("coffee.png", "box-blur radius=14 radius-y=0"),
    "convolve": ("rocket.jpg", "convolve kernel=disc:6"),
    "sobel": ("coffee.png", "sobel gain=3"),
    "canny": ("coffee.png", "canny"),
    "hough": ("rocket.jpg", "hough show=segments max-lines=40 color=#ffb000"),
    "fill": ("", "fill regions=all close-gaps=8 grow=1"),
    "unsharp": ("coffee.png", "unsharp sigma=1.5 amount=1.5"),
    "median": ("coffee.png", "median radius=6"),
    "flatten": ("rocket.jpg", "blur sigma=8 flatten mode=screen"),
    "stars": ("hubble_deep_field.jpg", "stars max-stars=40 color=#00ff80"),
}

# These show the middle of a photograph at its own size, or enlarged: name, zoom and recipe.
DETAILS = {
    "deconvolve-motion": ("clock_motion.png", 2, "deconvolve kernel=motion:36,0 iterations=60"),
    "deconvolve-stars": ("hubble_deep_field.jpg", 2, "deconvolve kernel=stars iterations=8"),
    "denoise": ("hubble_deep_field.jpg", 4, "denoise"),
    "selective-blur": ("coffee.png", 1, "selective-blur"),
}


def draw_line_art() -> Image.Image:
    """Overlapping rings, each with gaps."""
    scale = 4
    paper = Image.new("RGB", (SIZE[0] * scale, SIZE[1] * scale), "white")
    for index in range(7):
        x = scale * (210 + 125 * math.cos(index * math.tau / 6) * (index < 6))
        y = scale * (140 + 68 * math.sin(index * math.tau / 6) * (index < 6))
        ring = (x - 74 * scale, y - 74 * scale, x + 74 * scale, y + 74 * scale)
        for start in range(20, 380, 120):
            ImageDraw.Draw(paper).arc(ring, start, start + 116, "black", 4 * scale)
    return paper.reduce(scale)


def spoil_photographs() -> dict[str, tuple[Image.Image, str]]:
    """A tilted rocket, and the licence in a shadow."""
    rocket = Image.open(PHOTOS / "rocket.jpg").rotate(-6, Image.Resampling.BICUBIC)
    page = Image.new("RGB", SIZE, "#f0e4c8")
    words = (PICTURES.parents[1] / "LICENSE").read_text(encoding="utf-8").split()
    ImageDraw.Draw(page).text((18, 14), textwrap.fill(" ".join(words), 64), "black")
    shade = ImageOps.invert(Image.radial_gradient("L").crop((40, 70, 230, 220))).resize(SIZE)
    shaded = ImageChops.multiply(page, shade.point(lambda level: 70 + level * 0.7).convert("RGB"))
    return {
        "straighten": (ImageOps.fit(ImageOps.crop(rocket, 34), SIZE), "straighten corners=zoom"),
        "background": (shaded, "background mode=divide"),
    }


def apply(build: str, source: Image.Image, recipe: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        before, after = f"{folder}/before.png", f"{folder}/after.png"
        source.save(before)
        subprocess.run(
            [f"{build}/cli/warpaint-command", before, "-o", after, "--", *recipe.split()],
            check=True,
        )
        return Image.open(after).convert("RGB")


def save_grid(name: str, cells: list[Image.Image], columns: int) -> None:
    width, height = SIZE[0] + GAP, SIZE[1] + GAP
    grid = Image.new("RGB", (columns * width - GAP, len(cells) // columns * height - GAP), "white")
    for index, cell in enumerate(cells):
        grid.paste(cell, (index % columns * width, index // columns * height))
    grid.save(PICTURES / f"{name}.jpg", quality=85, subsampling=0)


def enlarge_middle(image: Image.Image, zoom: int) -> Image.Image:
    left, top = (image.width - SIZE[0] // zoom) // 2, (image.height - SIZE[1] // zoom) // 2
    middle = image.crop((left, top, left + SIZE[0] // zoom, top + SIZE[1] // zoom))
    return middle.resize(SIZE, Image.Resampling.NEAREST)


def main(build: str) -> None:
    results = {}
    for step, (photo, recipe) in RECIPES.items():
        source = ImageOps.fit(Image.open(PHOTOS / photo), SIZE) if photo else draw_line_art()
        results[step] = apply(build, source, recipe)
        save_grid(step, [source, results[step]], 2)
    for name, (photo, zoom, recipe) in DETAILS.items():
        source = Image.open(PHOTOS / photo)
        pair = source, apply(build, source, recipe)
        save_grid(name, [enlarge_middle(each, zoom) for each in pair], 2)
    for step, (source, recipe) in spoil_photographs().items():
        save_grid(step, [source, apply(build, source, recipe)], 2)
    save_grid(
        "results",
        [results[step] for step in ("blur", "sobel", "hough", "convolve", "fill", "stars")],
        3,
    )


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
