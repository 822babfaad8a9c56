"""The nodes of tuples and their elements. Here the names in scope decide how a text reads."""

from collections.abc import Callable

from polyshade.isl.nodes import Element, Role, Tuple
from polyshade.isl.read.branches import Syntax, branch, members
from polyshade.isl.read.expressions import FUNCTIONS
from polyshade.isl.read.formula import value
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.stream import Stream

_TUPLES = ("tuple", "function_tuple")


def starts_tuple(stream: Stream, ahead: int = 0) -> bool:
    token = stream.peek(ahead)
    named = token.type in ("ident", "hole") or token.is_keyword
    return token.type == "[" or (named and stream.peek(ahead + 1).type == "[")


def elements_of(syntax: Syntax) -> list[Syntax]:
    inside = [child for child in syntax.children if child.type == "*" or (child.is_named and not child.is_extra)]
    return inside[1:] if syntax.child_by_field_name("name") else inside


def tuple_of(stream: Stream, syntax: Syntax, element: Callable[[Syntax], Element], c_style: bool = True) -> Tuple:
    """`c_style` lets `A[i][j]` stand for `A[i, j]`."""
    first = stream.next
    name = stream.take() if first.type in ("ident", "hole") or first.is_keyword else None
    if stream.next.type != "[":
        raise stream.expected("'[' to start a tuple", "malformed-tuple")
    opener, inside = stream.take(), elements_of(syntax)
    if inside and inside[0].type in _TUPLES:
        domain = tuple_of(stream, inside[0], element, c_style)
        if not stream.accept("->"):
            advice = "'->' between nested tuples (write floor(...) for a division at the start of a tuple)"
            raise stream.expected(advice, "malformed-tuple")
        range_ = tuple_of(stream, inside[1], element, c_style)
        stream.close(opener, code="malformed-tuple")
        return Tuple(stream.since(first), name, [*domain.elements, *range_.elements], (domain, range_))
    elements = [element(inside[0] if inside else syntax)] if stream.next.type != "]" else []
    for member in inside[1:]:
        if c_style and stream.next.type == "]" and stream.peek(1).type == "[":
            stream.take()
            opener = stream.take()
        elif not stream.accept(","):
            break
        elements.append(element(member))
    stream.close(opener, "',' or ", "malformed-tuple")
    return Tuple(stream.since(first), name, elements)


def declaring_tuple(scope: Scope, syntax: Syntax, role: Role, c_style: bool = True) -> Tuple:
    return tuple_of(scope.stream, syntax, lambda member: _element(scope, member, role), c_style)


def _element(scope: Scope, syntax: Syntax, role: Role) -> Element:
    """
    A new name declares a variable; anything else gives the value of a nameless one. So `i = j > 0 ? 1 : 2` defines a
    new `i`, but tests a known one. Where the tree guessed the other, the grammar is asked again.
    """
    stream = scope.stream
    token, is_definition = stream.next, syntax.type == "definition"
    if stream.accept("*"):
        return Element(stream.span(token), None, None)
    if token.type == "hole":
        scope.open = True
    elif token.type == "ident" and token.text not in scope.names and not _is_unknown_operand(stream):
        variable, definition = scope.declare(stream.take(), role), None
        if stream.accept("="):
            definition = value(scope, members(syntax)[1] if is_definition else branch(stream, "values"))
        return Element(stream.since(token), variable, definition)
    elif (token.type in FUNCTIONS or token.type == "reserved") and stream.peek(1).type in (",", "]", "="):
        owner = "an operator of iscc" if token.type == "reserved" else "a keyword"
        raise stream.fail("syntax-error", f"'{token.text}' is {owner} and cannot name a variable", stream.span(token))
    elif token.type in (",", "]", "}", "end"):
        raise stream.expected("a name or an expression", "malformed-tuple")
    given = value(scope, branch(stream, "values") if is_definition else syntax)
    return Element(stream.since(token), None, given)


def _is_unknown_operand(stream: Stream) -> bool:
    """In `[j + 1]` the writer did not mean to declare `j`. Reading it as a use says so."""
    if stream.reading.document.options.implicit_parameters:
        return False
    return stream.peek(1).type in ("+", "-", "*", "/", "//", "%", "mod", "(")
