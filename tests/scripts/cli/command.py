"""The warpaint command of a build, on the PATH through a link, as it is installed."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
from headless import PROJECT, TIMEOUT, Skip

# Moves the picture one pixel to the left, so the exact result is known at every precision.
SHIFT = "convolve kernel=1,0,0 edge=wrap space=stored"


def shifted(pixels):
    return np.roll(pixels, -1, axis=1)


def files(folder="."):
    """With hidden ones, as drafts are."""
    return sorted(os.listdir(folder))


class Command:
    def __init__(self, build, profile):
        self.log = ""
        self.build = build
        subprocess.run([PROJECT / "tools/copy-plug-in", build, profile], check=True)
        self.home = profile / "plug-ins/warpaint"
        (profile / "bin").mkdir()
        (profile / "bin/warpaint").symlink_to(self.home / "warpaint-command")
        self.environment = os.environ | {
            "PATH": f"{profile / 'bin'}:{os.environ['PATH']}",
            "HOME": str(profile),
            "XDG_DATA_HOME": str(profile / "data"),
            "LC_ALL": "C.UTF-8",
        }
        if "GEGL_PATH" in os.environ:  # GEGL then looks nowhere else
            self.environment["GEGL_PATH"] += f":{profile}/data/gegl-0.4/plug-ins"

    def start(self, words, program="warpaint", **options):
        """`words` is a list, or text that is split as a shell would."""
        words = shlex.split(words) if isinstance(words, str) else words
        usual = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = self.environment | options.pop("env", {})
        return subprocess.Popen(
            [program, *words], env=environment, encoding="utf-8", **(usual | options)
        )

    def run(self, words, status=0, **options):
        """Returns the standard output, and keeps the standard error as `log`."""
        with self.start(words, **options) as process:
            try:
                output, log = process.communicate(timeout=TIMEOUT)
            finally:
                process.kill()
        self.log = log or ""
        assert process.returncode == status, (words, process.returncode)
        return output

    def __call__(self, words, **options):
        output = self.run(words, **options)
        assert not self.log, words
        return output

    def report(self, words, status=0, **options):
        return json.loads(self.run(words, status, **options))

    def refuses(self, words, *causes, status=1, **options):
        self.run(words, status, **options)
        assert all(cause in self.log for cause in causes), causes
        assert all(line.startswith("warpaint: ") for line in self.log.splitlines())

    def shell(self, script):
        return self.run(["-euo", "pipefail", "-c", script], program="bash")

    def need_gpu(self):
        last = self("--info").splitlines()[-1]
        if not last.startswith("cuda:"):
            assert not os.environ.get("WARPAINT_REQUIRE_GPU"), last
            raise Skip(last)

    def with_mock(self):
        """The options that run a copy whose GPU is the stand-in, with its orders in `orders`."""
        shutil.copy(self.home / "warpaint-command", ".")
        shutil.copy(self.build / "tests/mock/libwarpaint-cuda.so", ".")
        orders = str(Path("orders").resolve())
        return {"program": "./warpaint-command", "env": {"WARPAINT_MOCK_ORDERS": orders}}
