"""Keeps a result with a function for as long as the functions that it was worked out from stay the same."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.symbols import Function

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

Result = TypeVar("Result")
UnitFindings = dict[Checked, list[Finding]]


class _Kept(NamedTuple, Generic[Result]):
    stamp: object
    """Of the last unit in which it was seen to hold."""
    given: object
    callees: dict[Function, Checked | None]
    result: Result


def kept(unit: Unit, item: Checked, key: str, given: object, compute: Callable[[Callees, Checked], Result]) -> Result:
    """`given` is whatever else the result depends on."""
    old: _Kept[Result] | None = item.memo.peek(key)
    # It stands for the unit without keeping it alive.
    stamp = unit.memo.remember("loops.stamp", object)
    if old and old.stamp is stamp:
        return old.result
    if old and old.given == given and all(unit.body_of(callee) is body for callee, body in old.callees.items()):
        item.memo.put(key, old._replace(stamp=stamp))
        return old.result
    callees = Callees(unit)
    result = compute(callees, item)
    item.memo.put(key, _Kept(stamp, given, callees.seen, result))
    return result
