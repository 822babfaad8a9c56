"""Quasi-polynomials and folds of them."""

from polyshade.isl.nodes import Constant, Group, Missing, Node, Operation
from polyshade.isl.read.affine import DIVISIONS, division, missing_operand, name, open_call
from polyshade.isl.read.numbers import number, small_value
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.stream import Stream


def polynomial_or_fold(scope: Scope) -> Node:
    stream = scope.stream
    token = stream.accept("max") or stream.accept("min")
    if token is None:
        return _polynomial(scope)
    opener = open_call(stream, token)
    members = [_polynomial(scope)]
    while stream.accept(","):
        members.append(_polynomial(scope))
    stream.close(opener, "',' or ")
    return Operation(stream.since(token), token.type, members, (token,))


def _polynomial(scope: Scope) -> Node:
    stream = scope.stream
    result = _product(scope)
    while operator := stream.accept("+") or stream.accept("-"):
        right = _product(scope)
        result = Operation(stream.since(result), operator.type, (result, right), (operator,))
    token = stream.next
    if token.type in ("/", "//", "%", "mod"):
        advice = "write 1/2 * i or floor(i/2)" if token.type in ("/", "//") else "write i - 2 * floor(i/2) for i % 2"
        raise stream.fail("syntax-error", f"a polynomial cannot use '{token.text}' here; {advice}", stream.span(token))
    return result


def _product(scope: Scope) -> Node:
    stream = scope.stream
    result = _factor(scope)
    while (star := stream.accept("*")) or stream.next.type == "ident":
        right = _factor(scope)
        result = Operation(stream.since(result), "*" if star else "juxtapose", (result, right), (star,) if star else ())
    return result


def _factor(scope: Scope) -> Node:
    stream = scope.stream
    token = stream.next
    if token.type == "value":
        return _fraction(stream)
    if token.type in ("infty", "nan"):
        return Constant(stream.span(stream.take()), token.text)
    if stream.accept("-"):
        operand = _factor(scope)
        return Operation(stream.since(token), "neg", (operand,), (token,))
    base: Node
    if token.type == "ident":
        base = name(scope)
    elif token.type in DIVISIONS:
        base = division(scope)
    elif stream.accept("("):
        inner = _polynomial(scope)
        stream.close(token)
        base = Group(stream.since(token), inner, False, None)
    elif stream.accept("hole"):
        scope.open = True
        base = Missing(stream.span(token))
    elif token.type in ("min", "max"):
        message = f"'{token.text}' must be the whole value of a piece; it cannot stand inside a polynomial"
        raise stream.fail("syntax-error", message, stream.span(token))
    else:
        raise missing_operand(stream)
    caret = stream.accept("^")
    if caret is None:
        return base
    if stream.next.type != "value":
        raise stream.expected("a number as the exponent")
    digits = stream.take()
    exponent = Constant(stream.span(digits), digits.text, small_value(digits))
    return Operation(stream.since(base), "^", (base, exponent), (caret,))


def _fraction(stream: Stream) -> Node:
    numerator = number(stream, "a number")
    slash = stream.accept("/")
    if slash is None:
        return numerator
    denominator = number(stream, "a number as the denominator")
    return Operation(stream.since(numerator), "/", (numerator, denominator), (slash,))
