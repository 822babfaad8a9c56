"""Tells from their headers which loops are ordinary, so that most functions need no further look."""

from __future__ import annotations

from polyshade.glsl.checked import Body, Checked
from polyshade.glsl.nodes import Binary, Branch, Loop, LoopIndex, Node, Symbol
from polyshade.glsl.proofs.flow.storage import root_of
from polyshade.glsl.traversal import walk
from polyshade.source.cache import derived

_ORDERINGS = ("<", "<=", ">", ">=")


@derived
def unusual_loops(item: Checked) -> list[Loop]:
    """Those that may never run or never end."""
    body = item.body
    assert body
    return [loop for loop in body.loops if not (_is_ordinary(loop) or _has_plain_exit(loop, body))]


def heads_for_its_bound(loop: Loop) -> bool:
    index = loop.index
    if index is None or not index.step or index.comparison not in _ORDERINGS:
        return False
    return (index.step > 0) == (index.comparison[0] == "<")


def _is_ordinary(loop: Loop) -> bool:
    """Whether its header shows no sign of a loop that never runs or never ends."""
    index = loop.index
    if index is None or index.is_written or index.comparison not in _ORDERINGS:
        return False
    basic, start, bound = index.variable.type.basic, index.start.value, index.bound.value
    if basic not in ("int", "uint", "float") or (bound and abs(bound[0]) >= 1 << 24):
        return False
    is_upwards = index.comparison[0] == "<"
    if not (heads_for_its_bound(loop) if index.step is not None else _nears_its_bound(loop, index)):
        return False
    if basic == "uint" and not is_upwards and (index.comparison == ">=" or index.step not in (None, -1)):
        return False
    if start and bound:
        return "=" in index.comparison if start[0] == bound[0] else (start[0] < bound[0]) == is_upwards
    return not is_same(index.start, index.bound)


def is_same(a: Node, b: Node) -> bool:
    """Whether two expressions are the same operations on the same variables."""

    def traits(node: Node) -> list[object]:
        details = [getattr(node, name, None) for name in ("op", "value", "variable", "function", "member", "letters")]
        return [type(node), len(node.children), *details]

    return all(traits(x) == traits(y) for x, y in zip(walk(a), walk(b), strict=False))


def _nears_its_bound(loop: Loop, index: LoopIndex) -> bool:
    """By halving, by doubling, or by a stride that is not constant."""
    update = loop.expression
    if not (isinstance(update, Binary) and isinstance(update.left, Symbol) and update.left.variable is index.variable):
        return False
    amount, start, bound = update.right.value, index.start.value, index.bound.value
    if not amount:
        return update.op == ("+=" if index.comparison[0] == "<" else "-=")
    if amount[0] < (1 if update.op in ("<<=", ">>=") else 2):
        return False
    if update.op in (">>=", "/="):
        return index.comparison == ">" and bound is not None and bound[0] >= 0
    return update.op in ("<<=", "*=") and index.comparison[0] == "<" and start is not None and start[0] > 0


def _has_plain_exit(loop: Loop, body: Body) -> bool:
    """Whether it ends by a jump alone, or by a float that it changes. Neither is proven to fail."""
    test = loop.condition
    if test is None or test.value:
        return any(isinstance(node, Branch) and node.kind in ("break", "return", "discard") for node in walk(loop.body))
    if loop.index or not (isinstance(test, Binary) and test.left.type.family == "float"):
        return False
    tested = root_of(test.left), root_of(test.right)
    return any(variable in tested and loop.body.start <= node.start < loop.end for variable, node in body.written)
