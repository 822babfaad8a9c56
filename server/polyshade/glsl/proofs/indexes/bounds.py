"""Proves a dynamic index in range, or finds a run in which it is not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Binary
from polyshade.glsl.proofs.flow.storage import has_fixed_length, length_of
from polyshade.glsl.proofs.indexes.open_indexes import open_questions
from polyshade.glsl.proofs.interpret.facts import FunctionFacts, IndexSite
from polyshade.glsl.proofs.intervals import EMPTY, Range, is_within
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.glsl.proofs.solver import solving
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.evaluation import Point, evaluator
from polyshade.glsl.proofs.terms.ranges import WIDE, Known, assuming, range_of
from polyshade.glsl.proofs.terms.rewriting import approximated, simplified, substituted
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_SMALL_BOX = 4096


class Witness(NamedTuple):
    value: int | None
    """`None` if the index is out of range whatever its unknown part is."""
    when: tuple[str, ...]
    """`i = 8`."""
    furthest: int | None = None
    """The index that is furthest out on the same side, where that is known."""
    length: int = 0
    """Of the array, where its type does not tell."""


def index_range(facts: FunctionFacts, node: Binary, with_isl: bool) -> Range | None:
    """An interval that holds the index; an empty one if the code never runs."""
    site = facts.indexes.get(node)
    if site is None:
        return None
    found: Range = facts.memo.remember(("range", node, with_isl), lambda: _range(site, with_isl, len(facts.indexes)))
    return found


def _range(site: IndexSite, with_isl: bool, rivals: int) -> Range:
    known, formula = site.scope.all_known(), site.scope.formula(above=True)
    if formula == 0 or known.is_impossible:
        return EMPTY
    index = simplified(site.value, known)
    low, high = range_of(index, known)
    if isinstance(index, int) or (not with_isl and low >= 0 and high < length_of(site.node)):
        return low, high
    related = index.variables | {each for each in terms.variables_of(formula) if each.role in ("counter", "invocation")}
    narrow = approximated(formula, lambda atom: atom.variables <= related, True)
    found = solving.enumerated(narrow, known, index, _SMALL_BOX, only_all=True, rivals=rivals)
    try:
        if found.is_all:
            values = list(map(evaluator(index), found.points))
            return (max(low, min(values)), min(high, max(values))) if values else EMPTY
    except Undefined:
        return low, high
    is_plain = len(index.variables) == 1 and low >= 0 and high < length_of(site.node)
    if with_isl and not is_plain and index.variables & terms.variables_of(formula):
        return solving.range_by_isl(index, formula, known) or (low, high)
    return low, high


def is_inside(span: Range | None, node: Binary) -> bool:
    return span is not None and is_within(span, (0, length_of(node) - 1))


def settle_clamps(unit: Unit, item: Checked) -> None:
    """Clears `needs_clamp` on each index of the function that is proven in range."""
    for node in open_questions(item).indexes if item.body and item.body.is_sound else ():
        facts = facts_of(unit, item)
        node.needs_clamp = not any(is_inside(index_range(facts, node, with_isl), node) for with_isl in (False, True))


def witness(facts: FunctionFacts, node: Binary) -> Witness | None:
    if not has_fixed_length(node) or node not in facts.indexes or is_inside(index_range(facts, node, False), node):
        return None
    site, rivals = facts.indexes[node], len(facts.indexes)
    found: list[Witness | None] = facts.memo.remember(("witness", node), lambda: [_witness(site, rivals)])
    return found[0]


def _is_certain(atom: Term) -> bool:
    return all(variable.role in ("counter", "invocation") for variable in atom.variables)


def _witness(site: IndexSite, rivals: int) -> Witness | None:
    known, formula = site.scope.all_known(), site.scope.formula(above=False)
    first_group: dict[Term, Expr] = {
        each: 0 for each in terms.variables_of(formula, site.value) if each.role == "group"
    }
    runs = approximated(substituted(formula, first_group), _is_certain, False)
    index = substituted(site.value, first_group)
    for outside in (terms.at_least(site.value, length_of(site.node)), terms.less(site.value, 0)) if runs != 0 else ():
        target = terms.both(
            runs, approximated(substituted(simplified(outside, known), first_group), _is_certain, False)
        )
        is_known = isinstance(index, int) or _is_certain(index)
        points, is_all = solving.enumerated(target, known, index if is_known else 0, rivals=rivals)
        if not points and not is_all:
            near = known
            for _, loop, bounds in site.scope.levels():
                # Far into a loop with no known end, its variables may have overflowed.
                if range_of(bounds.most, known)[1] >= 1 << 33:
                    near = assuming(terms.less(loop.counter, WIDE), near)
            point = solving.point_by_isl(target, near)
            points = [] if point is None else [point]
        values = [(_value(index, point, known), point) for point in points]
        values = [(value, point) for value, point in values if value is not None or not is_known]
        if values:
            numbers = [value for value, _ in values if value is not None]
            furthest = max(numbers, key=abs) if is_all and numbers else None
            return Witness(values[0][0], _circumstances(site, values[0][1], known), furthest)
    return None


def _value(term: Expr, point: Point, known: Known) -> int | None:
    """The variables that a witness leaves free take their first values."""
    if isinstance(term, Term) and not _is_certain(term):
        return None
    try:
        return evaluator(term)({each: range_of(each, known)[0] for each in terms.variables_of(term)} | point)
    except Undefined:
        return None


def _circumstances(site: IndexSite, point: Point, known: Known) -> tuple[str, ...]:
    named = [f"{variable.name} = {value}" for variable, value in point.items() if variable.role == "invocation"]
    for _, loop, _ in site.scope.levels():
        if loop.counter in terms.variables_of(site.value, site.scope.guard):
            value = _value(loop.index[1], point, known) if loop.index else None
            trip = _value(loop.counter, point, known) or 0
            named.append(
                f"{loop.index[0]} = {value}" if loop.index and value is not None else f"the trip is {trip + 1}"
            )
    return tuple(named)
