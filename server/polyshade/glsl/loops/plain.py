"""Settles plain loops and indexes from their headers alone, so that most functions need no further look."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from polyshade.glsl.checked import Body, Checked
from polyshade.glsl.nodes import Aggregate, Binary, Loop, LoopIndex, Node, Symbol, Typed, Unary
from polyshade.glsl.symbols import Variable

_SAFE = 1 << 30
_ORDERINGS = ("<", "<=", ">", ">=")
Ranges = dict[Variable, tuple[int, int]]


class Open(NamedTuple):
    """What the headers of a function's loops do not settle."""

    loops: list[Loop]
    """They may never run or never end."""
    indexes: list[Binary]
    """They select from something of known size, and may be out of range."""
    suspects: set[Binary]
    """Those of `indexes` that no uniform or parameter plainly decides, so that an overrun might be proven."""


def open_questions(item: Checked) -> Open:
    """It also clears `needs_clamp` where a constant loop keeps an index in range."""
    found: Open | None = item.memo.get("loops.open")
    if found is None:
        assert item.body
        found = Open([loop for loop in item.body.loops if not _is_ordinary(loop, item.text)], [], set())
        for node, known, is_sure in _sized_indexes(item.body):
            span = _range(node.right, known)
            if span and span[0] >= 0 and span[1] < length_of(node):
                node.needs_clamp = False
            else:
                found.indexes.append(node)
                if is_sure and not _is_unknown(node.right):
                    found.suspects.add(node)
        item.memo["loops.open"] = found
    return found


def root_of(node: Node) -> Variable | None:
    """The variable of which the expression names a part."""
    while True:
        if isinstance(node, Unary) and node.op in ("field", "swizzle"):
            node = node.operand
        elif isinstance(node, Binary) and node.op == "index":
            node = node.left
        else:
            return node.variable if isinstance(node, Symbol) else None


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
    if index is None or not index.step or index.comparison not in _ORDERINGS:
        return False
    return (index.step > 0) == (index.comparison[0] == "<")


def _is_ordinary(loop: Loop, text: str) -> bool:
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
    return text[index.start.start : index.start.end] != text[index.bound.start : index.bound.end]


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


def _sized_indexes(body: Body) -> Iterator[tuple[Binary, Ranges, bool]]:
    """Each with the ranges of the loops around it, and whether all of those might be proven to run."""
    waiting = body.loops[::-1]
    around: list[tuple[int, Ranges, bool]] = [(body.node.end + 1, {}, True)]
    for node in sorted(filter(length_of, body.dynamic_indexes), key=lambda node: node.start):
        while waiting and waiting[-1].body.start <= node.start:
            loop = waiting.pop()
            while around[-1][0] <= loop.start:
                around.pop()
            _, known, is_sure = around[-1]
            is_sure = is_sure and not (loop.index and _is_unknown(loop.index.bound))
            around.append((loop.body.end, known | _index_range(loop), is_sure))
        while around[-1][0] <= node.start:
            around.pop()
        yield node, *around[-1][1:]


def _is_unknown(node: Typed) -> bool:
    """Whether it is a uniform, a parameter, an input or a value in memory, perhaps converted."""
    if node.value:
        return False
    if isinstance(node, (Unary, Aggregate)) and node.op in ("convert", "construct"):
        return all(isinstance(part, Typed) and _is_unknown(part) for part in node.children)
    root = root_of(node)
    if root is None or root.value or root.kind in ("local", "builtin"):
        return False
    return root.kind == "parameter" or bool(root.qualifiers.storage or root.block)


def _index_range(loop: Loop) -> Ranges:
    index = loop.index
    if index is None or index.variable.kind != "local" or not (index.variable.type.is_integer and index.step):
        return {}
    if not (index.start.value and index.bound.value and index.bound.type.is_integer and _is_ordinary(loop, "")):
        return {}
    start, bound = int(index.start.value[0]), int(index.bound.value[0])
    if abs(index.step) >= _SAFE or (min(start, bound) < 0 and index.bound.type.bare is not index.variable.type.bare):
        return {}
    last = bound if "=" in index.comparison else bound - 1 if index.step > 0 else bound + 1
    # Compared as unsigned, a signed index that is counted down may pass 0.
    is_safe = index.step > 0 or index.bound.type.bare is index.variable.type.bare
    return {index.variable: (min(start, last), max(start, last))} if is_safe else {}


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
    elif isinstance(node, Binary) and node.op in ("&", "%", "/") and node.right.value and node.right.value[0] > 0:
        a, limit = _range(node.left, known), int(node.right.value[0])
        if node.op == "&":
            ends = [0, limit]
        elif node.op == "/" and a and a[0] >= 0:
            ends = [a[0] // limit, a[1] // limit]
        elif node.op == "%" and (node.type.basic == "uint" or (a and a[0] >= 0)):
            ends = [0, limit - 1]
    elif isinstance(node, Unary) and node.op == "convert":
        ends = [*(_range(node.operand, known) or ())]
    elif isinstance(node, Aggregate) and node.op == "construct":
        ends = [*(_range(node.arguments[0], known) or ())]
    elif isinstance(node, Aggregate) and node.function and node.function.is_builtin:
        spans = [_range(argument, known) for argument in node.arguments]
        if node.function.name == "clamp" and spans[1] and spans[2]:
            ends = [*spans[1], *spans[2]]
        elif node.function.name == "abs" and spans[0]:
            ends = [0, *map(abs, spans[0])]
    least = 0 if node.type.basic == "uint" else -_SAFE
    return (min(ends), max(ends)) if ends and least <= min(ends) and max(ends) < _SAFE else None


def is_shared(variable: Variable) -> bool:
    return "shared" in (variable.type.qualifier, variable.qualifiers.storage)


def uses_workgroup(item: Checked) -> bool:
    """Whether the function itself has a barrier or touches shared memory."""
    found: bool | None = item.memo.get("loops.workgroup")
    if found is None:
        found = item.memo["loops.workgroup"] = any(
            is_shared(used) if isinstance(used, Variable) else used.name == "barrier" for _, _, used in item.references
        )
    return found
