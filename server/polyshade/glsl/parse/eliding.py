"""Finds what a long broken item can be mended without: the middles of its runs of sound statements and elements."""

import re

from tree_sitter import Node

LONG = 2000
"""In characters."""

_STATEMENTS = ("_statement", "declaration", "case_label")
# Two on either side stay, since a slip is often noticed a statement late.
_MIDDLE = re.compile(r"(?<=SS)S+(?=SS)|(?<=E,E,)(?:E,)+(?=E,E)")


def sound_stretches(root: Node) -> list[tuple[int, int]]:
    """In order. Each starts at the end of the token before it."""
    stretches = []
    pending = [root] if root.end_byte > LONG else []
    while pending:
        children = pending.pop().children
        kept = 0
        for middle in _MIDDLE.finditer("".join(map(_letter, children))):
            first, after = middle.span()
            stretches.append((children[first - 1].end_byte, children[after - 1].end_byte))
            pending += _long_ones(children[kept:first])
            kept = after
        pending += _long_ones(children[kept:])
    return sorted(stretches)


def _letter(node: Node) -> str:
    if node.has_error:
        return "?"
    kind = node.type
    return "S" if kind.endswith(_STATEMENTS) else "," if kind == "," else "E" if node.is_named else "?"


def _long_ones(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.end_byte - node.start_byte > LONG]
