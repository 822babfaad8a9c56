"""What can be told of an integer expression from its nodes: an interval that holds it, or that nobody can know it."""

from __future__ import annotations

from functools import cached_property

from polyshade.glsl.checked import Body
from polyshade.glsl.nodes import Aggregate, Binary, Loop, Node, Selection, Symbol, Typed
from polyshade.glsl.proofs.flow.range_rules import FOR_INTEGERS, operation_of
from polyshade.glsl.proofs.flow.storage import root_of
from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.scalars import limits
from polyshade.glsl.symbols import Variable

Indexes = dict[Variable, tuple[Loop, Range]]
"""The indexes of the loops around a place."""

_ANY = (-(1 << 64), 1 << 64)
_STEPS = 200


class NodeRanges:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._steps = 0

    @cached_property
    def _definitions(self) -> dict[Variable, Typed]:
        """Of the locals that keep their first value."""
        written = {variable for variable, _ in self._body.written}
        found, pending = {}, [self._body.node.items[-1]]
        while pending:
            node = pending.pop()
            if isinstance(node, Binary):
                if node.op == "initialize" and isinstance(node.left, Symbol) and node.left.variable not in written:
                    found[node.left.variable] = node.right
            elif isinstance(node, (Loop, Selection)) or (isinstance(node, Aggregate) and not node.function):
                pending += node.children
        return found

    def range(self, node: Typed, indexes: Indexes) -> Range:
        self._steps = _STEPS
        return self._range(node, indexes)

    def _range(self, node: Typed, indexes: Indexes) -> Range:
        self._steps -= 1
        if not (node.type.is_scalar and node.type.is_integer) or self._steps < 0:
            return _ANY
        whole = limits(node.type.basic)
        span = (int(node.value[0]),) * 2 if node.value else self._unwrapped(node, indexes)
        return span if span and whole[0] <= span[0] <= span[1] <= whole[1] else whole

    def _unwrapped(self, node: Typed, indexes: Indexes) -> Range | None:
        if isinstance(node, Symbol):
            if node.variable in indexes:
                loop, trips = indexes[node.variable]
                return trips if node.start >= loop.body.start else None
            definition = self._definitions.get(node.variable) if node.variable.kind == "local" else None
            return self._range(definition, indexes) if definition else None
        name = operation_of(node)
        if name not in FOR_INTEGERS:
            return None
        operands = [self._range(part, indexes) for part in node.children if isinstance(part, Typed)]
        span: Range | None = FOR_INTEGERS[name](*operands)
        return span

    def is_unknown(self, node: Node, depth: int = 6) -> bool:
        """Whether a uniform, a parameter, an input or a value in memory plainly decides it."""
        if not isinstance(node, Typed) or node.value or not depth:
            return False
        name = operation_of(node)
        if name in ("convert", "construct", "min", "+", "*", "/", ">>"):
            return any(self.is_unknown(part, depth - 1) for part in node.children)
        if isinstance(node, Binary) and name == "-":
            return bool(node.right.value) and self.is_unknown(node.left, depth - 1)
        root = root_of(node)
        if root is None or root.value or root.kind == "builtin":
            return False
        if root.kind == "local":
            definition = self._definitions.get(root) if isinstance(node, Symbol) else None
            return definition is not None and self.is_unknown(definition, depth - 1)
        return root.kind == "parameter" or bool(root.qualifiers.storage or root.block)
