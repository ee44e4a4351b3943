#!/usr/bin/env python3
"""Fails where a file includes from a folder that docs/architecture.md puts above its own."""

import re
import subprocess
import sys
from pathlib import Path

CORE = ["base", "maths", "image", "backend", "algo", "recipe", "ops", "run", "report", "files"]

ALLOWED = {
    **{f"core/{name}/": [f"core/{low}/" for low in CORE[: i + 1]] for i, name in enumerate(CORE)},
    "cuda/": ["cuda/", "core/base/", "core/maths/", "core/image/", "core/backend/"],
    "ui/model/": ["ui/model/", "core/"],
    "ui/": ["ui/", "core/"],
    "plugins/": ["plugins/", "ui/", "core/"],
    "cli/": ["cli/", "core/"],
    "tests/": [""],
}

# It is generated from Meson's lists, and holds only names.
LISTS = "core/lists.h"


def find_faults(path: str) -> list[str]:
    folder = next((folder for folder in ALLOWED if path.startswith(folder)), None)
    if folder is None:
        return [f"{path}: lies in none of the folders of docs/architecture.md"]
    names = re.findall(r'^#include "(.*/.*)"', Path(path).read_text(encoding="utf-8"), re.M)
    return [
        f"{path}: {folder} may not include {name}"
        for name in names
        if not name.startswith((LISTS, *ALLOWED[folder]))
    ]


def main() -> int:
    command = ["git", "ls-files", "*.c", "*.h", "*.cu", "*.cuh"]
    paths = subprocess.check_output(command, text=True).splitlines()
    faults = [fault for path in paths for fault in find_faults(path)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
