"""Loops that never end and loops that never run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Loop
from polyshade.glsl.proofs.flow.effects import ENDING_CALLS, Effects, loop_effects
from polyshade.glsl.proofs.interpret.facts import LoopFacts
from polyshade.glsl.proofs.loops.ordinary import heads_for_its_bound, is_same
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.glsl.proofs.solver.solving import enumerated
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.proofs.terms.rewriting import approximated
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.scalars import COMPARISONS
from polyshade.source.wording import listed

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_OVERFLOW_TRIPS = 1 << 28


def _is_dead(loop: LoopFacts, also: Expr = 1) -> bool:
    known = loop.entry.all_known()
    formula = terms.both(loop.entry.formula(above=True), also)
    narrow = approximated(
        formula, lambda atom: all(each.role in ("counter", "invocation") for each in atom.variables), True
    )
    found = enumerated(narrow, known, enough=0)
    return known.is_impossible or (found.is_all and not found.points)


def endless_loops(unit: Unit, item: Checked, nodes: Sequence[Loop]) -> Iterator[Finding]:
    facts = facts_of(unit, item)
    for node in nodes:
        loop = facts.loops.get(node)
        message = loop and endlessness(loop)
        if message:
            yield Finding("endless-loop", message, node.start, node.header_end, "warning")


def endlessness(loop: LoopFacts) -> str | None:
    runs, is_exact = loop.trips.most, loop.trips.is_exact
    if is_exact and runs == NEVER:
        message = f"this loop never ends: {_reason(loop)}"
    elif is_exact and isinstance(runs, int) and runs >= _OVERFLOW_TRIPS and loop.overflows and loop.index:
        message = f"this loop ends only when '{loop.index[0]}' overflows, after {runs:,} trips"
    elif is_exact and isinstance(runs, Term) and runs.op == "select" and runs.args[1:] in ((0, NEVER), (1, NEVER)):
        if _is_dead(loop, terms.negation(runs.args[0])):
            return None
        moves = loop.index and loop.counter in terms.variables_of(loop.index[1])
        outcome = f"does not end before '{loop.index[0]}' overflows" if loop.index and moves else "does not end"
        message = f"once this loop {'starts' if runs.args[1] == 0 else 'repeats'} it {outcome}: {_reason(loop)}"
    elif runs == NEVER and _is_stuck(loop.node):
        message = f"once this loop starts it does not end: {_reason(loop)}"
    else:
        return None
    return None if _is_dead(loop) else message


def _is_stuck(node: Loop) -> bool:
    """For conditions on floats, which have no terms: nothing leaves, and nothing brings the end nearer."""
    effects, test = loop_effects(node), Effects(node.condition)
    if effects.branches - {"continue", "case", "default"} or test.calls or test.writes or not test.reads:
        return False
    if effects.calls_user or any(function.name in ENDING_CALLS for function in effects.calls):
        return False
    is_steady = all(
        (each.kind in ("local", "parameter") or each.type.qualifier in ("const", "uniform"))
        and "reference" not in each.type.leaves
        for each in test.reads
    )
    changed, index = test.reads & set(effects.writes), node.index
    if not is_steady or not changed:
        return is_steady
    if not (index and index.step and index.start.value and index.bound.value and index.comparison[0] in "<>"):
        return False
    starts = COMPARISONS[index.comparison](index.start.value[0], index.bound.value[0])
    is_only_stepped = index.variable.type.family == "float" and len(effects.writes.get(index.variable, ())) == 1
    return bool(starts) and is_only_stepped and not heads_for_its_bound(node)


def _reason(loop: LoopFacts) -> str:
    node, index = loop.node, loop.node.index
    read = [variable for variable in Effects(node.condition).reads if variable.value is None]
    if not read:
        return "nothing leaves it"
    if not set(read) & set(loop_effects(node).writes):
        return f"nothing in it changes {listed(sorted(repr(variable.name) for variable in read))}"
    if index and index.variable.type.family == "uint" and index.comparison == ">=" and index.bound.value == (0,):
        return f"'{index.variable.name}' is unsigned, so it is never below 0"
    if index and index.step and index.comparison[0] in "<>" and not heads_for_its_bound(node):
        return f"'{index.variable.name}' moves away from its bound"
    return "its condition stays true"


def idle_loops(unit: Unit, item: Checked, nodes: Sequence[Loop]) -> Iterator[Finding]:
    facts = facts_of(unit, item)
    for node in nodes:
        loop, index = facts.loops.get(node), node.index
        if loop is None or index is None or loop.trips.most != 0 or _is_dead(loop):
            continue
        start, bound = (" ".join(item.text[part.start : part.end].split()) for part in (index.start, index.bound))
        offset = unit.offsets[item.origin]
        is_as_written = unit.expansion.locate(offset + node.start, offset + node.header_end).verbatim
        is_literal = not Effects(index.start, index.bound).reads
        is_backwards = bool(index.step) and index.comparison[0] in "<>" and not heads_for_its_bound(node)
        values = index.start.value, index.bound.value
        if (is_as_written and (is_literal or is_same(index.start, index.bound))) or (
            is_backwards and None not in values and values[0] != values[1]
        ):
            name = index.variable.name
            message = (
                f"this loop never runs: '{name}' starts at {start}, where '{name} {index.comparison} {bound}' is false"
            )
            yield Finding("loop-never-runs", message, node.start, node.header_end, "warning")
