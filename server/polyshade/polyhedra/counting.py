"""Exact numbers of points, as formulas in the parameters. isl's own `count_val` enumerates, and knows no parameters."""

from __future__ import annotations

from contextlib import suppress
from math import lcm

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.reading import body_of, integer, is_rational, read, sets_of
from polyshade.polyhedra.steps import effort
from polyshade.polyhedra.sums.symbols import TooHard, fraction, val
from polyshade.polyhedra.sums.total import Total
from polyshade.polyhedra.sums.vanishing import is_finite
from polyshade.source.records import NamedTuple

_STEPS = 300
_LOOP_OPERATIONS = 40_000


class Count(NamedTuple):
    text: str
    """A piecewise quasi-polynomial in isl's notation. It is zero outside its cases."""
    cases: tuple[tuple[str, str], ...]
    """Each formula for people, such as `(n^2 + n)/2`, and the condition for it; "" is always."""
    number: int | None
    """If there is one for all values of the parameters that leave a point."""

    @property
    def constant(self) -> int | None:
        """If there is one for all values of the parameters."""
        return None if any(when for _, when in self.cases) else self.number

    @property
    def brief(self) -> str | None:
        """The one formula, without its condition, if it is short."""
        if self.number is not None and self.number.bit_length() < 200:
            return f"{self.number:,}"
        return self.cases[0][0] if len(self.cases) == 1 and len(self.cases[0][0]) <= 60 else None

    def __str__(self) -> str:
        """`n^2 if n > 0`"""
        return "; ".join(f"{formula} if {when}" if when else formula for formula, when in self.cases) or "0"


def extent(points: isl.Set, position: int) -> tuple[int | None, int | None]:
    return integer(points.dim_min_val(position)), integer(points.dim_max_val(position))


def near(points: isl.Set, position: int, wanted: int) -> int:
    """The least value from `wanted` on that a dimension takes, or else its greatest."""
    above = points.lower_bound_val(isl.dim_type.set, position, isl.Val(str(wanted)))
    return (extent(points, position)[1] if above.is_empty() else extent(above, position)[0]) or 0


def with_parameters_as_dimensions(points: isl.Set) -> isl.Set:
    """They come first."""
    points = isl.Set.from_params(points) if points.is_params() else points.flatten()
    return points.move_dims(isl.dim_type.set, 0, isl.dim_type.param, 0, points.dim(isl.dim_type.param))


def only(points: isl.Set, kept: list[int]) -> isl.Set:
    """The shadow of a set on some of its dimensions."""
    for position in reversed(range(points.dim(isl.dim_type.set))):
        if position not in kept:
            points = points.project_out(isl.dim_type.set, position, 1)
    return points


def without_parameters(points: isl.Set) -> isl.Set | None:
    """The same set, if it is the same for all values of the parameters that leave it a point."""
    plain = points.project_out(isl.dim_type.param, 0, points.dim(isl.dim_type.param))
    return plain if plain.intersect_params(points.params()).is_subset(points) else None


def cardinality(points: isl.UnionSet | isl.Set, steps: int = _STEPS) -> isl.PwQPolynomial:
    """For use inside a query. Raises `TooHard`."""
    total = Total(points.get_space().params(), steps)
    for part in sets_of(points) if isinstance(points, isl.UnionSet) else [points]:
        total.add(isl.Set.from_params(part) if part.is_params() else part)
    return total.result()


def _count(points: isl.UnionSet | isl.Set) -> Count | None:
    try:
        function = cardinality(points)
    except TooHard:
        return None
    pieces = function.get_pieces()
    if not all(is_finite(value) for _, value in pieces):
        return None
    cases = tuple((_formula(value), body_of(domain).removeprefix(":").strip()) for domain, value in pieces)
    formulas = {formula for formula, _ in cases} or {"0"}
    is_number = len(formulas) == 1 and min(formulas).isdigit()
    return Count(str(function), cases, int(min(formulas)) if is_number else None)


def _formula(value: isl.QPolynomial) -> str:
    """With whole coefficients over one denominator, and the highest powers first."""
    terms = value.get_terms()
    divisor = lcm(*(fraction(term.get_coefficient_val()).denominator for term in terms))
    written = []
    for term in terms:
        factor = fraction(term.get_coefficient_val())
        kinds = (isl.dim_type.param, isl.dim_type.div)
        degree = sum(term.get_exp(kind, at) for kind in kinds for at in range(term.dim(kind)))
        product = body_of(isl.QPolynomial.from_term(term).scale_val(val(1 / factor))).replace(" * ", "*")
        size = abs(factor * divisor)
        text = str(size) if not degree else product if size == 1 else f"{size}*{product}"
        written.append((-degree, factor < 0, text))
    text = "".join(f" {'-' if negative else '+'} {text}" for _, negative, text in sorted(written))
    text = text[3:] if text.startswith(" +") else f"-{text[3:]}"
    return text if divisor == 1 else f"({text})/{divisor}" if len(written) > 1 else f"{text}/{divisor}"


@query
def number_of_points(reader: str, text: str) -> Count | None:
    """Of a set or map, or a union of them. None if they are endlessly many or too hard to count."""
    value = read(reader, text)
    points = value.wrap() if "Map" in reader else value
    parts = sets_of(points) if "Union" in reader else [points]
    return None if is_rational(value) or any(part.is_params() for part in parts) else _count(points)


@query
def trips_and_total(outer: str, domain: str) -> tuple[int | None, Count | None]:
    """
    `domain` has one dimension more than `outer`, where the loop is entered, and steps evenly along it.
    The trips are None unless they are the same for each entry, and for all values of the parameters.
    """
    points: isl.Set = read("Set", domain)
    if not points.is_bounded():
        return None, None
    return _trips(read("Set", outer), points), _count(points)


def _trips(entries: isl.Set, points: isl.Set) -> int | None:
    if points.is_empty():
        return 0
    depth = entries.dim(isl.dim_type.set)
    runs = isl.Map.from_range(points).move_dims(isl.dim_type.in_, 0, isl.dim_type.out, 0, depth)
    with suppress(isl.Error), effort(_LOOP_OPERATIONS):
        if entries.is_subset(runs.domain()):
            offsets = runs.sum(runs.lexmin().neg())
            alike = without_parameters(offsets.range())
            if alike is not None and offsets.is_equal(isl.Map.from_domain_and_range(entries, alike)):
                count = _count(alike)
                return count.number if count else None
    return None
