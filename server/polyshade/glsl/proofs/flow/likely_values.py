"""The values that a function's own arithmetic makes possible.

What comes from outside (a uniform, an input, a texel, a parameter, a call) is taken to lie between 0 and 1. So a range
here proves nothing: it is evidence that the code itself can make a value negative, as `sin` and `2.0 * x - 1.0` do.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import ASSIGNMENTS, STEPS, Aggregate, Binary, Node, Selection, Swizzle, Symbol, Typed
from polyshade.glsl.printing import to_glsl
from polyshade.glsl.proofs import intervals
from polyshade.glsl.proofs.flow.evaluation import Evaluation
from polyshade.glsl.proofs.flow.range_rules import (
    ANY,
    FOR_FLOATS,
    FOR_INTEGERS,
    SIGNED_UNIT,
    UNIT,
    Bounds,
    operation_of,
    square,
)
from polyshade.glsl.proofs.flow.storage import is_private, root_of
from polyshade.glsl.symbols import Variable
from polyshade.glsl.traversal import walk
from polyshade.source.cache import derived
from polyshade.source.records import NamedTuple

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_KEEP_ZERO = frozenset({"+", "-", "negate", "convert", "construct", "abs", "swizzle", "mix"})
_MAKE_ZERO = frozenset({"step", "smoothstep", "sign", "dFdx", "dFdy", "fwidth"})
_LONGEST_COMPARED = 200


class Likely(NamedTuple):
    parts: tuple[Bounds, ...]
    """One for each component of a vector; one in all for any other type."""
    vanishes: bool = False
    """It is exactly zero on a whole path or region, and not merely at a point."""

    @property
    def whole(self) -> Bounds:
        return min(low for low, _ in self.parts), max(high for _, high in self.parts)

    def part(self, index: int) -> Bounds:
        return self.parts[index] if index < len(self.parts) else self.whole


Known = dict[Variable | str, Likely]
"""For each variable, and for the text of each expression that a condition has bounded."""

_OUTSIDE = Likely((UNIT,))


@derived
def likely_arguments(item: Checked) -> dict[Aggregate, Likely]:
    """The first argument of each call of a built-in function that can run."""
    assert item.body
    values = _Values()
    return values.arguments if values.follow(item.body.node.items[-1]) else {}


def _either(a: Likely, b: Likely) -> Likely:
    parts = tuple(intervals.hull(a.part(at), b.part(at)) for at in range(max(len(a.parts), len(b.parts))))
    return a if a == b else Likely(parts, a.vanishes or b.vanishes)


def _text(node: Node) -> str:
    return to_glsl(node) if node.end - node.start < _LONGEST_COMPARED else ""


def _are_alike(a: Node, b: Node) -> bool:
    return a.end - a.start == b.end - b.start and _text(a) == _text(b) != ""


class _Values(Evaluation[Known, Likely]):
    def __init__(self) -> None:
        super().__init__({}, _OUTSIDE)
        self.arguments: dict[Aggregate, Likely] = {}
        self._latest: dict[Node, Likely] = {}

    def join(self, a: Known, b: Known) -> Known:
        self.spend(len(a) // 4)
        variables = [key for key in a | b if isinstance(key, Variable) or (key in a and key in b)]
        return {key: _either(a.get(key) or self._start(key, b), b.get(key) or self._start(key, a)) for key in variables}

    @staticmethod
    def _start(key: Variable | str, other: Known) -> Likely:
        """A local that one path lacks is not in scope or not written there."""
        return other[key] if isinstance(key, Variable) and key.kind == "local" else _OUTSIDE

    def widen(self, a: Known, b: Known) -> Known:
        def opened(old: Bounds, new: Bounds) -> Bounds:
            # What only shrinks towards zero, as `x *= 0.5` does, keeps its sign.
            low = old[0] if new[0] >= old[0] else 0 if new[0] >= 0 else -math.inf
            return low, old[1] if new[1] <= old[1] else 1 if new[1] <= 1 else math.inf

        return {
            key: new._replace(parts=tuple(opened(a.get(key, new).part(at), part) for at, part in enumerate(new.parts)))
            for key, new in self.join(a, b).items()
        }

    def shortcut(self, node: Node) -> tuple[Likely] | None:
        if not (isinstance(node, Typed) and node.value and node.type.is_const):
            return None
        numbers = [(0, 0) if math.isnan(number) else (number, number) for number in node.value]
        value = Likely(tuple(numbers), not any(node.value))
        return (value if node.type.is_vector else value._replace(parts=(value.whole,)),)

    def evaluate(self, node: Node) -> Likely:
        value = super().evaluate(node)
        if self.state and not isinstance(node, Symbol) and any(isinstance(key, str) for key in self.state):
            value = self.state.get(_text(node), value)
        self._latest[node] = value
        return value

    def read(self, symbol: Symbol, state: Known) -> Likely:
        return state.get(symbol.variable, _OUTSIDE)

    def write(self, target: Node, value: Likely, state: Known) -> Known:
        variable = root_of(target)
        if variable is None or not is_private(variable):
            return state
        self.spend(len(state) // 16)
        kept = {key: old for key, old in state.items() if not (isinstance(key, str) and variable.name in key)}
        if not (variable.type.is_scalar or variable.type.is_vector):
            return kept
        if not isinstance(target, Symbol):
            old = state.get(variable, _OUTSIDE)
            letters = target.components if isinstance(target, Swizzle) and isinstance(target.operand, Symbol) else None
            parts = [
                (intervals.hull(old.part(at), value.whole) if letters is None else old.part(at))
                if at not in (letters or ())
                else value.part((letters or ()).index(at))
                for at in range(variable.type.size)
            ]
            value = Likely(tuple(parts), old.vanishes and value.vanishes)
        return kept | {variable: value}

    def assume(self, condition: Typed, holds: bool, state: Known) -> Known:
        tested = {one.variable for one in walk(condition) if isinstance(one, Symbol)}
        self.spend(len(state) // 16)
        state = {key: value._replace(vanishes=False) if key in tested else value for key, value in state.items()}
        if isinstance(condition, Binary) and condition.op in _MIRRORED:
            op = condition.op if holds else _MIRRORED[condition.op]
            small, large = (condition.left, condition.right) if "<" in op else (condition.right, condition.left)
            below, above = (self._latest.get(side) or self._value_of(side, state) for side in (small, large))
            high, low = above.whole[1] if large.value else math.inf, below.whole[0]
            self._bound(small, (min(low, high), min(below.whole[1], high)), state)
            self._bound(large, (max(above.whole[0], low), max(above.whole[1], low)), state)
            if texts := [text for side in (large, small) if (text := _text(side))]:
                state[" - ".join(texts)] = _OUTSIDE
        return state

    def _value_of(self, node: Typed, state: Known) -> Likely:
        """For the left operand of a comparison, which is evaluated as part of its chain."""
        effects = any(getattr(one, "modifies_state", False) for one in walk(node))
        return _OUTSIDE if effects else self.evaluate(node)

    @staticmethod
    def _bound(node: Typed, bounds: Bounds, state: Known) -> None:
        if not node.value and (key := node.variable if isinstance(node, Symbol) else _text(node)):
            state[key] = Likely((bounds,))

    def operate(self, node: Node, operands: Sequence[Likely]) -> Likely:
        if not isinstance(node, Typed) or not (node.type.is_scalar or node.type.is_vector) or not operands:
            return _OUTSIDE
        name = operation_of(node)
        if isinstance(node, Selection):
            value = operands[-1]
            for branch in operands[1::2]:
                value = _either(value, branch)
            return value
        if name in ("=", "initialize", ","):
            return operands[-1]
        if name in STEPS:
            name, operands = name[-1], (*operands, Likely(((1, 1),)))
        elif name in ASSIGNMENTS:
            name = name[:-1]
        parts = _parts(node, name, operands)
        return Likely(
            tuple(ANY if math.isnan(low) or math.isnan(high) else (low, high) for low, high in parts),
            _vanishes(name, operands),
        )

    def call(self, node: Aggregate, arguments: list[Likely]) -> Likely:
        if arguments and node.function and node.function.is_builtin:
            self.arguments[node] = _either(self.arguments.get(node, arguments[0]), arguments[0])
        result = self.operate(node, arguments)
        arguments[:] = [_OUTSIDE] * len(arguments)
        return result


def _parts(node: Typed, name: str, operands: Sequence[Likely]) -> Sequence[Bounds]:
    size, children = node.type.size, [child for child in node.children if isinstance(child, Typed)]
    if node.type.family == "bool" or any(child.type.is_matrix or child.type.element for child in children):
        return (UNIT,)
    if isinstance(node, Swizzle):
        return [operands[0].part(at) for at in node.components]
    if name == "index":
        return (operands[0].whole,)
    if name == "construct":
        flat = [
            value.part(at) for child, value in zip(children, operands, strict=True) for at in range(child.type.size)
        ]
        return flat[:size]
    if name in ("*", "dot") and _are_alike(*children):
        squares = [square(part) for part in operands[0].parts]
        return squares if name == "*" else ((0, max(high for _, high in squares)),)
    if (
        name == "*"
        and isinstance(children[0], Binary)
        and children[0].op == "*"
        and _are_alike(children[0].right, children[1])
    ):
        # Of `k * x * x`, only the sign of `k` counts, and that is no longer at hand.
        return (intervals.absolute(intervals.multiply(operands[0].whole, operands[1].whole)),)
    if name in ("dot", "normalize", "cross", "reflect", "refract"):
        is_weighting = name == "dot" and any(child.value for child in children)
        keeps_sign = (is_weighting or name == "normalize") and all(value.whole[0] >= 0 for value in operands)
        return (UNIT if keeps_sign else SIGNED_UNIT,)
    rule = (FOR_FLOATS if node.type.family == "float" or name != "/" else FOR_INTEGERS).get(name)
    results = [rule(*[value.part(at) for value in operands]) if rule else None for at in range(size)]
    return [(max(one[0], 0), max(one[1], 0)) if one and node.type.family == "uint" else one or UNIT for one in results]


def _vanishes(name: str, operands: Sequence[Likely]) -> bool:
    if name in _KEEP_ZERO:
        return all(value.vanishes for value in operands[: 2 if name == "mix" else None])
    if name in ("*", "cross"):
        return any(value.vanishes for value in operands)
    if name in ("max", "clamp"):
        return operands[0].whole[0] < 0 and operands[1].vanishes
    return operands[0].vanishes if name == "/" else name in _MAKE_ZERO
