"""A divisor is a constant zero.

The result is undefined for integers, and for floats on much mobile hardware. `1.0 / 0.0` and `0.0 / 0.0`, the usual
ways to write infinity and NaN, are not reported, nor is code that constants switch off.

```glsl bad frag
#version 330
const int TAPS = 0;
int share(int total) { return total / TAPS; }
```

```glsl good frag
#version 330
const int TAPS = 4;
int share(int total) { return total / TAPS; }
```
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Binary, Constant
from polyshade.glsl.proofs.flow.reach import is_switched_off
from polyshade.glsl.rules._divisions import divisions
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.traversal import walk
from polyshade.glsl.trees import matching

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


def _divides_by_zero(division: Binary) -> bool:
    divisor = division.right
    if not divisor.value or 0 not in divisor.value or not divisor.type.is_const:
        return False
    if division.type.family != "float":
        return True
    # One zero among a vector's components is often in a component that nobody reads.
    return not any(divisor.value) and not _spells_infinity(division)


def _spells_infinity(division: Binary) -> bool:
    return division.left.value is not None and any(isinstance(node, Constant) for node in walk(division.right))


def _findings(item: Checked) -> list[Finding]:
    findings = []
    for division in matching(divisions(item), _divides_by_zero):
        if not any(is_switched_off(root, division.right) for root in item.nodes):
            divisor = division.right
            subject = "a component of this divisor" if any(divisor.value or ()) else "this divisor"
            message = f"{subject} is always zero, so the result of '{division.op}' is undefined"
            findings.append(Finding("division-by-zero", message, divisor.start, divisor.end, "warning"))
    return findings


def check(unit: Unit) -> Iterator[tuple[Checked, Finding]]:
    return per_item(unit, _findings)


RULE = UnitRule(check)
