"""Runs statements on a `Machine`: both sides of each branch, under the condition that leads there."""

from __future__ import annotations

from functools import reduce

from polyshade.glsl.checked import Body
from polyshade.glsl.nodes import Aggregate, Binary, Branch, Loop, Node, Selection, Switch, Symbol
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.interpret.expressions import Expressions
from polyshade.glsl.proofs.interpret.machine import S, State, Value
from polyshade.glsl.symbols import Variable


class Statements(Expressions[S]):
    def __init__(self, callees: Callees, budget: int) -> None:
        super().__init__(callees, budget)
        self.breaks: list[State[S]] = []
        self.continues: list[State[S]] = []
        self.returns: list[State[S]] = []
        self.endings: list[S] = []
        """Where the whole invocation ends."""
        self._result: Variable | None = None

    def run(self, node: Node | None) -> None:
        if node is None or (self.reach == 0 and not self.walks_dead_code):
            return
        if isinstance(node, Aggregate) and node.op == "sequence":
            for statement in node.items:
                self.run(statement)
        elif isinstance(node, Aggregate) and node.op == "declaration":
            for item in node.items:
                self.declare(item)
        elif isinstance(node, Selection) and not node.is_ternary:
            self.fork(self.scalar(node.condition), lambda: self.run(node.if_true), lambda: self.run(node.if_false))
        elif isinstance(node, Loop):
            self.run(node.init)
            self.loop(node)
        elif isinstance(node, Switch):
            self._switch(node)
        elif isinstance(node, Branch):
            self._branch(node)
        elif not (isinstance(node, Aggregate) and node.op == "prototype"):
            self.value(node)

    def declare(self, item: Node) -> None:
        if isinstance(item, Symbol):
            self.assign(item.variable, None)
        elif isinstance(item, Binary) and isinstance(item.left, Symbol) and item.left.variable.value is None:
            self.assign(item.left.variable, self.value(item.right))

    def condition(self, loop: Loop) -> S:
        test = loop.condition
        if isinstance(test, Aggregate) and test.op == "declaration" and isinstance(test.items[0], Binary):
            test = test.items[0]
        if isinstance(test, Binary) and test.op == "initialize":
            self.declare(test)
            test = test.left
        return self.scalar(test) if test else self.constant(1, "bool")

    def trip(self, loop: Loop) -> None:
        """The body and the step."""
        outer, self.continues = self.continues, []
        before, jumps = self.reach, len(self.breaks) + len(self.returns) + len(self.endings)
        self.run(loop.body)
        self.join(self.continues)
        self.continues = outer
        if jumps == len(self.breaks) + len(self.returns) + len(self.endings):
            self.reach = before
        self.run(loop.expression)

    def may_end(self) -> None:
        ends = self.unknown("bool")
        self.endings.append(self.both(self.reach, ends))
        self.reach = self.both(self.reach, self.negation(ends))

    def _branch(self, node: Branch) -> None:
        if node.kind == "demote":
            self.may_end()
            return
        if node.expression:
            value = self.value(node.expression)
            if self._result:
                self.assign(self._result, value)
        targets = {"break": self.breaks, "continue": self.continues, "return": self.returns}
        if self.reach != 0 and node.kind in targets:
            targets[node.kind].append(self.state())
        elif self.reach != 0:
            self.endings.append(self.reach)
        self.reach = self.constant(0, "bool")

    def _switch(self, node: Switch) -> None:
        selector = self.scalar(node.selector)
        entry, jumps = self.state(), len(self.continues) + len(self.returns) + len(self.endings)
        matches: dict[Node, S] = {
            label: self.apply("==", "bool", selector, self.scalar(label.expression))
            for label in node.body.items
            if isinstance(label, Branch) and label.kind == "case" and label.expression
        }
        self.reach = self.constant(0, "bool")
        otherwise = self.negation(reduce(self.either, matches.values(), self.reach))
        outer, self.breaks = self.breaks, []
        has_default = False
        for statement in node.body.items:
            if isinstance(statement, Branch) and statement.kind in ("case", "default"):
                has_default |= statement.kind == "default"
                self.join([State(self.both(entry.reach, matches.get(statement, otherwise)), dict(entry.values))])
            else:
                self.run(statement)
        self.join(
            self.breaks if has_default else [*self.breaks, State(self.both(entry.reach, otherwise), entry.values)]
        )
        self.breaks = outer
        if jumps == len(self.continues) + len(self.returns) + len(self.endings):
            self.reach = entry.reach

    def inline(self, body: Body, arguments: list[Value[S]]) -> list[Value[S]]:
        """Runs a function as `call` asks."""
        parameters = [item.variable for item in body.node.items if isinstance(item, Symbol)]
        if len(parameters) == len(arguments):
            for parameter, argument in zip(parameters, arguments, strict=True):
                self.assign(parameter, argument)
        result = Variable("", body.function.returns, "local")
        outer, before, endings = (self.returns, self._result), self.reach, len(self.endings)
        self.returns, self._result = [], result
        self.run(body.node.items[-1])
        self.join(self.returns)
        self.returns, self._result = outer
        if endings == len(self.endings):
            self.reach = before
        results = [self.values.pop(variable, None) for variable in (result, *parameters)]
        for variable in body.locals:
            self.values.pop(variable, None)
        return results if len(parameters) == len(arguments) else results[:1]
