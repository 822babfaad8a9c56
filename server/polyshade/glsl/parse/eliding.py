"""Finds what a long broken item can be mended without: the middles of its runs of sound statements and elements."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from tree_sitter import Node

from polyshade.glsl.parse.grammar import GRAMMAR

LONG = 2000
"""In characters."""

_STATEMENTS = ("_statement", "declaration", "case_label")
# Two on either side stay, since a slip is often noticed a statement late.
_MIDDLE = re.compile(r"(?<=SS)S+(?=SS)|(?<=E,E,)(?:E,)+(?=E,E)")


Stretch = tuple[int, int]


def sound_stretches(root: Node, doubtful: Sequence[Stretch] = ()) -> list[Stretch]:
    """In order, and clear of what is `doubtful`. Each starts at the end of the token before it."""
    stretches = []
    pending = [root] if root.end_byte > LONG else []
    while pending:
        children = pending.pop().children
        letters = ["?" if child.has_error else _letter_of_kind(child.kind_id) for child in children]
        for start, end in doubtful:
            # The neighbours too, since text between two nodes may join either.
            first = max(bisect_left(children, start, key=attrgetter("end_byte")) - 1, 0)
            after = min(bisect_right(children, end, key=attrgetter("start_byte")) + 1, len(letters))
            letters[first:after] = "?" * (after - first)
        kept = 0
        for middle in _MIDDLE.finditer("".join(letters)):
            first, after = middle.span()
            stretches.append((children[first - 1].end_byte, children[after - 1].end_byte))
            pending += _long_ones(children[kept:first])
            kept = after
        pending += _long_ones(children[kept:])
    return sorted(stretches)


def without(text: str, stretches: Sequence[Stretch]) -> list[Stretch]:
    """The rest of the text."""
    edges = [0, *[edge for stretch in stretches for edge in stretch], len(text.rstrip())]
    return [*zip(edges[::2], edges[1::2], strict=True)]


@lru_cache(maxsize=1024)
def _letter_of_kind(number: int) -> str:
    kind = GRAMMAR.language.node_kind_for_id(number) or ""
    is_named = GRAMMAR.language.node_kind_is_named(number)
    return "S" if kind.endswith(_STATEMENTS) else "," if kind == "," else "E" if is_named else "?"


def _long_ones(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.end_byte - node.start_byte > LONG]
