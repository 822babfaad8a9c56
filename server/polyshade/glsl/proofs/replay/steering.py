"""Chooses uniforms, data and a workgroup under which some conditions hold."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from polyshade.glsl.proofs.kernels.trace import Trace, Unknown
from polyshade.glsl.proofs.replay.worlds import Pins, Recipe
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.evaluation import Evaluator, Point, evaluator
from polyshade.glsl.proofs.terms.rewriting import subterms
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined

_TRIES = 400
_LONGEST_LOOP = 5000


def steered(trace: Trace, conditions: Sequence[Expr], start: Point, second: set[Term]) -> Recipe:
    """`start` is a point of an approximation, and `second` are the unknowns of the second invocation."""
    point = _climbed([each for each in conditions if isinstance(each, Term)], start, trace.run.invocations)
    lanes, size = [0, 0], trace.run.size
    for variable, value in point.items():
        if (source := trace.source(original(trace, variable))).kind == "lane":
            lanes[variable in second] += value * (1, size[0], size[0] * size[1])[source.detail]
    pins: Pins = {}
    for variable, value in point.items():
        if trace.source(root := original(trace, variable)).kind in ("datum", "result", "group"):
            pins.setdefault(root, {}).setdefault(lanes[variable in second], value)
    trips = max([value for variable, value in point.items() if variable.role == "counter"], default=0)
    return Recipe((2,), 4, pins=pins, trips=min(trips + 4, _LONGEST_LOOP))


def original(trace: Trace, unknown: Unknown) -> Unknown:
    while (source := trace.source(unknown)).kind == "copy":
        assert isinstance(source.operands[0], Term)
        unknown = source.operands[0]
    return unknown


def _holds(test: Evaluator, point: Point) -> bool:
    try:
        return bool(test(point))
    except Undefined:
        return False


def _climbed(conditions: list[Term], start: Point, invocations: int) -> Point:
    """Changes one unknown at a time, and keeps each change that breaks no more conditions than it mends."""
    variables = sorted(terms.variables_of(*conditions), key=terms.serial_of)
    point = {each: start.get(each, max(each.low, min(each.high, 2 * (each.role == "data")))) for each in variables}
    tests = {condition: evaluator(condition) for condition in conditions}
    failing, random = [each for each in tests if not _holds(tests[each], point)], Random(0)

    def change(variable: Term, value: int) -> bool:
        old, point[variable] = point[variable], max(variable.low, min(variable.high, value))
        now = [
            each
            for each in tests
            if (not _holds(tests[each], point) if variable in each.variables else each in failing)
        ]
        if len(now) > len(failing):
            point[variable] = old
            return False
        failing[:] = now
        return True

    for _ in range(_TRIES):
        if not failing:
            break
        culprit = random.choice(failing)
        variable = random.choice(sorted(culprit.variables, key=terms.serial_of))
        numbers = [abs(number) for part in subterms(culprit) for number in part.data if abs(number) < 1 << 16]
        near = random.choice([0, 2, invocations, 2 * invocations, point[variable], 2 * point[variable], *numbers])
        change(variable, near + random.randint(-1, 1))
    # A uniform that is 0 without need tends to switch off the very code that is to run.
    for variable in variables:
        if point[variable] == 0 and variable.name and not variable.name.startswith("gl_"):
            _ = change(variable, 2) or change(variable, 2 * invocations)
    return point
