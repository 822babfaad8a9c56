"""What a proof may know of the values that loops carry: a closed form in the number of the trip, or an interval."""

from __future__ import annotations

from polyshade.glsl.proofs import intervals
from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Barrier, Event, Repeat, Source, Trace
from polyshade.glsl.proofs.loops import induction
from polyshade.glsl.proofs.loops.exits import first_trip
from polyshade.glsl.proofs.loops.induction import Induction
from polyshade.glsl.proofs.replay.values import Values
from polyshade.glsl.proofs.replay.worlds import Recipe, World
from polyshade.glsl.proofs.solver.emptiness import conjuncts, knowing
from polyshade.glsl.proofs.terms import columns, terms
from polyshade.glsl.proofs.terms.algebra import Scalar, as_number
from polyshade.glsl.proofs.terms.ranges import MODEST, WIDE, Known, assuming, modest, range_of
from polyshade.glsl.proofs.terms.rewriting import approximated, simplified, substituted, subterms, without_overflow
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.scalars import limits
from polyshade.source.records import NamedTuple

_MOST_TRIPS = 1 << 32
_ROUNDS = 2
_STEPPED = 16
_DEEPEST_TRIAL = 2
"""Each loop of a nest that is tried on its own settles all those inside once more."""
_PICKING = ("subgroupBroadcast", "subgroupShuffle", "subgroupMin", "subgroupMax", "readFirstInvocation")


class Trips(NamedTuple):
    counter: Term
    loose: dict[Term, Term]
    """For each variable of a proof that has no closed form, the carried value that it stands for."""


class Invariants:
    def __init__(self, trace: Trace, depth: int = 0) -> None:
        self.trace = trace
        self._depth = depth
        self._meanings: dict[Term, Expr] = {}
        self._rewritten: dict[Term, Expr] = {}
        self._trips: dict[Repeat, Trips] = {}
        self._facts: dict[Repeat, tuple[Expr, ...]] = {}
        self._numbers = Values(trace, World(Recipe((0,), 0), 0))

    def of(self, scalar: Scalar) -> Expr:
        """An integer of the trace, with what is known put in."""
        assert isinstance(scalar, (int, Term))
        if isinstance(scalar, Term) and scalar not in self._rewritten:
            self._rewritten[scalar] = self._outside(scalar, None)
        return scalar if isinstance(scalar, int) else self._rewritten[scalar]

    def conditions(self, event: Event) -> tuple[Expr, ...]:
        """All that holds when it happens."""
        outer = self.conditions(event.loop) + self.facts(event.loop) if event.loop else ()
        return conjuncts(*outer, self.of(event.guard))

    def facts(self, loop: Repeat) -> tuple[Expr, ...]:
        """A trip begins only if the one before it went on. The loop's condition says as much, but a jump does not."""
        if loop not in self._facts:
            counter = self.trips(loop).counter
            steady = approximated(self.of(loop.goes_on), lambda atom: self._is_steady(atom, loop), True)
            before = substituted(steady, {counter: terms.add(counter, -1)}) if loop.has_jump else 1
            self._facts[loop] = conjuncts(terms.either(terms.at_least(0, counter), before))
        return self._facts[loop]

    def trips(self, loop: Repeat) -> Trips:
        if loop not in self._trips:
            self._trips[loop] = self._settled(loop)
        return self._trips[loop]

    def copy(self, variable: Term, loop: Repeat | None, span: Range | None = None) -> Term:
        """Another unknown with the same traits."""
        copy = variable.pool.variable(variable.role, *(span or (variable.low, variable.high)), variable.name)
        self.trace.sources[copy] = Source("copy", loop, 0, (variable,))
        return copy

    def is_within(self, variable: Term, loop: Repeat) -> bool:
        """Whether it may have another value in each trip."""
        return variable not in self.trace.sources or loop.holds(self.trace.sources[variable].loop)

    def _on_entry(self, loop: Repeat) -> Known:
        """Without the `facts` of the loops around it, which may rest on how this one ends."""
        return knowing(conjuncts(*map(self.of, loop.guards())))

    def _is_steady(self, term: Expr, loop: Repeat) -> bool:
        counter = self.trips(loop).counter
        return all(each is counter or not self.is_within(each, loop) for each in terms.variables_of(term))

    def _outside(self, scalar: Scalar, loop: Repeat | None) -> Expr:
        """With what is known put in for all that does not change in the loop."""
        assert isinstance(scalar, (int, Term))
        meanings = {}
        for variable in sorted(terms.variables_of(scalar), key=terms.serial_of):
            if not (loop and self.is_within(variable, loop)) and (meaning := self._meaning(variable)) is not variable:
                meanings[variable] = meaning
        return substituted(scalar, meanings)

    def _meaning(self, variable: Term) -> Expr:
        if variable not in self._meanings:
            source = self.trace.source(variable)
            if source.kind == "carried" and source.loop:
                self.trips(source.loop)
            elif source.kind == "left":
                self._meanings[variable] = self._left(variable, source)
            elif source.kind == "computed" and self.trace.traits(variable) == traits.INVOCATION:
                self._meanings[variable] = self._by_lane(variable)
            elif isinstance(source.detail, Barrier):
                self._meanings[variable] = self._exchanged(variable, source.detail)
        return self._meanings.get(variable, variable)

    def _by_lane(self, variable: Term) -> Expr:
        """What the invocation's id alone decides, by whatever operations, is a table."""
        trace = self.trace
        if trace.source(variable).loop or any(
            trace.source(each).kind not in ("lane", "computed") for each in trace.closure([variable])
        ):
            return variable
        column = self._numbers.of(variable)
        if columns.has_tokens(column):
            return variable
        return terms.make("table", (trace.lane,), tuple(columns.each(column, trace.run.invocations)))

    def _exchanged(self, variable: Term, event: Barrier) -> Expr:
        control = [*event.guards(), *(loop.goes_on for loop in event.loops())]
        if event.function == "subgroupElect" and not self.trace.traits(*control) & traits.INVOCATION:
            return 0
        if event.function.startswith(_PICKING) and event.basic != "bool":
            given = event.operands[0][event.results.index(variable)]
            if not self.trace.traits(given) & traits.VARYING:
                return self.of(given)
        return variable

    def _left(self, variable: Term, source: Source) -> Expr:
        loop: Repeat = source.detail
        counter, value, goes_on = self.trips(loop).counter, self.of(source.operands[0]), self.of(loop.goes_on)
        known = self._on_entry(loop)
        if variable.high > 1 and self._is_steady(value, loop) and self._is_steady(goes_on, loop):
            last = first_trip(terms.negation(goes_on), counter, known, limit=0)
            if last is not None and terms.span_of(last)[1] <= _MOST_TRIPS and not _searches(last):
                return substituted(value, {counter: last})
        span = intervals.intersection(range_of(value, known), (variable.low, variable.high))
        return variable if intervals.is_empty(span) else self.copy(variable, source.loop, span)

    def _settled(self, loop: Repeat) -> Trips:
        entry = self._on_entry(loop)
        updates = {
            variable: [self._outside(operand, loop) for operand in self.trace.sources[variable].operands]
            for variable in loop.carried
            if isinstance(variable, Term)
        }
        goes_on, trial = self._outside(loop.goes_on, loop), self._counter(loop, _MOST_TRIPS)
        rules, inner = {}, None
        for variable, (start, following) in updates.items():
            basic = self.trace.sources[variable].detail
            is_nested = any(self.trace.source(each).kind == "left" for each in terms.variables_of(following))
            if is_nested and self._depth < _DEEPEST_TRIAL:
                inner = inner or self._for_inner_loops(loop)
                following = inner.of(self.trace.sources[variable].operands[1])
            step = terms.subtract(terms.unwrap(following, variable.low, variable.high), variable)
            if basic != "bool" and not any(self.is_within(each, loop) for each in terms.variables_of(step)):
                rules[variable] = induction.stepping(start, step, trial, basic)
            elif (value := _alternating(variable, start, as_number(following), trial)) is not None:
                rules[variable] = Induction("closed", value, basic)
        while True:
            known = _going_on(rules, goes_on, entry)
            failing = [variable for variable, rule in rules.items() if not _never_wraps(rule, trial, known)]
            if not failing:
                break
            for variable in failing:
                rules[variable] = induction.weakened(rules[variable]) or rules[variable]
        most = 0 if known.is_impossible or goes_on == 0 else range_of(trial, known)[1] + 1
        counter = self._counter(loop, max(most, 1))
        closed = {variable: rule.value for variable, rule in rules.items()}
        for variable, value in closed.items():
            self._meanings[variable] = substituted(value, {trial: counter})
        loose = {each: [substituted(part, closed) for part in updates[each]] for each in updates if each not in rules}
        found = Trips(counter, {})
        for variable, span in _intervals(loose, substituted(goes_on, closed), entry, known, most).items():
            self._meanings[variable] = copy = self.copy(variable, loop, span)
            found.loose[copy] = variable
        return found

    def _for_inner_loops(self, loop: Repeat) -> Invariants:
        """Gives the closed forms of the loops inside, for a loop of which nothing is known yet."""
        inner = Invariants(self.trace, self._depth + 1)
        inner._trips = {**self._trips, loop: Trips(self._counter(loop, _MOST_TRIPS), {})}
        inner._meanings, inner._facts = dict(self._meanings), {**self._facts, loop: ()}
        return inner

    def _counter(self, loop: Repeat, most: int) -> Term:
        counter = self.trace.pool.variable("counter", 0, most)
        self.trace.sources[counter] = Source("free", loop, 0)
        return counter


def _alternating(variable: Term, start: Expr, following: Expr, counter: Term) -> Expr | None:
    """The closed form of a value that goes back and forth between two numbers, as that of a double buffer does."""
    other = substituted(following, {variable: start})
    if isinstance(start, int) and isinstance(other, int) and substituted(following, {variable: other}) == start:
        return terms.add(start, terms.modulo(counter, 2), other - start)
    return None


def _searches(term: Expr) -> bool:
    return any(part.op == "first" for part in subterms(term))


def _going_on(rules: dict[Term, Induction], goes_on: Expr, entry: Known) -> Known:
    """What holds at the end of a trip that another follows, if the rules held so far."""
    known = entry
    for rule in rules.values():
        known = assuming(induction.supposition(rule), known)
    formula = substituted(goes_on, {variable: rule.value for variable, rule in rules.items()})
    formula = without_overflow(simplified(formula, known), known)
    return assuming(formula, assuming(formula, known))


def _never_wraps(rule: Induction, counter: Term, known: Known) -> bool:
    """A loop whose length depends on unknown values is taken to end before a variable overflows, if that is far off."""
    step = terms.linear(rule.value)[0].get(counter, 0)
    if rule.kind != "linear" or not step or known.is_impossible:
        return True
    following = terms.add(rule.value, step)
    if range_of(counter, known)[1] >= WIDE:
        known = assuming(terms.less(counter, MODEST), modest(following, known))
    (low, high), (least, most) = limits(rule.basic), range_of(following, known)
    return most <= high if step > 0 else low <= least


def _intervals(
    updates: dict[Term, list[Expr]], goes_on: Expr, entry: Known, going_on: Known, trips: int
) -> dict[Term, Range]:
    """Intervals that hold the first values, and the next values whenever they hold the present ones."""
    whole = {variable: (variable.low, variable.high) for variable in updates}
    first = {variable: range_of(start, entry) for variable, (start, _) in updates.items()}

    def following(spans: dict[Term, Range]) -> dict[Term, Range]:
        known = Known(going_on)
        for variable, (low, high) in spans.items():
            known.narrow(variable, 1, low)
            known.narrow(variable, -1, -high)
        known = assuming(goes_on, known)
        if known.is_impossible:
            return first
        found = {each: intervals.hull(first[each], range_of(update[1], known)) for each, update in updates.items()}
        return {each: intervals.intersection(span, whole[each]) for each, span in found.items()}

    # After n rounds the intervals hold the values of the first n + 1 trips.
    spans, rounds = first, 0
    while not all(intervals.is_within(span, spans[each]) for each, span in following(spans).items()):
        if rounds == trips:
            return spans
        rounds += 1
        grown = {each: intervals.hull(spans[each], span) for each, span in following(spans).items()}
        is_short = rounds <= _ROUNDS or trips <= _STEPPED
        spans = grown if is_short else {each: _widened(spans[each], grown[each], whole[each]) for each in spans}
    return {each: whole[each] if intervals.is_empty(span) else span for each, span in following(spans).items()}


def _widened(old: Range, new: Range, whole: Range) -> Range:
    return old[0] if new[0] == old[0] else 0 if new[0] >= 0 else whole[0], old[1] if new[1] == old[1] else whole[1]
