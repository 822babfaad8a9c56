"""The nodes of quasi-affine expressions, and of polynomials and their folds."""

from collections.abc import Callable

from polyshade.isl.nodes import Constant, Group, Missing, Name, Node, Operation
from polyshade.isl.read.branches import Syntax, members
from polyshade.isl.read.numbers import number
from polyshade.isl.read.scope import Scope, similar
from polyshade.isl.read.stream import Mistake, Stream, shortened
from polyshade.isl.token import Token
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span

Mapper = Callable[[Scope, Syntax], Node]

FUNCTIONS = ("min", "max", "floor", "ceil", "floord", "ceild")
_DIVIDING = frozenset({"/", "//", "%", "mod"})
_CHAINS = ("binary", "implicit_product", "case_binary")


def affine(scope: Scope, syntax: Syntax, first: Mapper | None = None) -> Node:
    """`first` maps the leftmost operand, if that is no expression."""
    result = _chain(scope, syntax, _affine, first or _affine)
    _refuse_further_scaling(scope.stream)
    return result


def polynomial(scope: Scope, syntax: Syntax) -> Node:
    result, stream = _polynomial(scope, syntax), scope.stream
    _refuse_division(stream)
    return result


def _affine(scope: Scope, syntax: Syntax) -> Node:
    return _operand(scope, syntax, _affine)


def _polynomial(scope: Scope, syntax: Syntax) -> Node:
    scope.open = scope.open or scope.stream.next.type == "hole"
    return _operand(scope, syntax, _polynomial)


def _operand(scope: Scope, syntax: Syntax, inner: Mapper) -> Node:
    stream, token, type = scope.stream, scope.stream.next, syntax.type
    if type in _CHAINS:
        return _chain(scope, syntax, inner, inner)
    if type == "negation":
        return _negation(scope, syntax, inner)
    if type == "parenthesized":
        stream.take()
        content = (affine if inner is _affine else polynomial)(scope, members(syntax)[0])
        stream.close(token)
        return Group(stream.since(token), content, False, scope.visible() if inner is _affine else None)
    if type in ("call", "floor"):
        return _call(scope, syntax, polynomial if inner is _polynomial and token.type in ("min", "max") else affine)
    if token.type == "ident":
        return _name(scope)
    if token.type in ("value", "hole"):
        literal = number(stream, "a number")
        return literal if token.type == "value" else Missing(literal.span)
    if type == "special" and (token.type == "nan" or inner is _polynomial):
        return Constant(stream.span(stream.take()), token.text)
    if token.type in ("min", "max") and inner is _polynomial:
        message = f"'{token.text}' must be the whole value of a piece; it cannot stand inside a polynomial"
        raise stream.fail("syntax-error", message, stream.span(token))
    raise missing_operand(stream)


def _chain(scope: Scope, syntax: Syntax, operand: Mapper, first: Mapper) -> Node:
    """A long sum is as deep as it is long, on its left."""
    stream, rights = scope.stream, []
    while (type := syntax.type) in _CHAINS:
        syntax, right = members(syntax)
        rights.append((type != "implicit_product", right))
    result = first(scope, syntax)
    for is_written, right in reversed(rights):
        if not is_written and stream.next.type != "ident":
            # The grammar takes a keyword for a name where the keyword cannot stand.
            break
        operators = (stream.take(),) if is_written else ()
        op = operators[0].type.replace("mod", "%") if operators else "juxtapose"
        if op in _DIVIDING and operand is _affine:
            second: Node = _divisor(stream)
        elif op == "^" or op in _DIVIDING:
            second = number(stream, f"a number as the {'exponent' if op == '^' else 'denominator'}")
        else:
            second = operand(scope, right)
        if op == "*" and operand is _affine:
            _check_product(stream, result, second)
        result = Operation(stream.since(result), op, (result, second), operators)
    return result


def _negation(scope: Scope, syntax: Syntax, operand: Mapper) -> Node:
    signs = []
    while syntax.type == "negation":
        signs.append(scope.stream.take())
        [syntax] = members(syntax)
    result = operand(scope, syntax)
    for sign in reversed(signs):
        result = Operation(scope.stream.since(sign), "neg", (result,), (sign,))
    return result


def _call(scope: Scope, syntax: Syntax, argument: Mapper) -> Node:
    stream = scope.stream
    function = opener = stream.take()
    arguments = members(syntax)
    if syntax.type == "call":
        if stream.next.type != "(":
            message = f"'{function.text}' is a keyword and cannot name a variable; as a function it needs '(' after it"
            raise stream.fail("syntax-error", message, stream.span(function))
        opener = stream.take()
        del arguments[0]
    operands = [argument(scope, arguments[0])]
    if function.type in ("min", "max"):
        operands += [argument(scope, other) for other in arguments[1:] if stream.accept(",")]
    elif function.type in ("floord", "ceild"):
        stream.expect(",", f"and a divisor, as in {function.text}(i, 2)")
        operands.append(_divisor(stream))
    elif stream.next.type == "," and syntax.type == "call":
        message = f"'{function.text}' takes one argument; write {function.type}(i/2) or {function.type}d(i, 2)"
        raise stream.fail("syntax-error", message, stream.span(stream.next))
    stream.close(opener, "',' or " * (function.type in ("min", "max")))
    return Operation(stream.since(function), function.type.replace("[", "floor"), operands, (function,))


def _name(scope: Scope) -> Name:
    stream = scope.stream
    token, following = stream.next, stream.peek(1)
    if token.text not in scope.names and following.type == "(" and not scope.open:
        meant = similar(token.text, [*FUNCTIONS, "exists", "and", "not"])
        advice = f"did you mean '{meant}'?" if meant else f"isl has only {', '.join(FUNCTIONS)}"
        fixes = (stream.replacement(token, meant),) if meant else ()
        raise stream.fail("unknown-name", f"unknown function '{token.text}'; {advice}", stream.span(token), fixes)
    if following.type == "ident" and token.text.lower() == "forall" and token.text not in scope.names:
        raise stream.fail("syntax-error", "isl has no 'forall'; write 'not exists ... : not ...'", stream.span(token))
    return scope.use(stream.take())


def _divisor(stream: Stream) -> Constant:
    token = stream.next
    if token.type == "ident":
        message = f"dividing by '{shortened(token.text)}' is not affine; a divisor or modulus must be a number"
        raise stream.fail("non-affine", message, stream.span(token))
    divisor = number(stream, "a plain positive number as the divisor")
    if divisor.value == 0:
        stream.report("division-by-zero", "division by zero", divisor.span)
    return divisor


def _check_product(stream: Stream, left: Node, right: Node) -> None:
    unsigned = right.operands[0] if isinstance(right, Operation) and right.op == "neg" else right
    if isinstance(left, Constant) or isinstance(unsigned, Constant):
        return
    sides = [{type(node) for node in side.walk()} for side in (left, right)]
    if any(Missing in side for side in sides):
        return
    if all(Name in side for side in sides):
        message = "a product of two variables is not affine; one side of '*' must be a number"
        stream.report("non-affine", message, stream.since(left))
    else:
        stream.report("syntax-error", "one side of '*' must be a plain number, without parentheses", stream.since(left))
    stream.hush()


def _refuse_further_scaling(stream: Stream) -> None:
    """Says why the grammar did not take this token into the expression before it."""
    token, previous = stream.next, stream.previous
    if token.type == "^":
        message = "a power of a variable is not affine; only a polynomial or a number can be raised to a power"
        raise stream.fail("non-affine", message, stream.span(token))
    if (token.type in _DIVIDING or token.type == "*") and stream.peek(1).type != "*":
        message = (
            f"'{token.text}' cannot follow here: a term takes one '%', or else '*', '/' and '//' in that order; "
            "put what comes before it in parentheses"
        )
        if token.type == "*" and stream.peek(1).type != "value":
            message = "a product cannot go on after a division; put the divisor last, as in 3*i/2"
        raise stream.fail("syntax-error", message, stream.span(token))
    if previous.type == "value" and token.type in ("(", *FUNCTIONS):
        gap = Span(stream.file, previous.end, previous.end)
        message = f"expected an operator before '{token.text}'; '*' can be left out only before a name"
        raise stream.fail("syntax-error", message, stream.span(token), (Fix("Insert '*'", (Edit(gap, "*"),)),))


def _refuse_division(stream: Stream) -> None:
    token = stream.next
    if token.type in _DIVIDING:
        advice = "write 1/2 * i or floor(i/2)" if token.type in ("/", "//") else "write i - 2 * floor(i/2) for i % 2"
        raise stream.fail("syntax-error", f"a polynomial cannot use '{token.text}' here; {advice}", stream.span(token))


def missing_operand(stream: Stream) -> Mistake:
    token: Token = stream.next
    if token.type == "infty":
        message = f"'{token.text}' can stand only in a value or a polynomial; leave a bound out to have none"
    elif token.type in ("mod", "rat"):
        message = f"'{token.text}' is a keyword and cannot name a variable"
    else:
        after = f" after '{shortened(stream.previous.text)}'" if stream.position else ""
        return stream.expected(f"an expression{after}")
    return stream.fail("syntax-error", message, stream.span(token))
