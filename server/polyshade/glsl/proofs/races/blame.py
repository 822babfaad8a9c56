"""Tells a fault of the shader from one that the host may well rule out. Only the first kind is worth a warning."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from polyshade.glsl.proofs.flow.storage import is_private, is_shared, root_of
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Access, Barrier, Event, Index, Repeat, Unknown, flattened
from polyshade.glsl.proofs.races.obligations import Open, Prover
from polyshade.glsl.proofs.races.pairs import Pair
from polyshade.glsl.proofs.solver.emptiness import conjuncts
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import Scalar
from polyshade.glsl.proofs.terms.ranges import range_of
from polyshade.glsl.proofs.terms.rewriting import approximated, simplified
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.scalars import operation

_GIVEN = traits.HOST | traits.DATA
_BOUNDED = 1 << 14
_NEAR = 4
_PACKED_FIELDS = (0xFF, 0xFFFF)


class Blame:
    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._trace = prover.trace

    def _traits(self, *values: Expr) -> int:
        """Of values, without the conditions that choose among them, and without the uniforms that cut up data."""
        found = 0
        for own in map(self._trace.traits, _summands(*values)):
            found |= own & ~traits.HOST if own & traits.DATA else own
        return found

    def excuse_for_race(self, pair: Pair) -> str:
        """Why a run with this race would prove nothing; empty if it would."""
        a, b = pair.earlier, pair.later
        differences = [
            terms.subtract(_unwrapped(x), self._prover.twins.of(_unwrapped(y)))
            for x, y in zip(a.address, b.address, strict=False)
        ]
        apart, is_buffer = self._traits(*differences), not is_shared(a.access.memory)
        if apart & traits.UNCHECKED or any(side.access.function.startswith("coop") for side in (a, b)):
            return "an index is not known"
        if apart & traits.DATA and (is_buffer or self._traits(*a.address) & self._traits(*b.address) & traits.DATA):
            if is_buffer or not self._is_counted_into(a.access, b.access):
                return "both indexes come from data"
        if apart & traits.HOST and (is_buffer or a.access.writes == b.access.writes or not self._is_bounded(pair)):
            return "an index rests on a uniform"
        if self._is_protocol(a.access, b.access):
            return "atomic functions or flags may order them"
        if a.access.writes and b.access.writes and self._is_search(a.access) and self._is_search(b.access):
            return "the data may let only one invocation write"
        if is_buffer and self._trace.traits(*a.access.guards(), *b.access.guards()) & traits.DATA:
            return "the data may keep them apart"
        return ""

    def nearby(self, race: Open) -> Open | None:
        """The race in the first workgroup and with small data, as far as nothing bounds these in its indexes.

        `None` if they must carry an index far off, as into the other half of a double buffer.
        """
        assert race.pair
        limits: list[Expr] = []
        for side, is_second in ((race.pair.earlier, False), (race.pair.later, True)):
            known = self._prover.footprints.known((*race.pair.context, *side.conditions))
            for each in _summands(*side.address):
                own = self._trace.traits(each)
                if own & (traits.DATA | traits.GROUP) and range_of(each, known)[1] >= _BOUNDED:
                    limit = terms.both(terms.at_least(each, 0), terms.less(each, 1 if own == traits.GROUP else _NEAR))
                    limits.append(self._prover.twins.of(limit) if is_second else limit)
        if not limits:
            return race
        conditions = (*limits, *race.conditions)
        solution = self._prover.solve(conditions)
        return None if solution.is_empty else race._replace(conditions=conditions, solution=solution)

    def _is_bounded(self, pair: Pair) -> bool:
        """Whether the code itself keeps the uniforms in its indexes small."""
        for side in (pair.earlier, pair.later):
            known = self._prover.footprints.known((*pair.context, *side.conditions))
            if not all(0 <= low <= high < _BOUNDED for low, high in (range_of(each, known) for each in side.address)):
                return False
        return True

    def _is_counted_into(self, a: Access, b: Access) -> bool:
        """An atomic function at an index from data shows that the author expects invocations to meet there."""
        data = [
            {each for each in terms.variables_of(*access.address) if self._trace.traits(each) & traits.DATA}
            for access in (a, b)
        ]
        return "atomic" in (a.kind, b.kind) and data[0] == data[1]

    def _origins(self, *values: Scalar) -> list[Access]:
        """The reads and atomic functions that these values come from."""
        details = [self._trace.source(each).detail for each in self._trace.closure(values)]
        return [each for each in details if isinstance(each, Access)]

    def _is_protocol(self, earlier: Access, later: Access) -> bool:
        """A lock, a flag, a turn that an atomic function gives out, or a read that only prepares one."""
        position = self._positions
        for origin in self._origins(*later.guards()) if self._trace.traits(*later.guards()) & traits.ATOMIC else ():
            is_lock = origin.function.endswith(("CompSwap", "Exchange"))
            if origin.kind == "atomic" and (is_lock or position[origin] > position[earlier]):
                return True
        for polls in self.waits.values():
            if any(each in polls and each.kind == "read" for each in (earlier, later)):
                return True
            if earlier in polls and later.kind == "write":
                return True
        return any(
            read.kind == "read" and atomic.kind == "atomic" and self._prepares(read, atomic)
            for read, atomic in ((earlier, later), (later, earlier))
        )

    def _prepares(self, read: Access, atomic: Access) -> bool:
        between = self._prover.events[self._positions[read] : self._positions[atomic]]
        is_parted = any(isinstance(each, Barrier) and each.kind == "workgroup" for each in between)
        return not is_parted and read in self._origins(*atomic.guards(), *atomic.stored)

    @cached_property
    def _positions(self) -> dict[Event, int]:
        return {event: at for at, event in enumerate(self._prover.events)}

    @cached_property
    def waits(self) -> dict[Repeat, list[Access]]:
        """The loops that may wait for another invocation, with the accesses by which they do."""
        found = {}
        for loop in self._prover.events:
            if (
                isinstance(loop, Repeat)
                and self._trace.traits(loop.goes_on) & traits.DATA
                and not self._has_own_share(loop)
            ):
                found[loop] = [each for each in self._origins(loop.goes_on) if self._polls(each, loop)]
        return {loop: polls for loop, polls in found.items() if polls}

    def _has_own_share(self, loop: Repeat) -> bool:
        """Whether it ends with the invocation's share of some work, whatever the others do."""
        own_tests = approximated(loop.goes_on, lambda test: not self._origins(test), True)
        return any(
            self._trace.traits(each) == traits.INVOCATION and each in loop.carried
            for each in terms.variables_of(own_tests)
        )

    def _polls(self, access: Access, loop: Repeat) -> bool:
        moves = any(loop.holds(self._trace.source(each).loop) for each in terms.variables_of(*access.address))
        qualifiers = access.memory.qualifiers.words | (access.memory.block or access.memory).qualifiers.words
        is_watching = access.kind == "atomic" or not qualifiers.isdisjoint({"volatile", "coherent"})
        has_barrier = any(isinstance(each, Barrier) and each.kind == "workgroup" for each in flattened(loop.body))
        return loop.holds(access.loop) and not has_barrier and (is_watching or not moves)

    def _is_search(self, access: Access) -> bool:
        """Whether the invocation's own data must equal something, or lie between two things, for it to write."""
        own = traits.DATA | traits.INVOCATION
        tests = [
            part
            for part in conjuncts(*access.guards())
            if any(self._trace.traits(each) & own == own for each in terms.variables_of(part))
        ]
        return len(tests) > 1 or any(map(self._is_equality, terms.variables_of(*tests)))

    def _is_equality(self, unknown: Unknown) -> bool:
        return self._trace.source(unknown).detail in (operation("==", "bool"), operation("!=", "bool"))

    def is_steered(self, event: Event, *indexes: Expr, given: int = _GIVEN) -> bool:
        """Whether a condition on the way compares what makes up these indexes with something that is given."""
        invariants = self._prover.invariants
        own = terms.variables_of(*map(invariants.of, indexes))
        control = [*event.guards(), *(loop.goes_on for loop in event.loops())]
        for part in conjuncts(*map(invariants.of, control)):
            variables = terms.variables_of(part)
            # A test of the global id lets whole workgroups pass.
            is_global = any(self._trace.source(each).kind == "group" for each in variables - own)
            steers = self._trace.traits(part) & (given & traits.GROUP if is_global else given)
            if steers and not self._sources(variables).isdisjoint(own):
                return True
        return False

    def _sources(self, variables: frozenset[Term]) -> set[Unknown]:
        """With what they are computed from, as a comparison of floats is."""
        computed = [each for each in variables if self._trace.source(each).kind == "computed"]
        return {
            *variables,
            *self._trace.closure(each for each in computed if not self._trace.traits(each) & traits.DATA),
        }

    def excuse_for_overrun(self, event: Index, is_first_group: bool) -> str:
        """Where the code bounds what it is given, and only just fails, the fault is its own."""
        given = _GIVEN if is_first_group else _GIVEN | traits.GROUP
        own, is_steered = self._traits(event.value), self.is_steered(event, event.value, given=given)
        if own & traits.UNCHECKED:
            return "it depends on text that is not checked"
        if not (is_steered or own & given):
            return ""
        known = self._prover.footprints.known(self._prover.invariants.conditions(event))
        low, high = range_of(_unwrapped(simplified(self._prover.invariants.of(event.value), known)), known)
        array = root_of(event.site.node)
        is_own = array is not None and (is_shared(array) or is_private(array))
        is_mask = high & (high + 1) == 0 and bool(own & _GIVEN)
        if low >= -1 and high <= event.length and (is_own or not is_mask) and (low >= 0 or not own & _GIVEN):
            return ""
        if array and is_shared(array) and not is_steered and is_mask and low >= 0 and high < 8 * event.length:
            if high not in _PACKED_FIELDS or self._is_stored_at(event):
                return ""
        return "it rests on data" if own & traits.DATA else "it rests on a uniform or on the number of workgroups"

    def _is_stored_at(self, index: Index) -> bool:
        node = index.site.node
        return any(
            each.writes and each.site.item is index.site.item and each.site.node.start == node.start
            for each in self._prover.accesses
        )


def _summands(*values: Expr) -> Iterator[Term]:
    """Of each side of a choice too."""
    pending = list(values)
    while pending:
        term = pending.pop()
        if isinstance(term, Term) and term.op in ("sum", "wrap", "select"):
            pending += term.args[term.op == "select" :]
        elif isinstance(term, Term):
            yield term


def _unwrapped(term: Expr) -> Expr:
    return term.args[0] if isinstance(term, Term) and term.op == "wrap" else term
