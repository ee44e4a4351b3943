"""GIMP without a screen, under a throwaway profile that has Warpaint and the examples."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
TIMEOUT = 300


class Skip(Exception):
    """The test cannot run on this machine."""


def need_program(name):
    if not shutil.which(name):
        raise Skip(f"there is no {name}")


def manual_blocks(page, language):
    parts = (PROJECT / page).read_text(encoding="utf-8").split("```")[1::2]
    return [part.split("\n", 1)[1] for part in parts if part.startswith(f"{language}\n")]


def call(name, *arguments):
    """A call in Scheme, whose strings are escaped as JSON's are."""
    return f"({' '.join([name] + [json.dumps(each, ensure_ascii=False) for each in arguments])})"


def batch(pattern, folder, recipe):
    return call("warpaint-batch", pattern, folder, recipe)


def report(folder):
    return json.loads(Path(folder, "warpaint-batch.json").read_text(encoding="utf-8"))


class Gimp:
    def __init__(self, build, profile):
        self.log = ""
        self.environment = os.environ | {
            "GIMP2_DIRECTORY": str(profile),
            "XDG_CACHE_HOME": str(profile / "cache"),
            "XDG_DATA_HOME": str(profile / "data"),
            "LC_ALL": "C.UTF-8",
        }
        (profile / "gradients").mkdir(parents=True)  # or GIMP complains as it quits
        subprocess.run([PROJECT / "tools/copy-plug-in", build, profile], check=True)
        for example in PROJECT.glob("examples/*.scm"):
            shutil.copy(example, profile / "scripts")

        self.python = os.environ.get("WARPAINT_PYGIMP")
        if self.python:
            (profile / "interpreters").mkdir()
            (profile / "interpreters/pygimp.interp").write_text(f"python2={self.python}\n")
            for example in PROJECT.glob("examples/*.py"):
                shutil.copy(example, profile / "plug-ins")

    @contextlib.contextmanager
    def started(self, *commands):
        """Gives the process, and afterwards ends what is left of it and of its plug-ins."""
        arguments = ["gimp-console", "--no-data", "--no-fonts"]
        for command in (*commands, "(gimp-quit 0)"):
            arguments += ["-b", command]
        with subprocess.Popen(
            arguments,
            env=self.environment | {"HOME": os.getcwd()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def wait(self, process):
        self.log = process.communicate(timeout=TIMEOUT)[0]
        assert not re.search(r"\(warpaint:\d+\): .*(WARNING|CRITICAL)", self.log)
        return self.log

    def run(self, *commands):
        """Runs each command even if one before it fails, and returns what GIMP printed."""
        with self.started(*commands) as process:
            return self.wait(process)
