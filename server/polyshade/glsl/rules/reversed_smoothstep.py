"""The first edge of a `smoothstep` is not below its second.

GLSL leaves the result undefined. Most desktop drivers give the falling curve that was meant; some others do not.

```glsl bad frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(smoothstep(0.6, 0.4, x)); }
```

```glsl good frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(1.0 - smoothstep(0.4, 0.6, x)); }
```
"""

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Replacement
from polyshade.glsl.nodes import Aggregate, Binary, Typed
from polyshade.glsl.printing import to_glsl
from polyshade.glsl.proofs.flow.reach import is_switched_off
from polyshade.glsl.rules._calls import calls_of, constants, written
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule


def _base_and_offset(edge: Typed) -> tuple[str, float]:
    """Of `radius - 0.01` and its like."""
    if isinstance(edge, Binary) and edge.op in ("+", "-") and edge.right.value and edge.right.type.is_scalar:
        return to_glsl(edge.left), edge.right.value[0] * (1 if edge.op == "+" else -1)
    return to_glsl(edge), 0


def _edges(call: Aggregate) -> list[tuple[float, ...]]:
    first, second, _ = call.arguments
    if known := constants(call, first, second):
        return list(known)
    (base, offset), (other_base, other_offset) = _base_and_offset(first), _base_and_offset(second)
    return [(offset, other_offset)] if base == other_base and offset != other_offset else []


def _findings(item: Checked) -> list[Finding]:
    findings = []
    for _, call in calls_of(item, ("smoothstep",)):
        edges = _edges(call)
        if any(first >= second for first, second in edges) and not any(
            is_switched_off(root, call) for root in item.nodes
        ):
            first, second, value = (written(item, argument) for argument in call.arguments)
            fix = Replacement(
                "Subtract the rising curve from 1",
                call.start,
                call.end,
                f"(1.0 - smoothstep({second}, {first}, {value}))",
            )
            fixes = (fix,) if all(first > second for first, second in edges) else ()
            message = "the first edge of 'smoothstep' is not below the second, so the result is undefined"
            findings.append(Finding("reversed-smoothstep", message, call.start, call.end, "warning", fixes=fixes))
    return findings


RULE = UnitRule(lambda unit: per_item(unit, _findings), default=False)
