"""Times whole processes."""

import subprocess
import sys
from collections.abc import Container, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

POLYSHADE = str(Path(sys.executable).with_name("polyshade"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident size of the largest process."""


# A child's peak size starts at its parent's, so a small process of its own starts and times each command.
_TIMER = """
import os, sys, time
started = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
code = os.waitstatus_to_exitcode(status)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, code)
"""
_SIZE_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


def cost(command: Sequence[str], folder: Path, statuses: Container[int] = (0,)) -> Cost:
    """A run that ends with another status proves nothing about speed, so it ends the benchmark."""
    done = subprocess.run([sys.executable, "-S", "-c", _TIMER, *command], cwd=folder, capture_output=True, text=True)
    if done.returncode or int(done.stdout.split()[-1]) not in statuses:
        sys.exit(f"{' '.join(command[:4])} failed:\n{done.stderr[:2000]}")
    seconds, cpu_seconds, size, _ = map(float, done.stdout.split())
    return Cost(seconds, cpu_seconds, size * _SIZE_UNIT_BYTES / 1e6)


def side_by_side(
    commands: Sequence[Sequence[str]], folder: Path, runs: int, statuses: Container[int] = (0,)
) -> list[Cost]:
    """The median cost of each command. They take turns, so that a busy moment slows all; the first round warms up."""
    rounds = [[cost(command, folder, statuses) for command in commands] for _ in range(runs + 1)][1:]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]
