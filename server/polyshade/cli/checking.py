"""Checks many files: from the cache, then in this process, until it is clear that a pool would be quicker."""

from __future__ import annotations

import os
import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING

from polyshade.cli.findings import Outcome, outcome_of
from polyshade.cli.inputs import Inputs, Request, gather_for
from polyshade.cli.terminal import Progress
from polyshade.source.records import NamedTuple
from polyshade.workspace.cache.result import Result, result_of
from polyshade.workspace.files.sources import Sources

if TYPE_CHECKING:
    from polyshade.workspace.cache.results import Results

# What a process must be given to do, to earn its start. Only on Linux is forking safe, and a fork needs no imports.
_SECONDS_WORTH_A_PROCESS = 0.1 if sys.platform == "linux" else 0.6
_MOST_PROCESSES = 16


class Run(NamedTuple):
    files: list[str]
    left_out: list[str]
    outcome: Outcome


def cache_for(request: Request, options: Namespace) -> Results | None:
    if request.is_stdin or options.no_cache:
        return None
    from polyshade.workspace.cache.results import open_results

    return open_results(request.roots, request.overrides, request.paths)


def check_request(request: Request, cache: Results | None) -> Run:
    walk = repr((request.paths, request.folders, request.as_walked and os.getcwd()))
    if cache and (replayed := cache.replay(walk)):
        (files, left_out), results = replayed
        sources = Sources()
        run = Run(files, left_out, outcome_of(results, lambda file: sources.get(file).lines))
    else:
        inputs = gather_for(request, cache)
        run = Run(inputs.files, inputs.left_out(), check_all(inputs, cache))
    if cache:
        cache.add_walk(walk, run.files, run.left_out)
        cache.save()
    return run


def check_all(inputs: Inputs, cache: Results | None = None, in_one_process: bool = False) -> Outcome:
    kept = {file: result for file in inputs.files if (result := cache.get(file))} if cache else {}
    files = [file for file in inputs.files if file not in kept]
    own: dict[str, Result] = {}
    pooled: dict[str, Result] = {}
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with Progress(len(files)) as progress:
        for done, file in enumerate(files, 1):
            own[file] = result_of(inputs.workspace, file)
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

                pooled = check_in_pool(inputs, files[done:], processes, progress.advance, cache, own)
                break
    if cache:
        cache.add_from(inputs.workspace, own)
    return outcome_of(kept | own | pooled, inputs.workspace.lines)
