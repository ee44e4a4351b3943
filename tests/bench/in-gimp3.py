#!/usr/bin/python3 -B
"""Times filters and procedures in real GIMP 3, on 6000×4000 RGBA. GIMP runs this file too.

in-gimp3.py BUILD
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

SCRIPT = Path(__file__).resolve()
SCRIPTS = SCRIPT.parents[1] / "scripts"
WIDTH, HEIGHT, REPEATS = 6000, 4000, 7
TARGETS = {"U8_NON_LINEAR": ("8-bit", 1.5), "FLOAT_LINEAR": ("Float", 2)}


def merging(operation, **values):
    from inside import Gimp, configure

    def work(layer):
        copy = layer.copy()
        layer.get_image().insert_layer(copy, None, 0)
        once = Gimp.DrawableFilter.new(copy, operation, "")
        configure(once.get_config(), values)
        copy.merge_filter(once)
        return copy

    return work


def list_works(has_gpu):
    from inside import run

    works = {"`gegl:invert-linear`, the floor": merging("gegl:invert-linear")}
    for device in ["auto", "cuda", "cpu"] if has_gpu else ["cpu"]:
        works[f"`warpaint:blur`, `{device}`"] = merging("warpaint:blur", sigma=10.0, device=device)
    return works | {
        "`gegl:gaussian-blur`": merging("gegl:gaussian-blur", **{"std-dev-x": 10, "std-dev-y": 10}),
        "`plug-in-warpaint-run`, `blur`": lambda layer: run(layer, "blur sigma=10"),
    }


def new_layer(precision):
    from inside import Gegl, Gimp, add_layer

    image = Gimp.Image.new_with_precision(
        WIDTH, HEIGHT, Gimp.ImageBaseType.RGB, getattr(Gimp.Precision, precision)
    )
    image.undo_disable()
    layer = add_layer(image, "Noise", WIDTH, HEIGHT)
    buffer = layer.get_buffer()
    pixels = bytearray(os.urandom(WIDTH * HEIGHT * 4))
    pixels[3::4] = b"\xff" * (WIDTH * HEIGHT)
    buffer.set(Gegl.Rectangle.new(0, 0, WIDTH, HEIGHT), "R'G'B'A u8", bytes(pixels))
    buffer.flush()
    return layer


def print_tables(has_gpu):
    """The works take turns, so that a change in the machine's speed meets all of them."""
    for precision, (title, target) in TARGETS.items():
        layer, works = new_layer(precision), list_works(has_gpu)
        times = {name: [] for name in works}
        for _ in range(1 + REPEATS):
            for name, work in works.items():
                start = time.perf_counter()
                result = work(layer)
                times[name].append(1000 * (time.perf_counter() - start))
                layer.get_image().remove_layer(result)
        layer.get_image().delete()
        medians = {name: statistics.median(each[1:]) for name, each in times.items()}
        print(f"| {title} in GIMP 3 | Time | ÷ floor (target {target}) |\n|---|--:|--:|")
        for name, median in medians.items():
            print(f"| {name} | {median:.0f} | {median / next(iter(medians.values())):.2f} |")
        print("|", flush=True)


def main(build):
    sys.path.insert(0, str(SCRIPTS))
    from gimp3.program import Gimp3

    build = Path(build).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        gimp = Gimp3(build, Path(folder, "profile"))
        has_gpu = gimp.warpaint("--info").splitlines()[-1].startswith("cuda:")
        assert has_gpu or not os.environ.get("WARPAINT_REQUIRE_GPU")
        code = (
            f"import runpy, sys; sys.path.insert(0, {str(SCRIPTS / 'gimp3')!r}); import inside;"
            f" inside.Gegl.init(None); runpy.run_path({str(SCRIPT)!r})['print_tables']({has_gpu})"
        )
        gimp.run("gimp-console", "-idf", "--batch-interpreter=python-fu-eval", "-b", code, "--quit")
        assert "Warpaint-Message" not in gimp.log, gimp.log
        for line in gimp.log.splitlines():
            if line.startswith("|"):
                print("" if line == "|" else line)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)
