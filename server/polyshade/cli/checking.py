"""Checks many files: in this process, until it is clear that a pool of processes would be quicker."""

import os
import sys
import time

from polyshade.cli.findings import Outcome, merged, outcome_of
from polyshade.cli.inputs import Inputs
from polyshade.cli.terminal import Progress

# What a process must be given to do, to earn its start. Only on Linux is forking safe, and a fork needs no imports.
_SECONDS_WORTH_A_PROCESS = 0.1 if sys.platform == "linux" else 0.6
_MOST_PROCESSES = 16


def check_all(inputs: Inputs, in_one_process: bool = False) -> Outcome:
    found = Outcome([], {})
    files = inputs.files
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with Progress(len(files)) as progress:
        for done, file in enumerate(files, 1):
            found.add(outcome_of(inputs.workspace, file))
            progress.advance()
            if done == 1:
                # The first file pays for the imports, so it tells nothing about the others.
                warm_since = time.perf_counter()
                continue
            rest = len(files) - done
            seconds = (time.perf_counter() - warm_since) / (done - 1) * rest
            processes = min(cores, _MOST_PROCESSES, rest, int(seconds / _SECONDS_WORTH_A_PROCESS))
            if processes > 1 and not in_one_process:
                from polyshade.cli.pool import check_in_pool

                found.add(check_in_pool(inputs, files[done:], processes, progress.advance))
                break
    findings = merged(found.findings)
    once = next((finding for finding in findings if finding.code == "islpy-missing"), None)
    return Outcome([one for one in findings if one.code != "islpy-missing" or one is once], found.with_holes)
