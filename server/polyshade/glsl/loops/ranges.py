"""Interval arithmetic on terms, sharpened by the conditions that hold at a place."""

from polyshade.glsl.loops.operators import OPERATORS, Range
from polyshade.glsl.loops.terms import Expr, Term, combined, inequality, linear, operands

Known = dict[Term, Range]
"""Intervals of variables and of linear forms that are narrower than their own."""

WIDE = 1 << 20
_MODEST = 1 << 14


def range_of(term: Expr, known: Known) -> Range:
    if isinstance(term, int):
        return term, term
    low, high = known.get(term) or (term.low, term.high)
    if not known or term.op in ("variable", "first"):
        return low, high
    if term.op == "select":
        condition, a, b = term.args
        spans = [range_of(condition, known), range_of(a, assuming(condition, known)), range_of(b, known)]
    else:
        spans = [range_of(arg, known) for arg in term.args]
    least, most = OPERATORS[term.op].span(term.data, *spans)
    if term.op == "sum" and len(term.args) > 1:
        parts, constant = linear(term)
        scale = min(map(abs, parts.values())) * (1 if term.data[0] > 0 else -1)
        if not any(weight % scale for weight in parts.values()):
            form = combined({atom: weight // scale for atom, weight in parts.items()})
            if isinstance(form, Term) and form in known:
                ends = [end * scale + constant for end in known[form]]
                low, high = max(low, min(ends)), min(high, max(ends))
    return max(low, least), min(high, most)


def assuming(formula: Expr, known: Known) -> Known:
    """What is known once the formula holds too."""
    bounds = [part for part in operands(formula, "and") if isinstance(part, Term) and part.op == ">=0"]
    if not bounds:
        return known
    known = dict(known)
    for bound in bounds + [bound for bound in bounds if len(bound.variables) > 1 and len(bounds) > 1]:
        form, sign, constant = inequality(bound)
        _narrow(known, form, sign, -constant)
        parts, _ = linear(bound.args[0])
        if len(parts) > 1:
            highs = {atom: max(end * weight for end in range_of(atom, known)) for atom, weight in parts.items()}
            slack = sum(highs.values()) + constant
            for atom, weight in parts.items():
                _narrow(known, atom, weight, highs[atom] - slack)
    return known


def _narrow(known: Known, term: Term, weight: int, least: int) -> None:
    """Notes that `weight * term >= least`."""
    low, high = known.get(term) or (term.low, term.high)
    known[term] = (max(low, -(-least // weight)), high) if weight > 0 else (low, min(high, least // weight))


def is_impossible(known: Known) -> bool:
    return any(low > high for low, high in known.values())


def modest(term: Expr, known: Known) -> Known:
    """What is known if the unbounded variables of the term are far from overflowing."""
    known = dict(known)
    for variable in term.variables if isinstance(term, Term) else ():
        low, high = range_of(variable, known)
        if high - low >= (1 << 30 if variable.role == "counter" else WIDE):
            middle = max(low, min(0, high))
            known[variable] = max(low, middle - _MODEST), min(high, middle + _MODEST)
    return known
