"""The statements of a long host file that hold strings of ours, so that an edit needs no parse of all the rest."""

import re

from tree_sitter import Node, Parser, Range

from polyshade.source.change import Change
from polyshade.syntax.parsing import Grammar

Extent = tuple[int, int]

_PLAIN = re.compile(r"[\w \t(),;.:=+\-\[\]&|!?%]*")
_JOINS_NEXT = ("/", "*", "$", "\\")
_SPANS_LINES = re.compile(r"`|/\*|\*/|\$\{|\\\r?$", re.MULTILINE)
_ENDS_STATEMENT = re.compile(r"[;{}]")


def extent_around(node: Node | None) -> Extent | None:
    while node and not node.type.endswith(("statement", "declaration", "comment")):
        node = node.parent
    return node.byte_range if node else None


def parsed_alone(grammar: Grammar, text: str, extent: Extent) -> Node | None:
    """With the offsets of the file; None unless the extent is still one whole statement or comment."""
    start, end = extent
    data = re.sub(r"[^\x00-\x7f]", "_", re.sub(r"\r(?!\n)", "\n", text[start:end])).encode()
    parser = Parser(grammar.language, included_ranges=[Range((0, 0), (0, end - start), start, end)])
    root = parser.parse(lambda offset, _: data[max(offset - start, 0) :]).root_node
    return root if not root.has_error and [child.byte_range for child in root.children] == [extent] else None


def after_change(extents: list[Extent], grammar: Grammar, old: str, new: str, change: Change) -> list[Extent]:
    """Those that are sure to be statements still, in the offsets of the new text."""
    start, old_end, new_end = change
    shift = new_end - old_end
    edited = [(first, last + shift) for first, last in extents if first < start and old_end < last]
    if edited:
        if not all(parsed_alone(grammar, new, extent) for extent in edited):
            return []
    elif not _is_plain(old, new, change):
        start, old_end = old.rfind("\n", 0, start) + 1, _line_end(old, old_end)
        if _SPANS_LINES.search(old, start, old_end) or _SPANS_LINES.search(new, start, old_end + shift):
            return []
    # What stands next to a statement can become part of it.
    before = [(first, last) for first, last in extents if last <= start and _is_apart(old, last - 1, start)]
    after = [
        (first + shift, last + shift) for first, last in extents if first >= old_end and _is_apart(old, old_end, first)
    ]
    return [*before, *edited, *after]


def _is_plain(old: str, new: str, change: Change) -> bool:
    """Whether the edit has nothing to do with where strings and comments start and end."""
    start, old_end, new_end = change
    is_plain = _PLAIN.fullmatch(old, start, old_end) and _PLAIN.fullmatch(new, start, new_end)
    return bool(is_plain) and not old.endswith(_JOINS_NEXT, 0, start)


def _is_apart(text: str, start: int, end: int) -> bool:
    return _ENDS_STATEMENT.search(text, start, end) is not None


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end
