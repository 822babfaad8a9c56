"""An integer division drops its fraction, and the result is then used as a float.

`1 / 2 * x` is zero, and `float aspect = width / height` is a whole number. Where the rounding is meant, say so with a
conversion, as in `float(index / 4)`. A division is not reported when the same code also takes the remainder, nor when
it halves a size. The fix divides floats instead; it is not safe, since it changes the value.

```glsl bad frag
#version 330
float halved(float x) { return 1 / 2 * x; }
```

```glsl good frag
#version 330
float halved(float x) { return 1.0 / 2.0 * x; }
```
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Replacement
from polyshade.glsl.nodes import Aggregate, Binary, Constant, Node, Typed, Unary
from polyshade.glsl.printing import to_glsl
from polyshade.glsl.proofs.flow.reach import is_switched_off
from polyshade.glsl.rules._divisions import divisions
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.traversal import path_to
from polyshade.glsl.trees import matching
from polyshade.glsl.types import numeric

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


def _user(item: Checked, division: Binary) -> Node | None:
    """The node that takes the quotient, or its negation."""
    for root in item.nodes:
        path = path_to(root, division.right.start)
        if division in path:
            above = reversed(path[: path.index(division)])
            return next((node for node in above if not (isinstance(node, Unary) and node.op in "+-")), None)
    return None


def _is_always_zero(division: Binary) -> bool:
    """`1 / n` counts: it is zero for all but one `n`."""
    if division.value is not None:
        return not any(division.value) and any(division.left.value or ())
    return isinstance(division.left, Constant) and division.left.value == (1,)


def _loses_a_fraction(division: Binary) -> bool:
    left, right = division.left.value, division.right.value
    if right and (0 in right or set(right) == {1}):
        return False
    if left and right and division.value:
        pairs = zip(left * len(right), right * len(left), strict=True)
        return any(dividend % divisor for dividend, divisor in pairs)
    return True


def _looks_meant(item: Checked, division: Binary) -> bool:
    if division.right.value and set(division.right.value) == {2} and not isinstance(division.left, Constant):
        return True
    dividend = to_glsl(division.left)
    splits = [one for one in divisions(item) if one.op == "%" and dividend in to_glsl(one.left)]
    masks = f"{dividend} &" in item.text or f"{dividend}&" in item.text or f"mod({dividend}" in item.text
    return bool(splits) or masks


def _truncates(division: Binary) -> bool:
    return division.op == "/" and division.type.is_integer and _loses_a_fraction(division)


def _is_slip(item: Checked, division: Binary) -> bool:
    user = _user(item, division)
    if not isinstance(user, (Unary, Aggregate)) or user.type.family != "float":
        return False
    if user.op == "construct":
        return _is_always_zero(division) and isinstance(division.left, Constant)
    return user.op == "convert" and (_is_always_zero(division) or not _looks_meant(item, division))


def _as_float(item: Checked, operand: Typed) -> str:
    if isinstance(operand, Constant) and operand.value:
        return f"{int(operand.value[0])}.0"
    return f"{numeric('float', operand.type.size)}({item.text[operand.start : operand.end]})"


def _findings(item: Checked) -> list[Finding]:
    findings = []
    for division in matching(divisions(item), _truncates):
        if _is_slip(item, division) and not any(is_switched_off(root, division.right) for root in item.nodes):
            mended = f"{_as_float(item, division.left)} / {_as_float(item, division.right)}"
            known = division.value if division.type.is_scalar else None
            effect = f"gives {int(known[0])}" if known else "drops the fraction"
            message = f"this integer division {effect}, but its result is used as a float; divide floats instead"
            fix = Replacement("Divide as floats", division.start, division.end, mended)
            findings.append(Finding("integer-division", message, division.start, division.end, "warning", fixes=(fix,)))
    return findings


def check(unit: Unit) -> Iterator[tuple[Checked, Finding]]:
    return per_item(unit, _findings)


RULE = UnitRule(check)
