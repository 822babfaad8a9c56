"""What comes of running one statement."""

from typing import Literal, TypeVar

from polyshade.isl.document import Document
from polyshade.isl.nodes import Node
from polyshade.polyhedra import Answer, failure_reason
from polyshade.polyhedra.calculator.values import Beyond, Mistaken, Value
from polyshade.polyhedra.program import Statement
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span

R = TypeVar("R")


class Problem(NamedTuple):
    span: Span
    message: str
    cause: Literal["syntax", "earlier", "mistake", "assertion", "limit", "isl"]
    """`earlier`: it needs what has failed. `limit`: iscc could do it. `isl`: isl is missing, crashed or ran out."""


class Stopped(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class Outcome(NamedTuple):
    document: Document
    """The script, or one that it has as a `source`."""
    statement: Node
    values: dict[Node, Value]
    """Of the statement's nodes, as far as it ran."""
    printed: Value | None = None
    code: Statement | None = None
    problem: Problem | None = None


def needed(answer: Answer[R], span: Span) -> R:
    """Its value. Raises `Stopped`."""
    if answer.value is None:
        raise Stopped(Problem(span, failure_reason(answer), "mistake" if answer.failure == "refused" else "isl"))
    return answer.value


def computed(answer: Answer[Value | Mistaken | Beyond], span: Span) -> Value:
    result = needed(answer, span)
    if isinstance(result, Value):
        return result
    raise Stopped(Problem(span, result.message, "mistake" if isinstance(result, Mistaken) else "limit"))
