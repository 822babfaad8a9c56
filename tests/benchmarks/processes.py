"""Times whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

POLYSHADE = str(Path(sys.executable).with_name("polyshade"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident size of the largest process."""


def cost(command: Sequence[str], folder: Path) -> Cost:
    """A run that refuses its input proves nothing about speed, so it ends the benchmark."""
    log = folder / "output.log"
    with log.open("wb") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command[:4])} ended with {process.returncode}:\n{log.read_text()[:2000]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def side_by_side(commands: Sequence[Sequence[str]], folder: Path, runs: int) -> list[Cost]:
    """The median cost of each command. They take turns, so that a busy moment slows all; the first round warms up."""
    rounds = [[cost(command, folder) for command in commands] for _ in range(runs + 1)][1:]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]
