"""The facts of a function. Each loop is walked with a symbolic trip number, again if that shows a variable's rule."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Binary, Loop, Symbol, Unary
from polyshade.glsl.proofs.flow.effects import Callees, Effects, loop_effects, steady_updates
from polyshade.glsl.proofs.flow.reuse import kept
from polyshade.glsl.proofs.flow.storage import is_private
from polyshade.glsl.proofs.interpret.facts import Bounds, CallSite, FunctionFacts, IndexSite, LocalSize, LoopFacts
from polyshade.glsl.proofs.interpret.machine import OutOfBudget, State, Values, as_term
from polyshade.glsl.proofs.interpret.symbolic import Symbolic, is_tracked
from polyshade.glsl.proofs.loops import induction
from polyshade.glsl.proofs.loops.induction import Induction
from polyshade.glsl.proofs.loops.trips import count_trips
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import Reals, Scalar
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.proofs.terms.ranges import Known, assuming
from polyshade.glsl.proofs.terms.rewriting import simplified, substituted
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.symbols import Variable
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_DEEPEST = 16
_FLOAT_STEPS = 4096
_UNSURE_FLOAT_STEPS = 300

Plan = dict[tuple[Variable, int], Induction | None]
"""By variable and component; `None` where a rule was tried and did not hold."""


def facts_of(unit: Unit, item: Checked) -> FunctionFacts:
    size = unit.local_size
    return kept(unit, item, __name__, size, lambda callees: _found(callees, item, size))


def _found(callees: Callees, item: Checked, size: LocalSize) -> FunctionFacts:
    facts, body = FunctionFacts(), item.body
    if body is None or not body.is_sound:
        return facts
    walk = _Walk(callees, size, body.function.name == "main")
    with suppress(OutOfBudget):
        for parameter in body.node.items[:-1]:
            walk.declare(parameter)
        walk.run(body.node.items[-1])
        facts.is_complete = True
    for note in walk.notes[: walk.open_loops[0]] if walk.open_loops else walk.notes:
        if isinstance(note, IndexSite):
            facts.indexes[note.node] = note
        elif isinstance(note, CallSite):
            facts.calls.append(note)
        else:
            facts.loops[note.node] = note
    return facts


class _Trip(NamedTuple):
    """One walk through a loop. Its conditions count from the start of the trip."""

    first: Values
    last: Values
    going_on: Known | None
    """What is known at its end, if that can be reached."""
    condition: Expr
    tested: Values
    breaks: list[State]
    returns: Expr
    """When it leaves the function."""


class _Walk(Symbolic):
    def loop(self, node: Loop) -> None:
        effects, steering = loop_effects(node), Effects(node.condition).reads
        for variable in sorted(steering, key=lambda variable: variable.name):
            if variable not in self.values and is_private(variable) and variable.value is None:
                self.assign(variable, None)
        changed, entry, noted = self.changed_by(effects), self.state(), len(self.notes)
        loop = LoopFacts(node, self.scope(), self.pool.variable("counter", 0, NEVER))
        self.open_loops.append(noted)
        if len(self.open_loops) > _DEEPEST:
            raise OutOfBudget
        plan, reals = self._guess(loop, effects, changed)
        while True:
            del self.notes[noted:]
            loop.overflows = any(rule and rule.kind == "wrapping" for rule in plan.values())
            trip = self._trip(loop, {**entry.values, **reals}, [each for each in changed if each not in reals], plan)
            leaves = terms.either(trip.returns, *[state.reach for state in trip.breaks])
            last = count_trips(loop, terms.negation(trip.condition), leaves)
            loop.has_jump = leaves != 0
            self.spend(40)
            if not _revise(plan, loop, trip, entry.values, changed):
                break
        loop.index = _index(node, steering, plan)
        self.notes.append(loop)
        self.open_loops.pop()
        self._leave(loop, trip, last, entry, changed)

    def _guess(self, loop: LoopFacts, effects: Effects, changed: list[Variable]) -> tuple[Plan, Values]:
        """The plain steps that the text shows, which saves a walk, and the values of stepped floats."""
        plan: Plan = {}
        reals: Values = {}
        for update in steady_updates(loop.node):
            target = update.children[0]
            assert isinstance(target, Symbol)
            variable, type = target.variable, target.type
            is_shared_with_calls = variable.kind == "global" and effects.calls_user
            if variable not in changed or len(effects.writes[variable]) > 1 or is_shared_with_calls:
                continue
            start, step = self.values[variable][0], induction.constant_step(update) if type.is_integer else None
            if step is not None and type.is_scalar:
                plan[variable, 0] = induction.stepping(as_term(start), step, loop.counter, type.basic)
            elif isinstance(start, float) and (values := self._stepped(loop.node, variable, update, changed)):
                reals[variable] = (Reals(loop.counter, values),)
        return plan, reals

    def _stepped(
        self, node: Loop, variable: Variable, update: Binary | Unary, changed: list[Variable]
    ) -> tuple[float, ...]:
        """The values of a float at the start of each trip, if the loop's condition ends them or they settle."""
        test = Effects(node.condition)
        if variable not in test.reads or test.calls_user or Effects(update).calls_user:
            return ()
        entry, needed = self.values, test.reads | Effects(update).reads
        fixed = {each: value for each, value in entry.items() if each in needed and each not in changed}
        in_test = variable in test.writes
        value, values, limit = entry[variable][0], list[float](), _FLOAT_STEPS
        with self.aside():
            while isinstance(value, float) and len(values) < limit and values[-1:] != [value]:
                values.append(value)
                self.values = {**fixed, variable: (value,)}
                if node.type == "do-while" and not in_test:
                    self.value(update)
                goes_on = self.condition(node)
                if node.type != "do-while" and not in_test:
                    self.value(update)
                if goes_on == 0:
                    break
                limit = limit if goes_on == 1 else _UNSURE_FLOAT_STEPS
                value = self.values[variable][0]
        self.values = entry
        return tuple(values) if values[-1:] == [value] else ()

    def _trip(self, loop: LoopFacts, values: Values, changed: list[Variable], plan: Plan) -> _Trip:
        outer = self.context, self.current, self.in_condition, self.breaks, self.returns, self.endings
        self.values, self.reach, self.current = values, 1, loop
        self.breaks, self.returns, self.endings = [], [], []
        self.forget(changed)
        self.context = loop.entry.known
        for (variable, component), rule in plan.items():
            if rule:
                old = values[variable]
                values[variable] = (*old[:component], rule.value, *old[component + 1 :])
                self.context = assuming(induction.supposition(rule), self.context)
        first, node = dict(values), loop.node
        self.in_condition = True
        condition = 1 if node.type == "do-while" else self.condition(node)
        tested = dict(self.values)
        self.context, self.in_condition = assuming(condition, self.context), False
        self.trip(node)
        returns = terms.either(*self.endings, *[state.reach for state in self.returns])
        going_on = None if self.reach == 0 or condition == 0 else self.known
        trip = _Trip(first, self.values, going_on, condition, tested, self.breaks, returns)
        self.context, self.current, self.in_condition, self.breaks, self.returns, self.endings = outer
        return trip

    def _leave(self, loop: LoopFacts, trip: _Trip, last: Bounds, entry: State, changed: list[Variable]) -> None:
        def at_last(scalar: Scalar) -> Expr | None:
            if not last.is_exact or last.most == NEVER or not isinstance(scalar, (int, Term)):
                return None
            if not all(each is loop.counter or loop.is_fixed(each) for each in terms.variables_of(scalar)):
                return None
            return simplified(substituted(scalar, {loop.counter: last.most}), loop.entry.known)

        self.reach, self.values = 1, trip.tested
        if last.is_exact:
            self.join([State(terms.both(trip.condition, state.reach), state.values) for state in trip.breaks])
        final, self.reach, self.values = self.values, entry.reach, entry.values
        self.forget(changed)
        for variable in changed:
            if variable.type.is_integer and variable in final and terms.span_of(last.most)[1] < NEVER:
                parts = [at_last(part) for part in final[variable]]
                if None not in parts:
                    self.values[variable] = tuple(parts)
        if trip.returns != 0 or last.least == NEVER:
            returned = at_last(terms.both(trip.condition, trip.returns))
            if returned is None:
                self.may_end()
            else:
                self.endings.append(terms.both(self.reach, returned))
                self.reach = terms.both(self.reach, terms.negation(returned))


def _revise(plan: Plan, loop: LoopFacts, trip: _Trip, entry: Values, changed: list[Variable]) -> bool:
    """Weakens the rules that did not hold, or else adds those that the walk showed. Tells whether any changed."""
    if trip.going_on is None:
        # There is one trip at most, so every variable has its first value.
        news: Plan = {
            (variable, at): Induction("closed", as_term(part), variable.type.basic)
            for variable in changed
            for at, part in enumerate(entry[variable])
            if variable.type.is_integer and (variable, at) not in plan and trip.condition != 0
        }
    else:
        going_on = trip.going_on
        news = {
            key: induction.weakened(rule)
            for key, rule in plan.items()
            if rule and not induction.holds(rule, loop, going_on)
        }
        news = news or _discovered(plan, loop, trip, entry, changed)
    plan.update(news)
    return bool(news)


def _discovered(plan: Plan, loop: LoopFacts, trip: _Trip, entry: Values, changed: list[Variable]) -> Plan:
    found: Plan = {}
    for variable in changed:
        if variable.type.is_integer and is_tracked(variable.type) and variable in trip.last:
            parts = zip(entry[variable], trip.first[variable], trip.last[variable], strict=True)
            for at, (start, before, after) in enumerate(parts):
                if (variable, at) not in plan and isinstance(before, Term):
                    rule = induction.recognised(as_term(start), before, as_term(after), loop, variable.type.basic)
                    if rule:
                        found[variable, at] = rule
    return found


def _index(node: Loop, steering: set[Variable], plan: Plan) -> tuple[str, Expr] | None:
    stepped = [(key, rule) for key, rule in plan.items() if rule]
    header = node.index.variable if node.index else None
    stepped.sort(
        key=lambda entry: (entry[0][0] is not header, isinstance(entry[1].value, int), entry[0][0] not in steering)
    )
    for (variable, at), rule in stepped:
        if variable in steering or node.condition is None or node.condition.value:
            return variable.name + (f".{'xyzw'[at]}" if variable.type.is_vector else ""), rule.value
    return None
