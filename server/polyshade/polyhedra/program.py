"""isl's abstract syntax trees as plain records. A node has a span if it was read from a file, not generated."""

from __future__ import annotations

from collections.abc import Iterator

from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Apply(NamedTuple):
    op: str
    """As in isl's YAML: `add`, `fdiv_q`, `call`."""
    arguments: tuple[Expression, ...]


Expression = int | str | Apply


class BandMember(NamedTuple):
    band: int
    """Bands are numbered in the order of the text."""
    member: int
    permutable: bool
    coincident: bool


class Carried(NamedTuple):
    """What the dependences say about a loop."""

    parallel: bool | None
    """None if that rests on conditional validity."""
    distances: str
    """In words, of the pairs that make it sequential."""

    def __str__(self) -> str:
        if self.parallel is None:
            return "sequential only by conditional validity"
        return "parallel" if self.parallel else f"sequential, {self.distances}"


class For(NamedTuple):
    iterator: str
    init: Expression
    condition: Expression | None
    """None where the body runs once, so that C has a declaration and no loop."""
    step: Expression
    body: Statement
    origin: BandMember | None = None
    span: Span | None = None
    carried: Carried | None = None
    """None where no dependences are known."""


class If(NamedTuple):
    condition: Expression
    then: Statement
    otherwise: Statement | None
    span: Span | None = None


class Block(NamedTuple):
    items: tuple[Statement, ...]
    span: Span | None = None


class Mark(NamedTuple):
    name: str
    body: Statement
    span: Span | None = None


class User(NamedTuple):
    expression: Expression
    span: Span | None = None


Statement = For | If | Block | Mark | User


def children(node: Statement) -> tuple[Statement, ...]:
    if isinstance(node, If):
        return (node.then,) if node.otherwise is None else (node.then, node.otherwise)
    if isinstance(node, Block):
        return node.items
    return () if isinstance(node, User) else (node.body,)


def walk(root: Statement) -> Iterator[Statement]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(children(node)))


def loops(root: Statement) -> Iterator[For]:
    return (node for node in walk(root) if isinstance(node, For) and node.condition is not None)


def called(root: Statement) -> list[str]:
    """The names of the statements that run, each once."""
    calls = (node.expression for node in walk(root) if isinstance(node, User))
    names = (call.arguments[0] for call in calls if isinstance(call, Apply) and call.arguments)
    return list(dict.fromkeys(name for name in names if isinstance(name, str)))


def depth_of(loop: For) -> int:
    """Of a generated loop, its schedule dimension: isl names it `c2`, or `c2_0` where a parameter has that name."""
    return int(loop.iterator[1:].partition("_")[0])
