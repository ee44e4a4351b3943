"""Real GIMP 3, under a throwaway profile that has Warpaint."""

import contextlib
import json
import os
import re
import signal
import subprocess
from pathlib import Path

from cli.command import Command
from headless import PROJECT, TIMEOUT

HERE = Path(__file__).resolve().parent
OWN_WARNING = (
    r"(warpaint|Warpaint|'report'|'error').*(WARNING|CRITICAL)|(WARNING|CRITICAL).*WpGegl"
    r"|XCF Warning"
)


class Gimp3:
    def __init__(self, build, profile):
        self.log = ""
        self.build = build
        self.warpaint = Command(build, profile)
        self.profile = profile / "gimp3"
        self.environment = self.warpaint.environment | {
            "GIMP3_DIRECTORY": str(self.profile),
            "XDG_CACHE_HOME": str(profile / "cache"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        self.environment.pop("GEGL_PATH", None)  # which would be 2.10's

    @contextlib.contextmanager
    def started(self, program, *arguments, **variables):
        """Gives the process, which prints into `log`. Afterwards it ends what is left."""
        with open("log", "w") as log:
            process = subprocess.Popen(
                [PROJECT / "tools/gimp3", program, *arguments],
                env=self.environment | variables,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            self.log = Path("log").read_text(errors="replace")
        # Any plug-in may find the pipe closed as it ends.
        assert not re.search(OWN_WARNING, re.sub(".*Broken pipe", "", self.log))

    def run(self, program, *arguments, status=0, **variables):
        with self.started(program, *arguments, **variables) as process:
            assert process.wait(TIMEOUT) == status

    def script(self, code, **options):
        interpreter = "--batch-interpreter=plug-in-script-fu-eval"
        self.run("gimp-console", "-idf", interpreter, "-b", code, "--quit", **options)

    def inside(self, function, *arguments, **variables):
        """Calls a function of inside.py in GIMP's own Python, and returns what that returns."""
        self.run("gimp-console", "-idf", *batch_of(function, *arguments), "--quit", **variables)
        return json.loads(Path("returned.json").read_text())


def batch_of(function, *arguments):
    code = (
        f"import sys; sys.path.insert(0, {str(HERE)!r}); import inside;"
        f" inside.main({function!r}, {arguments!r})"
    )
    return "--batch-interpreter=python-fu-eval", "-b", code
