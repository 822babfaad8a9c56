"""Chains of comparisons that were meant as two constraints."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from polyshade.isl.document import Document
from polyshade.isl.nodes import Comparison, Constant, Name, Node, Operation, Piece
from polyshade.isl.token import Token
from polyshade.source.records import NamedTuple

_DIRECTIONS = {"<": "up", "<=": "up", ">": "down", ">=": "down", "=": "equal", "!=": "unequal"}


class Break(NamedTuple):
    """`left` ends one constraint and `right` starts the next."""

    chain: Comparison
    left: Node
    right: Node


def _middles(piece: Piece) -> Iterator[tuple[Comparison, int, bool]]:
    """Each side between two comparators, and whether the chain changes direction there."""
    pending: list[Node] = [piece]
    while pending:
        node = pending.pop()
        if not isinstance(node, Comparison):
            pending.extend(reversed(node.children()))
        else:
            for number, pair in enumerate(pairwise(node.comparators), 1):
                before, after = (_DIRECTIONS.get(comparator.type) for comparator in pair)
                if before and after:
                    yield node, number, before != after


def _names(nodes: Sequence[Node]) -> list[Name]:
    return [part for node in nodes for part in node.walk() if isinstance(part, Name)]


def _has_dimension(nodes: Sequence[Node]) -> bool:
    return any(name.variable and name.variable.role != "parameter" for name in _names(nodes))


def _is_spaced_product(node: Node) -> bool:
    return (
        isinstance(node, Operation) and node.op == "juxtapose" and node.operands[0].span.end < _right(node).span.start
    )


def _right(product: Operation) -> Node:
    return product.operands[1]


def _terms(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        term = pending.pop()
        if isinstance(term, Operation) and term.op in ("+", "-", "neg"):
            pending.extend(reversed(term.operands))
        else:
            yield term


def missing_ands(document: Document, piece: Piece) -> Iterator[Break]:
    """`i > 0 j < 5`, but not `0 <= 2 i < n`, where a space in a product is the writer's style."""
    candidates = [
        (chain, number, turns, term)
        for chain, number, turns in _middles(piece)
        for node in chain.sides[number]
        for term in _terms(node)
        if isinstance(term, Operation) and _is_spaced_product(term)
    ]
    is_habit = bool(candidates) and sum(map(_is_spaced_product, piece.walk())) > len(candidates)
    for chain, number, turns, product in candidates:
        factor, before, after = product.operands[0], chain.sides[number - 1], chain.sides[number + 1]
        if not _names(before) or not isinstance(factor, Constant):
            continue
        broken = document.tokens_in(_right(product).span)[0].on_new_line
        bounded = number > 1 or not _names(after) or chain.comparators[number].type == "="
        alone = chain.sides[number][0].span.start >= factor.span.start - 1 or not _names(after)
        if factor.value == 0 or (not is_habit and (turns or broken or (bounded and alone))):
            yield Break(chain, factor, _right(product))


def comma_after(chain: Comparison, left: Node) -> Token:
    return next(comma for comma in chain.commas if comma.start >= left.span.end)


def commas_as_and(document: Document, piece: Piece) -> Iterator[Break]:
    """`0 <= i < 3, 0 <= j < 5`, but not `0 <= i, j < 5`."""
    for chain, number, turns in _middles(piece):
        before, side, after = chain.sides[number - 1 : number + 2]
        if len(side) != 2:
            continue
        left, right = side
        # `0 <= n, m` bounds a list; it would be no constraint with `0 <= 5, ...`.
        if not _names([*before, left]) or not _names([right, *after]):
            continue
        neighbours = {document.clean(node.span) for node in (*before, *after)}
        repeats = any(document.clean(node.span) in neighbours for node in side)
        has_number = not _names([left]) or not _names([right])
        ends_bound = _has_dimension(before) and not _has_dimension([left])
        starts_bound = _has_dimension([right]) != _has_dimension(after)
        equates = chain.comparators[number].type == "=" and not turns
        if repeats or has_number or equates or (ends_bound and starts_bound) or (turns and _names(before)):
            yield Break(chain, left, right)


def is_misread(document: Document, piece: Piece) -> bool:
    """Then what isl makes of the piece is no second mistake."""
    return any(missing_ands(document, piece)) or any(commas_as_and(document, piece))
