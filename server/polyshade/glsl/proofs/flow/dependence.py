"""Follows values from their sources through assignments, branches and calls, to find what depends on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Binary, Branch, Loop, Node, Selection, Switch, Symbol, Unary
from polyshade.glsl.proofs.flow.effects import Callees, outputs
from polyshade.glsl.proofs.flow.storage import is_private, root_of
from polyshade.glsl.proofs.interpret.machine import OutOfBudget
from polyshade.glsl.symbols import Function, Variable

_BUDGET = 300_000
_LOCAL_JUMPS = ("break", "continue")


class Link(NamedTuple):
    """A place that a dependence passes, with the one before it. The first is the source."""

    item: Checked
    node: Node
    name: str
    earlier: Link | None


Links = dict[Variable, Link]
Source = Callable[[Variable | Function], bool]


class _Outer(NamedTuple):
    """What was set aside at the start of a loop, switch or call, which the jumps of `kinds` leave."""

    kinds: tuple[str, ...]
    control: Link | None
    left: dict[str, Link]
    jumped: dict[str, Links]


class Flow:
    """One walk from a function through all that it calls. Without `through_memory`, only private variables carry."""

    def __init__(self, callees: Callees, root: Checked, is_source: Source, through_memory: bool = True) -> None:
        self.stored: set[Node] = set()
        """The right sides of assignments that depend on a source."""
        self.conditions: dict[Node, tuple[Checked, Link]] = {}
        """Those of branches and loops that depend on a source."""
        self.arguments: dict[Aggregate, tuple[Checked, Node, Link]] = {}
        """For each call of a built-in, the first such argument."""
        self.guarded: dict[Aggregate, tuple[Checked, Link]] = {}
        """The calls of built-ins that run or not depending on a source."""
        self._callees, self._is_source, self._stack = callees, is_source, [root]
        self._through_memory = through_memory
        self._links: Links = {}
        self._control: Link | None = None
        """The condition that leads here from the start of the innermost loop, switch or call."""
        self._around: list[_Outer] = []
        self._left: dict[str, Link] = {}
        """By kind, the condition under which a jump took some runs away."""
        self._jumped: dict[str, Links] = {}
        self._written: list[tuple[Variable, Node, Checked]] = []
        self._result: Link | None = None
        self._budget = _BUDGET
        assert root.body
        with suppress(OutOfBudget):
            self._visit(root.body.node.items[-1])

    def _visit(self, node: Node | None) -> Link | None:
        self._budget -= 1
        if self._budget < 0:
            raise OutOfBudget
        if node is None or getattr(node, "value", None) is not None or getattr(node, "op", "") == "length":
            return None
        if isinstance(node, Symbol):
            variable = node.variable
            return self._link(node, variable.name, None) if self._is_source(variable) else self._links.get(variable)
        if isinstance(node, Selection):
            return self._either(self._condition(node.condition), node.if_true, node.if_false)
        if isinstance(node, Binary) and node.op in ("&&", "||"):
            return self._either(self._visit(node.left), node.right, None)
        if isinstance(node, Aggregate) and node.op == "call" and node.function:
            return self._call(node, node.function)
        if isinstance(node, (Binary, Unary)) and (node.modifies_state or node.op == "initialize"):
            is_replaced = node.op in ("=", "initialize") and isinstance(node.children[0], Symbol)
            target, value = self._all(node.children[is_replaced:-1]), self._visit(node.children[-1])
            if value:
                self.stored.add(node.children[-1])
            return self._assign(node.children[0], value or target)
        if isinstance(node, Loop):
            self._loop(node)
        elif isinstance(node, Switch):
            self._switch(node)
        elif isinstance(node, Branch):
            self._jump(node)
        else:
            return self._all(node.children)
        return None

    def _all(self, nodes: Iterable[Node]) -> Link | None:
        links = [self._visit(node) for node in nodes]
        return next(filter(None, links), None)

    def _link(self, node: Node, name: str, earlier: Link | None) -> Link:
        return Link(self._stack[-1], node, name, earlier)

    def _assign(self, target: Node, link: Link | None) -> Link | None:
        variable = root_of(target)
        if variable and (self._through_memory or is_private(variable)):
            self._written.append((variable, target, self._stack[-1]))
            if link:
                self._links[variable] = link if link.name == variable.name else self._link(target, variable.name, link)
            elif isinstance(target, Symbol):
                self._links.pop(variable, None)
        return link

    def _condition(self, node: Node | None) -> Link | None:
        link = self._visit(node)
        if node and link:
            self.conditions.setdefault(node, (self._stack[-1], link))
        return link

    def _steered(self, link: Link | None, since: int) -> None:
        """What was written under a condition depends on it afterwards."""
        if link:
            self._budget -= (len(self._written) - since) // 8
            for variable, target, item in self._written[since:]:
                self._links.setdefault(variable, Link(item, target, variable.name, link))

    def _merge(self, other: Links) -> None:
        self._budget -= len(other) // 8
        self._links = other | self._links

    def _either(self, link: Link | None, a: Node, b: Node | None) -> Link | None:
        control, before, since = self._control, dict(self._links), len(self._written)
        self._control = link or control
        first = self._visit(a)
        before, self._links = self._links, before
        second = self._visit(b)
        self._control = control
        self._merge(before)
        self._steered(link, since)
        return link or first or second

    def _cause(self, kind: str) -> Link | None:
        """Why only some runs get here from the start of what a jump of this kind leaves; with none, of the shader."""
        causes = [self._control, *[link for left, link in self._left.items() if left in _LOCAL_JUMPS or not kind]]
        for outer in reversed(self._around):
            if kind in outer.kinds:
                break
            causes += [outer.control, *outer.left.values()]
        return next(filter(None, causes), None)

    def _jump(self, node: Branch) -> None:
        value = self._visit(node.expression)
        if node.kind == "demote":
            return
        self._result = self._result or value
        if cause := self._cause(node.kind):
            self._left.setdefault(node.kind, cause)
        self._jumped[node.kind] = self._links | self._jumped.get(node.kind, {})
        self._links = {}

    def _set_aside(self, *kinds: str) -> None:
        left = {kind: self._left.pop(kind) for kind in kinds if kind in self._left}
        jumped = {kind: self._jumped.pop(kind) for kind in kinds if kind in self._jumped}
        self._around.append(_Outer(kinds, self._control, left, jumped))
        self._control = None

    def _land(self, kind: str, since: int) -> Link | None:
        self._merge(self._jumped.pop(kind, {}))
        link = self._left.pop(kind, None)
        self._steered(link, since)
        return link

    def _restore(self) -> None:
        outer = self._around.pop()
        self._control = outer.control
        self._left |= outer.left
        self._jumped |= outer.jumped

    def _loop(self, node: Loop) -> None:
        self._visit(node.init)
        self._set_aside(*_LOCAL_JUMPS)
        since, size = len(self._written), None
        while size != (size := (len(self._links), len(self._left))):
            before = dict(self._links)
            for part in (node.body, node.condition) if node.type == "do-while" else (node.condition, node.body):
                if part is node.body:
                    trip = len(self._written)
                    self._visit(part)
                    self._land("continue", trip)
                elif link := self._condition(part):
                    self._left.setdefault("break", link)
            self._visit(node.expression)
            self._merge(before)
        self._land("break", since)
        self._restore()

    def _switch(self, node: Switch) -> None:
        link = self._condition(node.selector)
        self._set_aside("break")
        self._control, entry, since = link, dict(self._links), len(self._written)
        for statement in node.body.items:
            if isinstance(statement, Branch) and statement.kind in ("case", "default"):
                self._merge(entry)
            else:
                self._visit(statement)
        self._merge(entry)
        self._land("break", since)
        self._steered(link, since)
        self._restore()

    def _call(self, node: Aggregate, function: Function) -> Link | None:
        links = [self._visit(argument) for argument in node.items]
        item = None if function.is_builtin else self._callees.body(function)
        if item and item.body and item not in self._stack:
            return self._enter(node, item, links)
        only_written = [at for at, each in enumerate(function.parameters) if each.qualifiers.storage == "out"]
        first = next(((node.items[at], link) for at, link in enumerate(links) if link and at not in only_written), None)
        if first:
            self.arguments.setdefault(node, (self._stack[-1], *first))
        if guard := self._cause(""):
            self.guarded.setdefault(node, (self._stack[-1], guard))
        result = self._link(node, f"{function.name}()", None) if self._is_source(function) else first and first[1]
        for target in outputs(node):
            self._assign(target, result)
        return result

    def _enter(self, node: Aggregate, item: Checked, links: list[Link | None]) -> Link | None:
        assert item.body
        parameters = [each for each in item.body.node.items if isinstance(each, Symbol)]
        pairs = list(zip(parameters, node.items, links, strict=True)) if len(parameters) == len(links) else []
        self._set_aside("return", *_LOCAL_JUMPS)
        since, result = len(self._written), self._result
        self._result = None
        self._stack.append(item)
        for parameter, _, link in pairs:
            self._assign(parameter, link if parameter.variable.qualifiers.storage != "out" else None)
        self._visit(item.body.node.items[-1])
        parted = self._land("return", since)
        self._stack.pop()
        self._restore()
        self._written[since:] = [write for write in self._written[since:] if write[0].kind == "global"]
        result, self._result = self._result or parted, result
        for parameter, argument, _ in pairs:
            link = self._links.pop(parameter.variable, None)
            if argument in outputs(node):
                self._assign(argument, link)
        for variable in item.body.locals:
            self._links.pop(variable, None)
        return result and self._link(node, f"{item.body.function.name}()", result)
