"""Counts, sums, bounds and comparisons of piecewise quasi-polynomials."""

from __future__ import annotations

from polyshade.polyhedra import isl
from polyshade.polyhedra.calculator.values import Beyond, Mistaken
from polyshade.polyhedra.counting import cardinality, with_parameters_as_dimensions
from polyshade.polyhedra.reading import is_rational, maps_of, sets_of
from polyshade.polyhedra.sums.nesting import is_flat
from polyshade.polyhedra.sums.total import Total
from polyshade.polyhedra.sums.vanishing import is_finite, vanishes

_STEPS = 20_000
"""Somebody asked for this result, so it may take all the time of its query."""
_RATIONAL = Beyond("a rational set has no number of points; leave out 'rat:'")


def _parts(function: isl.UnionPwQPolynomial) -> list[isl.PwQPolynomial]:
    found: list[isl.PwQPolynomial] = []
    function.foreach_pw_qpolynomial(found.append)
    return found


def has_nested_floors(function: isl.UnionPwQPolynomial) -> bool:
    return not all(is_flat(value) for part in _parts(function) for _, value in part.get_pieces())


class _Totals:
    """One for each space of the result."""

    def __init__(self, space: isl.Space) -> None:
        self._parameters = space.params()
        self._totals: list[tuple[isl.Space, Total]] = []

    def add(self, points: isl.Set, weight: isl.QPolynomial | None, keeps_domain: bool) -> None:
        space = points.get_space().unwrap().domain() if keeps_domain else self._parameters
        total = next((total for own, total in self._totals if own.is_equal(space)), None)
        if total is None:
            self._totals.append((space, total := Total(space, _STEPS)))
        total.add(points, weight)

    def result(self) -> isl.UnionPwQPolynomial:
        result = isl.UnionPwQPolynomial.zero_space(self._parameters)
        for _, total in self._totals:
            result = result.add(isl.UnionPwQPolynomial.from_pw_qpolynomial(total.result()))
        return result


def count_points(points: isl.UnionSet) -> isl.UnionPwQPolynomial | Beyond:
    return _RATIONAL if is_rational(points) else isl.UnionPwQPolynomial.from_pw_qpolynomial(cardinality(points, _STEPS))


def count_images(pairs: isl.UnionMap) -> isl.UnionPwQPolynomial | Beyond:
    if is_rational(pairs):
        return _RATIONAL
    totals = _Totals(pairs.get_space())
    for part in maps_of(pairs):
        totals.add(part.wrap(), None, keeps_domain=True)
    return totals.result()


def summed(function: isl.UnionPwQPolynomial) -> isl.UnionPwQPolynomial | Mistaken:
    """Over the range of a domain of pairs, and over all of any other domain."""
    totals = _Totals(function.get_space())
    for part in _parts(function):
        if part.get_domain_space().is_params():
            return Mistaken("this polynomial has only parameters, so there is nothing to sum over")
        for domain, value in part.get_pieces():
            totals.add(domain, value, keeps_domain=domain.is_wrapping())
    return totals.result()


def summed_over(function: isl.UnionPwQPolynomial, points: isl.UnionSet) -> isl.UnionPwQPolynomial:
    function = function.align_params(points.get_space())
    totals = _Totals(function.get_space())
    for part, where in _matching(function, points):
        for domain, value in part.get_pieces():
            totals.add(domain.intersect(where), value, keeps_domain=False)
    return totals.result()


def _matching(function: isl.UnionPwQPolynomial, points: isl.UnionSet) -> list[tuple[isl.PwQPolynomial, isl.Set]]:
    points = points.align_params(function.get_space())
    return [(part, points.extract_set(part.get_domain_space())) for part in _parts(function)]


def summed_over_images(function: isl.UnionPwQPolynomial, pairs: isl.UnionMap) -> isl.UnionPwQPolynomial:
    function = function.align_params(pairs.get_space())
    pairs = pairs.align_params(function.get_space())
    totals = _Totals(function.get_space())
    for part in _parts(function):
        for domain, value in part.get_pieces():
            for images in maps_of(pairs.intersect_range(isl.UnionSet.from_set(domain))):
                weight = value.insert_dims(isl.dim_type.in_, 0, images.dim(isl.dim_type.in_))
                totals.add(images.wrap(), weight, keeps_domain=True)
    return totals.result()


def evaluated(
    function: isl.UnionPwQPolynomial | isl.UnionPwQPolynomialFold, points: isl.UnionSet
) -> isl.UnionPwQPolynomial | Beyond:
    """The function at each of some points, as numbers."""
    function = function.align_params(points.get_space())
    points = points.align_params(function.get_space()).intersect(function.domain())
    if not is_listable(points):
        return Beyond("'@' needs finitely many points, so give each parameter a value; '*' restricts a function")
    found: list[isl.Point] = []
    points.foreach_point(found.append)
    total = isl.UnionPwQPolynomial.zero_space(function.get_space())
    for point in found:
        value = isl.QPolynomial.val_on_domain(point.get_space(), function.eval(point))
        total = total.add(isl.UnionPwQPolynomial.from_pw_qpolynomial(isl.PwQPolynomial.alloc(point.to_set(), value)))
    return total


def is_listable(points: isl.UnionSet) -> bool:
    return all(part.is_empty() or with_parameters_as_dimensions(part).is_bounded() for part in sets_of(points))


def are_equal(first: isl.UnionPwQPolynomial, second: isl.UnionPwQPolynomial) -> bool:
    """As functions, however they are written."""
    if first.plain_is_equal(second):
        return True
    # Infinity less infinity is no zero, so those places are compared on their own.
    for kind in (isl.QPolynomial.is_infty, isl.QPolynomial.is_neginfty, isl.QPolynomial.is_nan):
        places = [isl.UnionSet("{ }"), isl.UnionSet("{ }")]
        for side, function in enumerate((first, second)):
            for domain in (domain for part in _parts(function) for domain, value in part.get_pieces() if kind(value)):
                places[side] = places[side].union(isl.UnionSet.from_set(domain))
        if not places[0].is_equal(places[1]):
            return False
    pieces = (piece for part in _parts(first.sub(second)) for piece in part.get_pieces())
    return all(not is_finite(value) or vanishes(value, domain, _STEPS) for domain, value in pieces)


def are_equal_folds(first: isl.UnionPwQPolynomialFold, second: isl.UnionPwQPolynomialFold) -> bool | Beyond:
    if first.plain_is_equal(second):
        return True
    first, second = first.align_params(second.get_space()), second.align_params(first.get_space())
    points = first.domain().union(second.domain())
    found: list[isl.Point] = []
    if is_whole := is_listable(points):
        points.foreach_point(found.append)
    else:
        found = [
            part.sample_point() for each in sets_of(points) for part in each.get_basic_sets() if not part.is_empty()
        ]
    if any(not first.eval(point).eq(second.eval(point)) for point in found):
        return False
    return is_whole or Beyond("these folds are written differently, and whether they are equal cannot be decided")
