"""The one walk over control flow. It carries a state along every path, and joins the states where paths meet."""

from __future__ import annotations

from typing import Generic, TypeVar

from polyshade.glsl.nodes import Aggregate, Branch, Loop, Node, Selection, Switch, Symbol, Typed
from polyshade.glsl.proofs.flow.conditions import cases_cover_all, has_default, is_entered, is_label, truth

State = TypeVar("State")
Value = TypeVar("Value")

_STEPS = 150_000


class _OutOfSteps(Exception):
    pass


class Landing(Generic[State]):
    """Where the jumps of some kind arrive."""

    def __init__(self, kind: str, depth: int, decisions: int, since: int) -> None:
        self.kind = kind
        self.depth = depth
        self.decisions = decisions
        """How many were open at its start."""
        self.since = since
        self.state: State | None = None


class Decision(Generic[Value]):
    """A condition that has parted the runs. It is open until all of them have met again."""

    def __init__(self, condition: Node, value: Value, since: int) -> None:
        self.condition = condition
        self.value = value
        self.since = since
        """The length of `Paths.writes` when the runs parted."""
        self.is_in_branch = True
        self.awaits: set[int] = set()
        """The depths of the landings to which some of its runs jumped."""


class Paths(Generic[State, Value]):
    """States are never changed in place. `None` is the state of code that no path reaches."""

    trusts_constants = True
    """Otherwise every condition may go both ways, as it would with other values for the constants."""

    def __init__(self, state: State, nothing: Value) -> None:
        self.state: State | None = state
        self.nothing = nothing
        """The value of what is not evaluated."""
        self.decisions: list[Decision[Value]] = []
        self.writes: list[Node] = []
        """The targets of assignments so far, for those who keep them."""
        self._landings: list[Landing[State]] = [Landing("end", 0, 0, 0)]
        self._steps = _STEPS

    def join(self, a: State, b: State) -> State:
        """Equal to `a` if `b` adds nothing."""
        raise NotImplementedError

    def widen(self, a: State, b: State) -> State:
        """A join that ends a loop's repeats in a few rounds."""
        return self.join(a, b)

    def evaluate(self, node: Node) -> Value:
        """An expression or a declaration."""
        return self.nothing

    def decide(self, condition: Typed) -> tuple[Value, State | None]:
        """Leaves the state in which the condition holds, and gives the one in which it does not."""
        value = self.evaluate(condition)
        known, state = truth(condition) if self.trusts_constants else None, self.state
        self.state = None if known is False else state
        return value, None if known else state

    def heeds(self, condition: Node, value: Value) -> bool:
        """Whether to keep this condition among the `decisions`."""
        return False

    def rejoin(self, decision: Decision[Value], since: int) -> None:
        """Runs that the decision parted have met; `writes[since:]` may have been made by only some."""

    def leave(self, jump: Branch, value: Value) -> None:
        """Called for a `return`, while the state is still that before it."""

    def pass_over(self, statement: Node, after: Node | None) -> None:
        """Called for a statement that no path reaches, with the one before it in its block."""

    def follow(self, block: Node) -> bool:
        """Runs a function's body. If that takes too many steps, as deep nests can, nothing found may be used."""
        try:
            self.run_to_return(block)
        except _OutOfSteps:
            return False
        return True

    def run_to_return(self, block: Node) -> Decision[Value] | None:
        """Gives a decision on which it depends where the function returns, if there is one."""
        landing = self._expect("return")
        self.run(block)
        parted = next((one for one in self.decisions if landing.depth in one.awaits), None)
        self._land(landing)
        return parted

    def spend(self, steps: int = 1) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _OutOfSteps

    def joined(self, a: State | None, b: State | None) -> State | None:
        return b if a is None or a is b else a if b is None else self.join(a, b)

    def run(self, node: Node | None) -> Value:
        if node is None:
            return self.nothing
        if self.state is None:
            self.pass_over(node, None)
        elif isinstance(node, Aggregate) and node.op == "sequence":
            self._sequence(node, None)
        elif isinstance(node, Selection):
            self.choose(node)
        elif isinstance(node, Loop):
            self._loop(node)
        elif isinstance(node, Switch):
            self._switch(node)
        elif isinstance(node, Branch):
            self._jump(node)
        else:
            return self.evaluate(node)
        return self.nothing

    def choose(self, node: Selection) -> list[Value]:
        """Runs an `if` or `?:` with its whole chain of `else`. Gives the values of the conditions and branches."""
        values: list[Value] = []
        opened = []
        after: State | None = None
        rest: Node | None = node
        while isinstance(rest, Selection) and rest.is_ternary == node.is_ternary and self.state is not None:
            value, otherwise = self.decide(rest.condition)
            opened.append(self.open(rest.condition, value))
            values += value, self.evaluate(rest.if_true) if node.is_ternary else self.run(rest.if_true)
            after, self.state, rest = self.joined(after, self.state), otherwise, rest.if_false
        values.append(self.evaluate(rest) if rest and node.is_ternary else self.run(rest))
        self.state = self.joined(after, self.state)
        self.close(opened)
        return values

    def open(self, condition: Node, value: Value) -> Decision[Value] | None:
        self.spend()
        if not self.heeds(condition, value):
            return None
        self.spend(len(self.decisions) // 16)
        decision = next((one for one in self.decisions if one.condition is condition), None)
        if decision is None:
            self.decisions.append(decision := Decision(condition, value, len(self.writes)))
        decision.is_in_branch = True
        return decision

    def close(self, opened: list[Decision[Value] | None]) -> None:
        for decision in filter(None, reversed(opened)):
            decision.is_in_branch = False
            if not decision.awaits:
                self.decisions.remove(decision)
            if self.state is not None:
                self.rejoin(decision, decision.since)

    def _sequence(self, node: Aggregate, entry: State | None) -> None:
        """`entry` is the state at each label of a `switch`."""
        before = None
        for statement in node.items:
            if entry is not None and is_label(statement):
                self.state = self.joined(self.state, entry)
            elif self.state is None:
                self.pass_over(statement, before)
            elif not isinstance(statement, Symbol):  # `x;` does nothing with x
                self.run(statement)
            before = statement

    def _expect(self, kind: str) -> Landing[State]:
        self._landings.append(Landing(kind, len(self._landings), len(self.decisions), len(self.writes)))
        return self._landings[-1]

    def _send(self, state: State | None, landing: Landing[State]) -> None:
        if state is not None:
            landing.state = self.joined(landing.state, state)
            for decision in self.decisions[landing.decisions :]:
                if decision.is_in_branch or max(decision.awaits) > landing.depth:
                    decision.awaits.add(landing.depth)

    def _land(self, landing: Landing[State]) -> None:
        self._landings.pop()
        self.state = self.joined(self.state, landing.state)
        for decision in self.decisions[landing.decisions :]:
            if landing.depth in decision.awaits:
                decision.awaits.remove(landing.depth)
                if not decision.awaits and not decision.is_in_branch:
                    self.decisions.remove(decision)
                if self.state is not None:
                    self.rejoin(decision, landing.since if landing.kind == "break" else decision.since)

    def _jump(self, node: Branch) -> None:
        if node.kind == "demote" or is_label(node):
            return
        if node.kind == "return":
            self.leave(node, self.run(node.expression))
        landing = next((one for one in reversed(self._landings) if one.kind == node.kind), self._landings[0])
        self._send(self.state, landing)
        self.state = None

    def _switch(self, node: Switch) -> None:
        value = self.evaluate(node.selector)
        opened = self.open(node.selector, value)
        landing, entry = self._expect("break"), self.state
        self.state = None
        self._sequence(node.body, entry)
        if not (has_default(node) or (self.trusts_constants and cases_cover_all(node))):
            self.state = self.joined(self.state, entry)
        self._land(landing)
        self.close([opened])

    def _loop(self, loop: Loop) -> None:
        """The first trip is taken alone, since its test may be known; then the others, until they add nothing."""
        self.run(loop.init)
        landing = self._expect("break")
        entry, repeated = self.state, None
        if loop.type != "do-while":
            self._test(loop, landing, is_entered(loop) if self.trusts_constants else None)
        while True:
            decisions = len(self.decisions)
            trip = self._expect("continue")
            self.run(loop.body)
            self._land(trip)
            if self.state is not None:
                self.run(loop.expression)
            if self.state is None:
                break
            covered = entry if repeated is None else repeated
            is_known = self.joined(covered, self.state) == covered and len(self.decisions) == decisions
            self.state = repeated = self.state if repeated is None else self.widen(repeated, self.state)
            self._test(loop, landing, None)
            if self.state is None or (is_known and len(self.decisions) == decisions):
                break
        self.state = None
        self._land(landing)

    def _test(self, loop: Loop, landing: Landing[State], known: bool | None) -> None:
        self.spend()
        if loop.condition is None or self.state is None:
            return
        value, leaving = self.decide(loop.condition)
        opened = self.open(loop.condition, value)
        self._send(None if known else leaving, landing)
        if opened:
            opened.awaits.add(landing.depth)
            opened.is_in_branch = False
        if known is False:
            self.state = None
