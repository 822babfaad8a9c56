"""Takes the walk over control flow into expressions: in the order in which they run, without recursion in chains."""

from __future__ import annotations

from collections.abc import Sequence

from polyshade.glsl.nodes import ASSIGNMENTS, STEPS, Aggregate, Binary, Node, Selection, Symbol, Typed, Unary
from polyshade.glsl.proofs.flow.conditions import chained
from polyshade.glsl.proofs.flow.paths import Paths, State, Value
from polyshade.glsl.symbols import Variable

_NOT_CHAINED = frozenset({*ASSIGNMENTS, "initialize", "&&", "||"})


class Evaluation(Paths[State, Value]):
    def shortcut(self, node: Node) -> tuple[Value] | None:
        """The value of an expression that need not be entered."""
        return None

    def read(self, symbol: Symbol, state: State) -> Value:
        return self.nothing

    def write(self, target: Node, value: Value, state: State) -> State:
        return state

    def declare(self, variable: Variable, state: State) -> State:
        """For one without an initializer."""
        return state

    def operate(self, node: Node, operands: Sequence[Value]) -> Value:
        """For a `?:`, the operands are each condition and its branch in turn, and then the last branch."""
        return self.nothing

    def assume(self, condition: Typed, holds: bool, state: State) -> State:
        return state

    def is_read(self, parameter: Variable) -> bool:
        return parameter.qualifiers.storage != "out"

    def is_written(self, parameter: Variable) -> bool:
        return parameter.qualifiers.storage in ("out", "inout")

    def call(self, node: Aggregate, arguments: list[Value]) -> Value:
        """It leaves in `arguments` what the call writes to each."""
        result = self.operate(node, arguments)
        arguments[:] = [result] * len(arguments)
        return result

    def evaluate(self, node: Node) -> Value:
        chain: list[Binary] = []
        while self.state is not None:
            self.spend()
            if known := self.shortcut(node):
                value = known[0]
            elif isinstance(node, Binary) and node.op not in _NOT_CHAINED:
                chain.append(node)
                node = node.left
                continue
            else:
                value = self._operand(node, self.state)
            for link in reversed(chain):
                value = self.operate(link, (value, self.evaluate(link.right)))
            return value
        return self.nothing

    def decide(self, condition: Typed) -> tuple[Value, State | None]:
        if isinstance(condition, Unary) and condition.op == "!":
            value, holding = self.decide(condition.operand)
            self.state, otherwise = holding, self.state
            return self.operate(condition, (value,)), otherwise
        if isinstance(condition, Binary) and condition.op in ("&&", "||"):
            return self._decide_in_turn(condition)
        value, otherwise = super().decide(condition)
        self.state = None if self.state is None else self.assume(condition, True, self.state)
        return value, None if otherwise is None else self.assume(condition, False, otherwise)

    def assign(self, target: Node, value: Value) -> Value:
        if self.state is not None:
            self.writes.append(target)
            self.state = self.write(target, value, self.state)
        return value

    def _decide_in_turn(self, condition: Binary) -> tuple[Value, State | None]:
        values, opened = [], []
        settled: State | None = None
        for operand in chained(condition):
            value, otherwise = self.decide(operand)
            if condition.op == "||":
                self.state, otherwise = otherwise, self.state
            settled = self.joined(settled, otherwise)
            values.append(value)
            opened.append(self.open(operand, value))
        self.close(opened)
        if condition.op == "||":
            self.state, settled = settled, self.state
        return self.operate(condition, values), settled

    def _operand(self, node: Node, state: State) -> Value:
        if isinstance(node, Symbol):
            return self.read(node, state)
        if isinstance(node, Selection):
            return self.operate(node, self.choose(node))
        if isinstance(node, Binary) and node.op in ("&&", "||"):
            value, otherwise = self.decide(node)
            self.state = self.joined(self.state, otherwise)
            return value
        if isinstance(node, Binary) and node.op in ("=", "initialize"):
            value = self.evaluate(node.right)
            return self.assign(node.left, self.operate(node, (*self._indexes(node.left), value)))
        if isinstance(node, Unary) and node.op == "length":
            return self.operate(node, ())
        if isinstance(node, Aggregate) and node.op == "call" and node.function:
            return self._call(node, node.function.parameters)
        if isinstance(node, Aggregate) and node.op in ("declaration", "prototype"):
            return self._declaration(node)
        value = self.operate(node, [self.evaluate(child) for child in node.children])
        is_update = isinstance(node, (Binary, Unary)) and (node.op in ASSIGNMENTS or node.op in STEPS)
        return self.assign(node.children[0], value) if is_update else value

    def _declaration(self, node: Aggregate) -> Value:
        value = self.nothing
        for item in node.items:
            if not isinstance(item, Symbol):
                value = self.evaluate(item)
            elif self.state is not None:
                self.state = self.declare(item.variable, self.state)
        return value

    def _indexes(self, target: Node) -> list[Value]:
        """Evaluates what a target reads to find its place."""
        values = []
        while isinstance(target, Unary) or (isinstance(target, Binary) and target.op == "index"):
            if isinstance(target, Binary):
                values.append(self.operate(target, (self.nothing, self.evaluate(target.right))))
            target = target.children[0]
        return values

    def _call(self, node: Aggregate, parameters: Sequence[Variable]) -> Value:
        arguments = []
        for position, argument in enumerate(node.items):
            if position >= len(parameters) or self.is_read(parameters[position]):
                arguments.append(self.evaluate(argument))
            else:
                self._indexes(argument)
                arguments.append(self.nothing)
        result = self.call(node, arguments)
        for parameter, argument, value in zip(parameters, node.items, arguments, strict=False):
            if self.is_written(parameter):
                self.assign(argument, value)
        return result
