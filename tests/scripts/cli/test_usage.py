"""Help, mistakes, the terminal, and the commands that the manual shows."""

import contextlib
import csv
import os
import pty
import re
from pathlib import Path

import numpy as np
import tifffile
from headless import manual_blocks, need_program
from pictures import load, noise, page, save, sky, town

from cli.command import files

STEPS = ["blur", "box-blur", "convolve", "sobel", "canny", "hough", "fill", "stars", "flatten"]
STEPS += ["deconvolve", "unsharp", "median", "selective-blur", "denoise"]


def test_help_version_and_info(warpaint):
    text = warpaint("--help")
    assert all(f"\n  {word}\n" in text for word in [*STEPS, "--skip-existing", "device"])
    assert all(warpaint(f"--help {step}").startswith(f"{step}\n") for step in STEPS)
    assert "sigma-y" in warpaint("blur --help") == warpaint("in.png -- blur --help")
    assert max(map(len, (text + warpaint("--help convolve")).splitlines())) < 80
    assert re.fullmatch(r"Warpaint [\d.]+\n", warpaint("--version"))
    assert "CPU (" in warpaint("--info")


def test_man_page(warpaint):
    need_program("groff")  # a minimal system has a `man` that only prints a notice
    text = warpaint(["--warnings", "-l", warpaint.build / "cli/warpaint.1"], program="man")
    assert all(word in text for word in [*STEPS, "--skip-existing", "close-gaps", "EXIT STATUS"])


def test_mistakes_stop_before_any_work(warpaint):
    save(noise(), "in.png")
    for words, cause in {
        "": "--help",
        "in.png blur": "then --",
        "in.png --fast -- blur": "--fast",
        "in.png -j 0 -- blur": "1 to 256",
        "in.png --precision 12 -- blur": "8, 16 or float",
        "in.png --format bmp -- blur": "give png",
        "in.png -o out/ -- blurr": "unknown step",
        "in.png -o out/ -- blur sigma=1,5": "decimal point",
        "in.png -o out/ -- convolve kernel=file:none.txt": "none.txt",
        "in.png -o out/ -- hough target=path": "needs GIMP",
        "in.png -o out/ -- blur target=none": "leave out -o",
        "in.png -o out.bmp -- blur": "end a file in",
        "in.png -o out.png --format jpg -- blur": "another format",
        "in.png -o in.png/ -- blur": "Not a directory",
        "in.png -o in.png --overwrite --page 1 -- blur": "would lose",
        "in.png --report a.csv -- blur": "no list",
        "in.png --report a.json -- blur report=b.json": "twice",
        "in.png -o out.png -- blur device=cuda:99": "",
    }.items():
        warpaint.refuses(words, cause, status=2)
        assert files() == ["in.png"], words


def on_terminal(warpaint, words, status=1):
    screen, terminal = pty.openpty()
    warpaint.run(words, status, stderr=terminal)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # which is how a terminal ends
        while True:
            shown += os.read(screen, 4096)
    os.close(screen)
    return shown.decode()


def test_progress_bar(warpaint):
    for name in "abc":
        save(noise(), f"in/{name}.png")
    shown = on_terminal(warpaint, ["in", "\033[2J.png", "-o", "out", "--", "blur"])
    assert re.search(r"\[#{15}[# ]{15}] 2/4", shown)
    assert "\033[Kwarpaint: ?[2J.png: " in shown
    assert "#" not in on_terminal(warpaint, "in none.png -o out --quiet -- blur")


def test_progress_within_a_file(warpaint):
    """The bar moves only with time, so the work grows until it has."""
    for height in (500 << power for power in range(7)):
        save(np.zeros((height, 1000, 3), np.uint8), "tall.png")
        recipe = "convolve kernel=disc:40 method=direct device=cpu threads=1"
        shown = on_terminal(warpaint, f"tall.png -o out.png --overwrite -- {recipe}", 0)
        if len(set(re.findall(r"\[(#+) +] 0/1, \d+:\d\d left", shown))) >= 2:
            return
    raise AssertionError(shown)


def test_threads(warpaint):
    for name in "abc":
        save(noise(), f"in/{name}.png")
    warpaint("in -o out --jobs 3 --report r.json -- blur device=cpu threads=1")
    assert "1 thread)" in Path("r.json").read_text()


def test_gegl_command_of_the_manual(warpaint):
    need_program("gegl")
    save(town(), "photo.png")
    for script in manual_blocks("docs/canvas.md", "sh"):
        warpaint.shell(script)
    warpaint("photo.png -o expected.png -- blur sigma=8")
    assert abs(load("soft.png", "RGB") - load("expected.png")).max() <= 1
    assert list(load("filled.png", "RGB")[250, 200]) == [255, 128, 0]


def test_commands_of_the_manual(warpaint):
    need_program("parallel")
    save(town(), "photo.jpg")
    for index in range(5):
        save(page(index), f"scans/page {index}.png")
        os.makedirs("night", exist_ok=True)
        tifffile.imwrite(f"night/{index}.tif", sky([(40 + index, 30)]))

    # Any number of GPUs become the one that there is, or else the CPU.
    device = "cuda:0" if "\ncuda:0" in warpaint("--info") else "cpu"
    scripts = manual_blocks("docs/command-line.md", "sh")
    scripts += manual_blocks("docs/troubleshooting.md", "sh")
    scripts += manual_blocks("docs/presets.md", "sh")
    scripts += [each for each in manual_blocks("README.md", "sh") if each.startswith("warpaint")]
    assert any("parallel" in script for script in scripts)
    for script in scripts:
        script = re.sub(r"cuda:(\d+|\$\(\(.*?\)\))", device, script)
        warpaint.shell(f"SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_COUNT=2\n{script}")
    assert files("soft") == files("scans")
    assert files("sharp") == ["1.tif", "3.tif"]
    with open("stars.csv") as file:
        assert {row["source"] for row in csv.DictReader(file)} == {
            f"night/{n}" for n in files("night")
        }
