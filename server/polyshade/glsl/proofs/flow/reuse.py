"""Keeps a result with a function for as long as the functions that it was worked out from stay the same."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Generic, TypeVar

from polyshade.glsl.checked import Checked
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.symbols import Function
from polyshade.source.cache import Cache, Memo, derived
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

Result = TypeVar("Result")


class _Kept(NamedTuple, Generic[Result]):
    given: object
    callees: dict[Function, Checked | None]
    result: Result


@derived
def _results(unit: Unit) -> Memo:
    """Threads that work on one unit get the same object, which is checked against that unit only once."""
    return Cache(8 * len(unit.items))


def kept(unit: Unit, item: Checked, key: str, given: Hashable, compute: Callable[[Callees], Result]) -> Result:
    """`given` is whatever else the result depends on."""

    def current() -> Result:
        old: _Kept[Result] | None = item.memo.peek(key)
        if old and old.given == given and all(unit.body_of(callee) is body for callee, body in old.callees.items()):
            return old.result
        callees = Callees(unit)
        result = compute(callees)
        item.memo[key] = _Kept(given, callees.seen, result)
        return result

    result: Result = _results(unit).remember((item, key, given), current)
    return result
