"""Interval arithmetic on terms, sharpened by the conditions that hold at a place."""

from __future__ import annotations

from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.proofs.terms.operators import OPERATORS
from polyshade.glsl.proofs.terms.terms import Expr, Term, combined, inequality, linear, operands

WIDE = 1 << 20
MODEST = 1 << 14


class Known:
    """Intervals of variables and of linear forms that are narrower than their own, and what was found from them."""

    __slots__ = ("assumed", "bounds", "ranges", "simple", "variables")

    def __init__(self, other: Known | None = None) -> None:
        self.bounds: dict[Term, Range] = dict(other.bounds) if other else {}
        self.variables: frozenset[Term] = other.variables if other else frozenset()
        """Those in `bounds`. Nothing is known of a term that has none of them."""
        self.ranges: dict[Term, Range] = {}
        self.simple: dict[Term, Expr] = {}
        self.assumed: dict[Expr, Known] = {}

    def narrow(self, term: Term, weight: int, least: int) -> None:
        """Notes that `weight * term >= least`. Only for one that is still being made."""
        low, high = old = self.bounds.get(term) or (term.low, term.high)
        new = (max(low, -(-least // weight)), high) if weight > 0 else (low, min(high, least // weight))
        if new != old:
            self.bounds[term] = new
            self.variables |= term.variables
            self.ranges, self.assumed = {}, {}

    @property
    def is_impossible(self) -> bool:
        return any(low > high for low, high in self.bounds.values())


def range_of(term: Expr, known: Known) -> Range:
    if isinstance(term, int):
        return term, term
    found = known.ranges.get(term)
    if found is None:
        found = known.bounds.get(term) or (term.low, term.high)
        if term.op not in ("variable", "first") and not term.variables.isdisjoint(known.variables):
            term.pool.spend()
            found = known.ranges[term] = _from_operands(term, known, *found)
    return found


def _from_operands(term: Term, known: Known, low: int, high: int) -> Range:
    spans = [range_of(arg, known) for arg in term.args]
    if term.op == "select" and isinstance(term.args[1], Term):
        spans[1] = range_of(term.args[1], assuming(term.args[0], known))
    least, most = OPERATORS[term.op].span(term.data, *spans)
    if term.op == "sum" and len(term.args) > 1:
        parts, constant = linear(term)
        scale = min(map(abs, parts.values())) * (1 if term.data[0] > 0 else -1)
        if (constant or scale != 1) and not any(weight % scale for weight in parts.values()):
            form = combined({atom: weight // scale for atom, weight in parts.items()})
            if isinstance(form, Term) and form in known.bounds:
                ends = [end * scale + constant for end in known.bounds[form]]
                low, high = max(low, min(ends)), min(high, max(ends))
    return max(low, least), min(high, most)


def assuming(formula: Expr, known: Known) -> Known:
    """What is known once the formula holds too."""
    if formula in known.assumed:
        return known.assumed[formula]
    bounds = [part for part in operands(formula, "and") if isinstance(part, Term) and part.op == ">=0"]
    if not bounds:
        return known
    result = Known(known)
    for bound in bounds + [bound for bound in bounds if len(bound.variables) > 1 and len(bounds) > 1]:
        bound.pool.spend()
        form, sign, constant = inequality(bound)
        result.narrow(form, sign, -constant)
        parts, _ = linear(bound.args[0])
        if len(parts) > 1:
            highs = {atom: max(end * weight for end in range_of(atom, result)) for atom, weight in parts.items()}
            slack = sum(highs.values()) + constant
            for atom, weight in parts.items():
                result.narrow(atom, weight, highs[atom] - slack)
    known.assumed[formula] = known if result.bounds == known.bounds else result
    return known.assumed[formula]


def modest(term: Expr, known: Known) -> Known:
    """What is known if the unbounded variables of the term are far from overflowing."""
    result = Known(known)
    for variable in term.variables if isinstance(term, Term) else ():
        low, high = range_of(variable, known)
        if high - low >= (1 << 30 if variable.role == "counter" else WIDE):
            middle = max(low, min(0, high))
            result.narrow(variable, 1, middle - MODEST)
            result.narrow(variable, -1, -middle - MODEST)
    return result
