#!/usr/bin/python3 -B
"""Times the command on 200 float TIFFs, beside reading and writing them with no filter.

files.py BUILD
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tifffile
from scipy import ndimage

FILES, FEWER, SIDE, ROUNDS = 200, 50, 2048, 5
JOBS = str(min(max(os.cpu_count(), 3), 16))
COPY_PLUG_IN = Path(__file__).resolve().parents[2] / "tools/copy-plug-in"


def measure(command):
    """Seconds, and the peak of resident memory in MiB."""
    shutil.rmtree("out", ignore_errors=True)
    os.mkdir("out")
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    assert status == 0, command[0]
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def make_inputs():
    """Returns their names, and a corner of the last one's result."""
    random = np.random.default_rng(1)
    kernel = random.random((10, 10))
    np.savetxt("kernel.txt", kernel)
    pixels = random.random((SIDE, SIDE), np.float32)
    names = [f"{index:03}.tif" for index in range(FILES)]
    for name in names:
        pixels = np.roll(pixels, 1, axis=0)
        tifffile.imwrite(name, pixels)
    os.sync()
    corner = ndimage.convolve(
        pixels[:600, :600].astype(float), kernel / kernel.sum(), mode="nearest"
    )
    return names, corner[:512, :512]


def print_table(build):
    subprocess.run([COPY_PLUG_IN, build, "."], check=True)
    warpaint = "plug-ins/warpaint/warpaint-command"
    has_gpu = "\ncuda:0" in subprocess.check_output([warpaint, "--info"], text=True)
    assert has_gpu or not os.environ.get("WARPAINT_REQUIRE_GPU")
    names, corner = make_inputs()

    def command(device, inputs):
        if device == "no filter":
            return [build / "tests/copy-files", JOBS, "out", *inputs]
        recipe = ["convolve", "kernel=file:kernel.txt", f"device={device}"]
        return [warpaint, *inputs, "-o", "out", "-j", JOBS, "--", *recipe]

    runs = {device: [] for device in ["no filter", "auto", *["cuda"] * has_gpu, "cpu"]}
    for _ in range(ROUNDS):
        for device, samples in runs.items():
            samples.append(measure(command(device, names)))
            if device != "no filter":
                assert abs(tifffile.imread(f"out/{names[-1]}")[:512, :512] - corner).max() < 1e-5

    print(f"\n| Device | Time | ÷ no filter | MiB for {FEWER} files | MiB for {FILES} |")
    print("|---|--:|--:|--:|--:|")
    bare = statistics.median(seconds for seconds, _ in runs["no filter"])
    for device, samples in runs.items():
        seconds, peak = map(statistics.median, zip(*samples))
        fewer = measure(command(device, names[:FEWER]))[1]
        print(
            f"| {device} | {1000 * seconds:.0f} | {seconds / bare:.2f} | {fewer:.0f} | {peak:.0f} |"
        )


if __name__ == "__main__":
    built = Path(sys.argv[1]).resolve() if len(sys.argv) == 2 else sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_table(built)
