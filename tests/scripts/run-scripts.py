#!/usr/bin/python3 -B
"""Tests warpaint-batch and the examples in real GIMP, and prints TAP.

run-scripts.py BUILD [PART_OF_A_NAME]
"""

import os
import sys
import tempfile
import traceback
from pathlib import Path

import test_examples
import test_failures
import test_results
from headless import Gimp, Skip


def run_test(number, name, test, gimp):
    try:
        test(gimp)
    except Skip as reason:
        print(f"ok {number} {name} # SKIP {reason}")
    except Exception:
        print(f"not ok {number} {name}")
        for line in (traceback.format_exc() + gimp.log).splitlines():
            print("#", line)
        return False
    else:
        print(f"ok {number} {name}")
    return True


def main(build, wanted=""):
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    tests = [
        (name.removeprefix("test_"), test)
        for module in (test_results, test_failures, test_examples)
        for name, test in vars(module).items()
        if name.startswith("test_") and wanted in name
    ]
    print(f"1..{len(tests)}")
    passed = True
    with tempfile.TemporaryDirectory() as root:
        gimp = Gimp(Path(build).resolve(), Path(root, "profile"))
        for number, (name, test) in enumerate(tests, 1):
            Path(root, name).mkdir()
            os.chdir(Path(root, name))
            passed &= run_test(number, name, test, gimp)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
