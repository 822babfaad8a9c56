"""Follows values from their sources through assignments, branches and calls, to find what depends on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Binary, Branch, Node, Symbol, Typed
from polyshade.glsl.proofs.flow.conditions import chained
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.flow.evaluation import Evaluation
from polyshade.glsl.proofs.flow.paths import Decision
from polyshade.glsl.proofs.flow.storage import is_private, root_of
from polyshade.glsl.symbols import Function, Variable
from polyshade.source.records import NamedTuple

_DEEPEST_CALLS = 64


class Link(NamedTuple):
    """A place that a dependence passes, with the one before it. The first is the source."""

    item: Checked
    node: Node
    name: str
    earlier: Link | None


Links = dict[Variable, Link]
Source = Callable[[Variable | Function], bool]


class Flow(Evaluation[Links, Link | None]):
    """One walk from a function through all that it calls. Without `through_memory`, only private variables carry."""

    def __init__(self, callees: Callees, root: Checked, is_source: Source, through_memory: bool = True) -> None:
        super().__init__({}, None)
        self.conditions: dict[Node, tuple[Checked, Link]] = {}
        """Those of branches and loops that depend on a source."""
        self.arguments: dict[Aggregate, tuple[Checked, Node, Link]] = {}
        """For each call of a built-in, the first such argument."""
        self.indexes: dict[Binary, tuple[Checked, Link]] = {}
        self.guarded: dict[Aggregate, tuple[Checked, Link]] = {}
        """The calls of built-ins that run or not depending on a source."""
        self._callees, self._is_source, self._stack = callees, is_source, [root]
        self._through_memory = through_memory
        self._result: Link | None = None
        self._operands_of_logic: set[Node] = set()
        assert root.body
        self.follow(root.body.node.items[-1])

    def join(self, a: Links, b: Links) -> Links:
        self.spend(len(b) // 8)
        return a if b.keys() <= a.keys() else b | a

    def shortcut(self, node: Node) -> tuple[Link | None] | None:
        return (None,) if isinstance(node, Typed) and node.value is not None else None

    def read(self, symbol: Symbol, state: Links) -> Link | None:
        variable = symbol.variable
        return self._link(symbol, variable.name, None) if self._is_source(variable) else state.get(variable)

    def write(self, target: Node, value: Link | None, state: Links) -> Links:
        variable = root_of(target)
        if variable is None or not (self._through_memory or is_private(variable)):
            return state
        if value:
            self.spend(len(state) // 32)
            return state | {
                variable: value if value.name == variable.name else self._link(target, variable.name, value)
            }
        if isinstance(target, Symbol) and variable in state:
            return {other: link for other, link in state.items() if other is not variable}
        return state

    def operate(self, node: Node, operands: Sequence[Link | None]) -> Link | None:
        if isinstance(node, Binary) and (right := operands[-1]):
            if node.op == "index":
                self.indexes.setdefault(node, (self._stack[-1], right))
            elif node.modifies_state or node.op == "initialize":
                return right
        return next(filter(None, operands), None)

    def decide(self, condition: Typed) -> tuple[Link | None, Links | None]:
        if isinstance(condition, Binary) and condition.op in ("&&", "||"):
            self._operands_of_logic.update(chained(condition))
        return super().decide(condition)

    def heeds(self, condition: Node, value: Link | None) -> bool:
        if value and condition not in self._operands_of_logic:
            self.conditions.setdefault(condition, (self._stack[-1], value))
        return value is not None

    def rejoin(self, decision: Decision[Link | None], since: int) -> None:
        """What was written under a condition depends on it afterwards."""
        assert self.state is not None
        self.spend((len(self.writes) - since) // 8)
        steered = {
            variable: self._link(
                target if self._is_here(variable) else decision.condition, variable.name, decision.value
            )
            for target in self.writes[since:]
            if (variable := root_of(target)) and (self._through_memory or is_private(variable))
        }
        self.state = steered | self.state

    def leave(self, jump: Branch, value: Link | None) -> None:
        self._result = self._result or value

    def call(self, node: Aggregate, arguments: list[Link | None]) -> Link | None:
        function = node.function
        assert function
        item = None if function.is_builtin else self._callees.body(function)
        if item and item not in self._stack and len(self._stack) < _DEEPEST_CALLS:
            return self._enter(node, item, arguments)
        first = next(((argument, link) for argument, link in zip(node.items, arguments, strict=True) if link), None)
        if first:
            self.arguments.setdefault(node, (self._stack[-1], *first))
        if guard := self.decisions and self.decisions[-1].value:
            self.guarded.setdefault(node, (self._stack[-1], guard))
        result = self._link(node, f"{function.name}()", None) if self._is_source(function) else first and first[1]
        arguments[:] = [result] * len(arguments)
        return result

    def _enter(self, node: Aggregate, item: Checked, arguments: list[Link | None]) -> Link | None:
        assert item.body
        parameters = [each for each in item.body.node.items if isinstance(each, Symbol)]
        parameters = parameters if len(parameters) == len(arguments) else []
        since, outer_result = len(self.writes), self._result
        self._result = None
        self._stack.append(item)
        for parameter, link in zip(parameters, arguments, strict=False):
            self.assign(parameter, link)
        parted = self.run_to_return(item.body.node.items[-1])
        self._stack.pop()
        result, self._result = self._result or (parted.value if parted else None), outer_result
        self.writes[since:] = [one for one in self.writes[since:] if (root := root_of(one)) and root.kind == "global"]
        if (state := self.state) is not None:
            arguments[: len(parameters)] = [state.get(parameter.variable) for parameter in parameters]
            gone = {*item.body.locals, *(parameter.variable for parameter in parameters)}
            self.state = {variable: link for variable, link in state.items() if variable not in gone}
        return result and self._link(node, f"{item.body.function.name}()", result)

    def _link(self, node: Node, name: str, earlier: Link | None) -> Link:
        return Link(self._stack[-1], node, name, earlier)

    @staticmethod
    def _is_here(variable: Variable) -> bool:
        """A global may have been written in another function, whose offsets are not this one's."""
        return variable.kind in ("local", "parameter")
