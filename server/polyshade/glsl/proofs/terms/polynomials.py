"""Polynomials in terms, and their sums over a counter."""

from fractions import Fraction
from math import comb, lcm

from polyshade.glsl.proofs.terms.spelling import as_glsl, signed_sum
from polyshade.glsl.proofs.terms.terms import Expr, Term, linear

Polynomial = dict[tuple[Term, ...], Fraction]
"""Coefficients by monomial; none is zero."""


def polynomial(term: Expr) -> Polynomial:
    parts, constant = linear(term)
    result: Polynomial = {(): Fraction(constant)} if constant else {}
    for atom, weight in parts.items():
        value: Polynomial = product(*map(polynomial, atom.args)) if atom.op == "*" else {(atom,): Fraction(1)}
        result = _plus(result, value, Fraction(weight))
    return result


def _plus(a: Polynomial, b: Polynomial, factor: Fraction) -> Polynomial:
    total = {monomial: a.get(monomial, 0) + factor * b.get(monomial, 0) for monomial in a | b}
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def product(a: Polynomial, b: Polynomial) -> Polynomial:
    result: Polynomial = {}
    for left, factor in a.items():
        shifted = {tuple(sorted(left + right, key=lambda atom: atom.serial)): each for right, each in b.items()}
        result = _plus(result, shifted, factor)
    return result


def summed(summand: Polynomial, counter: Term, count: Polynomial) -> Polynomial | None:
    """Over `0 <= counter < count`; `None` if the summand is no polynomial in the counter."""
    power_sums: list[Polynomial] = []
    power, result = count, Polynomial()
    for monomial, coefficient in summand.items():
        others = tuple(atom for atom in monomial if atom is not counter)
        if any(counter in atom.variables for atom in others):
            return None
        degree = len(monomial) - len(others)
        while len(power_sums) <= degree:
            order, rest = len(power_sums) + 1, power
            for lower, power_sum in enumerate(power_sums):
                rest = _plus(rest, power_sum, Fraction(-comb(order, lower)))
            power_sums.append(_plus({}, rest, Fraction(1, order)))
            power = product(power, count)
        result = _plus(result, product({others: Fraction(1)}, power_sums[degree]), coefficient)
    return result


def spelled(value: Polynomial) -> str:
    denominator = lcm(*[coefficient.denominator for coefficient in value.values()])
    ordered = sorted(value.items(), key=lambda entry: -len(entry[0]))
    is_alone = list(value.values()) == [1] and len(ordered[0][0]) == 1
    parts = [
        (int(coefficient * denominator), " * ".join(as_glsl(atom, not is_alone) for atom in monomial))
        for monomial, coefficient in ordered
    ]
    text = signed_sum(parts, " * ")
    return text if denominator == 1 else f"({text}) / {denominator}"
