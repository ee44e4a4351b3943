"""The recipes, scripts and commands that the manual shows for GIMP."""

import re
import subprocess
from pathlib import Path

from headless import PROJECT, TIMEOUT, call, manual_blocks, need_program, report
from pictures import load, page, save, town

OPEN = '(define image (car (gimp-file-load RUN-NONINTERACTIVE "in.png" "in.png")))'
LAYER = "(define layer (car (gimp-image-get-active-layer image)))"


def run_on_a_photo(gimp, script):
    """Returns how many layers that leaves. What the manual asks of a GPU, any device may do."""
    save(town(), "in.png")
    count = '(gimp-message (string-append "layers: " (number->string (car (gimp-image-get-layers image)))))'
    log = gimp.run(f"{OPEN} {LAYER} {script.replace('device=cuda', 'device=auto')} {count}")
    assert "Error" not in log
    return int(re.search(r"layers: (\d+)", log)[1])


def test_recipes_of_the_manual(gimp):
    text = "".join(path.read_text(encoding="utf-8") for path in PROJECT.glob("docs/*.md"))
    recipes = re.findall(r"^    ([a-z].*)", re.sub(r"(?s)```.*?```", "", text), re.MULTILINE)
    clear = "(gimp-selection-none image)"
    calls = [call("plug-in-warpaint-run RUN-NONINTERACTIVE image layer", each) for each in recipes]
    layers = run_on_a_photo(gimp, clear.join(calls))
    assert layers == 1 + sum("target=" not in recipe for recipe in recipes) > 10


def test_scheme_of_the_manual(gimp):
    script = "".join(
        manual_blocks("README.md", "scheme") + manual_blocks("docs/scripting.md", "scheme")
    )
    assert run_on_a_photo(gimp, script) == 1 + script.count("(plug-in-warpaint-") > 3


def test_shell_commands_of_the_manual(gimp):
    need_program("jq")
    for name in "in.png", "town.tif":
        save(town(), name)
    save(page(2), "scans/a.png")
    for script in manual_blocks("docs/scripting.md", "sh") + manual_blocks("docs/batches.md", "sh"):
        gimp.log = subprocess.check_output(
            ["sh", "-ec", script],
            env=gimp.environment,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT,
        )
        assert "Something failed" not in gimp.log
    assert load("out.png").std() < town().std()
    assert report("out")["status"] == "ok"
    assert Path("out/a.png").exists() and Path("out/straight-a.png").exists()
    assert Path("night.png").exists() == bool(gimp.python)
