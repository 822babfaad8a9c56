"""Lets a rule that runs on every keystroke do its work on each item only once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from polyshade.glsl.checked import Checked
    from polyshade.glsl.unit import Unit

Result = TypeVar("Result")


def per_item(
    unit: Unit, compute: Callable[[Checked], Iterable[Result]], bodies_only: bool = False
) -> Iterator[tuple[Checked, Result]]:
    """What `compute` finds in each item that has nodes and no errors."""
    results: dict[Checked, list[Result]] = unit.gather(_kept(compute, bodies_only))
    return ((item, result) for item, found in results.items() for result in found)


@lru_cache(maxsize=64)
def _kept(compute: Callable[[Checked], Iterable[Result]], bodies_only: bool) -> Callable[[Checked], list[Result]]:
    """Many units share the items of a header."""

    def kept(item: Checked) -> list[Result]:
        if not (item.body.is_sound if item.body else item.nodes and not bodies_only and is_sound(item)):
            return []
        results: list[Result] | None = item.memo.get(compute)
        if results is None:
            results = item.memo[compute] = [*compute(item)]
        return results

    return kept


def is_sound(item: Checked) -> bool:
    if item.body:
        return item.body.is_sound
    return not item.findings or all(finding.severity != "error" for finding in item.findings)
