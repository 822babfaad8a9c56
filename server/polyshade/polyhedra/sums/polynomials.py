"""Linear forms and polynomials over numbered symbols."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import comb

ONE = 0
"""The symbol whose coefficient is a linear form's constant."""

Linear = Mapping[int, int]
"""The coefficient of each symbol, never zero. As a constraint, it is at least zero."""

Monomial = tuple[int, ...]
"""Symbols in order, each as often as its power."""


def combined(*terms: tuple[int, Linear]) -> Linear:
    """The sum of forms, each times its factor."""
    total: dict[int, int] = {}
    for factor, form in terms:
        for symbol, coefficient in form.items():
            total[symbol] = total.get(symbol, 0) + factor * coefficient
    return {symbol: coefficient for symbol, coefficient in total.items() if coefficient}


def shifted(form: Linear, amount: int) -> Linear:
    return combined((1, form), (amount, {ONE: 1}))


def negated(form: Linear) -> Linear:
    return combined((-1, form))


def without(form: Linear, symbol: int) -> Linear:
    return {other: coefficient for other, coefficient in form.items() if other != symbol}


@lru_cache(maxsize=256)
def bernoulli(index: int) -> Fraction:
    """The coefficients of x / (e^x - 1), times `index!`."""
    if index == 0:
        return Fraction(1)
    return -sum((comb(index + 1, lower) * bernoulli(lower) for lower in range(index)), Fraction()) / (index + 1)


class Polynomial:
    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction | int]] = ()) -> None:
        total: dict[Monomial, Fraction | int] = {}
        for monomial, coefficient in terms:
            total[monomial] = total.get(monomial, 0) + coefficient
        self.terms = {monomial: coefficient for monomial, coefficient in total.items() if coefficient}

    @staticmethod
    def constant(value: Fraction | int) -> Polynomial:
        return Polynomial([((), value)])

    @staticmethod
    def of(form: Linear) -> Polynomial:
        return Polynomial((() if symbol == ONE else (symbol,), factor) for symbol, factor in form.items())

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + other * Polynomial.constant(-1)

    def __mul__(self, other: Polynomial) -> Polynomial:
        return Polynomial(
            (tuple(sorted(left + right)), first * second)
            for left, first in self.terms.items()
            for right, second in other.terms.items()
        )

    def symbols(self) -> set[int]:
        return {symbol for monomial in self.terms for symbol in monomial}

    def substituted(self, symbol: int, form: Linear) -> Polynomial:
        value, result = Polynomial.of(form), Polynomial()
        for coefficient in reversed(self._by_power(symbol)):
            result = result * value + coefficient
        return result

    def summed(self, symbol: int, first: Linear, last: Linear) -> Polynomial:
        """Over `first <= symbol <= last`, by Faulhaber's formula."""
        below = Polynomial()
        for power, coefficient in enumerate(self._by_power(symbol)):
            below += coefficient * Polynomial(
                ((symbol,) * (power + 1 - index), comb(power + 1, index) * bernoulli(index) / (power + 1))
                for index in range(power + 1)
            )
        return below.substituted(symbol, shifted(last, 1)) - below.substituted(symbol, first)

    def _by_power(self, symbol: int) -> list[Polynomial]:
        degree = max((monomial.count(symbol) for monomial in self.terms), default=0)
        groups: list[list[tuple[Monomial, Fraction | int]]] = [[] for _ in range(degree + 1)]
        for monomial, coefficient in self.terms.items():
            groups[monomial.count(symbol)].append((tuple(other for other in monomial if other != symbol), coefficient))
        return [Polynomial(group) for group in groups]
