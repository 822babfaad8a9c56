"""Quasi-affine expressions."""

from polyshade.isl.nodes import Constant, Group, Missing, Name, Node, Operation
from polyshade.isl.read.numbers import number
from polyshade.isl.read.scope import Scope, similar
from polyshade.isl.read.stream import Mistake, Stream, shortened
from polyshade.isl.token import Token
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span

DIVISIONS = frozenset({"[", "floor", "ceil", "floord", "ceild"})
FUNCTIONS = ("min", "max", "floor", "ceil", "floord", "ceild")
_FACTOR_STARTS = DIVISIONS | {"(", "min", "max", "ident", "value", "hole"}
_SCALING = frozenset({"*", "/", "//", "%", "mod"})


def affine(scope: Scope, first: Node | None = None) -> Node:
    """`first` is a factor that has been read already."""
    stream = scope.stream
    result = _term(scope) if first is None else _scaled(scope, first)
    while stream.next.type in ("+", "-"):
        operator = stream.take()
        right = _term(scope)
        result = Operation(stream.since(result), operator.type, (result, right), (operator,))
    return result


def affine_list(scope: Scope, commas: list[Token], first: Node | None = None) -> list[Node]:
    expressions = [affine(scope, first)]
    while comma := scope.stream.accept(","):
        commas.append(comma)
        expressions.append(affine(scope))
    return expressions


def _term(scope: Scope) -> Node:
    stream = scope.stream
    signs = []
    while sign := stream.accept("-"):
        signs.append(sign)
    if stream.next.type == "nan":
        result: Node = Constant(stream.span(stream.next), stream.take().text)
    else:
        result = _factor(scope)
        _refuse_further_scaling(stream, result)
    for sign in reversed(signs):
        result = Operation(stream.since(sign), "neg", (result,), (sign,))
    return result


def _factor(scope: Scope) -> Node:
    stream = scope.stream
    token = stream.next
    result: Node
    if token.type == "ident":
        result = name(scope)
    elif token.type == "value":
        result = _multiple(scope)
    elif token.type == "hole":
        result = _hole(scope)
    elif stream.accept("("):
        inner = affine(scope)
        stream.close(token)
        result = Group(stream.since(token), inner, False, scope.visible())
    elif token.type in DIVISIONS:
        result = division(scope)
    elif token.type in ("min", "max"):
        stream.take()
        opener = open_call(stream, token)
        arguments = affine_list(scope, [])
        stream.close(opener, "',' or ")
        result = Operation(stream.since(token), token.type, arguments, (token,))
    else:
        raise missing_operand(stream)
    return _scaled(scope, result)


def _hole(scope: Scope) -> Node:
    stream = scope.stream
    first = stream.take()
    while stream.next.type in ("hole", "ident", "value") and stream.previous.end == stream.next.start:
        stream.take()
    if stream.next.type == "*" and stream.peek(1).type in _FACTOR_STARTS:
        stream.take()
        _factor(scope)
    return Missing(stream.since(first))


def _multiple(scope: Scope) -> Node:
    """A number, and the factor that it multiplies, if any."""
    stream = scope.stream
    left = number(stream, "a number")
    star = stream.accept("*")
    if star is None and stream.next.type != "ident":
        return left
    sign = stream.accept("-")
    right = _factor(scope)
    if sign:
        right = Operation(stream.since(sign), "neg", (right,), (sign,))
    return Operation(stream.since(left), "*" if star else "juxtapose", (left, right), (star,) if star else ())


def name(scope: Scope) -> Name:
    stream = scope.stream
    token, following = stream.next, stream.peek(1)
    if token.text not in scope.names and following.type == "(" and not scope.open:
        meant = similar(token.text, [*FUNCTIONS, "exists", "and", "not"])
        advice = f"did you mean '{meant}'?" if meant else f"isl has only {', '.join(FUNCTIONS)}"
        fixes = (stream.replacement(token, meant),) if meant else ()
        raise stream.fail("unknown-name", f"unknown function '{token.text}'; {advice}", stream.span(token), fixes)
    if token.text.lower() == "forall" and token.text not in scope.names and following.type == "ident":
        raise stream.fail("syntax-error", "isl has no 'forall'; write 'not exists ... : not ...'", stream.span(token))
    return scope.use(stream.take())


def division(scope: Scope) -> Node:
    stream = scope.stream
    token = stream.take()
    opener = token if token.type == "[" else open_call(stream, token)
    operands = [affine(scope)]
    if token.type in ("floord", "ceild"):
        stream.expect(",", f"and a divisor, as in {token.text}(i, 2)")
        operands.append(_divisor(stream))
    elif stream.next.type == "," and token.type != "[":
        message = f"'{token.text}' takes one argument; write {token.type}(i/2) or {token.type}d(i, 2)"
        raise stream.fail("syntax-error", message, stream.span(stream.next))
    stream.close(opener)
    return Operation(stream.since(token), "floor" if token.type == "[" else token.type, operands, (token,))


def open_call(stream: Stream, function: Token) -> Token:
    if stream.next.type == "(":
        return stream.take()
    message = f"'{function.text}' is a keyword and cannot name a variable; as a function it needs '(' after it"
    raise stream.fail("syntax-error", message, stream.span(function))


def _scaled(scope: Scope, result: Node) -> Node:
    """A factor takes one `% n`, or, in this order, `* n`, `/ n` and `// n`."""
    stream = scope.stream
    if stream.next.type not in _SCALING:
        return result
    if operator := stream.accept("%") or stream.accept("mod"):
        modulus = _divisor(stream)
        return Operation(stream.since(result), "%", (result, modulus), (operator,))
    while operator := stream.accept("*"):
        multiplier = _multiplier(scope, result)
        result = Operation(stream.since(result), "*", (result, multiplier), (operator,))
    for type in ("/", "//"):
        if operator := stream.accept(type):
            divisor = _divisor(stream)
            result = Operation(stream.since(result), type, (result, divisor), (operator,))
    return result


def _multiplier(scope: Scope, left: Node) -> Node:
    stream = scope.stream
    sign = stream.accept("-")
    if stream.next.type in _FACTOR_STARTS - {"value", "hole"}:
        right = _factor(scope)
        span = stream.since(left)
        if any(isinstance(node, Missing) for side in (left, right) for node in side.walk()):
            return right
        if _varies(left) and _varies(right):
            message = "a product of two variables is not affine; one side of '*' must be a number"
            stream.report("non-affine", message, span)
        else:
            stream.report("syntax-error", "one side of '*' must be a plain number, without parentheses", span)
        return right
    right = number(stream, "a number after '*'")
    return Operation(stream.since(sign), "neg", (right,), (sign,)) if sign else right


def _varies(node: Node) -> bool:
    return any(isinstance(part, Name) for part in node.walk())


def _divisor(stream: Stream) -> Constant:
    token = stream.next
    if token.type == "ident":
        message = f"dividing by '{shortened(token.text)}' is not affine; a divisor or modulus must be a number"
        raise stream.fail("non-affine", message, stream.span(token))
    divisor = number(stream, "a plain positive number as the divisor")
    if divisor.value == 0:
        stream.report("division-by-zero", "division by zero", divisor.span)
    return divisor


def _refuse_further_scaling(stream: Stream, factor: Node) -> None:
    """Says why an operator that cannot follow this factor is wrong; no other reading of it exists."""
    token = stream.next
    if token.type == "^":
        message = "a power of a variable is not affine; only a polynomial or a number can be raised to a power"
        raise stream.fail("non-affine", message, stream.span(token))
    if token.type in _SCALING and stream.peek(1).type != "*":
        message = (
            f"'{token.text}' cannot follow here: a term takes one '%', or else '*', '/' and '//' in that order; "
            "put what comes before it in parentheses"
        )
        if token.type == "*" and stream.peek(1).type != "value":
            message = "a product cannot go on after a division; put the divisor last, as in 3*i/2"
        raise stream.fail("syntax-error", message, stream.span(token))
    if token.type in _FACTOR_STARTS - {"[", "ident", "value", "hole"} and isinstance(factor, Constant):
        gap = Span(stream.file, factor.span.end, factor.span.end)
        message = f"expected an operator before '{token.text}'; '*' can be left out only before a name"
        raise stream.fail("syntax-error", message, stream.span(token), (Fix("Insert '*'", (Edit(gap, "*"),)),))


def missing_operand(stream: Stream) -> Mistake:
    token = stream.next
    if token.type == "infty":
        message = f"'{token.text}' can stand only in a value or a polynomial; leave a bound out to have none"
        return stream.fail("syntax-error", message, stream.span(token))
    if token.type in ("mod", "rat"):
        return stream.fail(
            "syntax-error", f"'{token.text}' is a keyword and cannot name a variable", stream.span(token)
        )
    after = f" after '{shortened(stream.previous.text)}'" if stream.position else ""
    return stream.expected(f"an expression{after}")
