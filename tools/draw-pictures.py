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


def draw_strokes() -> Image.Image:
    """One in each ring's own part, and one on the paper."""
    strokes = Image.new("RGBA", SIZE)
    draw = ImageDraw.Draw(strokes)
    draw.line((8, 20, 8, 260), "#cfe8ff", 7)
    draw.line((412, 20, 412, 260), "#cfe8ff", 7)
    for index, color in enumerate(
        ["#e85a4f", "#f5a623", "#f7e04b", "#7bc96f", "#3fa7d6", "#b084cc"]
    ):
        angle = index * math.tau / 6
        x, y = 210 + 165 * math.cos(angle), 140 + 118 * math.sin(angle)
        draw.line((x - 12, y - 3, x + 12, y + 3), color, 7)
    draw.line((203, 136, 217, 144), "#ff9ecb", 7)
    return strokes


def draw_lights() -> tuple[Image.Image, Image.Image]:
    """A chequered table with rows of lamps, and its depth."""
    scene, depth = Image.new("RGB", SIZE, "#10141f"), Image.new("L", SIZE, 255)
    paint, measure = ImageDraw.Draw(scene), ImageDraw.Draw(depth)
    for y in range(90, SIZE[1]):
        measure.line((0, y, SIZE[0], y), round(255 * (SIZE[1] - y) / 190))
        for x in range(SIZE[0]):
            is_light = (int(4 * (x - 210) / (y - 60) + 99) + int(900 / (y - 60))) % 2
            paint.point((x, y), "#6b5a48" if is_light else "#2c251f")
    for y in 100, 135, 185, 262:
        size, level = (y - 60) / 16, round(255 * (SIZE[1] - y) / 190)
        for column in range(-6, 7):
            middle = 210 + (column + 0.5) * size * 11
            post = (middle - size, y - 7 * size, middle + size, y)
            lamp = (middle - size / 3 - 1, y - 8.2 * size - 1, middle + size / 3 + 1, y - 7 * size)
            paint.rectangle(post, ("#a8433a", "#3a7ca8")[column % 2])
            paint.ellipse(lamp, "#fff2c0")
            measure.rectangle(post, level)
            measure.ellipse(lamp, level)
    return scene, depth


def apply(
    build: str, source: Image.Image, recipe: str, layer: Image.Image | None = None
) -> Image.Image:
    """The recipe can name `layer` as layer.png."""
    with tempfile.TemporaryDirectory() as folder:
        if layer:
            layer.save(f"{folder}/layer.png")
        before, after = f"{folder}/before.png", f"{folder}/after.png"
        source.save(before)
        subprocess.run(
            [
                Path(build, "cli/warpaint-command").resolve(),
                before,
                "-o",
                after,
                "--",
                *recipe.split(),
            ],
            check=True,
            cwd=folder,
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


def save_layered_jobs(build: str) -> None:
    lines, strokes = draw_line_art(), draw_strokes()
    flats = apply(build, lines, "fill hints=layer:layer.png ink=keep", strokes)
    lines.paste(strokes, mask=strokes)
    save_grid("fill-hints", [lines, flats], 2)
    scene, depth = draw_lights()
    lens = "lens-blur radius=14 depth=layer:layer.png blades=6 highlights=8 focus="
    focused = [apply(build, scene, lens + focus, depth) for focus in ("0.1", "0.85")]
    save_grid("lens-blur", [scene, depth, *focused], 2)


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
    save_layered_jobs(build)
    save_grid(
        "results",
        [results[step] for step in ("blur", "sobel", "hough", "convolve", "fill", "stars")],
        3,
    )


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
