"""Lets a rule that runs on every keystroke do its work on each item only once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from polyshade.glsl.checked import Checked
    from polyshade.glsl.unit import Unit

Result = TypeVar("Result")


def per_item(unit: Unit, compute: Callable[[Checked], list[Result]]) -> Iterator[tuple[Checked, Result]]:
    """What `compute` finds in each item that has no errors."""
    for _, item in unit.items:
        results = item.memo.peek(compute)
        if results is None:
            results = item.memo.put(compute, compute(item) if is_sound(item) else [])
        for result in results:
            yield item, result


def is_sound(item: Checked) -> bool:
    if item.body:
        return item.body.is_sound
    return not item.findings or all(finding.severity != "error" for finding in item.findings)
