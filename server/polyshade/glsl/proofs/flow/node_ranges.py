"""What can be told of an integer expression from its nodes: an interval that holds it, or that nobody can know it."""

from __future__ import annotations

from functools import cached_property

from polyshade.glsl.checked import Body
from polyshade.glsl.nodes import Aggregate, Binary, Loop, Node, Selection, Symbol, Typed, Unary
from polyshade.glsl.proofs.flow.storage import root_of
from polyshade.glsl.symbols import Variable

Range = tuple[int, int]
Indexes = dict[Variable, tuple[Loop, Range]]
"""The indexes of the loops around a place."""

LIMITS = {"int": (-(1 << 31), (1 << 31) - 1), "uint": (0, (1 << 32) - 1)}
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
        limits = LIMITS.get(node.type.basic) if node.type.is_scalar else None
        self._steps -= 1
        if limits is None or self._steps < 0:
            return _ANY
        ends = [int(node.value[0])] if node.value else self._ends(node, indexes)
        return (min(ends), max(ends)) if ends and limits[0] <= min(ends) and max(ends) <= limits[1] else limits

    def _ends(self, node: Typed, indexes: Indexes) -> list[int]:
        """Values among which are the least and the greatest."""
        if isinstance(node, Symbol):
            if node.variable in indexes:
                loop, span = indexes[node.variable]
                return [*span] if node.start >= loop.body.start else []
            definition = self._definitions.get(node.variable) if node.variable.kind == "local" else None
            return [*self._range(definition, indexes)] if definition else []
        if isinstance(node, Binary) and node.op in ("+", "-", "*", "/", "%", "&"):
            a, b = self._range(node.left, indexes), self._range(node.right, indexes)
            if node.op == "&":
                return [0, b[1]] if b[0] >= 0 else []
            if node.op in "/%":
                is_plain = a[0] >= 0 and b[0] > 0
                return [] if not is_plain else [a[0] // b[1], a[1] // b[0]] if node.op == "/" else [0, b[1] - 1]
            return [x + y if node.op == "+" else x - y if node.op == "-" else x * y for x in a for y in b]
        if isinstance(node, Unary) and node.op in ("convert", "-"):
            return [-end if node.op == "-" else end for end in self._range(node.operand, indexes)]
        name = _operation(node)
        if not isinstance(node, Aggregate) or name not in ("construct", "abs", "min", "max", "clamp"):
            return []
        spans = [self._range(argument, indexes) for argument in node.arguments]
        if name in ("min", "max"):
            return [min(ends) if name == "min" else max(ends) for ends in zip(*spans, strict=True)]
        return [*spans[1], *spans[2]] if name == "clamp" else [0, *map(abs, spans[0])] if name == "abs" else [*spans[0]]

    def is_unknown(self, node: Node, depth: int = 6) -> bool:
        """Whether a uniform, a parameter, an input or a value in memory plainly decides it."""
        if not isinstance(node, Typed) or node.value or not depth:
            return False
        name = _operation(node)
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


def _operation(node: Typed) -> str:
    """An operator, or the name of a built-in function."""
    if isinstance(node, Aggregate) and node.function and node.function.is_builtin:
        return node.function.name
    return node.op if isinstance(node, (Aggregate, Binary, Unary)) else ""
