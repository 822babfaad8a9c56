"""Lets long answers give way. Python runs one thread at a time, so a busy one would double the time of a keystroke."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


class _Pace(threading.local):
    between_steps: Callable[[], None] | None = None


_pace = _Pace()


def paced(items: Iterable[_Item]) -> Iterator[_Item]:
    """For the loop of a feature that goes through a whole text."""
    between_steps = _pace.between_steps
    for item in items:
        if between_steps:
            between_steps()
        yield item


def run_paced(job: Callable[[], _Item], between_steps: Callable[[], None]) -> _Item:
    """`between_steps` may wait, or raise to end the job."""
    _pace.between_steps = between_steps
    try:
        return job()
    finally:
        _pace.between_steps = None
