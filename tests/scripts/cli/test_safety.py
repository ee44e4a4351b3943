"""Nothing is lost, and nothing half-written is left."""

import json
import os
import resource
import signal
import time
from pathlib import Path

from headless import TIMEOUT
from numpy.testing import assert_array_equal
from pictures import load, noise, save

from cli.command import SHIFT, files, shifted


def test_bad_files_are_named_and_the_rest_go_on(warpaint):
    bad = ["empty.png", "text.jpg"]
    for suffix in "png", "jpg", "tif", "webp":
        save(noise(3, side=200), f"in/good.{suffix}")
        whole = Path(f"in/good.{suffix}").read_bytes()
        for length in 30, len(whole) // 2, len(whole) - 100:
            bad.append(f"cut-{length}.{suffix}")
            Path("in", bad[-1]).write_bytes(whole[:length])
    Path("in/empty.png").touch()
    Path("in/text.jpg").write_text("<html>Not found</html>")
    os.mkfifo("in/pipe.png")
    Path("in/notes.txt").touch()
    Path("in/._good.png").touch()
    bad.append("pipe.png")
    warpaint.refuses("in -o out -- blur", *(f"in/{name}: " for name in bad), "15 of 19")
    assert files("out") == ["good.jpg", "good.png", "good.tif", "good.webp"]

    half = sorted(Path("in").glob("cut-*.jpg"), key=os.path.getsize)[1]
    warpaint(f"{half} --lenient -o saved.png -- blur sigma=0")
    assert abs(load("saved.png") - load("in/good.jpg"))[:50].max() <= 1


def test_inputs_are_never_overwritten_unasked(warpaint):
    save(noise(3), "in/a.png")
    save(noise(side=3), "kernel.png")
    Path("kernel.csv").write_text("1,2,1\n")
    os.symlink("in", "alias")
    os.symlink("in/a.png", "soft.png")
    os.link("in/a.png", "hard.png")
    for output in "in/a.png", "in", "alias/", "in/../in/a.png", "soft.png", "hard.png":
        warpaint.refuses(f"in/a.png -o {output} -- {SHIFT}", "overwrite")
    warpaint.refuses("in/a.png -o kernel.png -- convolve kernel=layer:kernel.png", "overwrite")
    warpaint.refuses(
        "in --report kernel.csv -- stars kernel=file:kernel.csv", "overwrite", status=2
    )
    warpaint.refuses("--report in/a.png kernel.png -- blur", "name of a picture", status=2)
    save(noise(3), "in/a.tif")
    warpaint.refuses("in/a.tif in/a.png -o in --format png --skip-existing -- blur", "a.tif")
    assert_array_equal(load("in/a.png"), noise(3))

    os.chmod("in/a.png", 0o640)
    warpaint.refuses(f"in/a.png alias/a.png -o in --overwrite -- {SHIFT}", "the result of")
    assert_array_equal(load("in/a.png"), shifted(noise(3)))
    assert os.stat("in/a.png").st_mode & 0o777 == 0o640


def test_two_inputs_never_share_an_output(warpaint):
    for seed, name in enumerate(["one/a.png", "two/a.png", "two/a.tif", "two/b.png"]):
        save(noise(seed=seed), name)
    for flag in "", "--skip-existing":
        words = f"one two one/a.png -o out --format png {flag} -- blur sigma=0"
        warpaint.refuses(words, "two/a.png: ", "two/a.tif: ", "2 of 4")
        assert files("out") == ["a.png", "b.png"]
        assert_array_equal(load("out/a.png"), noise(seed=0))
    warpaint.refuses("one two -o all.png -- blur", "need a folder", status=2)


def test_skip_existing(warpaint):
    save(noise(), "in/a.png")
    save(noise(), "in/b.png")
    save(noise(seed=9), "out/a.png")
    report = warpaint.report(f"in -o out --skip-existing --report - -- {SHIFT}")
    assert [each["skipped"] for each in report["results"]] == [True, False]
    assert_array_equal(load("out/a.png"), noise(seed=9))
    assert_array_equal(load("out/b.png"), shifted(noise()))


def test_full_disk_leaves_the_old_file(warpaint):
    save(noise(3, side=300), "in.png")
    for name in "a.png", "a.jpg", "a.tif", "a.webp", "a.fits", "a.json":
        words = f"in.png {'--report' if 'json' in name else '-o'} {name} -- blur sigma=0"
        warpaint(words)
        size = os.path.getsize(name)
        for limit in 0, size // 2, size - (40 if "json" in name else 1):
            Path(name).write_text("old")

            def fill_disk(limit=limit):
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

            warpaint.refuses(words, name, "too large", preexec_fn=fill_disk)
            assert Path(name).read_text() == "old"
            assert files() == [name, "in.png"]
        os.remove(name)
    with open("/dev/full", "w") as full:
        warpaint.refuses("in.png -- blur", "No space", stdout=full)


def test_signals_leave_whole_files_and_a_true_report(warpaint):
    pixels = noise(3, side=900)
    save(pixels, "in/00.png")
    for index in range(1, 99):
        os.link("in/00.png", f"in/{index:02}.png")
    for ending in signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGUSR1, signal.SIGXCPU:
        out = Path(ending.name)

        def as_in_a_terminal(ending=ending):
            signal.signal(ending, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        words = f"in -o {out} -j 3 --report {out}/report.json -- {SHIFT}"
        with warpaint.start(words, preexec_fn=as_in_a_terminal) as process:
            while not (any(out.glob("0*")) and len(list(out.glob(".*"))) > 1):
                assert process.poll() is None
                time.sleep(0.001)
            process.send_signal(ending)
            said = process.communicate(timeout=TIMEOUT)[1]
        assert process.returncode == -ending
        results = json.loads((out / "report.json").read_text())["results"]
        done = [Path(each["output"]).name for each in results if each["output"]]
        missed = [each for each in results if not each["output"]]
        assert files(out) == [*done, "report.json"] and len(results) == 99
        assert all("stopped" in each["error"] for each in missed)
        assert f"Stopped before {missed[0]['source']}" in said and f"{len(missed)} of 99" in said
        for name in done:
            assert_array_equal(load(out / name), shifted(pixels))
