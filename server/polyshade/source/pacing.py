"""Lets long work give way. Python runs one thread at a time, so a busy one would double the time of a keystroke."""

from _thread import get_ident
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")

_before_step: dict[int, Callable[[int], None]] = {}
"""By thread. `check` never paces, and does not pay for importing `threading`."""


def step(characters: int = 0) -> None:
    """Call before a piece of work, where it is safe to stop, with the length of the text that it is about."""
    if _before_step and (before := _before_step.get(get_ident())):
        before(characters)


def paced(items: Iterable[_Item]) -> Iterator[_Item]:
    """For the loop of a feature that goes through a whole text."""
    for item in items:
        step()
        yield item


def run_paced(job: Callable[[], _Item], before_step: Callable[[int], None]) -> _Item:
    """`before_step` may wait, or raise a `BaseException` to end the job."""
    _before_step[get_ident()] = before_step
    try:
        return job()
    finally:
        del _before_step[get_ident()]
