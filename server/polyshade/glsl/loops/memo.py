"""Keeps a result with a function for as long as the functions that it was worked out from stay the same."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.loops.effects import Callees

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

Result = TypeVar("Result")
UnitFindings = dict[Checked, list[Finding]]


def kept(unit: Unit, item: Checked, key: str, given: object, compute: Callable[[Callees, Checked], Result]) -> Result:
    """`given` is whatever else the result depends on."""
    old = item.memo.get(key)
    if old is None or old[0] != given or any(unit.body_of(callee) is not body for callee, body in old[1].items()):
        callees = Callees(unit)
        old = item.memo[key] = given, callees.seen, compute(callees, item)
    result: Result = old[2]
    return result
