"""Keeps the first analysis of a large text off the event loop, so that requests about other files do not wait.

It is done in a thread, in a workspace of its own, from which the session's workspace then takes the checked items.
"""

import asyncio
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import cached_property, partial

from polyshade.lsp.buffers import Buffer
from polyshade.lsp.threads import Lane, give_way, loop_is_idle
from polyshade.source.pacing import run_paced
from polyshade.source.records import NamedTuple
from polyshade.workspace.engine import Workspace

LONG_TEXT = 20_000
"""Checking this many characters takes about a tenth of a second."""


class _TooLong(BaseException):
    pass


class _Arrival(NamedTuple):
    outcome: Future[Workspace]
    unwanted: threading.Event
    waiting: list[tuple[Callable[[], object], asyncio.Future[object]]]


class Arrivals:
    def __init__(self, workspace: Workspace, buffers: Mapping[str, Buffer], on_arrived: Callable[[str], None]) -> None:
        self._workspace = workspace
        self._buffers = buffers
        self._on_arrived = on_arrived
        self._untried: set[str] = set()
        self._under_way: dict[str, _Arrival] = {}

    @cached_property
    def _lane(self) -> Lane:
        return Lane("arrivals", 2)

    def expect(self, file: str) -> None:
        """For a text that is new, or much of which is."""
        if file not in self._under_way:
            self._untried.add(file)

    def is_here(self, file: str) -> bool:
        """Whether the file can be analysed without a long wait."""
        if file in self._untried:
            self._untried.remove(file)
            if len(self._buffers[file].lines.text) > 4 * LONG_TEXT or not self._try_briefly(file):
                self._start(file)
        return file not in self._under_way

    def when_here(self, file: str, handler: Callable[[], object]) -> object:
        """Runs a request's handler now if it can, and gives what a handler gives."""
        if self.is_here(file):
            return handler()
        answer: asyncio.Future[object] = asyncio.get_running_loop().create_future()
        self._under_way[file].waiting.append((handler, answer))
        return _finished(answer)

    def before_edit(self, file: str) -> None:
        """Requests that still wait are about the text as it is now, so the edit waits with them."""
        arrival = self._under_way.get(file)
        if arrival and not all(answer.done() for _, answer in arrival.waiting):
            loop_is_idle.set()
            arrival.outcome.exception()
            self._arrive(file, arrival)

    def before_close(self, file: str) -> None:
        self.before_edit(file)
        self._untried.discard(file)
        if arrival := self._under_way.pop(file, None):
            arrival.unwanted.set()

    def _try_briefly(self, file: str) -> bool:
        left = LONG_TEXT

        def spend(characters: int) -> None:
            nonlocal left
            left -= characters
            if left < 0:
                raise _TooLong

        try:
            run_paced(partial(self._workspace.analyse, file), spend)
        except _TooLong:
            return False
        return True

    def _start(self, file: str) -> None:
        apart, buffers, unwanted = Workspace(self._workspace.roots), dict(self._buffers), threading.Event()

        def analyse() -> Workspace:
            for name, buffer in buffers.items():
                buffer.put_into(apart, name)
            apart.analyse(file)
            return apart

        outcome = self._lane.start(partial(run_paced, analyse, lambda _: give_way(unwanted)))
        arrival = self._under_way[file] = _Arrival(outcome, unwanted, [])
        asyncio.wrap_future(outcome).add_done_callback(lambda _: self._arrive(file, arrival))

    def _arrive(self, file: str, arrival: _Arrival) -> None:
        if self._under_way.get(file) is not arrival:
            return
        del self._under_way[file]
        if arrival.outcome.exception() is None:
            self._workspace.adopt_work(arrival.outcome.result())
        for handler, answer in arrival.waiting:
            if not answer.done():
                try:
                    answer.set_result(handler())
                except Exception as error:
                    answer.set_exception(error)
        self._on_arrived(file)


async def _finished(answer: asyncio.Future[object]) -> object:
    result = await answer
    return await result if asyncio.iscoroutine(result) else result
