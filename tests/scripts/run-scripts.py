#!/usr/bin/python3 -B
"""Runs the tests of a suite, and prints TAP.

run-scripts.py BUILD gimp|gimp3|command [PART_OF_A_NAME]
"""

import os
import sys
import tempfile
import traceback
from pathlib import Path

import test_examples
import test_failures
import test_manual
import test_profiles
import test_results
import test_toolkit
from cli import (
    test_batches,
    test_colors,
    test_damage,
    test_fits,
    test_formats,
    test_metadata,
    test_presets,
    test_recipes,
    test_safety,
    test_scans,
    test_skies,
    test_tiff_sweep,
    test_usage,
)
from cli.command import Command
from gimp3 import test_documents, test_procedures, test_window
from gimp3.program import Gimp3
from headless import Gimp, Skip

SUITES = {
    "gimp": (Gimp, test_results, test_failures, test_profiles, test_examples, test_manual),
    "gimp3": (Gimp3, test_procedures, test_documents, test_window),
    "command": (
        Command,
        test_formats,
        test_tiff_sweep,
        test_fits,
        test_damage,
        test_colors,
        test_metadata,
        test_presets,
        test_recipes,
        test_safety,
        test_batches,
        test_scans,
        test_skies,
        test_usage,
        test_toolkit,
    ),
}


def run_test(number, name, test, program):
    try:
        test(program)
    except Skip as reason:
        print(f"ok {number} {name} # SKIP {reason}")
    except Exception:
        print(f"not ok {number} {name}")
        for line in (traceback.format_exc() + program.log).splitlines():
            print("#", line)
        return False
    else:
        print(f"ok {number} {name}")
    return True


def main(build, suite, wanted=""):
    start, *modules = SUITES[suite]
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    tests = [
        (name.removeprefix("test_"), test)
        for module in modules
        for name, test in vars(module).items()
        if name.startswith("test_") and wanted in name
    ]
    print(f"1..{len(tests)}")
    passed = True
    with tempfile.TemporaryDirectory() as root:
        program = start(Path(build).resolve(), Path(root, "profile"))
        for number, (name, test) in enumerate(tests, 1):
            Path(root, name).mkdir()
            os.chdir(Path(root, name))
            passed &= run_test(number, name, test, program)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else __doc__)
