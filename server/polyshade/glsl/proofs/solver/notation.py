"""Writes formulas in isl's notation."""

from __future__ import annotations

import re
from collections.abc import Sequence

from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import WIDE
from polyshade.glsl.proofs.terms.rewriting import build, substituted, subterms
from polyshade.glsl.proofs.terms.spelling import signed_sum
from polyshade.glsl.proofs.terms.terms import Expr, Term

_KEYWORDS = frozenset({"exists", "and", "or", "not", "implies", "true", "false", "min", "max", "floor", "ceil",
                       "floord", "ceild", "mod", "rat", "infty", "infinity", "nan"})  # fmt: skip
_AFFINE = frozenset({"variable", "sum", "floor", "mod", "wrap", "min", "max"})
_MAX_SPLITS = 4


def is_affine(term: Expr) -> bool:
    return all(part.op in _AFFINE for part in subterms(term))


def is_expressible(atom: Term) -> bool:
    """Whether an inequality with this atom, after `by_cases`, can be written."""
    if atom.op == "first":
        sides = [part.args[0] for part in subterms(atom.args[0]) if part.op == ">=0"]
        # isl can take minutes to negate a quantifier over a 32-bit modulus.
        return all(map(is_affine, sides)) and not any(part.op == "wrap" for part in subterms(atom))
    return is_affine(atom)


def by_cases(formula: Expr, splits: int = _MAX_SPLITS) -> Expr:
    """Without selections and signed divisions, as far as a few splits go."""
    if isinstance(formula, int):
        return formula
    if formula.op != ">=0":
        return build(formula.op, [by_cases(part, splits) for part in formula.args])
    for part in subterms(formula) if splits and not any(each.op == "first" for each in subterms(formula)) else ():
        a, divisor = (part.args[0], part.args[-1]) if part.args else (0, 0)
        if part.op == "select":
            cases = part.args
        elif part.op == "/" and isinstance(divisor, int) and divisor > 0:
            cases = terms.non_negative(a), terms.floor_divide(a, divisor), terms.ceil_divide(a, divisor)
        else:
            continue
        return by_cases(terms.choice(cases[0], *[substituted(formula, {part: case}) for case in cases[1:]]), splits - 1)
    return formula


class Notation:
    """Gives each variable a name that isl accepts and no other has."""

    def __init__(self, dimensions: Sequence[Term]) -> None:
        self._names: dict[Term, str] = {}
        self._dimensions = list(dimensions)
        for dimension in dimensions:
            self.name(dimension)

    def name(self, variable: Term) -> str:
        if variable not in self._names:
            stem = re.sub(r"\W+", "_", variable.name, flags=re.ASCII).rstrip("_") or "k"
            name, number = stem, 1
            while name.lower() in _KEYWORDS or name in self._names.values():
                number += 1
                name = f"{stem}_{number}"
            self._names[variable] = name
        return self._names[variable]

    def own_bounds(self, variable: Term) -> str:
        """The range that its type or role gives a variable; empty if that is only huge."""
        ends = [str(end) if abs(end) < WIDE else "" for end in (variable.low, variable.high)]
        return " <= ".join(filter(None, [ends[0], self.name(variable), ends[1]])) if any(ends) else ""

    def set(self, formula: Expr, parameters: Sequence[Term], bounds: Sequence[str]) -> str:
        prefix = f"[{', '.join(map(self.name, parameters))}] -> " if parameters else ""
        conditions = [self.formula(formula, bool(bounds))] if formula != 1 else []
        condition = " and ".join([*conditions, *bounds])
        return f"{prefix}{{ [{', '.join(map(self.name, self._dimensions))}]{' : ' if condition else ''}{condition} }}"

    def affine(self, term: Expr) -> str:
        parts, constant = terms.linear(term)
        is_alone = list(parts.values()) == [1] and not constant
        return signed_sum(
            [*((weight, self._atom(atom, is_alone)) for atom, weight in parts.items()), (constant, "")], "*"
        )

    def _atom(self, atom: Term, is_alone: bool) -> str:
        if atom.op == "variable":
            return self.name(atom)
        if atom.op in ("min", "max"):
            return f"{atom.op}({self.affine(atom.args[0])}, {self.affine(atom.args[1])})"
        low, high = atom.data if atom.op == "wrap" else (0, atom.data[0] - 1)
        inner = self.affine(terms.subtract(atom.args[0], low))
        inner = inner if inner.isidentifier() else f"({inner})"
        if atom.op == "floor":
            return f"floor({inner}/{atom.data[0]})"
        text = f"{inner} mod {high - low + 1}" + (f" - {-low}" if low else "")
        return text if is_alone else f"({text})"

    def formula(self, formula: Expr, is_operand: bool = False) -> str:
        if isinstance(formula, int):
            return "true" if formula else "false"
        if formula.op == "or":
            text = " or ".join(self.formula(part) for part in formula.args)
            return f"({text})" if is_operand else text
        bounds: dict[Term, tuple[list[Expr], list[Expr]]] = {}
        others = []
        for part in terms.operands(formula, "and"):
            assert isinstance(part, Term)
            subject = self._subject(part.args[0]) if part.op == ">=0" else None
            if subject is None:
                others.append(self._inequality(part.args[0]) if part.op == ">=0" else self.formula(part, True))
            else:
                weight = terms.linear(part.args[0])[0][subject]
                rest = terms.multiply(terms.add(part.args[0], subject, -weight), -weight)
                bounds.setdefault(subject, ([], []))[weight < 0].append(rest)
        ordered = sorted(bounds, key=self._rank)
        return " and ".join(
            [*(text for subject in ordered for text in self._chains(subject, *bounds[subject])), *others]
        )

    def _rank(self, atom: Term) -> tuple[int, int]:
        return self._dimensions.index(atom) if atom in self._dimensions else len(self._dimensions), atom.serial

    def _subject(self, side: Expr) -> Term | None:
        """What an inequality bounds: its innermost dimension, or its only atom."""
        parts = terms.linear(side)[0]
        if any(atom.op == "first" for atom in parts):
            return None
        dimensions = [atom for atom, weight in parts.items() if atom in self._dimensions and abs(weight) == 1]
        return max(dimensions, key=self._rank) if dimensions else next(iter(parts)) if len(parts) == 1 else None

    def _chains(self, subject: Term, lows: list[Expr], highs: list[Expr]) -> list[str]:
        name = self.affine(subject)
        if len(highs) == 1 and (lows == highs or (not lows and highs[0] == subject.low)):
            return [f"{name} = {self.affine(highs[0])}"]
        uppers = [
            f"< {self.affine(terms.add(high, 1))}"
            if isinstance(high, int) or terms.linear(high)[1] < 0
            else f"<= {self.affine(high)}"
            for high in highs
        ]
        texts = [f"{self.affine(low)} <= {name}" for low in lows]
        if texts and uppers:
            texts[-1] += f" {uppers.pop(0)}"
        return [*texts, *(f"{name} {upper}" for upper in uppers)]

    def _inequality(self, side: Expr) -> str:
        parts, constant = terms.linear(side)
        for atom, weight in parts.items():
            if atom.op == "first":
                return self._quantified(atom, weight, terms.add(side, atom, -weight))
        left = terms.combined({atom: weight for atom, weight in parts.items() if weight > 0}, max(constant, 0))
        return f"{self.affine(left)} >= {self.affine(terms.subtract(left, side))}"

    def _quantified(self, first: Term, weight: int, rest: Expr) -> str:
        """`weight * first + rest >= 0` says that the formula held at no trip, or at some trip, up to a certain one."""
        formula, counter = first.args
        assert isinstance(counter, Term)
        trip = first.pool.variable("data", -counter.high, counter.high, "trip")
        is_early = terms.non_negative(terms.add(rest, trip, weight))
        within = terms.negation(is_early) if weight > 0 else is_early
        held = terms.both(terms.non_negative(trip), within, substituted(formula, {counter: trip}))
        some = f"(exists {self.name(trip)} : {self.formula(held)})"
        return f"(not {some})" if weight > 0 else some
