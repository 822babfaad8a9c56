"""Finds the pairs of accesses that may have no barrier between them, with the conditions for that.

It takes for granted that all invocations reach a barrier if one does, which is proven apart.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Access, Barrier, Event, Repeat, flattened
from polyshade.glsl.proofs.races.invariants import Invariants
from polyshade.glsl.proofs.races.twins import Twins, deciding_parts
from polyshade.glsl.proofs.solver.emptiness import conjuncts, knowing
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import as_number
from polyshade.glsl.proofs.terms.rewriting import simplified, substituted, without_overflow
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.source.records import NamedTuple

Change = Callable[[Expr], Expr]


class Side(NamedTuple):
    """An access in certain trips of the loops around it."""

    access: Access
    address: tuple[Expr, ...]
    conditions: tuple[Expr, ...]
    parts: tuple[Expr, ...]
    """What decides the value that it stores."""
    passed: tuple[Expr, ...] = ()
    """The guards of the barriers between it and the other side. They must all fail."""

    def changed(self, change: Change) -> Side:
        address, conditions, parts, passed = [tuple(map(change, each)) for each in self[1:]]
        return Side(self.access, address, conjuncts(*conditions), parts, passed)

    def given(self, *conditions: Expr) -> Side:
        return self._replace(conditions=conjuncts(*self.conditions, *conditions))

    def past(self, guards: Iterable[Expr]) -> Side:
        return self._replace(passed=tuple(dict.fromkeys([*self.passed, *guards])))

    def is_stopped_by(self, guards: Iterable[Expr]) -> bool:
        return 0 in self.conditions or any(_implies(self.conditions, guard) for guard in guards)


class Pair(NamedTuple):
    earlier: Side
    later: Side
    context: tuple[Expr, ...]
    """What holds for both, from the loops that they are in the same trip of."""


class _Stretch(NamedTuple):
    """Of some events: the accesses that no barrier may precede or follow, and the guards of the barriers."""

    heads: list[Side]
    tails: list[Side]
    barriers: list[Expr]


def _implies(conditions: Sequence[Expr], guard: Expr) -> bool:
    return all(part == 1 or part in conditions for part in terms.operands(guard, "and"))


def _beyond(sides: Iterable[Side], guards: Sequence[Expr]) -> list[Side]:
    return [side.past(guards) for side in sides if not side.is_stopped_by(guards)]


def may_conflict(a: Access, b: Access) -> bool:
    if a.memory is not b.memory or not (a.writes or b.writes) or a.kind == b.kind == "atomic":
        return False
    return not any(x != y and type(x) is type(y) is int for x, y in zip(a.address, b.address, strict=False))


class Pairing:
    def __init__(
        self, twins: Twins, is_wanted: Callable[[Access], bool], ignored: Callable[[Barrier], bool] = lambda _: False
    ) -> None:
        self._twins = twins
        self._invariants: Invariants = twins.invariants
        self._is_wanted = is_wanted
        self._ignored = ignored

    def pairs(self) -> Iterator[Pair]:
        yield from self._sequence(self._invariants.trace.events, (), (), _Stretch([], [], []))

    def _sequence(
        self, events: list[Event], context: tuple[Expr, ...], facts: tuple[Expr, ...], whole: _Stretch
    ) -> Iterator[Pair]:
        """Fills in `whole`."""
        for event in events:
            part = _Stretch([], [], [])
            if isinstance(event, Access) and self._is_wanted(event):
                side = self._side(event, (*facts, self._invariants.of(event.guard)))
                part = _Stretch([side], [side], [])
                yield from _crossed([side], [side], context)
            elif isinstance(event, Barrier) and (guard := self._guard(event)) != 0:
                part.barriers.append(guard)
            elif isinstance(event, Repeat):
                entry = conjuncts(*facts, self._invariants.of(event.guard))
                has_barrier = any(
                    isinstance(each, Barrier) and self._guard(each) != 0 for each in flattened(event.body)
                )
                yield from (self._in_step if has_barrier else self._at_will)(event, (*context, *entry), part)
                part.heads[:], part.tails[:] = ([side.given(*entry) for side in sides] for sides in part[:2])
                part.barriers[:] = [terms.both(self._invariants.of(event.guard), each) for each in part.barriers]
            yield from _crossed(whole.tails, part.heads, context)
            whole.heads.extend(_beyond(part.heads, whole.barriers))
            if part.barriers:
                whole.tails[:] = _beyond(whole.tails, part.barriers)
                whole.barriers.extend(each for each in part.barriers if each not in whole.barriers)
            whole.tails.extend(part.tails)

    def _side(self, access: Access, conditions: Sequence[Expr]) -> Side:
        invariants = self._invariants
        known = knowing(invariants.conditions(access))
        address = [without_overflow(simplified(invariants.of(each), known), known) for each in access.address]
        parts = tuple([as_number(invariants.of(each)) for each in deciding_parts(invariants.trace, access).integers])
        return Side(access, tuple(address), conjuncts(*conditions), parts)

    def _guard(self, barrier: Barrier) -> Expr:
        """When it orders the accesses of the two invocations."""
        if barrier.kind not in ("workgroup", "subgroup") or self._ignored(barrier):
            return 0
        guard = self._invariants.of(barrier.guard)
        if barrier.kind == "workgroup":
            return guard
        around = [each for loop in barrier.loops() for each in (loop.guard, loop.goes_on)]
        if self._invariants.trace.traits(*around) & traits.INVOCATION:
            return 0
        return terms.both(guard, self._twins.of(guard), self._twins.same_subgroup)

    def _at_will(self, loop: Repeat, context: tuple[Expr, ...], whole: _Stretch) -> Iterator[Pair]:
        """Without a barrier, the two invocations may be in any two trips."""
        outside = set(self._invariants.conditions(loop))
        for event in flattened(loop.body):
            if isinstance(event, Access) and self._is_wanted(event):
                inside = [each for each in self._invariants.conditions(event) if each not in outside]
                whole.heads.append(self._side(event, inside))
        whole.tails.extend(whole.heads)
        written = {side.access.memory for side in whole.heads if side.access.writes}
        sides, other_trip = [side for side in whole.heads if side.access.memory in written], self._in_trip(loop, {})
        for at, side in enumerate(sides):
            yield from _crossed(sides[: at + 1], [side.changed(other_trip)], context)

    def _in_step(self, loop: Repeat, context: tuple[Expr, ...], whole: _Stretch) -> Iterator[Pair]:
        invariants, body = self._invariants, _Stretch([], [], [])
        yield from self._sequence(loop.body, context, invariants.facts(loop), body)
        (counter, loose), goes_on = invariants.trips(loop), invariants.of(loop.goes_on)
        starts: dict[Term, Expr] = {counter: 0}
        nexts = {counter: terms.add(counter, 1)}
        for copy, carried in loose.items():
            starts[copy], nexts[copy] = [
                as_number(invariants.of(each)) for each in invariants.trace.sources[carried].operands
            ]
        first, following = self._in_trip(loop, starts), self._in_trip(loop, nexts)
        tails = [side.given(goes_on) for side in body.tails]
        yield from _crossed(tails, [side.changed(following) for side in body.heads], context)
        whole.barriers.extend(map(first, body.barriers))
        whole.heads.extend(side.changed(first) for side in body.heads)
        next_barriers = list(map(following, body.barriers))
        whole.tails.extend(_beyond(body.tails, [terms.both(goes_on, each) for each in next_barriers]))
        if not any(_implies(conjuncts(goes_on), guard) for guard in body.barriers):
            # Whole trips may pass without a barrier.
            far = self._in_trip(loop, {})
            is_far = terms.at_least(far(counter), terms.add(counter, 2))
            heads = [side.changed(far).given(is_far) for side in body.heads]
            yield from _crossed(
                _beyond([side.given(following(goes_on)) for side in tails], next_barriers), heads, context
            )
            later = [side.given(terms.at_least(counter, 1), first(goes_on)) for side in body.heads]
            whole.heads.extend(_beyond(later, whole.barriers))

    def _in_trip(self, loop: Repeat, given: dict[Term, Expr]) -> Change:
        """Puts a term into another trip, in which all that is not given has values of its own."""
        values = dict(given)

        def change(term: Expr) -> Expr:
            for variable in sorted(terms.variables_of(term), key=terms.serial_of):
                if variable not in values and self._invariants.is_within(variable, loop):
                    values[variable] = self._invariants.copy(variable, loop.loop)
            return substituted(term, {each: values[each] for each in terms.variables_of(term) if each in values})

        return change


def _crossed(tails: Sequence[Side], heads: Sequence[Side], context: tuple[Expr, ...]) -> Iterator[Pair]:
    for later in heads:
        for earlier in tails:
            if may_conflict(earlier.access, later.access):
                passed = (*earlier.passed, *later.passed)
                if not (earlier.is_stopped_by(passed) or later.is_stopped_by(passed)):
                    yield Pair(earlier, later, context)
