"""Tuples and their elements."""

from collections.abc import Callable

from polyshade.isl.nodes import Element, Group, Node, Operation, Role, Tuple
from polyshade.isl.read.affine import FUNCTIONS, affine
from polyshade.isl.read.formula import CONDITION_STARTS, conditional, formula, is_formula, parenthesised
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.stream import Stream
from polyshade.isl.token import COMPARATORS

_ELEMENT_ENDS = (",", "]")


def starts_tuple(stream: Stream, ahead: int = 0) -> bool:
    token = stream.peek(ahead)
    named = token.type in ("ident", "hole") or token.is_keyword
    return token.type == "[" or (named and stream.peek(ahead + 1).type == "[")


def tuple_of(stream: Stream, read_element: Callable[[], Element], c_style: bool = True) -> Tuple:
    """`c_style` lets `A[i][j]` stand for `A[i, j]`."""
    first = stream.next
    name = stream.take() if first.type in ("ident", "hole") or first.is_keyword else None
    if stream.next.type != "[":
        raise stream.expected("'[' to start a tuple", "malformed-tuple")
    opener = stream.take()
    if starts_tuple(stream):
        domain = tuple_of(stream, read_element, c_style)
        if not stream.accept("->"):
            advice = "'->' between nested tuples (write floor(...) for a division at the start of a tuple)"
            raise stream.expected(advice, "malformed-tuple")
        range_ = tuple_of(stream, read_element, c_style)
        stream.close(opener, code="malformed-tuple")
        return Tuple(stream.since(first), name, [*domain.elements, *range_.elements], (domain, range_))
    elements = []
    more = stream.next.type != "]"
    while more:
        elements.append(read_element())
        more = stream.accept(",") is not None
        if not more and c_style and stream.next.type == "]" and stream.peek(1).type == "[":
            stream.take()
            opener, more = stream.take(), True
    stream.close(opener, "',' or ", "malformed-tuple")
    return Tuple(stream.since(first), name, elements)


def declaring_tuple(scope: Scope, role: Role, c_style: bool = True) -> Tuple:
    return tuple_of(scope.stream, lambda: _element(scope, role), c_style)


def _element(scope: Scope, role: Role) -> Element:
    """A new name declares a variable; anything else gives the value of a nameless one."""
    stream = scope.stream
    token = stream.next
    if stream.accept("*"):
        return Element(stream.span(token), None, None)
    if token.type == "hole":
        scope.open = True
    elif token.type == "ident" and token.text not in scope.names and not _is_unknown_operand(stream):
        variable = scope.declare(stream.take(), role)
        definition = _cases(scope) if stream.accept("=") else None
        return Element(stream.since(token), variable, definition)
    elif (token.type in FUNCTIONS or token.type == "reserved") and stream.peek(1).type in (*_ELEMENT_ENDS, "="):
        owner = "an operator of iscc" if token.type == "reserved" else "a keyword"
        raise stream.fail("syntax-error", f"'{token.text}' is {owner} and cannot name a variable", stream.span(token))
    elif token.type in _ELEMENT_ENDS or token.type in ("}", "end"):
        raise stream.expected("a name or an expression", "malformed-tuple")
    value = _cases(scope)
    return Element(stream.since(token), None, value)


def _is_unknown_operand(stream: Stream) -> bool:
    """In `[j + 1]` the writer did not mean to declare `j`. Reading it as a use says so."""
    if stream.reading.document.options.implicit_parameters:
        return False
    return stream.peek(1).type in ("+", "-", "*", "/", "//", "%", "mod", "(")


def _cases(scope: Scope) -> Node:
    stream = scope.stream
    if colon := stream.accept(":"):
        if stream.next.type in _ELEMENT_ENDS:
            return Operation(stream.span(colon), "all", (), (colon,))
        upper = affine(scope)
        return Operation(stream.since(colon), "upto", (upper,), (colon,))
    cases = [_case(scope)]
    while stream.next.type == ";" and not _starts_piece(stream):
        stream.take()
        cases.append(_case(scope))
    return Operation(stream.since(cases[0]), "cases", cases) if len(cases) > 1 else cases[0]


def _starts_piece(stream: Stream) -> bool:
    """After the `;` stands `B[`, which no expression can start with: a `]` is missing."""
    return stream.peek(1).type == "ident" and stream.peek(2).type == "["


def _case(scope: Scope) -> Node:
    stream = scope.stream
    opener = stream.accept("(")
    if opener is None:
        return _after_colon(scope, conditional(scope))
    inner = _cases(scope)
    if stream.accept(")"):
        plain = not any(isinstance(node, Operation) and node.op in _NOT_AFFINE for node in inner.walk())
        group = Group(stream.since(opener), inner, False, scope.visible() if plain else None)
        return _after_colon(scope, conditional(scope, group))
    inner = _after_colon(scope, inner)
    stream.close(opener)
    return Group(stream.since(opener), inner, False, None)


_NOT_AFFINE = frozenset({"?", "slice", "from", "upto", "all", "when", "cases"})


def _after_colon(scope: Scope, value: Node) -> Node:
    """The rest of `0:`, `0:5` or `1 : i > 0`."""
    stream = scope.stream
    colon = stream.accept(":")
    if colon is None:
        return value
    if stream.next.type in _ELEMENT_ENDS:
        return Operation(stream.since(value), "from", (value,), (colon,))
    first: Node | None = parenthesised(scope) if stream.next.type == "(" else None
    if not (is_formula(first) if first else stream.next.type in CONDITION_STARTS):
        first = affine(scope, first)
        if stream.next.type not in COMPARATORS:
            return Operation(stream.since(value), "slice", (value, first), (colon,))
    condition = formula(scope, first)
    return Operation(stream.since(value), "when", (value, condition), (colon,))


def is_range(value: Node | None) -> bool:
    """Whether a tuple element stands for several values."""
    parts = value.walk() if value else ()
    return value is None or any(
        isinstance(part, Operation) and part.op in ("slice", "from", "upto", "all") for part in parts
    )
