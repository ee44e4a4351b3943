"""GIMP 3's window under Xvfb, in German, worked by xdotool."""

import contextlib
import json
import re
import subprocess
import time
from pathlib import Path

import numpy as np
from headless import need_program
from numpy.testing import assert_array_equal
from pictures import save, town

from .program import batch_of

PATIENCE = 60
DAB_SIDE, TILE_SIDE, REACH = 51, 128, 24


@contextlib.contextmanager
def screen():
    need_program("Xvfb")
    need_program("xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


class Window:
    def __init__(self, process, display):
        self.process, self.display, self.seen = process, display, 0

    def xdotool(self, *words):
        variables = {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        subprocess.run(["xdotool", *map(str, words)], env=variables, timeout=PATIENCE, check=True)

    def focus(self, title):
        self.xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync")
        time.sleep(0.3)

    def await_log(self, pattern):
        """Returns the matches since the last call, once there are some and no more come."""
        end, matches = time.monotonic() + PATIENCE, None
        while True:
            assert self.process.poll() is None and time.monotonic() < end, pattern
            text = Path("log").read_text(errors="replace")
            earlier, matches = matches, re.findall(pattern, text[self.seen :])
            if matches and matches == earlier:
                self.seen = len(text)
                return matches
            time.sleep(0.5)

    def ask(self):
        """What inside.tell_on_request() says of the image."""
        Path("asked").touch()
        return json.loads(self.await_log(r"told (.*)")[0])


@contextlib.contextmanager
def opened(gimp, function, *arguments):
    gimp.run("gimp", "--version")
    version = re.search(r"3\.[\d.]+", gimp.log)[0]
    (gimp.profile / "gimprc").write_text(
        f'(show-welcome-dialog no) (check-updates no) (config-version "{version}")'
    )
    (gimp.profile / "shortcutsrc").write_text(
        '(file-version 1) (action "filters-warpaint-blur" "F9")'
    )
    german = {"LOCPATH": str(gimp.build / "tests"), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de"}
    command = "gimp", "--new-instance", "--no-splash", "--no-fonts", *batch_of(function, *arguments)
    with screen() as display:
        with gimp.started(
            *command, DISPLAY=display, G_MESSAGES_DEBUG="Warpaint", **german
        ) as process:
            yield Window(process, display)


def test_the_bucket_tool_makes_one_undo_step(gimp):
    save(town(), "in.png")
    with opened(gimp, "use_bucket", "in.png") as window:
        left, top, width, _ = map(int, window.await_log(r"painted .* at (.*)")[-1].split())
        window.focus(" Warpaint$")
        for x, y in (0.1, 0.1), (0.9, 0.9):
            window.xdotool("mousemove", left + int(x * width), top + int(y * width), "click", 1)
            window.await_log("painted (cpu|cuda)")
        window.xdotool("key", "alt+o")
        assert window.ask() == [["Stadt – Füllen"], ["Stadt"]]
        window.focus("GIMP$")
        window.xdotool("key", "ctrl+z", "sleep", 0.5)
        assert len(window.ask()) == 1
    wanted = np.zeros((300, 300), np.uint8)
    wanted[:98, :198] = wanted[103:, 203:] = 255
    assert_array_equal(np.fromfile("sheet", np.uint8).reshape(300, 300, 4)[..., 3], wanted)
    assert "threshold=60" in json.loads((gimp.profile / "warpaint/fill.json").read_text())["last"]


def test_each_kind_of_field_opens_without_a_warning(gimp):
    save(town(), "in.png")
    steps = ["blur", "convolve", "deconvolve", "lens-blur", "hough", "run"]
    with opened(gimp, "open_dialogs", "in.png", steps) as window:
        for _ in steps:
            window.await_log("painted (cpu|cuda)")
            window.focus(" Warpaint$")
            window.xdotool("key", "Escape")


def test_a_dab_under_a_live_blur_costs_its_reach(gimp):
    save(np.tile(town(), (6, 8, 1)), "in.png")
    with opened(gimp, "wait_for_user", "in.png") as window:
        window.ask()
        window.focus("GIMP$")
        window.xdotool(
            "search",
            "--onlyvisible",
            "--name",
            "GIMP$",
            "windowmove",
            0,
            0,
            "windowsize",
            1366,
            768,
        )
        window.xdotool("sleep", 1, "key", "F9")
        window.await_log("computes")
        window.focus("warpaint:blur")
        window.xdotool("key", "alt+o")
        assert window.ask()[0][1].startswith("Warpaint: Gaußscher Weichzeichner")
        window.focus("GIMP$")
        window.xdotool("key", "p", "mousemove", 660, 400, "sleep", 1)
        window.ask()
        window.xdotool("click", 1)
        areas = np.int_(window.await_log(r"computes (\d+) (\d+) (\d+) (\d+)"))
    size = (areas[:, :2] + areas[:, 2:]).max(axis=0) - areas[:, :2].min(axis=0)
    assert (DAB_SIDE <= size).all() and (size <= 2 * TILE_SIDE + 2 * REACH).all(), areas
