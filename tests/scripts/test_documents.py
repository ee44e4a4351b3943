"""The operations in real GIMP 3, which stores their properties in the image's file."""

import os
import subprocess
from pathlib import Path

from headless import PROJECT, TIMEOUT, Skip
from numpy.testing import assert_allclose, assert_array_equal
from pictures import load, save, stripes

ROOT = Path(os.environ.get("GIMP3_ROOT", PROJECT / "build-gimp3"))


class Gimp3:
    def __init__(self, build, profile):
        self.log = ""
        subprocess.run([PROJECT / "tools/copy-plug-in", build, profile], check=True)
        self.environment = os.environ | {
            "GIMP3_DIRECTORY": str(profile / "gimp3"),
            "XDG_CACHE_HOME": str(profile / "cache"),
            "XDG_DATA_HOME": str(profile / "data"),
            "LC_ALL": "C.UTF-8",
        }

    def run(self, program, *arguments):
        if not (ROOT / "etc/settled").exists():
            assert not os.environ.get("CI"), f"there is no GIMP 3 in {ROOT}"
            raise Skip(f"there is no GIMP 3 in {ROOT}")
        done = subprocess.run(
            [ROOT / "enter", program, *arguments],
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT,
        )
        self.log = done.stdout
        assert done.returncode == 0

    def script(self, code):
        self.run(
            "gimp-console",
            "-idf",
            "--batch-interpreter=plug-in-script-fu-eval",
            "-b",
            code,
            "--quit",
        )


def test_an_xcf_file_reaches_no_other(gimp):
    save(stripes(3), "in.png")
    here = Path.cwd()
    filters = {
        "report": ("run", "recipe", f"blur edge=wrap report={here}/notes.txt"),
        "new": ("run", "recipe", f"stars report={here}/new.csv"),
        "recipe": ("run", "recipe", f"blur stars kernel=file:{here}/kernel.txt"),
        "kernel": ("convolve", "kernel", f"file:{here}/kernel.txt"),
    }
    gimp.script(
        "".join(
            f"""(let* ((image (car (gimp-file-load 1 "in.png")))
                   (layer (vector-ref (car (gimp-image-get-layers image)) 0)))
              (gimp-drawable-append-new-filter layer "warpaint:{name}" "" LAYER-MODE-REPLACE 1.0 "{key}" "{value}")
              (gimp-file-save 1 image "{document}.xcf"))"""
            for document, (name, key, value) in filters.items()
        )
    )
    Path("notes.txt").write_text("mine")
    Path("kernel.txt").write_text("1,1")
    gimp.script(
        "".join(
            f"""(let ((image (car (gimp-file-load 1 "{document}.xcf"))))
              (gimp-image-flatten image)
              (gimp-file-save 1 image "{document}.png"))"""
            for document in filters
        )
    )

    assert Path("notes.txt").read_text() == "mine" and not Path("new.csv").exists()
    assert "report= is ignored" in gimp.log and "kernel=file: is refused" in gimp.log
    assert_allclose(load("report.png", "RGB"), 187.5, atol=0.6)
    for document in "recipe", "kernel":
        assert_array_equal(load(f"{document}.png", "RGB"), stripes(3))


def test_the_gegl_command_keeps_its_files(gimp):
    save(stripes(3), "in.png")
    Path("kernel.txt").write_text("1,1")
    recipe = "recipe=convolve kernel=file:kernel.txt edge=wrap report=report.json"
    gimp.run("gegl", "in.png", "-o", "out.png", "--", "warpaint:run", recipe)
    assert '"convolve"' in Path("report.json").read_text()
    assert_allclose(load("out.png", "RGB"), 187.5, atol=0.6)
