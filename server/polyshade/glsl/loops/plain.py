"""Settles plain loops and indexes from their headers alone, so that most functions need no further look."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from polyshade.glsl.checked import Body, Checked
from polyshade.glsl.loops.glance import LIMITS, Glance, Indexes, Range, root_of
from polyshade.glsl.nodes import Aggregate, Binary, Loop, LoopIndex, Symbol
from polyshade.glsl.symbols import Variable

_ORDERINGS = ("<", "<=", ">", ">=")


class Open(NamedTuple):
    """What the headers of a function's loops do not settle."""

    loops: list[Loop]
    """They may never run or never end."""
    indexes: list[Binary]
    """They select from something of known size, and may be out of range."""
    suspects: set[Binary]
    """Those of `indexes` that no uniform or parameter plainly decides, so that an overrun might be proven."""


def open_questions(item: Checked) -> Open:
    """It also clears `needs_clamp` on the indexes that are plainly in range."""
    found: Open | None = item.memo.peek("loops.open")
    if found is None:
        body, text = item.body, item.text
        assert body
        loops = [loop for loop in body.loops if not (_is_ordinary(loop, text) or _has_plain_exit(loop, body, text))]
        found, glance = Open(loops, [], set()), Glance(body)
        for node, indexes, is_sure in _sized_indexes(body, glance):
            low, high = glance.range(node.right, indexes)
            if low >= 0 and high < length_of(node):
                node.needs_clamp = False
            else:
                found.indexes.append(node)
                if is_sure and not glance.is_unknown(node.right):
                    found.suspects.add(node)
        item.memo.put("loops.open", found)
    return found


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


def _has_plain_exit(loop: Loop, body: Body, text: str) -> bool:
    """Whether it ends by a jump alone, or by a float that it changes. Neither is proven to fail."""
    test = loop.condition
    if test is None or test.value:
        return any(word in text[loop.body.start : loop.body.end] for word in ("break", "return", "discard"))
    if loop.index or not (isinstance(test, Binary) and test.left.type.family == "float"):
        return False
    tested = root_of(test.left), root_of(test.right)
    return any(variable in tested and loop.body.start <= node.start < loop.end for variable, node in body.written)


def _sized_indexes(body: Body, glance: Glance) -> Iterator[tuple[Binary, Indexes, bool]]:
    """Each with the indexes of the loops around it, and whether all of those loops might be proven to run."""
    waiting = body.loops[::-1]
    around: list[tuple[int, Indexes, bool]] = [(body.node.end + 1, {}, True)]
    for node in sorted(filter(length_of, body.dynamic_indexes), key=lambda node: node.start):
        while waiting and waiting[-1].body.start <= node.start:
            loop = waiting.pop()
            while around[-1][0] <= loop.start:
                around.pop()
            _, indexes, is_sure = around[-1]
            if index := loop.index:
                is_sure = is_sure and glance.is_unknown(index.start) == glance.is_unknown(index.bound)
                if span := _index_range(loop, index, indexes, glance):
                    indexes = {**indexes, index.variable: (loop, span)}
            around.append((loop.body.end, indexes, is_sure))
        while around[-1][0] <= node.start:
            around.pop()
        yield node, *around[-1][1:]


def _index_range(loop: Loop, index: LoopIndex, outer: Indexes, glance: Glance) -> Range | None:
    type = index.variable.type
    if index.is_written or index.variable.kind != "local" or type.basic not in LIMITS or not index.step:
        return None
    # In a comparison with another type the index is converted, and a second declarator could change it.
    is_alone = not isinstance(loop.init, Aggregate) or len(loop.init.items) == 1
    if not (heads_for_its_bound(loop) and index.bound.type.bare is type.bare and is_alone):
        return None
    start, bound = glance.range(index.start, outer), glance.range(index.bound, outer)
    is_strict, (low, high) = "=" not in index.comparison, LIMITS[type.basic]
    last = bound[1] - is_strict if index.step > 0 else bound[0] + is_strict
    if not low <= last + index.step <= high:
        return None
    return (min(start[0], last), last) if index.step > 0 else (last, max(start[1], last))


def is_shared(variable: Variable) -> bool:
    return "shared" in (variable.type.qualifier, variable.qualifiers.storage)


def uses_workgroup(item: Checked) -> bool:
    """Whether the function itself has a barrier or touches shared memory."""
    found: bool | None = item.memo.peek("loops.workgroup")
    if found is None:
        found = any(
            is_shared(used) if isinstance(used, Variable) else used.name == "barrier" for _, _, used in item.references
        )
        item.memo.put("loops.workgroup", found)
    return found
