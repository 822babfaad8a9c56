"""
Floors inside floors, where isl 0.27 gets quasi-polynomials wrong.

It loses a term of a floor with two inside, as `floor((n - floor(m/2) - floor(m/4))/3)`, so no result has one. With one
inside, its gist can change values, and it takes the gist when it adds or restricts; so that is never left to it.
"""

from __future__ import annotations

from collections.abc import Iterator

from polyshade.polyhedra import isl
from polyshade.polyhedra.sums.polynomials import Linear, Polynomial, combined, negated, shifted, without
from polyshade.polyhedra.sums.symbols import Symbols, TooHard


def is_flat(value: isl.QPolynomial) -> bool:
    def has_floor(aff: isl.Aff) -> bool:
        kind = isl.dim_type.div
        return any(not aff.get_coefficient_val(kind, at).is_zero() for at in range(aff.dim(kind)))

    if "floor" not in str(value):
        return True
    term = value.get_terms()[0]
    return not any(has_floor(term.get_div(at)) for at in range(term.dim(isl.dim_type.div)))


def shallow_cases(
    symbols: Symbols, domain: isl.Set, value: Polynomial, steps: int
) -> Iterator[tuple[isl.Set, Polynomial]]:
    """Where the remainder of an inner floor is known, that floor is a fraction. Raises `TooHard`."""
    pending = [(domain, value)]
    while pending:
        domain, value = pending.pop()
        inner = [floor for symbol in value.symbols() if len(found := _inside(symbols, symbol)) > 1 for floor in found]
        if not inner:
            yield domain, value
            continue
        divisor, floor = min((_quotient(symbols, each)[1], each) for each in inner if not _inside(symbols, each))
        if (steps := steps - divisor) < 0:
            raise TooHard
        for remainder in range(divisor):
            excess = shifted(symbols.definitions[floor][0], -remainder)
            case, known = domain.intersect(symbols.domain([excess, negated(excess)])), value
            for symbol in value.symbols():
                known = known.substituted(symbol, _rewritten(symbols, symbol, floor, remainder))
            pending += [] if case.is_empty() else [(case, known)]


def _inside(symbols: Symbols, symbol: int) -> set[int]:
    return {floor for floor in symbols.with_floors([symbol]) if floor in symbols.definitions} - {symbol}


def _quotient(symbols: Symbols, floor: int) -> tuple[Linear, int]:
    remainder = symbols.definitions[floor][0]
    return without(remainder, floor), -remainder[floor]


def _rewritten(symbols: Symbols, symbol: int, floor: int, remainder: int) -> Linear:
    if floor not in _inside(symbols, symbol):
        return {symbol: 1}
    (outer, outer_divisor), (inner, divisor) = _quotient(symbols, symbol), _quotient(symbols, floor)
    form = combined(*((factor, _rewritten(symbols, each, floor, remainder)) for each, factor in outer.items()))
    scaled = combined((divisor, without(form, floor)), (form.get(floor, 0), shifted(inner, -remainder)))
    return symbols.floor(scaled, divisor * outer_divisor)
