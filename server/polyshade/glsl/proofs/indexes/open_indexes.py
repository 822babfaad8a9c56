"""Settles plain indexes from the headers of the loops around them, so that most functions need no further look."""

from __future__ import annotations

from collections.abc import Iterator

from polyshade.glsl.checked import Body, Checked
from polyshade.glsl.nodes import Aggregate, Binary, Loop, LoopIndex
from polyshade.glsl.proofs.flow.node_ranges import Indexes, NodeRanges
from polyshade.glsl.proofs.flow.storage import length_of
from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.proofs.loops.ordinary import heads_for_its_bound
from polyshade.glsl.scalars import limits
from polyshade.source.cache import derived
from polyshade.source.records import NamedTuple


class Open(NamedTuple):
    indexes: list[Binary]
    """They select from something of known size, and may be out of range."""
    suspects: set[Binary]
    """Those of `indexes` that no uniform or parameter plainly decides, so that an overrun might be proven."""


@derived
def open_questions(item: Checked) -> Open:
    """It also clears `needs_clamp` on the indexes that are plainly in range."""
    assert item.body
    found, ranges = Open([], set()), NodeRanges(item.body)
    for node, indexes, is_sure in _sized_indexes(item.body, ranges):
        low, high = ranges.range(node.right, indexes)
        if low >= 0 and high < length_of(node):
            node.needs_clamp = False
        else:
            found.indexes.append(node)
            if is_sure and not ranges.is_unknown(node.right):
                found.suspects.add(node)
    return found


def _sized_indexes(body: Body, ranges: NodeRanges) -> Iterator[tuple[Binary, Indexes, bool]]:
    """Each with the indexes of the loops around it, and whether all of those loops might be proven to run."""
    waiting = [*reversed(body.loops)]
    around: list[tuple[int, Indexes, bool]] = [(body.node.end + 1, {}, True)]
    for node in sorted(filter(length_of, body.dynamic_indexes), key=lambda node: node.start):
        while waiting and waiting[-1].body.start <= node.start:
            loop = waiting.pop()
            while around[-1][0] <= loop.start:
                around.pop()
            _, indexes, is_sure = around[-1]
            if index := loop.index:
                is_sure = is_sure and ranges.is_unknown(index.start) == ranges.is_unknown(index.bound)
                if span := _index_range(loop, index, indexes, ranges):
                    indexes = {**indexes, index.variable: (loop, span)}
            around.append((loop.body.end, indexes, is_sure))
        while around[-1][0] <= node.start:
            around.pop()
        yield node, *around[-1][1:]


def _index_range(loop: Loop, index: LoopIndex, outer: Indexes, ranges: NodeRanges) -> Range | None:
    type = index.variable.type
    if index.is_written or index.variable.kind != "local" or not type.is_integer or not index.step:
        return None
    # In a comparison with another type the index is converted, and a second declarator could change it.
    is_alone = not isinstance(loop.init, Aggregate) or len(loop.init.items) == 1
    if not (heads_for_its_bound(loop) and index.bound.type.bare is type.bare and is_alone):
        return None
    start, bound = ranges.range(index.start, outer), ranges.range(index.bound, outer)
    is_strict, (low, high) = "=" not in index.comparison, limits(type.basic)
    last = bound[1] - is_strict if index.step > 0 else bound[0] + is_strict
    if not low <= last + index.step <= high:
        return None
    return (min(start[0], last), last) if index.step > 0 else (last, max(start[1], last))
