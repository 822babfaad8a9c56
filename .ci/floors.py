"""Fails when a score on the corpus falls below the one that docs/measurements.md states.

Usage: floors.py SCORE_PROGRAM
"""

import re
import subprocess
import sys
from pathlib import Path

FIGURES = ("accepted", "rejected", "lines-found", "lines-right")
MEASUREMENTS = Path(__file__).resolve().parent.parent / "docs" / "measurements.md"


def stated_floors() -> dict[tuple[str, str], re.Match[str]]:
    rows = re.findall(r"^\| ([\w-]+) \| (core|extension) \|(.*)\|$", MEASUREMENTS.read_text("utf-8"), re.MULTILINE)
    return {
        (f"{name}/{tier}", figure): counts
        for name, tier, cells in rows
        for figure, cell in zip(FIGURES, cells.split("|"), strict=True)
        if (counts := re.search(r"(\d+)/(\d+)", cell))
    }


def main() -> int:
    # The set of whole programs is scored only by name.
    commands = [[sys.executable, sys.argv[1], *sets] for sets in ([], ["piglit-link"])]
    report = "".join(subprocess.check_output(command, text=True) for command in commands)
    print(report, end="")
    lines = dict(line.split(":", 1) for line in report.splitlines())
    failures = [f"{name}: cases without a verdict" for name, line in lines.items() if not line.endswith("no verdict 0")]
    floors = stated_floors()
    for (name, figure), floor in floors.items():
        reached = re.search(rf"{figure} \S+ \((\d+)/(\d+)\)", lines.get(name, ""))
        if not reached or int(reached[1]) * int(floor[2]) < int(floor[1]) * int(reached[2]):
            failures.append(f"{name}: {figure} fell below {floor[0]}")
    if not floors:
        failures.append(f"{MEASUREMENTS.name} states no scores")
    print(*failures, sep="\n", file=sys.stderr)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
