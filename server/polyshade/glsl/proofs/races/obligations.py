"""Tries to prove a trace free of races, overruns and divergent barriers, and lists what stays open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from polyshade.glsl.proofs import intervals
from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Access, Barrier, Event, Index, Site, Trace, flattened
from polyshade.glsl.proofs.races.footprints import Footprints
from polyshade.glsl.proofs.races.invariants import Invariants
from polyshade.glsl.proofs.races.pairs import Pair, Pairing
from polyshade.glsl.proofs.races.twins import Twins, deciding_parts
from polyshade.glsl.proofs.solver.boxes import restricted
from polyshade.glsl.proofs.solver.emptiness import EMPTY, Solution, solve
from polyshade.glsl.proofs.solver.linearising import Linearising
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import range_of
from polyshade.glsl.proofs.terms.rewriting import simplified, without_overflow
from polyshade.glsl.proofs.terms.terms import Expr
from polyshade.glsl.symbols import Variable
from polyshade.source.pacing import paced
from polyshade.source.records import NamedTuple

_PAIRING_STEPS = 250_000
_PAIR = 8
_QUESTION = 150
_POINTS_IN_A_STEP = 60
_OPEN_PAIRS = 150
_QUESTIONS = 400
_FAILURES = 12
"""Once so many questions of one kind are open, isl is asked no more of them."""
_ALIKE = 12
"""So many open pairs are kept for two places, which unrolled loops repeat."""
_UNASKED = Solution(False, {})
_OUT_OF_BUDGET = Solution(False, {}, "the budget for questions is spent")


class Open(NamedTuple):
    """What is not proven."""

    event: Event
    conditions: tuple[Expr, ...]
    """For it to go wrong."""
    solution: Solution
    pair: Pair | None = None


class Prover:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.invariants = Invariants(trace)
        self.twins = Twins(self.invariants)
        self.footprints = Footprints(trace)
        self.events = list(flattened(trace.events))
        self.accesses = [event for event in self.events if isinstance(event, Access)]
        self.overwritten: set[Variable] = set()
        """Two invocations may store to one element of these, so that it matters what they store."""
        self.written = dict.fromkeys(access.memory for access in self.accesses if access.writes)
        self._steps = 0
        self._questions = _QUESTIONS
        self._solutions: dict[tuple[Expr, ...], Solution] = {}

    @property
    def steps(self) -> int:
        """The work so far. A step of any kind takes about as long as one of the symbolic run."""
        self._steps += self.trace.pool.take_work()
        return self._steps + self.footprints.work // _POINTS_IN_A_STEP

    def solve(self, conditions: tuple[Expr, ...], with_isl: bool = True) -> Solution:
        if conditions not in self._solutions:
            self._questions -= 1
            self._steps += _QUESTION
            if self._questions < 0:
                return _OUT_OF_BUDGET
            if not with_isl:
                return solve(conditions, with_isl)
            self._solutions[conditions] = solve(conditions)
        return self._solutions[conditions]

    def open_indexes(self) -> list[Open]:
        found: list[Open] = []
        failed: set[Site] = set()
        for event in paced(self.events):
            if isinstance(event, Index) and not intervals.is_within(terms.span_of(event.value), (0, event.length - 1)):
                conditions = self.invariants.conditions(event)
                known = self.footprints.known(conditions)
                value = simplified(self.invariants.of(event.value), known)
                if known.is_impossible or intervals.is_within(range_of(value, known), (0, event.length - 1)):
                    continue
                outside = terms.either(terms.less(value, 0), terms.at_least(value, event.length))
                # What bears on the index alone is often enough, and makes a small box.
                near = (outside, *restricted(conditions, terms.variables_of(value)))
                if solve(near, with_isl=False).is_empty:
                    continue
                whole = (outside, *conditions)
                solution = _UNASKED if event.site in failed else self.solve(whole, len(failed) < _FAILURES)
                if not solution.is_empty:
                    failed.add(event.site)
                    found.append(Open(event, whole, solution))
        return found

    def open_barriers(self) -> list[Open]:
        found = []
        for event in paced(self.events):
            if isinstance(event, Barrier) and event.kind == "workgroup":
                failures = (self._divergence(event, *step) for step in self._steps_to(event))
                if failure := next(filter(None, failures), None):
                    found.append(failure)
        return found

    def _steps_to(self, barrier: Barrier) -> list[tuple[Expr, tuple[Expr, ...]]]:
        """Each condition on the way to it that may differ by invocation, with what holds when that is tested."""
        steps: list[tuple[Expr, tuple[Expr, ...]]] = []
        context: tuple[Expr, ...] = ()
        for loop in barrier.loops():
            steps.append((loop.guard, context))
            context = (*self.invariants.conditions(loop), *self.invariants.facts(loop))
            steps.append((loop.goes_on, context))
        steps.append((barrier.guard, context))
        return [step for step in steps if self.trace.traits(step[0]) & traits.VARYING]

    def _divergence(self, barrier: Barrier, test: Expr, context: tuple[Expr, ...]) -> Open | None:
        test, other = self.invariants.of(test), self.twins.of
        conditions = (test, terms.negation(other(test)), *context, *map(other, context))
        solution = self.solve(conditions)
        if not solution.is_empty:
            known = self.footprints.known(())
            affine = Linearising(known)
            plain = [without_overflow(each, known) for each in [*map(affine.of, conditions), *affine.facts]]
            solution = EMPTY if self.solve(tuple(plain)).is_empty else solution
        return None if solution.is_empty else Open(barrier, conditions, solution)

    def open_pairs(
        self,
        memories: Collection[Variable],
        is_wanted: Callable[[Pair], bool] = lambda _: True,
        ignored: Callable[[Barrier], bool] = lambda _: False,
        most: int = _OPEN_PAIRS,
        with_isl: bool = True,
    ) -> tuple[list[Open], bool]:
        """Also tells whether those are all. `ignored` are barriers to do without. It stops once `most` are open."""
        found: dict[tuple[Access, Access], Open] = {}
        failed: set[tuple[Site, Site]] = set()
        alike = Counter[object]()
        limit = self.steps + (_PAIRING_STEPS if any(map(is_shared, memories)) else _PAIRING_STEPS // 8)
        for pair in paced(Pairing(self.twins, lambda each: each.memory in memories, ignored).pairs()):
            self._steps += _PAIR
            if self.steps > limit or len(found) >= most:
                return list(found.values()), False
            a, b = pair.earlier.access, pair.later.access
            places = a.site, b.site, a.statement, b.statement
            if (a, b) in found or alike[places] >= _ALIKE or not is_wanted(pair):
                continue
            own = [(*pair.context, *side.conditions) for side in (pair.earlier, pair.later)]
            if not self.footprints.may_meet([pair.earlier.address, pair.later.address], own):
                continue
            if a.kind == b.kind == "write":
                self.overwritten.add(a.memory)
            conditions = self._race_conditions(pair, own)
            is_asked = (a.site, b.site) not in failed
            solution = self.solve(conditions, with_isl and len(failed) < _FAILURES) if is_asked else _UNASKED
            if not solution.is_empty:
                failed.add((a.site, b.site))
                alike[places] += 1
                found[a, b] = Open(b, conditions, solution, pair)
        return list(found.values()), True

    def _race_conditions(self, pair: Pair, own: Sequence[tuple[Expr, ...]]) -> tuple[Expr, ...]:
        earlier, later, other = pair.earlier, pair.later, self.twins.of
        meet = [terms.equal(x, other(y)) for x, y in zip(earlier.address, later.address, strict=False)]
        passed = [terms.negation(guard) for guard in (*earlier.passed, *map(other, later.passed))]
        conditions = (*meet, self.twins.distinct, self._differ(pair), *passed, *own[0], *map(other, own[1]))
        return (*conditions, *self.twins.agreements(terms.variables_of(*conditions)))

    def _differ(self, pair: Pair) -> Expr:
        """Two stores of the same value are no race."""
        a, b = pair.earlier, pair.later
        if (a.access.kind, a.access.stored, len(a.address)) != (b.access.kind, b.access.stored, len(b.address)):
            return 1
        deciding = deciding_parts(self.trace, a.access)
        if not deciding.is_enough or (deciding.needs_same_trip and a is not b):
            return 1
        same = [terms.equal(x, self.twins.of(y)) for x, y in zip(a.parts, b.parts, strict=True)]
        return terms.negation(terms.both(*same))
