"""The nodes of constraints, of the connectives between them, and of values that depend on them."""

from polyshade.isl.nodes import Comparison, Constant, Element, Exists, Group, Node, Operation
from polyshade.isl.read.branches import Syntax, members
from polyshade.isl.read.expressions import affine
from polyshade.isl.read.scope import Scope
from polyshade.isl.token import COMPARATORS, LEXICOGRAPHIC, Token
from polyshade.source.diagnostic import Related
from polyshade.source.wording import counted

_CONSTRAINT_ENDS = frozenset({"and", "or", "implies", ";", "}", ")", "]", "?", "end"})


def formula(scope: Scope, syntax: Syntax) -> Node:
    stream = scope.stream
    token = stream.next
    if token.type == "}" and stream.previous.type in (":", "implies"):
        return Constant(stream.span(token)._replace(end=token.start), "true")
    if token.type in _CONSTRAINT_ENDS:
        raise stream.expected(f"a constraint after '{stream.previous.text}'")
    result: Node
    match syntax.type:
        case "connective":
            return _connective(scope, syntax)
        case "comparison":
            result = _comparison(scope, syntax)
        case "exists":
            result = _exists(scope, syntax)
        case "boolean":
            result = Constant(stream.span(stream.take()), token.type)
        case "not":
            stream.take()
            if stream.next.type == "not":
                raise stream.fail("syntax-error", "a second 'not' needs parentheses", stream.span(stream.next))
            operand = formula(scope, members(syntax)[0])
            result = Operation(stream.since(token), "not", (operand,), (token,))
        case _:
            stream.take()
            inner = formula(scope, members(syntax)[0])
            stream.close(token)
            result = Group(stream.since(token), inner, True, scope.visible())
    if stream.next.type not in _CONSTRAINT_ENDS and stream.next.type not in (":", ",", "[", "{"):
        raise stream.expected("'and', 'or' or the end of the constraints")
    return result


def _connective(scope: Scope, syntax: Syntax) -> Node:
    """A run of one connective is one node."""
    stream, rights = scope.stream, []
    while syntax.type == "connective":
        syntax, right = members(syntax)
        rights.append(right)
    operands = [formula(scope, syntax)]
    operators: list[Token] = []
    for right in reversed(rights):
        if operators and operators[0].type == "implies":
            raise stream.fail("syntax-error", "a second 'implies' needs parentheses", stream.span(stream.next))
        if operators and operators[0].type != stream.next.type:
            operands, operators = [Operation(stream.since(operands[0]), operators[0].type, operands, operators)], []
        operators.append(stream.take())
        operands.append(formula(scope, right))
    return Operation(stream.since(operands[0]), operators[0].type, operands, operators)


def _comparison(scope: Scope, syntax: Syntax) -> Node:
    stream = scope.stream
    first, *rest = members(syntax)
    sides = [[value(scope, first)]]
    comparators: list[Token] = []
    commas: list[Token] = []
    for member in rest:
        if stream.next.type == ",":
            commas.append(stream.take())
        elif stream.next.type in COMPARATORS:
            comparators.append(stream.take())
            sides.append([])
        else:
            break
        sides[-1].append(affine(scope, member))
    if not comparators:
        raise stream.expected("a comparison such as '<=' or '=' after this expression")
    for comparator, left, right in zip(comparators, sides, sides[1:], strict=False):
        if comparator.type in LEXICOGRAPHIC and len(left) != len(right):
            message = (
                f"'{comparator.text}' compares lists of one length, but has "
                f"{counted(len(left), 'expression')} on its left and {len(right)} on its right"
            )
            stream.fail("syntax-error", message, stream.span(comparator))
    return Comparison(stream.since(sides[0][0]), sides, comparators, commas)


def _exists(scope: Scope, syntax: Syntax) -> Node:
    stream = scope.stream
    keyword, opener = stream.take(), stream.accept("(")
    *binders, inner = members(syntax)
    elements = []
    for binder in binders:
        elements.append(_binder(scope, binder))
        stream.accept(",")
    if not stream.accept(":"):
        wanted = "a name for" if stream.previous.type in ("exists", "(", ",") else "',' or ':' after"
        raise stream.expected(f"{wanted} the variable of 'exists'")
    body = formula(scope, inner)
    if opener:
        stream.close(opener)
    scope.forget([element.variable for element in elements if element.variable])
    return Exists(stream.since(keyword), elements, body)


def _binder(scope: Scope, syntax: Syntax) -> Element:
    stream = scope.stream
    token = stream.next
    variable = None
    if token.type == "hole":
        scope.open = True
    elif token.type != "ident":
        raise stream.expected("a name for the variable of 'exists'")
    elif token.text in scope.names and not (scope.names[token.text].implicit or token.text in scope.excused):
        related = (Related(scope.names[token.text].span, "it is declared here"),)
        message = f"'{token.text}' is already declared; 'exists' needs a new name"
        stream.report("redeclaration", message, stream.span(token), related=related)
    else:
        variable = scope.declare(token, "existential")
    stream.take()
    definition = value(scope, members(syntax)[1]) if stream.accept("=") else None
    return Element(stream.since(token), variable, definition)


def value(scope: Scope, syntax: Syntax) -> Node:
    """An expression, a range such as `0:5`, or what conditions choose."""
    stream = scope.stream
    first = stream.next
    match syntax.type:
        case "conditional":
            condition, then, otherwise = members(syntax)
            operands = [formula(scope, condition)]
            question = stream.expect("?", "after this condition (constraints belong after the ':' of the piece)")
            operands.append(value(scope, then))
            colon = stream.expect(":", "and the value for when the condition fails")
            operands.append(value(scope, otherwise))
            return Operation(stream.since(first), "?", operands, (question, colon))
        case "slice" | "case":
            return _after_colon(scope, syntax)
        case "cases":
            head, *rest = members(syntax)
            cases = [value(scope, head)]
            # No expression starts with `B[`, so before that a `]` is missing.
            while rest and not (stream.peek(1).type == "ident" and stream.peek(2).type == "[") and stream.accept(";"):
                cases.append(value(scope, rest.pop(0)))
            return Operation(stream.since(first), "cases", cases)
        case "case_group":
            stream.take()
            inner = value(scope, members(syntax)[0])
            stream.close(first)
            return Group(stream.since(first), inner, False, None)
    return affine(scope, syntax, value if syntax.type == "case_binary" else None)


def _after_colon(scope: Scope, syntax: Syntax) -> Node:
    """`0:5` and its open forms, or `1 : i > 0`."""
    stream, parts = scope.stream, members(syntax)
    first = stream.next
    has_left = syntax.children[0].type != ":"
    operands = [value(scope, parts.pop(0))] if has_left else []
    colon = stream.expect(":", "and a bound or a condition")
    if parts:
        operands.append((formula if syntax.type == "case" else affine)(scope, parts[0]))
    elif stream.next.type not in (",", "]"):
        raise stream.expected("an expression after ':'")
    ranges = ("slice" if parts else "from") if has_left else ("upto" if parts else "all")
    return Operation(stream.since(first), "when" if syntax.type == "case" else ranges, operands, (colon,))


def is_range(node: Node | None) -> bool:
    """Whether a tuple element stands for several values."""
    return node is None or any(
        isinstance(part, Operation) and part.op in ("slice", "from", "upto", "all") for part in node.walk()
    )
