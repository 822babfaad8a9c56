"""How often a loop's body, or a lookup in it, runs."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.proofs.interpret.facts import CallSite, LoopFacts, Scope
from polyshade.glsl.proofs.loops.domain import domain
from polyshade.glsl.proofs.loops.header_formulas import header_formula
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.glsl.proofs.terms import polynomials, terms
from polyshade.glsl.proofs.terms.evaluation import Point, evaluator
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.proofs.terms.ranges import WIDE, range_of
from polyshade.glsl.proofs.terms.rewriting import approximated, substituted, without_overflow
from polyshade.glsl.proofs.terms.spelling import as_glsl
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_SHORT = (1 << 16) - 1
"""The span of a 16-bit integer."""
_POINTS = 40_000
_SHORT_FORMULA = 24


class Count(NamedTuple):
    """`most` is `None` where there is no useful bound. An inexact count is at most its formula or number."""

    most: int | None
    is_exact: bool
    formula: str | None = None

    @property
    def value(self) -> int | None:
        return self.most if self.is_exact and not self.formula else None


class _Level(NamedTuple):
    guard: Expr
    counter: Term
    runs: Expr
    most: int


def _greatest(term: Expr, loop: LoopFacts) -> int:
    """`NEVER` where only the range of an integer type bounds it."""
    high = range_of(term, loop.entry.all_known())[1]
    spans = [each.high - each.low for each in terms.variables_of(term) if each.role != "counter"]
    if isinstance(term, Term) and (high >= 1 << 30 or (high >= _SHORT // 2 and _SHORT in spans)):
        return NEVER
    return NEVER if high >= NEVER or (high >= WIDE and max(spans, default=0) >= WIDE) else high


def _plain(runs: Expr, loop: LoopFacts) -> Expr:
    """For showing: as where the loop runs, ends and does not overflow."""
    runs = without_overflow(runs, loop.entry.known)
    while isinstance(runs, Term) and not any(each.role == "counter" for each in runs.variables):
        if runs.op == "max" and 0 in runs.args:
            runs = runs.args[runs.args[0] == 0]
        elif runs.op == "select" and runs.args[2] == NEVER and isinstance(runs.args[1], Term):
            runs = runs.args[1]
        else:
            break
    return runs


def trips(loop: LoopFacts) -> Count:
    """For each entry into the loop."""
    runs, most = loop.trips.most, _greatest(loop.trips.most, loop)
    bound = None if most == NEVER else most
    if bound is not None and isinstance(runs, int):
        return Count(bound, loop.trips.is_exact)
    plain = _plain(_by_indexes(runs, loop), loop)
    if isinstance(plain, int) and plain < NEVER:
        return Count(plain, loop.trips.is_exact)
    try:
        formula = as_glsl(plain)
    except Undefined:
        formula = None
    formula = None if str(NEVER) in (formula or "") else formula
    if (formula is None or len(formula) > _SHORT_FORMULA) and loop.trips.least != NEVER:
        written = header_formula(loop.node)
        if written and (formula is None or (len(written) < len(formula) and not loop.has_jump)):
            return Count(bound, not loop.has_jump, written)
    return Count(bound, loop.trips.is_exact and formula is not None, formula)


def _by_indexes(term: Expr, loop: LoopFacts) -> Expr:
    """With the names of the outer loops' indexes in place of their counters."""
    for _, outer, _ in reversed(loop.entry.levels()):
        if outer.index and isinstance(value := outer.index[1], Term):
            named = value.pool.variable("data", -NEVER, NEVER, outer.index[0])
            step = terms.linear(value)[0].get(outer.counter)
            if step:
                moved = terms.subtract(named, terms.add(value, outer.counter, -step))
                trip = terms.floor_divide(terms.multiply(moved, 1 if step > 0 else -1), abs(step))
                term = substituted(term, {outer.counter: trip})
            else:
                term = substituted(term, {value: named})
    return term


def total(scope: Scope) -> Count:
    """For each call of the function."""
    nest = scope.levels()
    counters = {loop.counter for _, loop, _ in nest}
    is_exact = True

    def counted(guard: Expr) -> Expr:
        nonlocal is_exact
        kept = approximated(guard, lambda atom: atom.variables <= counters, True)
        is_exact &= kept == guard
        return kept

    levels, last = [], counted(scope.guard)
    for guard, loop, bounds in nest:
        runs, most = bounds.most, _greatest(bounds.most, loop)
        if not all(each in counters or (each.name and nest[0][1].is_fixed(each)) for each in terms.variables_of(runs)):
            runs = most
        is_exact &= bounds.is_exact and runs == bounds.most
        levels.append(_Level(counted(guard), loop.counter, _plain(runs, loop), most))
    guards = [last, *[level.guard for level in levels]]
    if 0 in guards or any(level.most <= 0 for level in levels):
        return Count(0, True)
    box = prod(level.most for level in levels) if all(level.most < NEVER for level in levels) else None
    is_guarded = any(guard != 1 for guard in guards)
    unguarded = _closed_form(levels)
    if (is_guarded or unguarded is None) and terms.variables_of(*[level.runs for level in levels]) <= counters:
        try:
            return Count(_counter(levels, last, [_POINTS])({}), is_exact)
        except Undefined:
            pass
    try:
        if unguarded is not None and set(unguarded) <= {()}:
            return Count(int(unguarded.get((), 0)), is_exact and not is_guarded)
        if unguarded is not None and str(NEVER) not in (formula := polynomials.spelled(unguarded)):
            return Count(box, is_exact and not is_guarded, formula)
    except Undefined:
        pass
    if len(nest) == 1 and not scope.in_condition:
        alone = trips(nest[0][1])
        return alone._replace(is_exact=alone.is_exact and scope.guard == 1 and nest[0][0] == 1)
    return Count(box, False)


def body_total(loop: LoopFacts) -> Count:
    """Like `total`, and isl counts the points of the domain where sums of polynomials give only a bound."""
    found, nest = total(loop.body), loop.body.levels()
    counters = {each.counter for _, each, _ in nest}
    is_countable = all(
        terms.variables_of(guard) <= counters and each.index and each.counter in terms.linear(each.index[1])[0]
        for guard, each, _ in nest
    )
    if found.is_exact or len(nest) < 2 or not is_countable or not (points := domain(loop)).is_exact:
        return found
    from polyshade.polyhedra.counting import number_of_points

    counted = number_of_points("Set", points.text)
    if counted and counted.constant is not None:
        return Count(counted.constant, True)
    is_one_formula = counted and counted.number is None and counted.brief
    return Count(found.most, True, counted.brief) if counted and is_one_formula else found


def _closed_form(levels: list[_Level]) -> polynomials.Polynomial | None:
    result: polynomials.Polynomial | None = polynomials.polynomial(1)
    for level in reversed(levels):
        if result is None or level.runs == NEVER or len(result) > 40:
            return None
        result = polynomials.summed(result, level.counter, polynomials.polynomial(level.runs))
    return result


def _counter(levels: list[_Level], last: Expr, budget: list[int]) -> Callable[[Point], int]:
    """Counts by enumerating the counters on which something inside depends."""
    if not levels:
        return evaluator(last)
    level, inner = levels[0], _counter(levels[1:], last, budget)
    guard, runs = evaluator(level.guard), evaluator(level.runs)
    matters = level.counter in terms.variables_of(
        last, *[part for each in levels[1:] for part in (each.guard, each.runs)]
    )

    def count(point: Point) -> int:
        length = runs(point) if guard(point) else 0
        budget[0] -= length if matters else 1
        if budget[0] < 0 or length >= NEVER // 2:
            raise Undefined
        if not matters:
            return length and length * inner(point)
        found = 0
        for point[level.counter] in range(length):
            found += inner(point)
        return found

    return count


def lookups(unit: Unit, item: Checked, loop: LoopFacts) -> Count:
    """The texture lookups that the loop makes for each call of the function, in the functions that it calls too."""
    sites = [
        site for site in facts_of(unit, item).calls if any(each.node is loop.node for _, each, _ in site.scope.levels())
    ]
    return _lookups(unit, sites, {item: Count(None, False)})


def _lookups(unit: Unit, sites: list[CallSite], per_call: dict[Checked, Count]) -> Count:
    counts = []
    for function, scope in sites:
        each = Count(1, True)
        if not function.is_builtin:
            callee = unit.body_of(function)
            if callee is None:
                continue
            if callee not in per_call:
                per_call[callee] = Count(None, False)
                if (facts := facts_of(unit, callee)).is_complete:
                    per_call[callee] = _lookups(unit, facts.calls, per_call)
            each = per_call[callee]
        if each.most != 0:
            counts.append((total(scope), each))
    bounds = [None if runs.most is None or each.most is None else runs.most * each.most for runs, each in counts]
    most = None if None in bounds else sum(bound or 0 for bound in bounds)
    is_exact = all(runs.is_exact and each.value is not None for runs, each in counts)
    formulas = {runs.formula for runs, _ in counts}
    if formulas <= {None}:
        return Count(most, is_exact)
    if len(formulas) > 1 or any(each.most is None for _, each in counts):
        return Count(most, False)
    weight, formula = sum(each.most or 0 for _, each in counts), formulas.pop() or ""
    factor = f"({formula})" if " " in formula else formula
    return Count(most, is_exact, formula if weight == 1 else f"{weight} * {factor}")
