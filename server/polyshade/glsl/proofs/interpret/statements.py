"""Runs statements: both sides of each branch, under the condition that leads there."""

from __future__ import annotations

from polyshade.glsl.checked import Body
from polyshade.glsl.nodes import Aggregate, Binary, Branch, Loop, Node, Selection, Switch, Symbol
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.interpret.calls import Calls
from polyshade.glsl.proofs.interpret.machine import Fork, State, Value, as_term
from polyshade.glsl.proofs.interpret.variables import folded
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.terms import Expr
from polyshade.glsl.symbols import Variable
from polyshade.glsl.types import ERROR


class Statements(Calls):
    def __init__(self, callees: Callees, budget: int) -> None:
        super().__init__(callees, budget)
        self.breaks: list[State] = []
        self.continues: list[State] = []
        self.returns: list[State] = []
        self.endings: list[Expr] = []
        """Where the whole invocation ends."""
        self.result: Variable | None = None
        """Holds what the inlined function returns."""

    def run(self, node: Node | None) -> None:
        if node is None or not self.is_live:
            return
        if isinstance(node, Aggregate) and node.op == "sequence":
            for statement in node.items:
                self.statement(statement)
        elif isinstance(node, Aggregate) and node.op == "declaration":
            for item in node.items:
                self.declare(item)
        elif isinstance(node, Selection) and not node.is_ternary:
            self._if(node)
        elif isinstance(node, Loop):
            self.run(node.init)
            self.loop(node)
        elif isinstance(node, Switch):
            self._switch(node)
        elif isinstance(node, Branch):
            self._branch(node)
        elif not (isinstance(node, Aggregate) and node.op == "prototype"):
            self.value(node)

    def statement(self, node: Node) -> None:
        """One of those between a pair of braces."""
        self.run(node)

    def declare(self, item: Node) -> None:
        if isinstance(item, Symbol):
            self.assign(item.variable, self.undefined(item.variable.type, item.variable.name))
        elif isinstance(item, Binary) and isinstance(item.left, Symbol):
            if folded(item.left) is None:
                value = self.value(item.right)
                self.assign(item.left.variable, None if item.right.type is ERROR else value)
        else:
            self.value(item)

    def _if(self, node: Node | None) -> None:
        """A chain of `else if` is followed without recursion."""
        forks: list[tuple[Fork, State]] = []
        while isinstance(node, Selection) and not node.is_ternary and self.is_live:
            fork = self.split(self.truth(node.condition))
            self.run(node.if_true)
            forks.append((fork, self.turn(fork)))
            node = node.if_false
        self.run(node)
        for fork, first in reversed(forks):
            self.rejoin(fork, first)

    def condition(self, loop: Loop) -> Expr:
        test = loop.condition
        if isinstance(test, Aggregate) and test.op == "declaration" and isinstance(test.items[0], Binary):
            test = test.items[0]
        if isinstance(test, Binary) and test.op == "initialize":
            self.declare(test)
            test = test.left
        return self.truth(test) if test else 1

    def go_on_if(self, condition: Expr) -> None:
        """The others leave the loop."""
        if (leaving := terms.both(self.reach, terms.negation(condition))) != 0:
            self.breaks.append(State(leaving, dict(self.values)))
        self.reach = terms.both(self.reach, condition)

    def trip(self, loop: Loop) -> None:
        """The body, the step, and the test of a `do` loop."""
        outer, self.continues = self.continues, []
        before, jumps = self.reach, len(self.breaks) + len(self.returns) + len(self.endings)
        self.run(loop.body)
        self.join(self.continues)
        self.continues = outer
        if jumps == len(self.breaks) + len(self.returns) + len(self.endings):
            self.reach = before
        self.run(loop.expression)
        if loop.type == "do-while" and self.is_live:
            self.go_on_if(self.condition(loop))

    def may_end(self) -> None:
        ends = as_term(self.unknown("bool"))
        self.endings.append(terms.both(self.reach, ends))
        self.reach = terms.both(self.reach, terms.negation(ends))

    def _branch(self, node: Branch) -> None:
        if node.kind == "demote":
            self.may_end()
            return
        if node.expression:
            value = self.value(node.expression)
            if self.result:
                self.assign(self.result, None if node.expression.type is ERROR else value)
        targets = {"break": self.breaks, "continue": self.continues, "return": self.returns}
        if self.reach != 0 and node.kind in targets:
            targets[node.kind].append(self.state())
        elif self.reach != 0:
            self.endings.append(self.reach)
        self.reach = 0

    def _switch(self, node: Switch) -> None:
        selector = self.integer(node.selector)
        entry, jumps = self.state(), len(self.continues) + len(self.returns) + len(self.endings)
        matches: dict[Node, Expr] = {
            label: as_term(self.apply("==", "bool", selector, self.integer(label.expression)))
            for label in node.body.items
            if isinstance(label, Branch) and label.kind == "case" and label.expression
        }
        self.reach = 0
        otherwise = terms.negation(terms.either(*matches.values()))
        outer, self.breaks = self.breaks, []
        has_default = False
        for statement in node.body.items:
            if isinstance(statement, Branch) and statement.kind in ("case", "default"):
                has_default |= statement.kind == "default"
                self.join([State(terms.both(entry.reach, matches.get(statement, otherwise)), dict(entry.values))])
            else:
                self.run(statement)
        self.join(self.breaks)
        if not has_default:
            self.join([State(terms.both(entry.reach, otherwise), entry.values)])
        self.breaks = outer
        if jumps == len(self.continues) + len(self.returns) + len(self.endings):
            self.reach = entry.reach

    def inline(self, body: Body, arguments: list[Value]) -> list[Value]:
        """Runs a function as `call` asks."""
        parameters = [item.variable for item in body.node.items if isinstance(item, Symbol)]
        if len(parameters) == len(arguments):
            for parameter, argument in zip(parameters, arguments, strict=True):
                is_output = parameter.qualifiers.storage == "out"
                self.assign(parameter, self.undefined(parameter.type, parameter.name) if is_output else argument)
        result = Variable("", body.function.returns, "local")
        self.assign(result, self.undefined(result.type, ""))
        outer, before, endings = (self.returns, self.result), self.reach, len(self.endings)
        self.returns, self.result = [], result
        self.run(body.node.items[-1])
        self.join(self.returns)
        self.returns, self.result = outer
        if endings == len(self.endings):
            self.reach = before
        results = [self.values.pop(variable, None) for variable in (result, *parameters)]
        for variable in body.locals:
            self.values.pop(variable, None)
        return results if len(parameters) == len(arguments) else results[:1]
