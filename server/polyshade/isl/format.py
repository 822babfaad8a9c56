"""Spaces the tokens of each object as isl prints them. Line breaks, indentation and matrices stay as they are."""

from itertools import pairwise

from polyshade.isl.document import Document
from polyshade.isl.nodes import Object, Operation, Tuple
from polyshade.isl.token import Token
from polyshade.source.span import Edit, Span

_TIGHT_OPERATIONS = frozenset({"slice", "from", "upto", "all", "^", "/"})
_FUNCTIONS = frozenset({"min", "max", "floor", "ceil", "floord", "ceild"})


def format_edits(document: Document, start: int, end: int) -> list[Edit]:
    """Only for the objects that have no error."""
    edits: list[Edit] = []
    done = 0
    for found in document.objects():
        if found.valid and found.span.start >= done and found.kind not in ("vector", "val"):
            if not any(isinstance(node, Object) and node.polylib for node in found.walk()):
                edits += _spaced(document, found)
                done = found.span.end
    return [edit for edit in edits if start <= edit.span.start and edit.span.end <= end]


def _spaced(document: Document, found: Object) -> list[Edit]:
    tight_after, tight_before = _tight_places(found)
    edits = []
    tokens = document.tokens_in(found.span)
    for index, (left, right) in enumerate(pairwise(tokens)):
        gap = document.text[left.end : right.start]
        is_sign = left.type == "-" and not _ends_operand(tokens[index - 1])
        tight = is_sign or left.end in tight_after or right.start in tight_before or _is_tight(left, right)
        wanted = "" if tight else " "
        if gap != wanted and not gap.strip(" \t"):
            edits.append(Edit(Span(document.file, left.end, right.start), wanted))
    return edits


def _tight_places(found: Object) -> tuple[set[int], set[int]]:
    after, before = set(), set()
    for node in found.walk():
        if isinstance(node, Tuple) and node.name_span:
            after.add(node.name_span.end)
        elif isinstance(node, Operation) and node.op in _TIGHT_OPERATIONS:
            after.add(node.tokens[0].end)
            if node.op not in ("upto", "all"):
                before.add(node.tokens[0].start)
    return after, before


def _ends_operand(token: Token) -> bool:
    return token.type in ("ident", "value", ")", "]", "infty", "nan")


def _is_tight(left: Token, right: Token) -> bool:
    if left.type in ("(", "[", "^") or left.text == "!" or right.type in (")", "]", ",", ";", "^"):
        return True
    if left.type == "value" and right.type == "ident":
        # `j < 0 k` is a forgotten `and` more often than a product, and must stay easy to see.
        return left.end == right.start
    return (left.type in _FUNCTIONS and right.type == "(") or (left.type, right.type) in (("rat", ":"), ("]", "["))
