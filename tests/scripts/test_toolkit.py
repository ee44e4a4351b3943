"""What ./run builds for, with stand-ins for nvcc and nvidia-smi."""

import subprocess
import tempfile
from pathlib import Path

CHOOSE = Path(__file__).resolve().parents[2] / "tools/choose-cuda"
CODES = {
    "11.8": "52 75 80 86 89 90",
    "12.4": "52 75 80 86 87 89 90",
    "13.0": "75 80 86 87 88 89 90 100 110 103 120 121",
}


def choose(release, cards, which="here"):
    with tempfile.TemporaryDirectory() as folder:
        programs = {
            "nvcc": f'[ "$1" = --version ] && echo "Cuda compilation tools, release {release}, V0"'
            f" || printf 'sm_%s\\n' {CODES[release]}",
            "nvidia-smi": f"echo '{cards}'",
        }
        for name, script in programs.items():
            Path(folder, name).write_text(f"#!/bin/sh\n{script}\n")
            Path(folder, name).chmod(0o755)
        path = {"PATH": f"{folder}:/usr/bin:/bin"}
        return subprocess.run([CHOOSE, which], env=path, capture_output=True, text=True)


def test_architectures(_):
    for wanted, *machine in [
        ("120", "13.0", "580.95.05, 12.0"),
        ("90", "12.4", "570.144, 12.0"),
        ("75,86", "12.4", "535.247.01, 8.6\n535.247.01, 6.1\n535.247.01, 7.5"),
        ("75", "13.0", "NVIDIA-SMI has failed because it could not communicate"),
        ("75,80,86,89,90,100,120", "13.0", "535.247.01, 8.6", "all"),
    ]:
        done = choose(*machine)
        assert (done.stdout, done.stderr) == (f"-Dcuda=enabled -Dgpu_architectures={wanted}\n", "")


def test_gpu_that_cannot_work(_):
    for cause, *machine in [
        ("Toolkit 12.8", "13.0", "550.163.01, 8.6"),
        ("525 or later", "12.4", "470.256.02, 8.6"),
        ("too old", "12.4", "535.247.01, 6.1"),
    ]:
        done = choose(*machine)
        assert done.stdout == "-Dcuda=disabled\n"
        assert cause in done.stderr


def test_old_nvcc_is_refused(_):
    done = choose("11.8", "535.247.01, 8.6")
    assert done.returncode == 1
    assert "CUDA 11" in done.stderr and "Toolkit 12.8" in done.stderr
