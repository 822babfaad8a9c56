"""What the subgroup operations give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from polyshade.glsl.proofs.kernels.trace import Barrier
from polyshade.glsl.proofs.terms import columns
from polyshade.glsl.proofs.terms.columns import Column
from polyshade.glsl.scalars import operation

Row = tuple[Any, ...]
Lanes = dict[int, Row]
"""For each active invocation of a subgroup, by its id there, one component of the value and the other arguments."""

_COMBINING = {"Add": "+", "Mul": "*", "Min": "min", "Max": "max", "And": "&", "Or": "|", "Xor": "^"}
_LOGICAL = {"&": "&&", "|": "||", "^": "^^"}
_SOURCES: dict[str, Callable[..., int]] = {
    "Broadcast": lambda _, other: other,
    "Shuffle": lambda _, other: other,
    "ShuffleXor": lambda own, mask: own ^ mask,
    "ShuffleUp": lambda own, delta: own - delta,
    "ShuffleDown": lambda own, delta: own + delta,
    "QuadBroadcast": lambda own, other: own & ~3 | other,
    "QuadSwapHorizontal": lambda own: own ^ 1,
    "QuadSwapVertical": lambda own: own ^ 2,
    "QuadSwapDiagonal": lambda own: own ^ 3,
}
_OF_A_BALLOT: dict[str, Callable[..., int | None]] = {
    "BallotBitCount": lambda bits, _: bits.bit_count(),
    "BallotInclusiveBitCount": lambda bits, own: (bits % (2 << own)).bit_count(),
    "BallotExclusiveBitCount": lambda bits, own: (bits % (1 << own)).bit_count(),
    "BallotFindLSB": lambda bits, _: (bits & -bits).bit_length() - 1 if bits else None,
    "BallotFindMSB": lambda bits, _: bits.bit_length() - 1 if bits else None,
    "BallotBitExtract": lambda bits, _, at: bits >> at & 1 if at < 128 else None,
    "InverseBallot": lambda bits, own: bits >> own & 1,
}


def exchanged(event: Barrier, at: int, operands: list[list[Column]], active: Column, count: int, width: int) -> Column:
    """One component of the result."""
    name = event.function.removeprefix("subgroup")
    first = operands[0] if operands else []
    given = [
        *(first if name in _OF_A_BALLOT else [first[at % len(first)]] if first else []),
        *(row[0] for row in operands[1:]),
    ]
    result: list[Any] = []
    for start in range(0, count, width):
        members = range(start, min(start + width, count))
        flags = [columns.at(active, lane) for lane in members]
        lanes = {
            lane - start: tuple([columns.at(column, lane) for column in given])
            for lane, flag in zip(members, flags, strict=True)
            if flag
        }
        is_known = lanes and not any(tuple in map(type, row) for row in (flags, *lanes.values()))
        found = _results(name, event.basic, at, lanes, width) if is_known else {}
        unknown = columns.token(id(event), at)
        result += [unknown if found.get(own) is None else found[own] for own in range(len(members))]
    return columns.column_of(result)


def _results(name: str, basic: str, at: int, lanes: Lanes, width: int) -> dict[int, Any]:
    if name == "Elect":
        return dict.fromkeys(range(width), min(lanes))
    if name in _SOURCES:
        return {own: lanes.get(_SOURCES[name](own, *row[1:]), (None,))[0] for own, row in lanes.items()}
    if name in _OF_A_BALLOT:
        bits = {own: sum(word << 32 * n for n, word in enumerate(row[:4])) % (1 << width) for own, row in lanes.items()}
        return {own: _OF_A_BALLOT[name](bits[own], own, *row[4:]) for own, row in lanes.items()}
    values = [row[0] for row in lanes.values() if row]
    if name == "Ballot":
        return dict.fromkeys(lanes, sum(1 << own for own, row in lanes.items() if row[0]) >> 32 * at & 0xFFFFFFFF)
    if name in ("All", "Any", "BroadcastFirst"):
        return dict.fromkeys(lanes, min(values) if name == "All" else max(values) if name == "Any" else values[0])
    scan = next((word for word in ("Inclusive", "Exclusive") if name.startswith(word)), "")
    return dict(zip(lanes, _combined(_COMBINING.get(name.removeprefix(scan), ""), basic, scan, values), strict=False))


def _combined(op: str, basic: str, scan: str, values: Sequence[Any]) -> list[Any]:
    compute = operation(_LOGICAL.get(op, op) if basic == "bool" else op, basic)
    if compute is None:
        return []
    totals = list(accumulate(values, lambda a, b: None if a is None else compute(a, b)))
    if scan != "Exclusive":
        return totals if scan else totals[-1:] * len(totals)
    return [{"+": 0, "|": 0, "^": 0, "*": 1}.get(op), *totals]
