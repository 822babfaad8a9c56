"""A bound on isl's steps for many queries together."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

from polyshade.polyhedra.answer import Answer
from polyshade.source.limits import ISL_STEPS

TEXT_STEPS = 10 * ISL_STEPS
"""For the checks of one text, or one answer to an editor."""

current: ContextVar[Budget | None] = ContextVar("budget", default=None)


class Budget:
    """
    Inside `with budget:`, each distinct query of this thread is charged what it cost, also when its answer was cached,
    so that a second run stops where the first did. Once `steps` are spent, new queries fail at once.
    """

    def __init__(self, steps: float, patience: int = 1) -> None:
        self.steps = steps
        self.patience = patience
        """One query may take so many times the usual."""
        self.spent = 0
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
        return self.spent >= self.steps

    def allows(self, request: bytes) -> bool:
        return not self.is_spent or hash(request) in self._paid

    def charge(self, request: bytes, steps: int) -> None:
        if hash(request) not in self._paid:
            self._paid.add(hash(request))
            self.spent += steps
