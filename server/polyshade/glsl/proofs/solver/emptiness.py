"""Tells whether conditions can hold together: by intervals, then by trying all points of a small box, then by isl."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from polyshade.glsl.proofs.solver.boxes import Box, volume
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.evaluation import Point
from polyshade.glsl.proofs.terms.ranges import Known, assuming, range_of
from polyshade.glsl.proofs.terms.rewriting import simplified
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.source.records import NamedTuple

_SMALL_BOX = 17_000
_CASES = (1, 48)
"""isl multiplies disjunctions out, so it is asked first without them, and then with only so many cases."""


class Solution(NamedTuple):
    is_empty: bool
    point: Point
    """It satisfies an approximation of the conditions, and may lack variables."""
    failure: str = ""
    """Why isl gave no answer."""


EMPTY = Solution(True, {})


def conjuncts(*formulas: Expr) -> tuple[Expr, ...]:
    return tuple(dict.fromkeys(part for each in formulas for part in terms.operands(each, "and") if part != 1))


def knowing(conditions: Iterable[Expr]) -> Known:
    known, parts = Known(), list(conditions)
    for part in [*parts, *[each for each in parts if isinstance(each, Term) and len(each.variables) > 1]]:
        known = assuming(part, known)
    return known


def solve(conditions: Sequence[Expr], with_isl: bool = True) -> Solution:
    """The conditions that matter most come first."""
    parts = conjuncts(*conditions)
    known = knowing(parts)
    if known.is_impossible or any(range_of(part, known)[1] == 0 for part in parts):
        return EMPTY
    # A simplified condition is the same only where the intervals hold, so they are conditions too.
    bounds = [
        bound
        for form, (low, high) in known.bounds.items()
        for bound in (terms.at_least(form, low), terms.at_least(high, form))
    ]
    parts = conjuncts(*[simplified(part, known) for part in parts], *bounds)
    if 0 in parts:
        return EMPTY
    point: Point = {}
    failure, large = "", []
    for group in _independent([part for part in parts if isinstance(part, Term)]):
        variables = terms.variables_of(*group)
        if volume(variables, known) > _SMALL_BOX:
            large.append(group)
            continue
        box = Box(variables, known)
        rows = box.rows(box.variables, group)
        if not rows:
            return EMPTY
        point.update(zip(box.variables, rows[0], strict=True))
    for group in large if with_isl else ():
        solution = _by_isl(group, known)
        if solution.is_empty:
            return EMPTY
        point.update(solution.point)
        failure = failure or solution.failure
    return Solution(False, point, failure)


def _independent(parts: list[Term]) -> list[list[Term]]:
    """Groups that share no variable, in the order of the conditions."""
    groups: list[frozenset[Term]] = []
    for part in parts:
        linked = [group for group in groups if not group.isdisjoint(part.variables)]
        groups = [group for group in groups if group not in linked] + [part.variables.union(*linked)]
    by_group: dict[frozenset[Term], list[Term]] = {}
    for part in parts:
        by_group.setdefault(next(group for group in groups if part.variables <= group), []).append(part)
    return list(by_group.values())


def _cases(formula: Expr) -> int:
    if isinstance(formula, int) or formula.op == ">=0":
        return 1
    total = int(formula.op == "and")
    for part in formula.args:
        total = total * _cases(part) if formula.op == "and" else total + _cases(part)
    return total


def _by_isl(group: list[Term], known: Known) -> Solution:
    from polyshade.glsl.proofs.solver.linearising import Linearising
    from polyshade.glsl.proofs.solver.notation import Notation
    from polyshade.polyhedra import failure_reason, shaders

    affine = Linearising(known)
    parts = conjuncts(*[affine.of(part) for part in group], *affine.facts)
    if 0 in parts:
        return EMPTY
    solution, asked = Solution(False, {}), None
    for limit in _CASES:
        kept, cases = [], 1
        for part in parts:
            if cases * _cases(part) <= limit:
                kept.append(part)
                cases *= _cases(part)
        if kept == asked or not kept:
            continue
        asked, variables = kept, sorted(terms.variables_of(*kept), key=terms.serial_of)
        notation = Notation(variables)
        spans = [(notation.name(each), *range_of(each, known)) for each in variables]
        clauses = [f"{low} <= {name} <= {high}" for name, low, high in spans]
        answer = shaders.modest_point.ask(
            notation.set(1, [], clauses + [notation.formula(each, True) for each in kept])
        )
        if answer.failure:
            return solution._replace(failure=failure_reason(answer))
        if answer.value is None:
            return EMPTY
        solution = Solution(False, dict(zip(variables, answer.value, strict=True)))
    return solution
