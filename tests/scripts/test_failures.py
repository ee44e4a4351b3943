"""Bad files, bad arguments, crashes, and the inputs' safety."""

import os
import signal
import subprocess
import time
from pathlib import Path

from headless import TIMEOUT, batch, report
from PIL import Image
from pictures import load, noise, save

SAME = "blur sigma=0"
SLOW = "convolve kernel=disc:100 method=direct device=cpu"


def errors(folder):
    return {entry["input"]: entry["error"] for entry in report(folder)["files"]}


def passes_shell_check(folder):
    """The line that the manual gives."""
    check = ["grep", "-q", '"status":"ok"', f"{folder}/warpaint-batch.json"]
    return subprocess.run(check).returncode == 0


def test_goes_on_past_bad_files(gimp):
    save(noise(3), "in/z-good.png")
    save(noise(3), "in/blocked.png")
    save(noise(3), "whole.jpg")
    save(noise(3, side=200), "whole.tif")
    save(noise(3), "in/pages.tif", save_all=True, append_images=[Image.new("RGB", (48, 48))])
    png, jpeg = Path("in/z-good.png").read_bytes(), Path("whole.jpg").read_bytes()
    thumbnail = b"\xff\xe2\x00\x06\xff\xd8\xff\xd9"
    damaged = {
        "cut.png": png[: len(png) // 2],
        "flipped.png": png[:2000] + bytes([png[2000] ^ 1]) + png[2001:],
        "cut.jpg": jpeg[:2] + thumbnail + jpeg[2:-200],
        "cut.tif": Path("whole.tif").read_bytes()[:-5000],
        "empty.png": b"",
    }
    for name, content in damaged.items():
        Path("in", name).write_bytes(content)
    Path("in/text.png").write_text('"status":"ok"')
    Path(os.fsdecode(b"in/latin-\xe9.png")).write_bytes(png)
    Path("in/dangling.png").symlink_to("nowhere")
    os.mkfifo("in/pipe.png")
    Path("out/blocked.png").mkdir(parents=True)
    log = gimp.run(f"(gimp-message (number->string {batch('in/*', 'out', 'blur')}))")

    causes = {name: "cut short or damaged" for name in damaged} | {
        "pages.tif": "several pages",
        "text.png": "GIMP cannot load",
        "latin-\ufffd.png": "not UTF-8",
        "dangling.png": "No such file",
        "pipe.png": "not an ordinary file",
        "blocked.png": "cannot be saved: Is a directory",
    }
    found = errors("out")
    assert found.pop("in/z-good.png") is None and len(found) == len(causes)
    for name, cause in causes.items():
        assert cause in found[f"in/{name}"], found
    assert sorted(os.listdir("out")) == ["blocked.png", "warpaint-batch.json", "z-good.png"]
    assert report("out")["status"] == "failed" and not passes_shell_check("out")
    assert "Files that failed: 11" in log and "Warning: 11\n" in log


def test_never_overwrites_an_input(gimp):
    for seed, path in enumerate(["in/a.png", "in/b.png", "twin/a.png", "soft/a.png"]):
        save(noise(seed=seed), path)
    Path("alias").symlink_to("in")
    for folder in "hard", "links":
        Path(folder).mkdir()
    os.link("in/b.png", "hard/a.png")
    Path("links/z.png").symlink_to("../soft/a.png")
    before = {path: path.read_bytes() for path in Path().glob("*/*.png")}
    log = gimp.run(
        batch("in/*.png", "twin/../in/", "blur"),
        batch("in/*.png", "alias", "blur"),
        batch("in/a.png", "out", "blur report=alias/a.png"),
        batch("in/*.png", "hard", "blur"),
        batch("{in/a,links/z}.png", "soft", "blur"),
        batch("{in,twin}/a.png", "both", SAME),
    )
    assert all(path.read_bytes() == content for path, content in before.items())
    assert '"twin/../in/" holds the input' in log and '"alias" holds the input' in log
    assert 'overwrite the input "in/a.png"' in report("out")["error"]
    assert 'overwrite the input "in/b.png"' in errors("hard")["in/a.png"]
    assert 'overwrite the input "links/z.png"' in errors("soft")["in/a.png"]
    assert 'overwrite the result of "in/a.png"' in errors("both")["twin/a.png"]
    assert (load("both/a.png") == load("in/a.png")).all()


def test_refusals_replace_an_old_report(gimp):
    save(noise(), "a.png")
    cases = [
        ("*.tif", "stars report=old.csv", 'No file matches "*.tif"'),
        ("*.png", "blurr", "blurr: unknown step"),
        ("*.png", "", "no step"),
        ("*.png", "deconvolve kernel=1,-1", "a sum above 0"),
        ("*.png", "convolve kernel=file:missing", "no such file"),
        ("*.png", "blur report=list.csv", "make no list"),
        ("*.png", "hough show=accumulator source=layers", "one image a file"),
    ]
    Path("old.csv").write_text("source,x,y,flux,snr\n")
    for number in range(len(cases)):
        Path(str(number)).mkdir()
        Path(f"{number}/warpaint-batch.json").write_text('{"status":"ok"}')
    log = gimp.run(
        *[batch(pattern, str(number), recipe) for number, (pattern, recipe, _) in enumerate(cases)],
        batch("*.png", "a.png/out", "blur"),
        batch("*.png", "good", "blur"),
    )
    for number, (_, _, cause) in enumerate(cases):
        summary = report(str(number))
        assert (summary["status"], summary["files"]) == ("failed", [])
        assert cause in summary["error"] and cause in log, summary
        assert not passes_shell_check(number)
    assert Path("old.csv").read_text() == ""
    assert 'The folder "a.png/out" cannot be made' in log
    assert passes_shell_check("good")


def wait_for_filter(process):
    """Returns the ID of the later of two Warpaint processes under this GIMP."""
    deadline = time.monotonic() + TIMEOUT
    while process.poll() is None and time.monotonic() < deadline:
        listing = ["ps", "-o", "pid=,comm=", "--sort=start_time", "--ppid", str(process.pid)]
        lines = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
        ours = [int(line.split()[0]) for line in lines if line.endswith(" warpaint")]
        if len(ours) == 2:
            return ours[1]
        time.sleep(0.02)
    raise AssertionError("No filter was seen running")


def test_a_crash_costs_one_file(gimp):
    save(noise(side=1500), "a.png")
    save(noise(), "b.png")
    with gimp.started(batch("*.png", "out", SLOW)) as process:
        os.kill(wait_for_filter(process), signal.SIGKILL)
        gimp.wait(process)
    assert "The recipe failed" in errors("out")["a.png"]
    assert sorted(os.listdir("out")) == ["b.png", "warpaint-batch.json"]


def test_an_interrupted_batch_is_unfinished(gimp):
    save(noise(side=1500), "a.png")
    Path("out").mkdir()
    Path("out/warpaint-batch.json").write_text('{"status":"ok"}')
    with gimp.started(batch("*.png", "out", SLOW)) as process:
        wait_for_filter(process)
    assert (report("out")["status"], report("out")["matched"]) == ("unfinished", 1)
    assert os.listdir("out") == ["warpaint-batch.json"]
