"""Adds up the sums over the pieces of sets, and writes the result with as few cases as it finds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from polyshade.polyhedra import isl
from polyshade.polyhedra.sums.cones import counted
from polyshade.polyhedra.sums.elimination import eliminated, without_a_tile
from polyshade.polyhedra.sums.nesting import is_flat, shallow_cases
from polyshade.polyhedra.sums.polynomials import Linear, Polynomial
from polyshade.polyhedra.sums.symbols import Symbols, TooHard
from polyshade.polyhedra.sums.systems import Frame, System
from polyshade.polyhedra.sums.vanishing import is_finite, vanishes

_STEPS_BEFORE_CONES = 150
_CONES_FOR_A_STEP = 10
_MOST_CASES_TO_MERGE = 16
_STEPS_TO_MERGE = 12
_LONGEST_TO_TIDY = 200
"""Nobody reads a formula of more characters, and comparing it takes long."""

Piece = tuple["isl.Set", Polynomial]


class Total:
    """A function of the parameters and dimensions of `space`. A step takes a few milliseconds."""

    def __init__(self, space: isl.Space, steps: int) -> None:
        self._symbols = Symbols(space)
        self._steps = steps
        self._pieces: dict[str, Piece] = {}
        self._endless = isl.PwQPolynomial.from_qpolynomial(isl.QPolynomial.zero_on_domain(space))

    def add(self, points: isl.Set, weight: isl.QPolynomial | None = None) -> None:
        """
        Counts the points, or sums the weight over them. Their first dimensions are those of the space.
        Endlessly many points count as infinity, and their sum is NaN. Raises `TooHard`.
        """
        for part in points.compute_divs().make_disjoint().get_basic_sets():
            if weight is not None and not is_finite(weight):
                self._add_endless(part, weight)
                continue
            system = System.read(self._symbols, part, weight)
            if not self._is_bounded(system, part):
                self._add_endless(part, weight)
                continue
            cases = (case for piece in self._sum(system) for case in shallow_cases(self._symbols, *piece, self._steps))
            for domain, value in cases:
                _, known = self._pieces.get(str(domain), (domain, Polynomial()))
                self._pieces[str(domain)] = domain, known + value

    def _is_bounded(self, system: System, part: isl.BasicSet) -> bool:
        """Whether no direction leads out of it, once the fixed symbols have values."""
        summed = part.dim(isl.dim_type.set) - self._symbols.space.dim(isl.dim_type.set)
        if len(set(system.variables) - set(self._symbols.definitions)) < summed:
            return False
        rows = [{symbol: row[symbol] for symbol in self._symbols.variables(row)} for row in system.rows]
        return Frame(self._symbols, rows).points(rows).is_bounded()

    def _add_endless(self, part: isl.BasicSet, weight: isl.QPolynomial | None) -> None:
        space = self._symbols.space
        domain = part.to_set().params() if space.is_params() else part.to_set().unwrap().domain()
        value = isl.QPolynomial.infty_on_domain(space) if weight is None else isl.QPolynomial.nan_on_domain(space)
        self._endless = self._endless.add(isl.PwQPolynomial.alloc(domain, value))

    def _sum(self, system: System) -> list[Piece]:
        is_count = not self._symbols.variables(system.weight.symbols())
        try:
            parts = eliminated(system, min(self._steps, _STEPS_BEFORE_CONES) if is_count else self._steps)
        except TooHard:
            if not is_count:
                raise
            return list(self._by_cones(system))
        return [(self._symbols.domain(part.rows), part.weight) for part in parts]

    def _by_cones(self, whole: System) -> Iterator[Piece]:
        system = whole.tidied()
        while system and (untiled := without_a_tile(system)):
            system = untiled.tidied()
        if system is None:
            return
        context = [row for row in system.rows if not self._symbols.variables(row)]
        factors = [
            list(counted(system._replace(rows=[*context, *rows]), self._steps * _CONES_FOR_A_STEP))
            for rows in _independent(system)
        ]
        for pieces in product(*factors):
            domain, value = self._symbols.domain(context), system.weight
            for own, factor in pieces:
                domain, value = domain.intersect(own), value * factor
            yield domain, value

    def result(self) -> isl.PwQPolynomial:
        """The pieces are added here and not by isl, whose addition simplifies in ways that `nesting` warns of."""
        cells: list[Piece] = []
        for domain, value in self._pieces.values():
            cells = _overlaid(cells, domain.subtract(self._endless.domain()).coalesce(), value)
        total = self._endless
        for domain, value in cells:
            total = total.add_disjoint(isl.PwQPolynomial.alloc(domain, self._symbols.quasi_polynomial(value)))
        return _merged(total)


def _overlaid(cells: list[Piece], domain: isl.Set, value: Polynomial) -> list[Piece]:
    """Disjoint cells, with one more piece added to them."""
    result, rest = [], domain
    for own, known in cells:
        common = own.intersect(domain)
        if common.is_empty():
            result.append((own, known))
        else:
            result += [(common.coalesce(), known + value), (own.subtract(domain).coalesce(), known)]
            rest = rest.subtract(own)
    return [cell for cell in (*result, (rest.coalesce(), value)) if not cell[0].is_empty()]


def _independent(system: System) -> list[list[Linear]]:
    """The constraints on variables, in groups that share none."""
    groups: list[tuple[set[int], list[Linear]]] = []
    for row in system.rows:
        if variables := set(system.symbols.variables(row)):
            touched = [group for group in groups if group[0] & variables]
            groups = [group for group in groups if not group[0] & variables]
            rows = [row, *(other for _, others in touched for other in others)]
            groups.append((variables.union(*(own for own, _ in touched)), rows))
    return [rows for _, rows in groups]


def _merged(total: isl.PwQPolynomial) -> isl.PwQPolynomial:
    """A case goes where the formula of another gives its values too, or where they are all zero."""
    cases = [(domain.detect_equalities().coalesce(), value) for domain, value in total.coalesce().get_pieces()]
    cases = [(_plainly(domain), _simplified(value, domain)) for domain, value in cases if not domain.is_empty()]
    zero = isl.QPolynomial.zero_on_domain(total.get_domain_space())
    if len(cases) <= _MOST_CASES_TO_MERGE:
        cases.sort(key=lambda case: -len(str(case[1])))
        for case in list(cases):
            position = next(at for at, (_, value) in enumerate(cases) if value is case[1])
            domain, value = cases[position]
            if _agree(value, zero, domain):
                del cases[position]
                continue
            for at, (own, other) in enumerate(cases):
                if at != position and _agree(value, other, domain):
                    cases[at] = own.union(domain).coalesce(), other
                    del cases[position]
                    break
    result = isl.PwQPolynomial.from_qpolynomial(zero)
    for domain, value in cases:
        result = result.add_disjoint(isl.PwQPolynomial.alloc(domain.remove_redundancies(), value))
    return result


def _plainly(domain: isl.Set) -> isl.Set:
    """isl keeps the existential variables of a projection even where they rule out nothing."""
    everything = isl.Set.universe(domain.get_space())
    return everything if "exists" in str(domain) and everything.is_subset(domain) else domain


def _simplified(value: isl.QPolynomial, domain: isl.Set) -> isl.QPolynomial:
    if len(str(value)) > _LONGEST_TO_TIDY:
        return value
    simpler = value.gist(domain)
    is_better = is_flat(simpler) and len(str(simpler)) < len(str(value))
    return simpler if is_better and _agree(value, simpler, domain) else value


def _agree(first: isl.QPolynomial, second: isl.QPolynomial, domain: isl.Set) -> bool:
    if not all(is_finite(value) and len(str(value)) <= _LONGEST_TO_TIDY for value in (first, second)):
        return False
    point = domain.sample_point()
    if first.eval(point).eq(second.eval(point)):
        with suppress(TooHard):
            return vanishes(first, domain, _STEPS_TO_MERGE, less=second)
    return False
