"""Turns a term into a Python function of its variables' values, for enumerating."""

from collections.abc import Callable

from polyshade.glsl.proofs.terms.operators import NEVER, OPERATORS
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined

Point = dict[Term, int]
Evaluator = Callable[[Point], int]

SEARCH_STEPS = 4200


def evaluator(term: Expr) -> Evaluator:
    """The function raises `Undefined` where the term has no value."""
    if isinstance(term, int):
        return lambda _: term
    if term.op == "variable":
        return lambda point: point[term]
    args = [evaluator(arg) for arg in term.args]
    first, data = args[0], term.data
    if term.op == "sum":
        return _sum(args, data)
    if term.op == ">=0":
        return lambda point: first(point) >= 0
    if term.op in ("and", "or"):
        return _joined(args, term.op == "or")
    if term.op == "select":
        return lambda point: args[1](point) if first(point) else args[2](point)
    if term.op == "first":
        counter = term.args[1]
        assert isinstance(counter, Term)
        return lambda point: search(first, counter, data[1], dict(point))
    compute = OPERATORS[term.op].compute

    def operation(point: Point) -> int:
        value = compute(data, *[arg(point) for arg in args])
        if value is None:
            raise Undefined
        return value

    return operation


def _sum(args: list[Evaluator], data: tuple[int, ...]) -> Evaluator:
    pairs = list(zip(args, data, strict=False))

    def total(point: Point) -> int:
        value = data[-1]
        for arg, weight in pairs:
            value += weight * arg(point)
        return value

    return total


def _joined(args: list[Evaluator], decisive: bool) -> Evaluator:
    def joined(point: Point) -> int:
        for arg in args:
            if arg(point) == decisive:
                return decisive
        return not decisive

    return joined


def search(holds: Evaluator, counter: Term, limit: int, point: Point) -> int:
    """The first value of `counter` below `limit` at which the formula holds, else `NEVER`."""
    for trip in range(min(limit, SEARCH_STEPS)):
        point[counter] = trip
        if holds(point):
            return trip
    if limit > SEARCH_STEPS:
        raise Undefined
    return NEVER
