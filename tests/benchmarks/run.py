"""Measures polyshade beside glslang and glslc, which must be on the PATH, and prints a Markdown table."""

import argparse
import compileall
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import polyshade
from tests.benchmarks import other_languages, proving, repeats
from tests.benchmarks.processes import POLYSHADE, Cost, cost, side_by_side
from tests.benchmarks.shaders import garbage, includers, layers, long_function, macro_tokens, shader, table
from tests.benchmarks.typist import STATEMENT, Typist

_CHECK = (POLYSHADE, "check", "--no-cache")
_ODD_LINES = 50_000
_MACRO_LEVELS = 17
_KEYS = 216
_SECONDS_BETWEEN_KEYS = 0.05
_EDITS = 5_000
_MOST_MEGABYTES = 250
_MOST_GROWTH = 1.05
_MEDIAN_PROOF_SECONDS = 1
_SLOWEST_PROOF_SECONDS = 10


class Row(NamedTuple):
    work: str
    ours: str
    reference: str
    ratio: float
    target: float

    def __str__(self) -> str:
        ratio = f"{self.ratio:.{3 if self.target < 0.1 else 2}f}"
        verdict = "met" if self.ratio <= self.target else "**missed**"
        return f"| {self.work} | {self.ours} | {self.reference} | {ratio} | {self.target:g} | {verdict} |"


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self._folder = folder
        self._options = options
        self._runs: int = options.runs
        self._by_cpu: bool = options.cpu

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
        costs = side_by_side([[*_CHECK, *paths], reference], self._folder, self._runs)
        ours, theirs = map(self._seconds, costs)
        return Row(work, _ms(ours), f"{reference[0]} {_ms(theirs)}", ours / theirs, target)

    def _typing(self, work: str, file: str, target: float, method: str = "", *what: str) -> Row:
        """`what` is the start of the lines above which to type, and the keys."""
        theirs = self._seconds(side_by_side([["glslang", file]], self._folder, self._runs)[0])
        times = []
        with Typist(self._folder / file, *what, by_cpu=self._by_cpu) as typist:
            for _ in range(_KEYS):
                time.sleep(_SECONDS_BETWEEN_KEYS)
                times.append(typist.keystroke_then(method) if method else typist.keystroke())
        if method and typist.answered < _KEYS // 2:
            sys.exit(f"only {typist.answered} of {_KEYS} {method} requests had an answer")
        ours = f"{_ms(median(times))} (95th percentile {_ms(quantiles(times, n=20)[-1])})"
        return Row(work, ours, f"glslang {_ms(theirs)}", median(times) / theirs, target)

    def keystroke(self) -> Iterator[Row]:
        for lines, target in ((1_000, 0.02), (10_000, 0.03)):
            yield self._typing(f"keystroke to diagnostics, {lines:,} lines", self._one(lines), target)

    def long(self) -> Iterator[Row]:
        matrix = "mat4(0.5, -0.25, vec2(1.0), vec4(0.0), vec4(1.0), vec4(2.0))"
        for name, work, text, before, keys in (
            ("function", "one function of 5,000 lines", long_function(5_000), "base = ", STATEMENT),
            ("table", "an array of 2,000 `mat4`", table(2_000), "mat4(", f"{matrix},"),
            ("layers", "2,000 statements with a `mat4` each", layers(2_000), "color += ", f"color *= {matrix};"),
        ):
            [file] = self._write(name, {"long.frag": text})
            yield self._typing(f"keystroke, {work}", file, 0.15, "", before, keys)

    def languages(self) -> Iterator[Row]:
        for work, ours, reference, theirs, target in chain(other_languages.isl(), other_languages.javascript()):
            yield Row(work, _ms(ours), f"{reference} {_ms(theirs)}", ours / theirs, target)

    def hover(self) -> Iterator[Row]:
        yield self._typing("hover after an edit, 10,000 lines", self._one(10_000), 0.1, "hover")

    def completion(self) -> Iterator[Row]:
        yield self._typing("completion after an edit, 10,000 lines", self._one(10_000), 0.1, "completion")

    def odd(self) -> Iterator[Row]:
        """Text that is garbage, or that macros make, against as much valid text."""
        valid = shader(_ODD_LINES)
        texts = {f"garbage tokens as {name}": text for name, text in garbage(len(valid)).items()}
        for number, (work, text) in enumerate(texts.items()):
            yield self._against_valid(f"{len(valid) / 1e6:.1f} MB of {work}", f"garbage{number}", text, valid, 1)
        written = macro_tokens(0).replace("S0\n}", "x += 1.0 * x;\n" * 2**_MACRO_LEVELS + "}")
        work = f"{6 * 2**_MACRO_LEVELS:,} tokens from macros"
        yield self._against_valid(work, "macros", macro_tokens(_MACRO_LEVELS), written, 0)

    def _against_valid(self, work: str, name: str, text: str, valid: str, status: int) -> Row:
        files = [*self._write(name, {"odd.frag": text}), *self._write(f"{name}-valid", {"valid.frag": valid})]
        ours, theirs = (
            cost([*_CHECK, file], self._folder, [end]) for file, end in zip(files, (status, 0), strict=True)
        )
        shown = [f"{_ms(self._seconds(one))}, {one.megabytes:.0f} MB" for one in (ours, theirs)]
        return Row(
            f"`check`, {work}", shown[0], f"valid text {shown[1]}", self._seconds(ours) / self._seconds(theirs), 1
        )

    def check(self) -> Iterator[Row]:
        for lines, target in ((40, 0.8), (1_000, 1.25), (10_000, 1.25)):
            file = self._one(lines)
            yield self._compare(f"`check`, {lines:,} lines", [file], ["glslang", file], target)

    def tree(self) -> Iterator[Row]:
        commands = [[*_CHECK, "files300"], ["glslc", "-c", *self._many(300)]]
        our_cost, their_cost = side_by_side(commands, self._folder, self._runs)
        clocks = {"processor time": (our_cost.cpu_seconds, their_cost.cpu_seconds)}
        if not self._by_cpu:
            clocks["wall time"] = our_cost.seconds, their_cost.seconds
        for clock, (ours, theirs) in clocks.items():
            yield Row(f"`check`, 300 shaders, {clock}", _ms(ours), f"glslc {_ms(theirs)}", ours / theirs, 1)

    def upscalers(self) -> Iterator[Row | str]:
        """No compiler reads these, so the reference is an earlier polyshade, which has no cache."""
        folder, release = self._options.upscalers, self._options.release
        if not (folder and release):
            yield "| `check`, real upscalers | | | | 0.25 | not measured: give --upscalers and --release |"
            return
        # It must not find our source on its path.
        commands = [[*_CHECK, "."], ["env", "-u", "PYTHONPATH", str(release.absolute()), "check", "."]]
        ours, theirs = map(self._seconds, side_by_side(commands, folder, min(self._runs, 3), (0, 1)))
        yield Row(f"`check`, {folder.resolve().name}", _ms(ours), f"the release {_ms(theirs)}", ours / theirs, 0.25)

    def prove(self) -> Iterator[Row]:
        seconds = proving.seconds_by_kernel(self._options.kernels, shlex.split(self._options.kernel_flags))
        if not seconds:
            sys.exit(f"there is no kernel in {self._options.kernels}")
        slowest = max(seconds, key=seconds.__getitem__)
        for work, ours, most in (
            (f"the median of {len(seconds)} kernels", median(seconds.values()), _MEDIAN_PROOF_SECONDS),
            (f"the slowest of them, {Path(slowest).name}", seconds[slowest], _SLOWEST_PROOF_SECONDS),
        ):
            yield Row(f"`prove`, {work}, processor time", _ms(ours), f"{most} s", ours / most, 1)

    def cache(self) -> Iterator[Row]:
        for work, *costs in repeats.repeated(self._folder, "files300", self._many(300), self._runs):
            ours, theirs = map(self._seconds, costs)
            yield Row(f"`check`, 300 shaders, {work}", _ms(ours), f"glslc {_ms(theirs)}", ours / theirs, 0.25)

    def scaling(self) -> Iterator[Row]:
        for count in (300, 3_000):
            self._many(count)
        for count in (30, 300):
            self._write(f"includers{count}", includers(count, 1_000))
        for count in (15, 150):
            self._write(f"passes{count}", {"upscale.glsl": repeats.upscaler(count)})
        for work, small, large in (
            ("10,000 to 100,000 lines", self._one(10_000), self._one(100_000)),
            ("300 to 3,000 files", "files300", "files3000"),
            ("30 to 300 includers of 1,000 lines", "includers30", "includers300"),
            ("15 to 150 passes of an upscaler", "passes15", "passes150"),
        ):
            commands = [[*_CHECK, path] for path in (small, large)]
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


_GROUPS = (
    "keystroke",
    "long",
    "languages",
    "hover",
    "completion",
    "check",
    "odd",
    "tree",
    "cache",
    "upscalers",
    "prove",
    "scaling",
    "memory",
)


def _machine() -> str:
    versions = [subprocess.check_output([tool, "--version"], text=True).split("\n")[0] for tool in ("glslang", "glslc")]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    system = f"{platform.system()} {platform.machine()}, {cores} cores, load {os.getloadavg()[0]:.1f}"
    return f"{system}; Python {platform.python_version()}; {versions[0]}; glslc: {versions[1]}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m tests.benchmarks.run", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(_GROUPS)} (default: all)")
    parser.add_argument("--runs", type=int, default=9, help="how often each process is timed (default: 9)")
    parser.add_argument(
        "--cpu", action="store_true", help="time processes and keys by CPU use, for a machine that is busy"
    )
    parser.add_argument("--upscalers", type=Path, metavar="FOLDER", help="a copy of bloc97/Anime4K")
    parser.add_argument(
        "--release", type=Path, metavar="PROGRAM", help="an earlier polyshade, to time on the upscalers"
    )
    parser.add_argument(
        "--kernels",
        type=Path,
        default=proving.EXAMPLES,
        metavar="FOLDER",
        help="those to prove (default: the examples)",
    )
    parser.add_argument(
        "--kernel-flags", default="", metavar="FLAGS", help="for `prove`, as in --kernel-flags='-I lib'"
    )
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
    print(f"{_machine()}.\nMedians of {options.runs} runs in {clock} (long ones: up to 3), and of {_KEYS} keys.\n")
    print("| Work | polyshade | Compared with | Ratio | Target | Verdict |\n| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), options)
        for group in options.rows or _GROUPS:
            for row in getattr(bench, group)():
                print(row, flush=True)


if __name__ == "__main__":
    main()
