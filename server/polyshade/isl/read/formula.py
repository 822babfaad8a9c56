"""Constraints and the connectives between them."""

from polyshade.isl.nodes import Comparison, Constant, Element, Exists, Group, Missing, Node, Operation
from polyshade.isl.read.affine import affine, affine_list
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.stream import CLOSERS, OPENERS, Mistake, Stream
from polyshade.isl.token import COMPARATORS, LEXICOGRAPHIC, Token
from polyshade.source.diagnostic import Related
from polyshade.source.wording import counted

CONDITION_STARTS = frozenset({"exists", "not", "true", "false"})
_CONSTRAINT_ENDS = frozenset({"and", "or", "implies", ";", "}", ")", "]", "?", "end"})


def formula(scope: Scope, first: Node | None = None) -> Node:
    """`first` is an expression or a parenthesised formula that has been read already."""
    stream = scope.stream
    premise = _joined(scope, "or", first)
    operator = stream.accept("implies")
    if operator is None:
        return premise
    conclusion = _joined(scope, "or")
    if stream.next.type == "implies":
        raise stream.fail("syntax-error", "a second 'implies' needs parentheses", stream.span(stream.next))
    return Operation(stream.since(premise), "implies", (premise, conclusion), (operator,))


def _joined(scope: Scope, connective: str, first: Node | None = None) -> Node:
    stream = scope.stream
    if connective == "or" and first is None and stream.next.type == "}":
        return Constant(stream.span(stream.next)._replace(end=stream.next.start), "true")
    operands: list[Node] = []
    operators: list[Token] = []
    while True:
        operands.append(_joined(scope, "and", first) if connective == "or" else _mended_conjunct(scope, first))
        first = None
        operator = stream.accept(connective)
        if operator is None:
            break
        operators.append(operator)
    return Operation(stream.since(operands[0]), connective, operands, operators) if operators else operands[0]


def _mended_conjunct(scope: Scope, first: Node | None) -> Node:
    """After a mistake in one constraint, goes on with the next, provided that it is clear where that starts."""
    stream = scope.stream
    start = stream.position
    try:
        negation = stream.accept("not") if first is None else None
        result = _conjunct(scope, first)
        if stream.next.type not in _CONSTRAINT_ENDS and stream.next.type not in (":", ",", "[", "{"):
            raise stream.expected("'and', 'or' or the end of the constraints")
        return Operation(stream.since(negation), "not", (result,), (negation,)) if negation else result
    except Mistake:
        end = _next_connective(stream, start)
        if end is None or end < stream.position:
            raise
        scope.skipped(stream.tokens[start:end])
        stream.seek(end)
        return Missing(stream.since(first or stream.tokens[start]))


def _next_connective(stream: Stream, position: int) -> int | None:
    depth = 0
    while True:
        type = stream.tokens[position].type
        if type in ("and", "or") and depth == 0:
            return position
        depth += (type in OPENERS) - (type in CLOSERS)
        if depth < 0 or type in (":", ";", "->", "{", "}", "exists", "end"):
            return None
        position += 1


def _conjunct(scope: Scope, first: Node | None) -> Node:
    stream = scope.stream
    token = stream.next
    if first is None:
        if token.type == "(":
            first = parenthesised(scope)
        elif token.type == "exists":
            return _exists(scope)
        elif token.type in ("true", "false"):
            return Constant(stream.span(stream.take()), token.type)
        elif token.type == "not":
            raise stream.fail("syntax-error", "a second 'not' needs parentheses", stream.span(token))
        elif token.type in _CONSTRAINT_ENDS:
            raise stream.expected(f"a constraint after '{stream.previous.text}'")
    return first if first is not None and is_formula(first) else _comparison(scope, first)


def is_formula(node: Node) -> bool:
    return isinstance(node, Group) and node.is_formula


def parenthesised(scope: Scope) -> Group:
    """Only the content tells whether parentheses hold a formula or the start of an expression."""
    stream = scope.stream
    opener = stream.take()
    first: Node | None = parenthesised(scope) if stream.next.type == "(" else None
    if not (is_formula(first) if first else stream.next.type in CONDITION_STARTS):
        first = affine(scope, first)
        if stream.accept(")"):
            return Group(stream.since(opener), first, False, scope.visible())
    inner = formula(scope, first)
    stream.close(opener)
    return Group(stream.since(opener), inner, True, scope.visible())


def _comparison(scope: Scope, first: Node | None) -> Node:
    stream = scope.stream
    commas: list[Token] = []
    sides = [affine_list(scope, commas, first)]
    comparators = []
    while stream.next.type in COMPARATORS:
        comparator = stream.take()
        comparators.append(comparator)
        sides.append(affine_list(scope, commas))
        if comparator.type in LEXICOGRAPHIC and len(sides[-2]) != len(sides[-1]):
            message = (
                f"'{comparator.text}' compares lists of one length, but has "
                f"{counted(len(sides[-2]), 'expression')} on its left and {len(sides[-1])} on its right"
            )
            stream.fail("syntax-error", message, stream.span(comparator))
    if comparators:
        return Comparison(stream.since(sides[0][0]), sides, comparators, commas)
    if stream.previous.type == "hole":
        return Missing(stream.since(sides[0][0]))
    raise stream.expected("a comparison such as '<=' or '=' after this expression")


def _exists(scope: Scope) -> Node:
    stream = scope.stream
    keyword = stream.take()
    opener = stream.accept("(")
    elements = []
    while stream.next.type != ":":
        elements.append(_binder(scope))
        if not stream.accept(","):
            break
    if not stream.accept(":"):
        raise stream.expected("',' or ':' after the variable of 'exists'")
    body = formula(scope)
    if opener:
        stream.close(opener)
    scope.forget([element.variable for element in elements if element.variable])
    return Exists(stream.since(keyword), elements, body)


def _binder(scope: Scope) -> Element:
    stream = scope.stream
    token = stream.next
    variable = None
    if token.type == "hole":
        scope.open = True
    elif token.type != "ident":
        raise stream.expected("a name for the variable of 'exists'")
    elif token.text in scope.names and not scope.names[token.text].implicit:
        related = (Related(scope.names[token.text].span, "it is declared here"),)
        message = f"'{token.text}' is already declared; 'exists' needs a new name"
        stream.report("redeclaration", message, stream.span(token), related=related)
    else:
        variable = scope.declare(token, "existential")
    stream.take()
    definition = conditional(scope) if stream.accept("=") else None
    return Element(stream.since(token), variable, definition)


def conditional(scope: Scope, first: Node | None = None) -> Node:
    """An expression, or `condition ? a : b`."""
    stream = scope.stream
    first = affine(scope, first)
    if stream.next.type not in COMPARATORS:
        return first
    condition = formula(scope, first)
    question = stream.expect("?", "after this condition (constraints belong after the ':' of the piece)")
    then = conditional(scope)
    colon = stream.expect(":", "and the value for when the condition fails")
    otherwise = conditional(scope)
    return Operation(stream.since(condition), "?", (condition, then, otherwise), (question, colon))
