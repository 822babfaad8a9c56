"""What comes back from a query."""

from typing import Any, Generic, Literal, TypeVar

from polyshade.source.records import NamedTuple

R = TypeVar("R")

Failure = Literal["missing", "budget", "crash", "refused"]
"""islpy is not installed; time or memory ran out; the worker died; isl reported an error."""


class Answer(NamedTuple, Generic[R]):
    value: R | None
    failure: Failure | None = None
    message: str = ""
    """isl's first complaint when it refused, or the budget that ran out."""


def failure_reason(answer: Answer[Any]) -> str:
    """For the user."""
    if answer.failure == "missing":
        return "this needs islpy, which is not available; install it with 'pip install islpy'"
    if answer.failure == "budget":
        return f"isl did not finish within its budget of {answer.message or 'time and memory'}"
    return "isl crashed on it" if answer.failure == "crash" else f"isl refuses it: {answer.message}"


def out_of_steps(steps: float, scope: str = "") -> Answer[Any]:
    return Answer(None, "budget", f"{steps:,} steps {scope}".rstrip())


def out_of_time(seconds: float) -> Answer[Any]:
    return Answer(None, "budget", f"{seconds:g} s of processor time")


class QueryFailed(Exception):
    """A query raised something other than an error of isl, so it has a bug."""
