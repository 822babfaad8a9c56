"""Finds the points at which a formula holds: by narrowing intervals, by enumerating a small box, and last by isl."""

from math import prod

from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.evaluation import Point, evaluator
from polyshade.glsl.proofs.terms.ranges import Known, assuming, range_of
from polyshade.glsl.proofs.terms.rewriting import approximated, subterms
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined
from polyshade.source.records import NamedTuple

_STEPS = 300_000
_FUNCTION_STEPS = 1_500_000
_ENOUGH = 512


class Found(NamedTuple):
    points: list[Point]
    is_all: bool


def _box(variables: list[Term], known: Known) -> list[Range]:
    return [range_of(variable, known) for variable in variables]


def _ordered(*parts: Expr) -> list[Term]:
    """Invocations before counters, and outer counters before inner ones."""
    return sorted(terms.variables_of(*parts), key=lambda variable: (variable.role == "counter", variable.serial))


def enumerated(
    formula: Expr, known: Known, also: Expr = 0, enough: int = _ENOUGH, only_all: bool = False, rivals: int = 1
) -> Found:
    """The first points in the variables of the formula and of `also`. With `only_all`, none of a box too large.

    `rivals` is the number of questions that share the function's budget.
    """
    known = assuming(formula, assuming(formula, known))
    if formula == 0 or known.is_impossible or range_of(formula, known)[1] == 0:
        return Found([], True)
    variables = _ordered(formula, also)
    box = _box(variables, known)
    searches = sum(part.op == "first" for part in subterms(formula))
    allowed = (
        min(_STEPS, _FUNCTION_STEPS // rivals)
        // ((formula.size if isinstance(formula, Term) else 1) + 8)
        // (1 + 20 * searches)
    )
    size = prod(high - low + 1 for low, high in box)
    if only_all and size > min(allowed, enough):
        return Found([], False)
    holds, points, is_all = evaluator(formula), list[Point](), size <= allowed
    point = {variable: low for variable, (low, _) in zip(variables, box, strict=True)}
    for _ in range(min(size, allowed)):
        try:
            if holds(point):
                points.append(dict(point))
        except Undefined:
            is_all = False
        if len(points) > enough:
            return Found(points, False)
        for variable, (low, high) in zip(reversed(variables), reversed(box), strict=True):
            point[variable] = low if point[variable] == high else point[variable] + 1
            if point[variable] != low:
                break
    return Found(points, is_all)


def _isl_set(formula: Expr, variables: list[Term], known: Known, above: bool) -> str:
    from polyshade.glsl.proofs.solver.notation import Notation, by_cases, is_expressible

    kept = approximated(by_cases(formula), is_expressible, above)
    notation = Notation(variables)
    spans = zip(variables, _box(variables, known), strict=True)
    return notation.set(kept, [], [f"{low} <= {notation.name(each)} <= {high}" for each, (low, high) in spans])


def point_by_isl(formula: Expr, known: Known) -> Point | None:
    """The first point, if isl finds one within its budget."""
    from polyshade.polyhedra import shaders

    variables = _ordered(formula)
    values = shaders.first_point(_isl_set(formula, variables, known, above=False))
    return None if values is None else dict(zip(variables, values, strict=True))


def range_by_isl(term: Term, formula: Expr, known: Known) -> Range | None:
    """An interval that holds the term wherever the formula holds; an empty one if that is nowhere."""
    from polyshade.polyhedra import shaders

    low, high = range_of(term, known)
    value = term.pool.variable("data", low, high, "value")
    formula = terms.both(formula, terms.equal(value, term))
    variables = [value, *(variable for variable in _ordered(formula) if variable is not value)]
    if terms.variables_of(term) - set(variables):
        return None
    return shaders.first_range(_isl_set(formula, variables, known, above=True))
