"""What a piece of code may change or do, read off its nodes."""

from __future__ import annotations

from operator import or_
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import (
    ASSIGNMENTS,
    STEPS,
    Aggregate,
    Binary,
    Branch,
    Invalid,
    Loop,
    Node,
    Selection,
    Switch,
    Symbol,
    Unary,
)
from polyshade.glsl.proofs.flow.storage import is_shared, root_of
from polyshade.glsl.symbols import Function, Variable
from polyshade.source.cache import derived
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

ENDING_CALLS = frozenset({"EmitMeshTasksEXT", "ignoreIntersectionNV", "terminateRayNV", "reportIntersectionEXT",
                          "reportIntersectionNV", "abortEXT"})  # fmt: skip
_SYNCHRONISING = ("barrier", "controlBarrier", "subgroup", "ballot", "shuffle", "anyInvocation", "allInvocations",
                  "readInvocation", "readFirst", "anyThread", "allThreads", "coopMat", "minInvocations",
                  "maxInvocations", "addInvocations", "swizzleInvocations", "writeInvocation", "mbcnt")  # fmt: skip
_NO_LOOKUPS = ("textureSize", "textureQuery", "textureSamples", "textureFootprint", "sparseTexelsResident")
ORDINARY_BRANCHES = frozenset({"return", "break", "continue", "case", "default"})


def is_lookup(function: Function) -> bool:
    """Whether it is a built-in that reads texels through a sampler."""
    name = function.name
    reads = name.startswith(("texture", "texel", "shadow", "sparseTex")) and function.is_builtin
    return reads and not name.startswith(_NO_LOOKUPS)


def may_synchronise(function: Function) -> bool:
    return function.is_builtin and function.name.startswith(_SYNCHRONISING)


def outputs(call: Aggregate) -> list[Node]:
    parameters = call.function.parameters if call.function else ()
    return [item for item, at in zip(call.items, parameters, strict=False) if at.qualifiers.storage in ("out", "inout")]


def memory_argument(call: Aggregate) -> Node | None:
    """What a built-in works on in place: the target of an atomic function, an image, or an array for a matrix."""
    function = call.function
    if function is None or not function.is_builtin or not call.items:
        return None
    if function.name.startswith(("atomic", "imageLoad", "imageStore", "imageAtomic")):
        return call.items[0]
    is_cooperative = function.name.startswith("coop")
    return next((each for each in call.arguments if each.type.element), None) if is_cooperative else None


class Effects:
    """Of some nodes, without looking into the functions that they call."""

    def __init__(self, *nodes: Node | None) -> None:
        self.writes: dict[Variable, list[Node]] = {}
        self.reads: set[Variable] = set()
        self.calls: list[Function] = []
        self.branches: set[str] = set()
        self.is_unchecked = False
        """Some of it may do anything."""
        pending = [node for node in nodes if node]
        while pending:
            node = pending.pop()
            if isinstance(node, Symbol):
                self.reads.add(node.variable)
                continue
            if isinstance(node, Binary):
                if node.op in ASSIGNMENTS:
                    self._write(node.left, node)
            elif isinstance(node, Aggregate):
                if node.op == "call" and node.function:
                    self.calls.append(node.function)
                    for item in outputs(node):
                        self._write(item, node)
            elif isinstance(node, Unary):
                if node.op in STEPS:
                    self._write(node.operand, node)
            elif isinstance(node, Branch):
                self.branches.add(node.kind)
            elif isinstance(node, Invalid) and node.may_act:
                self.is_unchecked = True
                for part in node.parts:
                    self._write(part, node)
            pending += node.children

    def _write(self, target: Node, node: Node) -> None:
        variable = root_of(target)
        if variable:
            self.writes.setdefault(variable, []).append(node)

    @property
    def calls_user(self) -> bool:
        return any(not function.is_builtin for function in self.calls)

    @property
    def cooperates(self) -> bool:
        waits = any(may_synchronise(function) or function.name.startswith("atomic") for function in self.calls)
        return waits or any(map(is_shared, self.reads))


def loop_effects(loop: Loop) -> Effects:
    return Effects(loop.condition, loop.body, loop.expression)


def steady_updates(loop: Loop) -> list[Binary | Unary]:
    """The assignments to whole variables that run exactly once in each complete trip, in their order."""
    found: list[Binary | Unary] = []

    def visit(node: Node) -> bool:
        """Whether what follows the node still runs in every complete trip."""
        if isinstance(node, (Loop, Selection, Switch, Branch)):
            return isinstance(node, Loop) or "continue" not in Effects(node).branches
        children = node.children[:1] if isinstance(node, Binary) and node.op in ("&&", "||") else node.children
        for child in children:
            if not visit(child):
                return False
        if isinstance(node, (Binary, Unary)) and node.modifies_state and isinstance(node.children[0], Symbol):
            found.append(node)
        return True

    for part in loop.children:
        if part is not loop.init and part is not loop.expression:
            visit(part)
    if loop.expression:
        visit(loop.expression)
    return found


def _acts(function: Function) -> bool:
    """Whether it is a built-in that is called for what it does."""
    return function.is_builtin and (function.returns.basic == "void" or "atomic" in function.name.lower())


class CallEffects(NamedTuple):
    """Of a call, with the calls that it makes."""

    written: frozenset[Variable]
    """Globals only."""
    ends: bool
    """It may end the invocation."""
    acts: bool
    """It calls a built-in for its effect."""
    cooperates: bool
    """It touches shared memory, or may wait for other invocations."""


@derived
def _own_effects(item: Checked) -> CallEffects:
    assert item.body
    effects = Effects(item.body.node)
    ends = bool(effects.branches - ORDINARY_BRANCHES) or any(call.name in ENDING_CALLS for call in effects.calls)
    written = frozenset(variable for variable in effects.writes if variable.kind in ("global", "builtin"))
    return CallEffects(written, ends, any(map(_acts, effects.calls)), effects.cooperates)


class Callees:
    """Looks up the bodies of functions and remembers which, since a result holds only while they stay the same."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.seen: dict[Function, Checked | None] = {}
        self._effects: dict[Function, CallEffects | None] = {}

    def definition(self, function: Function) -> Checked | None:
        item = self.seen[function] = self._unit.body_of(function)
        return item

    def body(self, function: Function) -> Checked | None:
        """Only if it has no errors."""
        item = self.definition(function)
        return item if item and item.body and item.body.is_sound else None

    def reachable(self, root: Checked) -> list[Checked]:
        """The function, those that it calls, and so on."""
        found, pending = {root: None}, [root]
        while pending:
            for item in map(self.definition, pending.pop().callees):
                if item and item not in found:
                    found[item] = None
                    pending.append(item)
        return list(found)

    def effects(self, function: Function) -> CallEffects | None:
        """`None` if it may do anything."""
        if function not in self._effects:
            self._effects[function] = None
            item = self.body(function)
            if item is None:
                return None
            own = _own_effects(item)
            for callee in item.callees:
                inner = self.effects(callee)
                if inner is None:
                    return None
                own = CallEffects(*map(or_, own, inner))
            self._effects[function] = own
        return self._effects[function]


def side_effect(node: Node, callees: Callees) -> str:
    """What the expression does beside giving a value, as in `changes 'i'`; empty if nothing is known."""
    effects = Effects(node)
    written = [variable.name for variable in effects.writes]
    acting = []
    for function in effects.calls:
        inner = None if function.is_builtin else callees.effects(function)
        written += sorted(variable.name for variable in inner.written) if inner else ()
        if _acts(function) or (inner and (inner.ends or inner.acts)):
            acting.append(function.name)
    return f"changes '{written[0]}'" if written else f"calls '{acting[0]}', which has an effect" if acting else ""
