"""The nodes of a piece that the syntax tree gives. Only which names are new is decided here."""

from typing import Literal

from tree_sitter import Node as Syntax

from polyshade.isl.nodes import Element, Node, Operation, Piece, Role, Tuple
from polyshade.isl.read.mapped_expressions import Doubt, Expressions, members
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.tuples import is_range, starts_tuple

Form = Literal["relation", "single_function", "multi_function"]


def mapped(scope: Scope, form: Form) -> Piece | None:
    """The next piece. None, with the stream and the scope as they were, if it is for the reader to judge."""
    stream = scope.stream
    syntax = stream.reading.lexer.pieces.get(stream.next.start)
    if syntax is None:
        return None
    variables = stream.reading.document.variables
    start, declared = stream.position, len(variables)
    piece = scope.piece = Piece(stream.span(stream.next))
    mapping = _Mapping(scope, piece)
    try:
        mapping.fill(syntax, form)
    except Doubt:
        stream.seek(start)
        del variables[declared:]
        return None
    finally:
        scope.forget(piece.variables)
    for name in mapping.uses:
        if name.variable:
            name.variable.uses.append(name.span)
    piece.span = stream.since(stream.tokens[start])
    return piece


class _Mapping(Expressions):
    def __init__(self, scope: Scope, piece: Piece) -> None:
        super().__init__(scope)
        self.piece = piece

    def fill(self, syntax: Syntax, form: Form) -> None:
        stream, piece = self.stream, self.piece
        domain, range_, value, constraints = map(
            syntax.child_by_field_name, ("domain", "range", "value", "constraints")
        )
        if form != "relation":
            if domain is None or value or (stream.next.type == "rat" and stream.peek(1).type == ":"):
                raise Doubt
            self._function(domain, range_, is_single=form == "single_function")
        else:
            if stream.next.type == "rat" and stream.peek(1).type == ":":
                stream.seek(stream.position + 2)
                piece.rational = True
            if domain:
                piece.tuples.append(self._tuple(domain, "input" if range_ or value else "set"))
                stream.accept("->")
            if range_:
                piece.tuples.append(self._tuple(range_, "output"))
            elif value:
                piece.value = self._polynomial(value)
        if constraints:
            stream.take()
            piece.formula = self.node(constraints)
        elif stream.next.type == ":" and stream.peek(1).type == "}":
            stream.take()
        if stream.next.type not in (";", "}"):
            raise Doubt

    def _function(self, first: Syntax, second: Syntax | None, is_single: bool) -> None:
        """Its values are expressions, which declare nothing."""
        piece = self.piece
        if second:
            piece.tuples.append(self._tuple(first, "input"))
            self.stream.take()
        declared = len(piece.variables)
        outputs = self._tuple(second or first, "output")
        piece.tuples.append(outputs)
        if len(piece.variables) > declared or any(is_range(element.value) for element in outputs.elements):
            raise Doubt
        if is_single and (outputs.name or outputs.nested or len(outputs.elements) != 1):
            raise Doubt

    def _polynomial(self, syntax: Syntax) -> Node:
        """Where a tuple may stand, `[i/2]` is one, and no division."""
        if starts_tuple(self.stream):
            raise Doubt
        self.in_polynomial = True
        value = self.node(syntax)
        self.in_polynomial = False
        return value

    def _tuple(self, syntax: Syntax, role: Role) -> Tuple:
        stream = self.stream
        first = stream.next
        name = stream.take() if first.type != "[" else None
        stream.take()
        inside = [child for child in syntax.children if child.type == "*" or (child.is_named and not child.is_extra)]
        del inside[: bool(name)]
        if inside and inside[0].type == "tuple":
            domain = self._tuple(inside[0], role)
            stream.take()
            range_ = self._tuple(inside[1], role)
            stream.take()
            return Tuple(stream.since(first), name, [*domain.elements, *range_.elements], (domain, range_))
        if starts_tuple(stream):
            raise Doubt
        elements: list[Element] = []
        for member in inside:
            if elements and not (stream.accept(",") or (stream.accept("]") and stream.accept("["))):
                raise Doubt
            elements.append(self._element(member, role))
        stream.take()
        return Tuple(stream.since(first), name, elements)

    def _element(self, syntax: Syntax, role: Role) -> Element:
        """A new name declares a variable, and a known one is an expression."""
        stream = self.stream
        first, variable, value = stream.next, None, None
        if syntax.type == "*":
            stream.take()
        elif syntax.type == "definition":
            _, definition, *cases = members(syntax)
            if cases:
                raise Doubt
            variable = self.declaration(role)
            stream.take()
            value = self._range_or_value(definition)
        elif syntax.type == "identifier" and first.text not in self.scope.names:
            variable = self.declaration(role)
        else:
            value = self._range_or_value(syntax)
        return Element(stream.since(first), variable, value)

    def _range_or_value(self, syntax: Syntax) -> Node:
        if syntax.type != "slice":
            return self.node(syntax)
        stream = self.stream
        first, lower, upper = stream.next, syntax.child_by_field_name("lower"), syntax.child_by_field_name("upper")
        bounds = [self.node(lower)] if lower else []
        colon = stream.take()
        bounds += [self.node(upper)] if upper else []
        op = ("slice" if upper else "from") if lower else ("upto" if upper else "all")
        return Operation(stream.since(first), op, tuple(bounds), (colon,))
