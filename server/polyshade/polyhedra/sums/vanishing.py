"""Decides whether a quasi-polynomial is zero on all of a set, however it is written."""

from __future__ import annotations

from polyshade.polyhedra import isl
from polyshade.polyhedra.sums.polynomials import negated, shifted
from polyshade.polyhedra.sums.symbols import Symbols, TooHard
from polyshade.polyhedra.sums.systems import Frame, System


def vanishes(value: isl.QPolynomial, points: isl.Set, steps: int, less: isl.QPolynomial | None = None) -> bool:
    """Of `value`, or of its difference from `less`. Raises `TooHard`."""
    if not is_finite(value):
        return points.is_empty()
    symbols = Symbols(isl.Space.params_alloc(isl.DEFAULT_CONTEXT, 0))
    pending = [System.read(symbols, part, value, less) for part in points.compute_divs().get_basic_sets()]
    while pending:
        if (steps := steps - 1) < 0:
            raise TooHard
        system = pending.pop().tidied()
        if system is None or not system.weight.terms:
            continue
        frame = Frame(symbols, system.rows)
        inside = frame.points(system.rows)
        widths = [(width, at) for at, row in enumerate(system.rows) if (width := frame.greatest(inside, row))]
        if not widths or not system.weight.symbols():
            # It holds cubes of any size, and only the zero polynomial vanishes on those.
            return False
        row = system.rows[min(widths)[1]]
        pending += [system._replace(rows=[*system.rows, side]) for side in (shifted(row, -1), negated(row))]
    return True


def is_finite(value: isl.QPolynomial) -> bool:
    return not (value.is_infty() or value.is_neginfty() or value.is_nan())
