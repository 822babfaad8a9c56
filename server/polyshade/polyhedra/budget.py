"""A bound on the worker's processor time for many queries together."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

from polyshade.polyhedra.answer import Answer
from polyshade.source.limits import ISL_SECONDS

TEXT_SECONDS = 5 * ISL_SECONDS
"""For the checks of one text, or one answer to an editor."""

current: ContextVar[Budget | None] = ContextVar("budget", default=None)


class Budget:
    """
    Inside `with budget:`, each distinct query of this thread is charged what it cost, also when its answer was cached,
    so that a second run stops where the first did. Once `seconds` are spent, new queries fail at once.
    """

    def __init__(self, seconds: float, each: float | None = None) -> None:
        self.seconds = seconds
        self.each = each
        """What one query may take, if not the usual."""
        self.spent = 0.0
        self.unanswered: list[Answer[Any]] = []
        """One for each time that a query ran out or crashed."""
        self._paid: set[int] = set()

    def __enter__(self) -> Budget:
        self._outer = current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        current.reset(self._outer)

    @property
    def is_spent(self) -> bool:
        return self.spent >= self.seconds

    def allows(self, request: bytes) -> bool:
        return not self.is_spent or hash(request) in self._paid

    def charge(self, request: bytes, seconds: float) -> None:
        if hash(request) not in self._paid:
            self._paid.add(hash(request))
            self.spent += seconds
