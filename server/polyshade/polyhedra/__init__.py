"""
Questions for isl. islpy can crash or run for minutes while it holds the GIL, so it only ever runs in a worker process.

A query is a module-level function with plain arguments and an immutable result:

    @query
    def is_empty(text: str) -> bool:
        return isl.Set(text).is_empty()

Calling it gives the result, or None when that is unknown; `is_empty.ask(text)` also tells why.
Each query has a budget of isl's steps; `with Budget(steps):` also bounds their sum.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

from polyshade.polyhedra.answer import Answer, Failure, QueryFailed, failure_reason
from polyshade.polyhedra.budget import Budget

__all__ = [
    "Answer",
    "Budget",
    "Failure",
    "Query",
    "QueryFailed",
    "available",
    "failure_reason",
    "isl",
    "lasting_query",
    "query",
]

P = ParamSpec("P")
R = TypeVar("R")

if TYPE_CHECKING:
    import islpy as isl
else:

    class _Lazy:
        def __getattr__(self, name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            return getattr(import_module("islpy"), name)

    isl = _Lazy()
    """islpy, imported on first use, which must be inside a query."""


class Query(Generic[P, R]):
    def __init__(self, function: Callable[P, R], is_lasting: bool = False) -> None:
        self.is_lasting = is_lasting
        self.function = function
        """For other queries, which are in the worker already."""

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R | None:
        return self.ask(*arguments, **keywords).value

    def ask(self, *arguments: P.args, **keywords: P.kwargs) -> Answer[R]:
        from polyshade.polyhedra.client import shared

        return shared.ask((self.function.__module__, self.function.__name__, arguments, keywords))


def query(function: Callable[P, R]) -> Query[P, R]:
    return Query(function)


def lasting_query(function: Callable[P, R]) -> Query[P, R]:
    """One that keeps isl's objects for later ones, or recalls them. All such queries share one context of isl."""
    return Query(function, is_lasting=True)


def available() -> bool:
    """Whether islpy is installed, and has not failed to load."""
    from polyshade.polyhedra.client import shared

    return shared.available()
