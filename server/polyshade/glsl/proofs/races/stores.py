"""Tells when two invocations store the same value, which is no race."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Node, Symbol, Typed
from polyshade.glsl.proofs.flow.dependence import Flow
from polyshade.glsl.proofs.flow.effects import Callees, Effects, may_synchronise
from polyshade.glsl.proofs.flow.storage import is_private
from polyshade.glsl.proofs.interpret.machine import Value, is_tracked
from polyshade.glsl.proofs.races import lanes
from polyshade.glsl.proofs.races.lanes import Spread
from polyshade.glsl.symbols import Function, Variable

Stored = tuple[object, ...]
"""What a value depends on. Two invocations for which all of that is equal store the same."""
Evaluate = Callable[[Node], Value[Spread]]


def _differs_by_invocation(source: Variable | Function) -> bool:
    if isinstance(source, Function):
        return source.is_builtin and (may_synchronise(source) or "atomic" in source.name.lower())
    return source.name.startswith("gl_") and ("Invocation" in source.name or "gl_Subgroup" in source.name)


class Stores:
    def __init__(self, callees: Callees, main: Checked) -> None:
        self._callees, self._main = callees, main

    @cached_property
    def _varying(self) -> set[Node]:
        return Flow(self._callees, self._main, _differs_by_invocation, through_memory=False).stored

    def of(self, source: Typed, evaluate: Evaluate) -> Stored | None:
        """`None` if the value may be another in each invocation."""
        return _parts(source, evaluate) or (None if source in self._varying else (object(),))


def _parts(source: Typed, evaluate: Evaluate) -> Stored | None:
    effects = Effects(source)
    if effects.writes or effects.calls_user or any(map(_differs_by_invocation, effects.calls)):
        return None
    parts: list[object] = []
    pending: list[Node] = [source]
    while pending:
        node = pending.pop()
        value = evaluate(node) if isinstance(node, Typed) and is_tracked(node.type) else None
        if isinstance(node, Typed) and node.value is not None:
            parts += node.value
        elif value and None not in value and not lanes.guesses_of(*value):
            parts += value
        elif isinstance(node, Symbol):
            is_own = is_private(node.variable) or node.variable.kind == "builtin"
            parts.append(None if is_own else node.variable)
        else:
            parts += [getattr(node, detail, "") or "" for detail in ("op", "function", "member", "letters")]
            pending += node.children
    return None if None in parts else tuple(parts)
