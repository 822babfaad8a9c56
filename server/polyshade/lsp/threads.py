"""Threads for work that must not hold up the event loop."""

import asyncio
import threading
from asyncio import CancelledError
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from polyshade.source.pacing import run_paced

_Result = TypeVar("_Result")

loop_is_idle = threading.Event()
"""Clear while the event loop deals with messages."""
loop_is_idle.set()


def give_way(unwanted: threading.Event) -> None:
    if not loop_is_idle.is_set():
        loop_is_idle.wait()
    if unwanted.is_set():
        raise CancelledError


class Lane:
    """Runs jobs in order. Unlike an executor's, its threads are daemons: a stuck job cannot keep the server alive."""

    def __init__(self, name: str, threads: int = 1) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        for _ in range(threads):
            threading.Thread(target=self._work, name=name, daemon=True).start()

    def start(self, job: Callable[[], _Result]) -> Future[_Result]:
        outcome: Future[_Result] = Future()
        self._jobs.put((job, outcome))
        return outcome

    async def run(self, job: Callable[[], _Result], after_seconds: float = 0) -> _Result:
        """The job pauses while the event loop is busy, and ends early if its caller is cancelled."""
        if after_seconds:
            await asyncio.sleep(after_seconds)
        unwanted = threading.Event()
        try:
            return await asyncio.wrap_future(self.start(lambda: run_paced(job, lambda _: give_way(unwanted))))
        finally:
            unwanted.set()

    def _work(self) -> None:
        while True:
            self._do(*self._jobs.get())

    @staticmethod
    def _do(job: Callable[[], Any], outcome: Future[Any]) -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(job())
            except BaseException as error:
                outcome.set_exception(error)
