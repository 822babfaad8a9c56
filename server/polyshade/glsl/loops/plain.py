"""Settles plain loops and indexes from their headers alone, so that most functions need no further look."""

from __future__ import annotations

from polyshade.glsl.checked import Body, Checked
from polyshade.glsl.loops.effects import Effects, root_of
from polyshade.glsl.nodes import Aggregate, Binary, Loop, Symbol, Typed, Unary
from polyshade.glsl.symbols import Variable

_SAFE = 1 << 30
Ranges = dict[Variable, tuple[int, int]]


def length_of(index: Binary) -> int:
    """The number of things that the index selects from; 0 if that is not known."""
    type = index.left.type
    return max(type.array_sizes[0], 0) if type.array_sizes else type.columns or (type.size if type.is_vector else 0)


def has_fixed_length(index: Binary) -> bool:
    """Most built-in arrays are as long as the implementation makes them."""
    root = root_of(index.left)
    is_builtin_array = root and root.name.startswith("gl_") and index.left.type.array_sizes
    return length_of(index) > 0 and not (root and is_builtin_array and not root.name.startswith("gl_TessLevel"))


def heads_for_its_bound(loop: Loop) -> bool:
    index = loop.index
    if index is None or not index.step or index.comparison not in ("<", "<=", ">", ">="):
        return False
    return (index.step > 0) == (index.comparison[0] == "<")


def is_ordinary(loop: Loop, text: str) -> bool:
    """Whether its header shows no sign of a loop that never runs or never ends."""
    index = loop.index
    if index is None or not index.step or not heads_for_its_bound(loop):
        return False
    basic, start, bound = index.variable.type.basic, index.start.value, index.bound.value
    if basic not in ("int", "float") and not (
        basic == "uint" and (index.step > 0 or (index.step, index.comparison) == (-1, ">"))
    ):
        return False
    if start and bound:
        distance = (bound[0] - start[0]) * index.step
        return abs(bound[0]) < 1 << 24 and (distance > 0 or (distance == 0 and "=" in index.comparison))
    is_empty = text[index.start.start : index.start.end] == text[index.bound.start : index.bound.end]
    return not is_empty and not (bound and abs(bound[0]) >= _SAFE)


def unusual_loops(item: Checked) -> list[Loop]:
    found: list[Loop] | None = item.memo.get("loops.unusual")
    if found is None:
        loops = item.body.loops if item.body else ()
        found = item.memo["loops.unusual"] = [loop for loop in loops if not is_ordinary(loop, item.text)]
    return found


def open_indexes(item: Checked) -> list[Binary]:
    """The indexes into something sized that constant loops do not keep in range. The others need no clamp."""
    found: list[Binary] | None = item.memo.get("loops.open")
    if found is None:
        found = item.memo["loops.open"] = _open_indexes(item.body) if item.body else []
    return found


def _open_indexes(body: Body) -> list[Binary]:
    sized = [node for node in body.dynamic_indexes if length_of(node)]
    ranges: dict[Loop, Ranges] = {}
    unsettled = []
    for node in sized if len(sized) * len(body.loops) < 10_000 else ():
        known: Ranges = {}
        for loop in body.loops:
            if loop.body.start <= node.start < loop.body.end:
                if loop not in ranges:
                    ranges[loop] = _index_range(loop)
                known |= ranges[loop]
        span = _range(node.right, known)
        if span and span[0] >= 0 and span[1] < length_of(node):
            node.needs_clamp = False
        else:
            unsettled.append(node)
    return unsettled if len(sized) * len(body.loops) < 10_000 else sized


def _index_range(loop: Loop) -> Ranges:
    index = loop.index
    if index is None or index.variable.kind != "local" or index.variable.type.basic not in ("int", "uint"):
        return {}
    if not (
        index.step and index.start.value and index.bound.value and index.bound.type.is_integer and is_ordinary(loop, "")
    ):
        return {}
    start, bound = int(index.start.value[0]), int(index.bound.value[0])
    if abs(index.step) >= _SAFE or start < 0 or index.variable in Effects(loop.body).writes:
        return {}
    last = bound if "=" in index.comparison else bound - 1 if index.step > 0 else bound + 1
    return {index.variable: (min(start, last), max(start, last))}


def _range(node: Typed, known: Ranges) -> tuple[int, int] | None:
    if node.type.basic not in ("int", "uint") or not node.type.is_scalar:
        return None
    if node.value:
        return int(node.value[0]), int(node.value[0])
    if isinstance(node, Symbol):
        return known.get(node.variable)
    ends: list[int] = []
    if isinstance(node, Binary) and node.op in ("+", "-", "*"):
        a, b = _range(node.left, known), _range(node.right, known)
        ends = [x + y if node.op == "+" else x - y if node.op == "-" else x * y for x in a or () for y in b or ()]
    elif isinstance(node, Unary) and node.op == "convert":
        ends = [*(_range(node.operand, known) or ())]
    elif isinstance(node, Aggregate) and node.op == "construct":
        ends = [*(_range(node.arguments[0], known) or ())]
    least = 0 if node.type.basic == "uint" else -_SAFE
    return (min(ends), max(ends)) if ends and least <= min(ends) and max(ends) < _SAFE else None


def uses_workgroup(item: Checked) -> bool:
    """Whether the function itself has a barrier or touches shared memory."""
    found: bool | None = item.memo.get("loops.workgroup")
    if found is None:
        found = item.memo["loops.workgroup"] = any(
            used.type.qualifier == "shared" if isinstance(used, Variable) else used.name == "barrier"
            for _, _, used in item.references
        )
    return found
