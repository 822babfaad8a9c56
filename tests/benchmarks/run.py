"""Measures polyshade beside glslang and glslc, which must be on the PATH, and prints a Markdown table."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import polyshade
from tests.benchmarks.processes import POLYSHADE, Cost, side_by_side
from tests.benchmarks.shaders import includers, shader
from tests.benchmarks.typist import Typist

_KEYS = 216
_SECONDS_BETWEEN_KEYS = 0.05
_EDITS = 5_000
_MOST_MEGABYTES = 250
_MOST_GROWTH = 1.05


class Row(NamedTuple):
    work: str
    ours: str
    reference: str
    ratio: float
    target: float

    def __str__(self) -> str:
        verdict = "met" if self.ratio <= self.target else "**missed**"
        return f"| {self.work} | {self.ours} | {self.reference} | {self.ratio:.2f} | {self.target:g} | {verdict} |"


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


class Bench:
    def __init__(self, folder: Path, runs: int, by_cpu: bool) -> None:
        self._folder = folder
        self._runs = runs
        self._by_cpu = by_cpu

    def _seconds(self, cost: Cost) -> float:
        return cost.cpu_seconds if self._by_cpu else cost.seconds

    def _write(self, folder: str, files: dict[str, str]) -> list[str]:
        (self._folder / folder).mkdir(exist_ok=True)
        for name, text in files.items():
            (self._folder / folder / name).write_text(text)
        return [f"{folder}/{name}" for name in files]

    def _one(self, lines: int) -> str:
        return self._write(f"lines{lines}", {"scene.frag": shader(lines)})[0]

    def _many(self, count: int) -> list[str]:
        return self._write(f"files{count}", {f"s{seed}.frag": shader(40 + seed % 21, seed) for seed in range(count)})

    def _compare(self, work: str, paths: list[str], reference: list[str], target: float) -> Row:
        costs = side_by_side([[POLYSHADE, "check", *paths], reference], self._folder, self._runs)
        ours, theirs = map(self._seconds, costs)
        return Row(work, _ms(ours), f"{reference[0]} {_ms(theirs)}", ours / theirs, target)

    def _typing(self, work: str, lines: int, method: str = "") -> Row:
        file = self._one(lines)
        theirs = self._seconds(side_by_side([["glslang", file]], self._folder, self._runs)[0])
        times = []
        with Typist(self._folder / file) as typist:
            for _ in range(_KEYS):
                time.sleep(_SECONDS_BETWEEN_KEYS)
                times.append(typist.keystroke_then(method) if method else typist.keystroke())
        if method and typist.answered < _KEYS // 2:
            sys.exit(f"only {typist.answered} of {_KEYS} {method} requests had an answer")
        ours = f"{_ms(median(times))} (95th percentile {_ms(quantiles(times, n=20)[-1])})"
        return Row(f"{work}, {lines:,} lines", ours, f"glslang {_ms(theirs)}", median(times) / theirs, 0.1)

    def keystroke(self) -> Iterator[Row]:
        return (self._typing("keystroke to diagnostics", lines) for lines in (1_000, 10_000))

    def hover(self) -> Iterator[Row]:
        yield self._typing("hover after an edit", 10_000, "hover")

    def completion(self) -> Iterator[Row]:
        yield self._typing("completion after an edit", 10_000, "completion")

    def check(self) -> Iterator[Row]:
        for lines, target in ((40, 0.8), (1_000, 1.25), (10_000, 3)):
            file = self._one(lines)
            yield self._compare(f"`check`, {lines:,} lines", [file], ["glslang", file], target)

    def tree(self) -> Iterator[Row]:
        yield self._compare("`check`, 300 shaders", ["files300"], ["glslc", "-c", *self._many(300)], 1)

    def scaling(self) -> Iterator[Row]:
        for count in (300, 3_000):
            self._many(count)
        for count in (30, 300):
            self._write(f"includers{count}", includers(count, 1_000))
        for work, small, large in (
            ("10,000 to 100,000 lines", self._one(10_000), self._one(100_000)),
            ("300 to 3,000 files", "files300", "files3000"),
            ("30 to 300 includers of 1,000 lines", "includers30", "includers300"),
        ):
            commands = [[POLYSHADE, "check", path] for path in (small, large)]
            before, after = side_by_side(commands, self._folder, min(self._runs, 3))
            times = self._seconds(after), self._seconds(before)
            yield Row(f"{work}: time", *map(_ms, times), times[0] / times[1], 12)
            sizes = after.megabytes, before.megabytes
            yield Row(f"{work}: memory", *(f"{size:.0f} MB" for size in sizes), sizes[0] / sizes[1], 10)

    def memory(self) -> Iterator[Row]:
        sizes = []
        with Typist(self._folder / self._one(10_000)) as typist:
            for edit in range(1, _EDITS + 1):
                typist.keystroke()
                if edit % 250 == 0:
                    sizes.append(typist.megabytes())
        # The size rises and falls between collections, so peaks are compared.
        first, second = max(sizes[: len(sizes) // 2]), max(sizes[len(sizes) // 2 :])
        work, peak = f"server memory, 10,000 lines, {_EDITS:,} edits", max(first, second)
        yield Row(work, f"{peak:.0f} MB", f"{_MOST_MEGABYTES} MB", peak / _MOST_MEGABYTES, 1)
        yield Row(
            "its second half against its first", f"{second:.0f} MB", f"{first:.0f} MB", second / first, _MOST_GROWTH
        )


_GROUPS = ("keystroke", "hover", "completion", "check", "tree", "scaling", "memory")


def _machine() -> str:
    versions = [subprocess.check_output([tool, "--version"], text=True).split("\n")[0] for tool in ("glslang", "glslc")]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    system = f"{platform.system()} {platform.machine()}, {cores} cores, load {os.getloadavg()[0]:.1f}"
    return f"{system}; Python {platform.python_version()}; {versions[0]}; glslc: {versions[1]}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m tests.benchmarks.run", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(_GROUPS)} (default: all)")
    parser.add_argument("--runs", type=int, default=9, help="how often each process is timed (default: 9)")
    parser.add_argument("--cpu", action="store_true", help="time processes by CPU use, for a machine that is busy")
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in _GROUPS]:
        parser.error(f"there is no row '{unknown[0]}'")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if missing := [tool for tool in ("glslang", "glslc", "ps") if not shutil.which(tool)]:
        parser.error(f"not on the PATH: {', '.join(missing)}")
    # As installing does.
    compileall.compile_dir(polyshade.__path__[0], quiet=1)
    clock = "CPU time" if options.cpu else "wall time"
    print(f"{_machine()}.\nMedians of {options.runs} runs in {clock} (scaling: up to 3), and of {_KEYS} keys.\n")
    print("| Work | polyshade | Compared with | Ratio | Target | Verdict |\n| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), options.runs, options.cpu)
        for group in options.rows or _GROUPS:
            for row in getattr(bench, group)():
                print(row, flush=True)


if __name__ == "__main__":
    main()
