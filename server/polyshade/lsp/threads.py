"""Threads for work that must not hold up the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

_Result = TypeVar("_Result")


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

    async def run(self, job: Callable[[], _Result]) -> _Result:
        """A job whose caller is cancelled while it waits its turn is never started."""
        return await asyncio.wrap_future(self.start(job))

    def _work(self) -> None:
        while True:
            self._do(*self._jobs.get())

    @staticmethod
    def _do(job: Callable[[], Any], outcome: Future[Any]) -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)
