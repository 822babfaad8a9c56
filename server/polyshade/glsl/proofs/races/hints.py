"""Words what a kernel's use of shared memory costs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.proofs.races.costs import BANKS, Conflict, Costs

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_GUARANTEED = {"Vulkan": 16 << 10, "OpenGL ES": 16 << 10, "OpenGL": 32 << 10}
_NOTABLE_DEGREE = 4

IDLE_BARRIER = "this barrier orders nothing: no two invocations touch the same memory across it"


def guarantee(unit: Unit) -> tuple[str, int]:
    """Who promises how many bytes of shared memory."""
    name = "Vulkan" if unit.config.target == "vulkan" else "OpenGL ES" if unit.dialect.es else "OpenGL"
    return name, _GUARANTEED[name]


def usage(unit: Unit, costs: Costs) -> str:
    name, limit = guarantee(unit)
    share = "more than" if costs.total > limit else "of"
    return f"the kernel uses {costs.total:,} bytes of shared memory, {share} the {limit:,} that {name} guarantees"


def conflict_text(conflict: Conflict) -> str:
    problem = f"this access has a {conflict.degree}-way bank conflict, with {BANKS} banks of 4 bytes"
    return f"{problem}; to remove it, {conflict.remedy}" if conflict.remedy else problem


def hints(unit: Unit, costs: Costs) -> Iterator[tuple[Checked, Finding]]:
    place = max(costs.bytes, key=costs.bytes.__getitem__).place if costs.bytes else None
    if place and costs.total > guarantee(unit)[1]:
        owner = next(item for _, item in unit.items if item.origin is place.origin)
        yield owner, Finding("shared-memory-size", usage(unit, costs), place.start, place.end, "hint")
    for (item, node), conflict in costs.conflicts.items():
        if conflict.degree >= _NOTABLE_DEGREE and conflict.remedy:
            yield item, Finding("bank-conflict", conflict_text(conflict), node.start, node.end, "hint")
    # Code that the preprocessor leaves out may need the barrier.
    for item, node in () if _has_skipped_code(unit, costs) else costs.idle_barriers:
        yield item, Finding("needless-barrier", IDLE_BARRIER, node.start, node.end, "hint")


def _has_skipped_code(unit: Unit, costs: Costs) -> bool:
    if not (costs.idle_barriers and unit.expansion.inactive):
        return False
    bodies = [unit.span(item.origin, item.body.node.start, item.body.node.end) for item in unit.bodies() if item.body]
    return any(
        body.file == skipped.file and body.start <= skipped.start <= body.end
        for body in bodies
        for skipped in unit.expansion.inactive
    )
