"""Lists that hold only signed floats, as the weights of a neural network are written.

Their nodes are those that the handlers would make, but read from the text, which is several times quicker.
"""

import re
from collections.abc import Sequence
from typing import Any

from polyshade.glsl.check.context import Context, Syntax
from polyshade.glsl.nodes import Aggregate, Constant, Typed, Unary
from polyshade.glsl.scalars import float_constants, negated
from polyshade.glsl.types import FLOAT, Type

_FLOAT = r"[ \t\r\n]*+-?+[0-9]{1,40}+(?=[.eE])(?:\.[0-9]{0,40}+)?+(?:[eE][+-]?+[0-9]{1,3}+)?+[ \t\r\n]*+"
_FLOATS = re.compile(rf"{_FLOAT}(?:,{_FLOAT})*+")
_CONST_FLOAT = FLOAT.qualified("const")


class WrittenFloats(Sequence[Typed]):
    """The arguments of a matrix. Few are ever looked at, so their nodes are made only then."""

    __slots__ = ("_made", "start", "text")

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.start = start
        self._made: list[list[Typed]] = []

    def __len__(self) -> int:
        return self.text.count(",") + 1

    def __getitem__(self, index: Any) -> Any:
        if not self._made:
            # One step, so that threads agree on the nodes.
            self._made.append(_nodes(self.text, self.start))
        return self._made[0][index]


def plain_floats(c: Context, listing: Syntax) -> list[Typed] | None:
    """`listing` is in brackets."""
    start = listing.start_byte + 1
    floats = _FLOATS.fullmatch(c.text, start, listing.end_byte - 1)
    return _nodes(floats[0], start) if floats else None


def plain_matrix(c: Context, syntax: Syntax, type: Type, listing: Syntax) -> Aggregate | None:
    """The constructor of a matrix of floats, if it lists each component so."""
    start = listing.start_byte + 1
    floats = _FLOATS.fullmatch(c.text, start, listing.end_byte - 1)
    if floats is None or len(pieces := floats[0].split(",")) != type.size * type.columns:
        return None
    value, items = tuple(float_constants([*map(float, pieces)])), WrittenFloats(floats[0], start)
    return Aggregate(syntax.start_byte, syntax.end_byte, type.qualified("const"), value, "construct", items)


def _nodes(text: str, position: int) -> list[Typed]:
    nodes: list[Typed] = []
    pieces = text.split(",")
    spellings = [piece.strip(" \t\r\n-") for piece in pieces]
    for piece, spelling, value in zip(pieces, spellings, float_constants([*map(float, spellings)]), strict=True):
        before = piece.index(spelling)
        start = position + before
        end = start + len(spelling)
        node: Typed = Constant(start, end, _CONST_FLOAT, (value,), spelling)
        if piece[before - 1 : before] == "-":
            node = Unary(start - 1, end, _CONST_FLOAT, (negated(value),), "-", node)
        nodes.append(node)
        position += len(piece) + 1
    return nodes
