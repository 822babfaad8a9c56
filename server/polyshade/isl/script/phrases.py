"""Which operand of a phrase such as `last W any V before R under S` is which."""

from itertools import pairwise

from polyshade.isl.document import Document
from polyshade.isl.nodes import Node, Operation


def clauses(document: Document, phrase: Operation) -> list[tuple[str, Node]]:
    """Each operand with the word before it."""
    gaps = (left.span._replace(start=left.span.end, end=right.span.start) for left, right in pairwise(phrase.operands))
    return list(zip([phrase.op, *map(document.clean, gaps)], phrase.operands, strict=True))


def suffix(document: Document, operation: Operation) -> str:
    """What follows the `^` of a power, or stands in the brackets of an index."""
    tokens = document.tokens_in(operation.span._replace(start=operation.tokens[0].end))
    return "".join(token.text for token in tokens if token.type != "]")
