"""Checks files in several processes. One that dies costs the file that it was at, and is replaced."""

import gc
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.context import DefaultContext
from typing import cast

from polyshade.cli.findings import Finding, Outcome, Place, outcome_of, shown_path
from polyshade.cli.inputs import Inputs
from polyshade.workspace.engine import Overrides, Workspace

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# Neighbours tend to include the same headers, so they go to the same process.
_LARGEST_BATCH = 32


class _Worker:
    def __init__(self, inputs: Inputs) -> None:
        context = cast(DefaultContext, multiprocessing.get_context(START_METHOD))
        self.connection, theirs = context.Pipe()
        arguments = (theirs, self.connection, inputs.workspace.roots, inputs.overrides)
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

    def stop(self) -> None:
        self.process.terminate()
        self.process.join()
        self.connection.close()


def check_in_pool(inputs: Inputs, files: Sequence[str], processes: int, advance: Callable[[], None]) -> Outcome:
    found = Outcome([], {})
    waiting = deque(files)
    workers: list[_Worker] = []
    try:
        while waiting or any(worker.files for worker in workers):
            while waiting and len(workers) < processes:
                with _ctrl_c_deferred():
                    workers.append(_Worker(inputs))
            for worker in workers:
                # The next batch is sent before the last is done, and batches shrink so that all end together.
                if waiting and len(worker.files) < 2:
                    size = min(_LARGEST_BATCH, len(waiting) // (4 * processes) + 1)
                    worker.give([waiting.popleft() for _ in range(size)])
            ready = wait([worker.connection for worker in workers if worker.files])
            for worker in [worker for worker in workers if worker.connection in ready]:
                file = worker.files.popleft()
                try:
                    found.add(worker.connection.recv())
                except (EOFError, OSError):
                    worker.stop()
                    workers.remove(worker)
                    waiting += worker.files
                    found.findings.append(_death(file, worker.process.exitcode))
                advance()
    finally:
        for worker in workers:
            worker.stop()
    return found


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


def _death(file: str, status: int | None) -> Finding:
    message = f"the process that checked this file ended with status {status}"
    return Finding(Place(shown_path(file), 1, 1, 1, 1, ("", "", "")), "error", "internal-error", message)


def _work(connection: Connection, parents_end: Connection, roots: list[str], overrides: Overrides) -> None:
    # With this copy open, the death of the parent would go unnoticed.
    parents_end.close()
    # Ctrl-C reaches every process of the terminal; the parent stops the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    gc.freeze()
    workspace = Workspace(roots, overrides)
    with suppress(EOFError, ConnectionError):
        while True:
            for file in connection.recv():
                connection.send(outcome_of(workspace, file))
