"""Sums a bounded system one variable at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product
from math import gcd, lcm, prod

from polyshade.polyhedra.sums.polynomials import ONE, Linear, combined, negated, shifted, without
from polyshade.polyhedra.sums.symbols import TooHard
from polyshade.polyhedra.sums.systems import Frame, System


def eliminated(whole: System, steps: int) -> list[System]:
    """Systems without variables that add up to it. Raises `TooHard`."""
    done, pending = [], [whole]
    while pending:
        steps -= 1
        system = pending.pop().tidied()
        if system is None or not system.weight.terms:
            continue
        if not system.variables:
            done.append(system)
        else:
            pending += _simpler(system, steps - len(pending))
        if len(pending) > steps:
            raise TooHard
    return done


def _simpler(system: System, room: int) -> Iterator[System]:
    if untiled := without_a_tile(system):
        return iter([untiled])
    simple = [variable for variable in system.variables if all(abs(row.get(variable, 0)) <= 1 for row in system.rows)]
    if simple:
        return _summed(system, min(simple, key=lambda variable: (prod(map(len, _bounds(system, variable))), -variable)))
    if reduced := _with_smaller_coefficients(system):
        return iter([reduced])
    return _split(system, room)


def _bounds(system: System, variable: int) -> tuple[list[Linear], list[Linear]]:
    """The constraints that bound it from below, and from above."""
    rows = system.rows
    return [row for row in rows if row.get(variable, 0) > 0], [row for row in rows if row.get(variable, 0) < 0]


def _summed(system: System, variable: int) -> Iterator[System]:
    """One system for each choice of the tightest lower and upper bound."""

    def tightest(bounds: list[Linear], chosen: int) -> list[Linear]:
        slacks = [combined((1, bound), (-1, bounds[chosen])) for bound in bounds]
        return [shifted(slack, -1) for slack in slacks[:chosen]] + slacks[chosen + 1 :]

    lower, upper = _bounds(system, variable)
    others = [row for row in system.rows if variable not in row]
    for low, high in product(range(len(lower)), range(len(upper))):
        rows = [*others, *tightest(lower, low), *tightest(upper, high), combined((1, lower[low]), (1, upper[high]))]
        first, last = negated(without(lower[low], variable)), without(upper[high], variable)
        yield System(system.symbols, rows, system.weight.summed(variable, first, last))


def without_a_tile(system: System) -> System | None:
    """Drops a variable that follows from the others, as `t` from `32t <= i < 32t + 32`. Summing it would cut up `i`."""
    for low, high in combinations(system.rows, 2):
        slack = combined((1, low), (1, high))
        if set(slack) != {ONE}:
            continue
        size = slack[ONE] + 1
        for variable in system.symbols.variables(low):
            if abs(low[variable]) == size and (dropped := _dropped(system, variable, [low, high])):
                return dropped
            # A point loop that starts at zero: `32t + i` takes the place of `i`.
            for tile, factor in _tiles_of(system, variable, size) if abs(low[variable]) == 1 else ():
                pair = system._replace(rows=[low, high]).sheared(variable, tile, factor).rows
                if tile not in low and (dropped := _dropped(system.sheared(variable, tile, factor), tile, list(pair))):
                    return dropped
    return None


def _tiles_of(system: System, variable: int, size: int) -> list[tuple[int, int]]:
    rows = [row for row in system.rows if variable in row]
    pairs = product(system.variables, (size, -size))
    return [(tile, factor) for tile, factor in pairs if any(row.get(tile) == factor * row[variable] for row in rows)]


def _dropped(system: System, variable: int, definition: list[Linear]) -> System | None:
    """The shadow on the other variables, if each of its points comes from a point of the system."""
    if variable in system.weight.symbols():
        return None
    lower, upper = _bounds(system, variable)
    rows = [row for row in system.rows if variable not in row]
    rows += [combined((-high[variable], low), (low[variable], high)) for low, high in product(lower, upper)]
    frame = Frame(system.symbols, system.rows)
    points = frame.points([*rows, *definition])
    return system._replace(rows=rows) if all(frame.implies(points, row) for row in lower + upper) else None


def _with_smaller_coefficients(system: System) -> System | None:
    def size(column: list[int]) -> int:
        return sum(factor * factor for factor in column)

    reduced, is_smaller = None, True
    while is_smaller:
        is_smaller = False
        for variable, other in permutations(system.variables, 2):
            column, target = ([row.get(each, 0) for row in system.rows] for each in (variable, other))
            overlap = sum(left * right for left, right in zip(column, target, strict=True))
            if 2 * abs(overlap) > size(column):
                reduced = system = system.sheared(variable, other, (2 * overlap + size(column)) // (2 * size(column)))
                is_smaller = True
    return reduced


def _split(system: System, room: int) -> Iterator[System]:
    """Into the fewest cases: by the values of a variable, or by remainders that make a variable's coefficients 1."""
    moduli = min((_moduli(system, variable) for variable in system.variables), key=lambda each: prod(each.values()))
    frame = Frame(system.symbols, system.rows)
    points = frame.points(system.rows)
    cases, values = prod(moduli.values()), None
    for variable in system.variables:
        low, high = frame.greatest(points, {variable: -1}), frame.greatest(points, {variable: 1})
        if low is not None and high is not None and high + low + 1 <= cases:
            cases, values = high + low + 1, (variable, range(-low, high + 1))
    if cases > room:
        raise TooHard
    if values:
        yield from (system.substituted(values[0], shifted({}, value)) for value in values[1])
        return
    for remainders in product(*map(range, moduli.values())):
        case = system
        for (variable, modulus), remainder in zip(moduli.items(), remainders, strict=True):
            case = case.substituted(variable, shifted({variable: modulus}, remainder))
        yield case


def _moduli(system: System, variable: int) -> dict[int, int]:
    rows = [row for row in system.rows if variable in row]
    return {
        other: lcm(*(abs(row[variable]) // gcd(row[variable], row.get(other, 0)) for row in rows))
        for other in system.variables
    }
