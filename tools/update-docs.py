#!/usr/bin/python3 -B
"""Writes the manual's tables of options from the code, and its charts from its own figures.

update-docs.py BUILD [--check]

A line `<!-- options: STEP -->` precedes a step's table. A line `![COLUMN, COLUMN](charts/NAME.svg)`
draws those columns of the table before it. With --check it only fails where a file is out of date.
"""

import math
import re
import subprocess
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
TABLE = r"(?:\|.*\n)+"
COLORS = ["#d9480f", "#868e96", "#1971c2", "#2f9e44"]
LEFT, WIDTH, TOP, BAR, GAP = 210, 440, 34, 9, 9


def read_option_tables(build: str) -> dict[str, str]:
    text = subprocess.check_output([Path(build, "cli/make-reference"), "tables"], encoding="utf-8")
    return dict(re.findall(rf"^(\S+)\n({TABLE})", text, re.MULTILINE))


def read_rows(table: str, columns: list[str]) -> Iterator[tuple[str, list[float]]]:
    """A row's label is its columns of text, and a missing figure is 0."""
    heads, rules, *rows = [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
    ]
    for row in rows:
        label = ", ".join(cell for cell, rule in zip(row, rules) if not rule.endswith(":"))
        yield (
            label.replace("`", ""),
            [float(row[heads.index(name)].strip("-") or 0) for name in columns],
        )


def label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return (
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{color}"/>'
    )


def draw_chart(table: str, columns: list[str]) -> str:
    """Times span several powers of ten, so the scale is logarithmic."""
    rows = list(read_rows(table, columns))
    powers = [math.log10(value) for _, values in rows for value in values if value > 0]
    low, high = math.floor(min(powers) - 0.1), math.ceil(max(powers))
    scale = WIDTH / (high - low)
    pitch = BAR * len(columns) + GAP
    bottom = TOP + pitch * len(rows)

    parts = [box(0, 0, LEFT + WIDTH + 50, bottom + 24, "#fff")]
    for power in range(low, high + 1):
        x = LEFT + (power - low) * scale
        parts += [
            box(x, TOP - 4, 1, bottom - TOP, "#dee2e6"),
            label(x, bottom + 12, f"{10.0**power:g} ms", "middle"),
        ]
    for index, name in enumerate(columns):
        x = LEFT + 120 * index
        parts += [box(x, 10, 10, 10, COLORS[index]), label(x + 14, 19, name, "start")]
    for row, (name, values) in enumerate(rows):
        y = TOP + pitch * row
        parts.append(label(LEFT - 8, y + (pitch - GAP) / 2 + 4, name, "end"))
        for index, value in enumerate(values):
            length = (math.log10(value) - low) * scale if value > 0 else 0
            parts.append(box(LEFT, y + BAR * index, length, BAR - 1, COLORS[index]))
    size = f'width="{LEFT + WIDTH + 50}" height="{bottom + 24}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def make_files(build: str) -> Iterator[tuple[Path, str]]:
    tables = read_option_tables(build)
    for page in DOCS.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        yield (
            page,
            re.sub(
                rf"(<!-- options: (\S+) -->\n)(?:{TABLE})?", lambda at: at[1] + tables[at[2]], text
            ),
        )
        for table, columns, name in re.findall(rf"({TABLE})\n!\[(.*)\]\((charts/.*)\)", text):
            yield DOCS / name, draw_chart(table, columns.split(", "))


def main(build: str, only_checks: bool) -> int:
    stale = {
        path: text
        for path, text in make_files(build)
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }
    for path, text in stale.items():
        print(f"{path.name} was out of date" + "; run tools/update-docs.py" * only_checks)
        if not only_checks:
            path.write_text(text, encoding="utf-8")
    return int(only_checks and bool(stale))


if __name__ == "__main__":
    is_usable = len(sys.argv) > 1 and sys.argv[2:] in ([], ["--check"])
    sys.exit(main(sys.argv[1], len(sys.argv) == 3) if is_usable else __doc__)
