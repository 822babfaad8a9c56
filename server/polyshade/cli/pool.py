"""Checks files in several processes. One that dies costs the file that it was at, and is replaced."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.context import DefaultContext
from typing import TYPE_CHECKING, cast

from polyshade.cli.inputs import Inputs
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span
from polyshade.workspace.cache.result import Result, result_of
from polyshade.workspace.engine import Overrides, Workspace

if TYPE_CHECKING:
    from polyshade.workspace.cache.ledger import Ledger
    from polyshade.workspace.cache.results import Results

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# Neighbours tend to be stages of one program, so they go to the same process.
_LARGEST_BATCH = 32


class _Worker:
    def __init__(self, inputs: Inputs, ledger: Ledger | None, known: Mapping[str, Result]) -> None:
        context = cast(DefaultContext, multiprocessing.get_context(START_METHOD))
        self.connection, theirs = context.Pipe()
        # A fork goes on with what this process has read and checked.
        is_fork = START_METHOD == "fork"
        start = inputs.workspace if is_fork else (inputs.workspace.roots, inputs.overrides)
        arguments = (theirs, self.connection, start, ledger, known if is_fork else {})
        self.process = context.Process(target=_work, args=arguments)
        self.process.start()
        theirs.close()
        self.files: deque[str] = deque()
        """Those that it was given and has not answered for."""

    def give(self, files: list[str]) -> None:
        self.files += files
        # If it is dead, waiting for its answer will tell.
        with suppress(OSError):
            self.connection.send(files)

    def hand_in(self, cache: Results, results: Mapping[str, Result]) -> None:
        """What its results depend on. If it is dead, they are not kept."""
        with suppress(EOFError, OSError):
            self.connection.send(None)
            ledger, grounds = self.connection.recv()
            cache.ledger.merge(ledger)
            cache.add(results, grounds)

    def stop(self) -> None:
        self.process.terminate()
        self.process.join()
        self.connection.close()


def check_in_pool(
    inputs: Inputs,
    files: Sequence[str],
    processes: int,
    advance: Callable[[], None],
    cache: Results | None,
    known: Mapping[str, Result],
) -> dict[str, Result]:
    """`known` are the results that the workspace has given so far."""
    found: dict[str, Result] = {}
    waiting = deque(families(inputs.workspace, files))
    workers: list[_Worker] = []
    try:
        while waiting or any(worker.files for worker in workers):
            while len(workers) < min(processes, len(waiting)):
                with _ctrl_c_deferred():
                    workers.append(_Worker(inputs, cache.ledger if cache else None, known))
            for worker in workers:
                # The next batch is sent before the last is done, and batches shrink so that all end together.
                if waiting and len(worker.files) < 2:
                    size, batch = min(_LARGEST_BATCH, len(waiting) // (4 * processes) + 1), waiting.popleft()
                    while waiting and len(batch) < size:
                        batch += waiting.popleft()
                    worker.give(batch)
            ready = wait([worker.connection for worker in workers if worker.files])
            for worker in [worker for worker in workers if worker.connection in ready]:
                file = worker.files.popleft()
                try:
                    found[file] = worker.connection.recv()
                except (EOFError, OSError):
                    worker.stop()
                    workers.remove(worker)
                    waiting += families(inputs.workspace, worker.files)
                    found[file] = _death(file, worker.process.exitcode)
                advance()
        if cache:
            for worker in workers:
                worker.hand_in(cache, {**known, **found})
    finally:
        for worker in workers:
            worker.stop()
    return found


def families(workspace: Workspace, files: Sequence[str]) -> list[list[str]]:
    """
    A header is checked through all its includers, so they share a process, or each would check them all.

    The largest come first, since they cannot be shared out.
    """
    heads: dict[str, str] = {}

    def head(file: str) -> str:
        while (outer := heads.get(file, file)) != file:
            heads[file] = heads.get(outer, outer)
            file = outer
        return file

    for file in files:
        for shader in workspace.checked_through(file):
            heads[head(shader)] = head(file)
    found: dict[str, list[str]] = {}
    for file in files:
        found.setdefault(head(file), []).append(file)
    return sorted(found.values(), key=len, reverse=True)


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A new process must not take it before it ignores it, nor this one before it knows whom to stop."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _death(file: str, status: int | None) -> Result:
    message = f"the process that checked this file ended with status {status}"
    return Result([Diagnostic("internal-error", "error", message, Span(file, 0, 0))], is_cut_short=True)


def _end_with_parent() -> None:
    """Also in the middle of a long file."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(
    connection: Connection,
    parents_end: Connection,
    start: Workspace | tuple[list[str], Overrides],
    ledger: Ledger | None,
    known: Mapping[str, Result],
) -> None:
    # With this copy open, the death of the parent would go unnoticed.
    parents_end.close()
    # Ctrl-C reaches every process of the terminal; the parent stops the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.disable()
    gc.freeze()
    workspace = start if isinstance(start, Workspace) else Workspace(*start)
    workspace.tree.sources.witness = ledger
    results = dict(known)
    with suppress(EOFError, ConnectionError):
        while files := connection.recv():
            for file in files:
                results[file] = result_of(workspace, file)
                connection.send(results[file])
        from polyshade.workspace.cache.dependence import grounds_of

        connection.send((ledger, grounds_of(workspace, results)))
