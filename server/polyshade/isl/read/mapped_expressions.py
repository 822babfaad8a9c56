"""The nodes of the expressions and constraints that the syntax tree gives."""

from tree_sitter import Node as Syntax

from polyshade.isl.nodes import Comparison, Constant, Element, Exists, Group, Name, Node, Operation, Role, Variable
from polyshade.isl.read.numbers import number
from polyshade.isl.read.scope import Scope
from polyshade.isl.token import LEXICOGRAPHIC, Token

_DIVIDING = frozenset({"/", "//", "%"})
_ARGUMENT_COUNTS = {"floor": 1, "ceil": 1, "floord": 2, "ceild": 2}


class Doubt(Exception):
    """The tree is not the whole story here: a name is not in scope, say. The reader then decides, and words it."""


def members(syntax: Syntax) -> list[Syntax]:
    return [child for child in syntax.named_children if not child.is_extra]


class Expressions:
    """The tokens are the tree's leaves, so each is taken from the stream as the walk comes by it."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.stream = scope.stream
        self.uses: list[Name] = []
        """They count once the whole piece is mapped."""
        self.in_polynomial = False

    def node(self, syntax: Syntax) -> Node:
        stream = self.stream
        token = stream.next
        match syntax.type:
            case "identifier":
                return self._name()
            case "number" | "power":
                return number(stream, "a number")
            case "binary" | "implicit_product":
                return self._chain(syntax)
            case "comparison":
                return self._comparison(syntax)
            case "connective":
                return self._connective(syntax)
            case "negation":
                return self._negation(syntax)
            case "parenthesized" | "parenthesized_formula":
                stream.take()
                inner = self._only(syntax)
                stream.take()
                scope = None if self.in_polynomial else self.scope.visible()
                return Group(stream.since(token), inner, syntax.type == "parenthesized_formula", scope)
            case "call" | "floor":
                return self._call(syntax)
            case "exists":
                return self._exists(syntax)
            case "not" if stream.peek(1).type != "not":
                stream.take()
                operand = self._only(syntax)
                return Operation(stream.since(token), "not", (operand,), (token,))
            case "boolean":
                return Constant(stream.span(stream.take()), token.type)
            case "special" if token.type == "nan" or self.in_polynomial:
                return Constant(stream.span(stream.take()), token.text)
        raise Doubt

    def declaration(self, role: Role) -> Variable:
        if self.stream.next.type != "ident" or self.stream.next.text in self.scope.names:
            raise Doubt
        return self.scope.declare(self.stream.take(), role)

    def _only(self, syntax: Syntax) -> Node:
        inner, *others = members(syntax)
        if others:
            raise Doubt
        return self.node(inner)

    def _name(self) -> Name:
        token = self.stream.take()
        variable = self.scope.names.get(token.text)
        if variable is None:
            raise Doubt
        self.uses.append(Name(self.stream.span(token), token.text, variable))
        return self.uses[-1]

    def _chain(self, syntax: Syntax) -> Node:
        """A long sum is as deep as it is long, on its left."""
        stream, rights = self.stream, []
        while (type := syntax.type) in ("binary", "implicit_product"):
            syntax, right = members(syntax)
            rights.append((type == "binary", right))
        result = self.node(syntax)
        for is_written, right in reversed(rights):
            operators = (stream.take(),) if is_written else ()
            if not operators and stream.next.type != "ident":
                raise Doubt
            op = operators[0].type.replace("mod", "%") if operators else "juxtapose"
            operand = self.node(right)
            if op in _DIVIDING and _is_zero(operand):
                raise Doubt
            result = Operation(stream.since(result), op, (result, operand), operators)
        return result

    def _negation(self, syntax: Syntax) -> Node:
        signs = []
        while syntax.type == "negation":
            signs.append(self.stream.take())
            [syntax] = members(syntax)
        result = self.node(syntax)
        for sign in reversed(signs):
            result = Operation(self.stream.since(sign), "neg", (result,), (sign,))
        return result

    def _call(self, syntax: Syntax) -> Node:
        stream = self.stream
        function, arguments, operands = stream.take(), members(syntax), []
        if syntax.type == "call":
            stream.take()
            del arguments[0]
        in_polynomial, self.in_polynomial = self.in_polynomial, self.in_polynomial and function.type in ("min", "max")
        for argument in arguments:
            operands.append(self.node(argument))
            stream.take()
        self.in_polynomial = in_polynomial
        count = _ARGUMENT_COUNTS.get(function.type)
        if count and (len(operands) != count or any(map(_is_zero, operands[1:]))):
            raise Doubt
        return Operation(stream.since(function), function.type.replace("[", "floor"), operands, (function,))

    def _comparison(self, syntax: Syntax) -> Node:
        stream = self.stream
        first, *rest = members(syntax)
        sides = [[self.node(first)]]
        comparators: list[Token] = []
        commas: list[Token] = []
        for member in rest:
            if stream.next.type == ",":
                commas.append(stream.take())
            else:
                comparators.append(stream.take())
                sides.append([])
            sides[-1].append(self.node(member))
        for index, comparator in enumerate(comparators):
            if comparator.type in LEXICOGRAPHIC and len(sides[index]) != len(sides[index + 1]):
                raise Doubt
        return Comparison(stream.since(sides[0][0]), sides, comparators, commas)

    def _connective(self, syntax: Syntax) -> Node:
        """A run of one connective is one node."""
        stream, rights = self.stream, []
        while syntax.type == "connective":
            syntax, right = members(syntax)
            rights.append(right)
        operands = [self.node(syntax)]
        operators: list[Token] = []
        for right in reversed(rights):
            if operators and operators[0].type == "implies":
                raise Doubt
            if operators and operators[0].type != stream.next.type:
                operands, operators = [Operation(stream.since(operands[0]), operators[0].type, operands, operators)], []
            operators.append(stream.take())
            operands.append(self.node(right))
        return Operation(stream.since(operands[0]), operators[0].type, operands, operators)

    def _exists(self, syntax: Syntax) -> Node:
        stream = self.stream
        keyword, opener = stream.take(), stream.accept("(")
        *binders, formula = members(syntax)
        elements = []
        for binder in binders:
            first, variable = stream.next, self.declaration("existential")
            definition = self.node(members(binder)[1]) if stream.accept("=") else None
            elements.append(Element(stream.since(first), variable, definition))
            stream.take()
        body = self.node(formula)
        if opener:
            stream.take()
        self.scope.forget([element.variable for element in elements if element.variable])
        return Exists(stream.since(keyword), elements, body)


def _is_zero(node: Node) -> bool:
    return isinstance(node, Constant) and node.value == 0
