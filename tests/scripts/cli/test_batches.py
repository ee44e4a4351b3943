"""Replacing files, pipes, resuming, and what is refused at the start."""

import contextlib
import csv
import io
import os
import resource
from pathlib import Path

import numpy as np
import tifffile
from headless import Skip
from numpy.testing import assert_array_equal
from pictures import load, noise, save, sky

from cli.command import SHIFT, files, shifted

OWNER, GROUP, OTHER = 1234, 2345, 3456


def attributes(path):
    status = os.stat(path)
    extended = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return status.st_uid, status.st_gid, status.st_mode, extended


def mark(path, mode=0o640):
    if os.geteuid() == 0:
        os.chown(path, OWNER, GROUP)
    os.chmod(path, mode)
    with contextlib.suppress(OSError):  # not every disk has them
        os.setxattr(path, "user.xdg.tags", b"keep")
    return attributes(path)


def as_another_user(warpaint):
    """Root may write anywhere."""
    if os.geteuid() != 0:
        return {}
    os.chmod(Path.cwd().parent, 0o755)
    return {"user": OTHER, "group": OTHER, "extra_groups": [GROUP]}


def test_a_replaced_file_keeps_its_attributes_and_links(warpaint):
    save(noise(), "store/a.png")
    Path("store/r.json").write_text("old")
    before = {path: mark(path) for path in Path("store").iterdir()}
    for name in "a.png", "r.json", "new.png":
        os.symlink(f"store/{name}", name)
    warpaint(f"a.png -o a.png --overwrite --report r.json -- {SHIFT}")
    warpaint(f"a.png -o new.png -- {SHIFT}")
    assert all(Path(name).is_symlink() for name in ("a.png", "r.json", "new.png"))
    assert {path: attributes(path) for path in before} == before
    assert_array_equal(load("store/new.png"), shifted(shifted(noise())))
    assert '"results"' in Path("store/r.json").read_text()


def test_another_users_file_stays_theirs(warpaint):
    if os.geteuid() != 0:
        raise Skip("only root can make another user's file")
    save(noise(), "team/a.png", compress_level=0)
    mark("team", 0o770)
    before = mark("team/a.png", 0o660)
    warpaint(f"team -o team --overwrite -- {SHIFT}", **as_another_user(warpaint))
    assert attributes("team/a.png") == before and files("team") == ["a.png"]
    assert_array_equal(load("team/a.png"), shifted(noise()))
    assert Path("team/a.png").read_bytes().endswith(b"IEND\xae\x42\x60\x82")


def test_what_cannot_succeed_is_refused_at_the_start(warpaint):
    save(noise(), "in/a.png")
    Path("locked").mkdir(0o555)
    for words, cause in {
        "-o locked -- blur": "Permission denied",
        "--report locked/r.json -- blur": "not writable",
        "--report /dev/stderr -- blur": "not an ordinary file",
        "-o in --overwrite --skip-existing -- blur": "unfiltered",
        "-o in --format jpg --precision 16 -- blur": "JPEG cannot hold",
        "-o in --format fits -- stars target=layer": "transparency",
        "-o - -- blur": "needs --format",
        "-o - --format png --report - -- blur": "cannot both",
        "b.png -o - --format png -- blur": "several inputs",
    }.items():
        warpaint.refuses(f"in {words}", cause, status=2, **as_another_user(warpaint))

    # The pixels are missing, so these errors show that none were read.
    save(np.zeros((1, 17000, 2), np.uint8), "wide.png")
    Path("wide.png").write_bytes(Path("wide.png").read_bytes()[:50])
    Path("taken.png").mkdir()
    os.symlink("locked/a.png", "astray.png")
    os.chmod(".", 0o777)
    for output, cause in (
        ("a.webp", "16383"),
        ("a.fits", "transparency"),
        ("astray.png", "not writable"),
    ):
        warpaint.refuses(f"wide.png -o {output} -- blur", cause, **as_another_user(warpaint))


def test_results_and_reports_go_down_a_pipe(warpaint):
    save(noise(3), "in.png")
    for name, suffix in ("-", "png"), ("-", "tif"), ("/dev/stdout", "webp"):
        warpaint.shell(f"warpaint in.png -o {name} --format {suffix} -- {SHIFT} | cat >piped")
        assert_array_equal(load("piped"), shifted(noise(3)))
    assert files() == ["in.png", "piped"]
    warpaint.shell("echo earlier >log; warpaint in.png --report /dev/stdout -- blur >>log")
    assert Path("log").read_text().startswith('earlier\n{"results"')
    warpaint.shell("! warpaint in.png missing.png --report r.json -- blur 2>&- >&- <&-")
    assert Path("r.json").read_text().startswith('{"results"')
    with open("/dev/full", "w") as full:
        warpaint.refuses("in.png -o - --format png -- blur", "No space", stdout=full)


def test_a_resumed_run_lists_every_file(warpaint):
    for index in range(3):
        save(sky([(40 + index, 30)]), f"in/{index}.png")
    words = "in -o out --skip-existing --report stars.csv -- stars"
    warpaint(words)
    whole = Path("stars.csv").read_text()
    assert len({row["source"] for row in csv.DictReader(io.StringIO(whole))}) == 3
    for name in "out/1.png", "stars.csv":
        os.remove(name)
    Path("out/0.png").write_text("untouched")
    warpaint(words)
    assert Path("stars.csv").read_text() == whole
    assert Path("out/0.png").read_text() == "untouched" and len(files("out")) == 3


def test_files_that_each_fit_the_memory_all_pass(warpaint):
    Path("in").mkdir()
    for index in range(4):
        tifffile.imwrite(f"in/{index}.tif", np.zeros((1200, 1900), np.uint8))

    def restrict():
        resource.setrlimit(resource.RLIMIT_AS, (1600 << 20, 1600 << 20))

    warpaint("in -o out -j 4 -- hough rho-step=0.01 device=cpu", preexec_fn=restrict)
    assert files("out") == files("in")
