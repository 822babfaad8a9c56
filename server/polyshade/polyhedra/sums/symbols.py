"""The symbols of one sum, and the way between its forms and isl's objects."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from math import gcd

from polyshade.polyhedra import isl
from polyshade.polyhedra.sums.polynomials import ONE, Linear, Polynomial, combined, negated, shifted


class TooHard(Exception):
    """The steps ran out."""


def fraction(value: isl.Val) -> Fraction:
    return Fraction(str(value))


def val(number: Fraction | int) -> isl.Val:
    return isl.Val(str(number))


class Symbols:
    """
    A *fixed* symbol is one that the result is a function of: a parameter, an outer dimension, or a floor of those.
    All others are variables, and are summed over.
    """

    def __init__(self, space: isl.Space) -> None:
        """`space` is the result's domain."""
        self.space = space
        self._numbers = count(ONE + 1)
        local = isl.LocalSpace.from_space(space)
        self.fixed: dict[int, isl.Aff] = {ONE: isl.Aff.val_on_domain(local, val(1))}
        for kind in (isl.dim_type.param, isl.dim_type.set):
            for position in range(space.dim(kind)):
                self.fixed[self.new()] = isl.Aff.var_on_domain(local, kind, position)
        self.given = list(self.fixed)[1:]
        """The parameters, then the outer dimensions."""
        self.definitions: dict[int, tuple[Linear, Linear]] = {}
        """The two constraints that make a symbol a floor."""
        self._floors: dict[tuple[frozenset[tuple[int, int]], int], int] = {}

    def new(self) -> int:
        return next(self._numbers)

    def variables(self, symbols: Iterable[int]) -> list[int]:
        return sorted({symbol for symbol in symbols if symbol not in self.fixed})

    def floor(self, form: Linear, divisor: int) -> Linear:
        """The floor is a new symbol where it must be: fixed if all of the form is, and otherwise a variable."""
        whole = {symbol: _nearest(factor, divisor) for symbol, factor in form.items()}
        whole[ONE] = form.get(ONE, 0) // divisor
        rest = combined((1, form), (-divisor, whole))
        common = gcd(divisor, *(factor for symbol, factor in rest.items() if symbol != ONE))
        if common == divisor:
            return combined((1, whole))
        rest, divisor = combined((1, {symbol: factor // common for symbol, factor in rest.items()})), divisor // common
        key = frozenset(rest.items()), divisor
        if key not in self._floors:
            symbol = self._floors[key] = self.new()
            remainder = combined((1, rest), (-divisor, {symbol: 1}))
            self.definitions[symbol] = remainder, shifted(negated(remainder), divisor - 1)
            if not self.variables(rest):
                self.fixed[symbol] = self._aff(rest).scale_down_val(val(divisor)).floor()
        return combined((1, whole), (1, {self._floors[key]: 1}))

    def with_floors(self, symbols: Iterable[int]) -> set[int]:
        """These, and those in terms of which they are defined."""
        found, pending = set(), list(symbols)
        while pending:
            if (symbol := pending.pop()) not in found:
                found.add(symbol)
                pending += self.definitions.get(symbol, ({},))[0]
        return found

    def _aff(self, form: Linear) -> isl.Aff:
        total = self.fixed[ONE].scale_val(val(0))
        for symbol, factor in form.items():
            total = total.add(self.fixed[symbol].scale_val(val(factor)))
        return total

    def domain(self, rows: Iterable[Linear]) -> isl.Set:
        """Of constraints on fixed symbols."""
        points = isl.Set.universe(self.space)
        for row in rows:
            points = points.intersect(isl.PwAff.from_aff(self._aff(row)).nonneg_set())
        return points

    def quasi_polynomial(self, polynomial: Polynomial) -> isl.QPolynomial:
        total = isl.QPolynomial.zero_on_domain(self.space)
        for monomial, coefficient in polynomial.terms.items():
            term = isl.QPolynomial.val_on_domain(self.space, val(coefficient))
            for symbol in monomial:
                term = term.mul(isl.QPolynomial.from_aff(self.fixed[symbol]))
            total = total.add(term)
        return total


def _nearest(number: int, divisor: int) -> int:
    return (2 * number + divisor - 1) // (2 * divisor)


class Reader:
    """Turns isl's objects on one space into forms. Their floors become symbols."""

    def __init__(self, symbols: Symbols, dimensions: list[int]) -> None:
        """`dimensions` has a symbol for each parameter of the space, then for each of its dimensions."""
        self._symbols = symbols
        self._dimensions = dimensions

    def rows(self, points: isl.BasicSet) -> list[Linear]:
        """All its existential variables must be floors."""
        rows = []
        for constraint in points.get_constraints():
            form, _ = self.quotient(constraint.get_aff())
            rows += [form, negated(form)] if constraint.is_equality() else [form]
        return rows

    def quotient(self, aff: isl.Aff) -> tuple[Linear, int]:
        divisor = aff.get_denominator_val()

        def factors(kind: isl.dim_type) -> list[int]:
            return [int(str(aff.get_coefficient_val(kind, at).mul(divisor))) for at in range(aff.dim(kind))]

        plain = dict(zip(self._dimensions, factors(isl.dim_type.param) + factors(isl.dim_type.in_), strict=True))
        floors = [
            (factor, self._floor(aff.get_div(at))) for at, factor in enumerate(factors(isl.dim_type.div)) if factor
        ]
        constant = int(str(aff.get_constant_val().mul(divisor)))
        return shifted(combined((1, plain), *floors), constant), int(str(divisor))

    def _floor(self, aff: isl.Aff) -> Linear:
        return self._symbols.floor(*self.quotient(aff))

    def polynomial(self, value: isl.QPolynomial) -> Polynomial:
        total = Polynomial()
        for term in value.get_terms():
            kinds = (isl.dim_type.param, isl.dim_type.set)
            powers = [term.get_exp(kind, at) for kind in kinds for at in range(term.dim(kind))]
            monomial = sorted(
                symbol for symbol, power in zip(self._dimensions, powers, strict=True) for _ in range(power)
            )
            product = Polynomial([(tuple(monomial), fraction(term.get_coefficient_val()))])
            for at in range(term.dim(isl.dim_type.div)):
                for _ in range(term.get_exp(isl.dim_type.div, at)):
                    product *= Polynomial.of(self._floor(term.get_div(at)))
            total += product
        return total
