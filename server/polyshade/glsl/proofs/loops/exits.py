"""Finds the first trip of a loop at which a formula holds."""

from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.proofs.terms.ranges import Known
from polyshade.glsl.proofs.terms.rewriting import first_where, simplified, substituted, subterms
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined

_MAX_CASES = 48
_MAX_WRAPS = 4


def first_trip(formula: Expr, counter: Term, known: Known, limit: int = NEVER) -> Expr | None:
    """`None` if it was not found. Trips from `limit` on do not matter to the caller."""
    solved = _solved(formula, counter)
    if solved is not None:
        return simplified(solved, known)
    if terms.variables_of(formula) == {counter} and (solved := _across_wraps(formula, counter)) is not None:
        return solved
    late = (trip for trip in (8, 16, 32, 64) if simplified(substituted(formula, {counter: trip}), known) == 1)
    try:
        return first_where(formula, counter, next(late, NEVER), limit)
    except Undefined:
        return None


def _cases(formula: Expr, counter: Term) -> list[list[Expr]] | None:
    """The disjunctive normal form, as far as the counter is concerned."""
    if isinstance(formula, int) or formula.op == ">=0" or counter not in formula.variables:
        return [[formula]]
    cases: list[list[Expr]] = [[]] if formula.op == "and" else []
    for part in formula.args:
        inner = _cases(part, counter)
        if inner is None:
            return None
        cases = [a + b for a in cases for b in inner] if formula.op == "and" else cases + inner
        if len(cases) > _MAX_CASES:
            return None
    return cases


def _solved(formula: Expr, counter: Term) -> Expr | None:
    """Where the formula is linear in the counter, each case holds on an interval of trips."""
    cases = _cases(formula, counter)
    if cases is None:
        return None
    first: Expr = NEVER
    for case in cases:
        start: Expr = 0
        others = []
        for part in terms.operands(terms.both(*case), "and"):
            weight = 0
            if isinstance(part, Term) and counter in part.variables:
                parts, constant = terms.linear(part.args[0])
                weight = parts.pop(counter, 0)
                if part.op != ">=0" or counter in terms.variables_of(*parts):
                    return None
                if weight > 0:
                    needed = terms.subtract(0, terms.combined(parts, constant))
                    start = terms.maximum(start, terms.ceil_divide(needed, weight))
            if weight <= 0:
                others.append(part)
        first = terms.minimum(first, terms.select(substituted(terms.both(*others), {counter: start}), start, NEVER))
    return first


def _across_wraps(formula: Expr, counter: Term) -> int | None:
    """Solves stretch by stretch, between the trips at which the one wrapping value overflows."""
    wraps = {term for term in subterms(formula) if term.op == "wrap"}
    if len(wraps) != 1:
        return None
    (wrapping,) = wraps
    parts, start = terms.linear(wrapping.args[0])
    if list(parts) != [counter]:
        return None
    step, (low, high) = parts[counter], wrapping.data
    trip = 0
    for _ in range(_MAX_WRAPS):
        value = (start + step * trip - low) % (high - low + 1) + low
        length = ((high if step > 0 else low) - value) // step + 1
        stretch = {wrapping: terms.add(value, counter, step), counter: terms.add(counter, trip)}
        found = _solved(substituted(formula, stretch), counter)
        if not isinstance(found, int):
            return None
        if found < length:
            return trip + found
        trip += length
    return None
