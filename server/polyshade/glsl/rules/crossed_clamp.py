"""The lower bound of a `clamp` is above its upper bound.

The result is undefined: it is one bound on some drivers and the other on the rest. `clamp(0.0, 1.0, x)`, with the value
last, is reported too: it gives `min(1.0, x)` at best.

```glsl bad frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(clamp(x, 1.0, 0.0)); }
```

```glsl good frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(clamp(x, 0.0, 1.0)); }
```
"""

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Replacement
from polyshade.glsl.nodes import Aggregate
from polyshade.glsl.proofs.flow.reach import is_switched_off
from polyshade.glsl.rules._calls import calls_of, constants, written
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule


def _are_crossed(call: Aggregate) -> bool:
    _, low, high = call.arguments
    return any(lower > upper for lower, upper in constants(call, low, high))


def _is_misordered(call: Aggregate) -> bool:
    value, low, high = call.arguments
    return _are_crossed(call) or (not high.value and set(constants(call, value, low)) == {(0, 1)})


def _findings(item: Checked) -> list[Finding]:
    findings = []
    for _, call in calls_of(item, ("clamp",), _is_misordered):
        value, low, high = call.arguments
        if _are_crossed(call):
            message = "the lower bound of 'clamp' is above its upper bound, so the result is undefined"
            title, order = "Swap the bounds", (value, high, low)
        else:
            message = "'clamp' takes the value first; here the bounds cross whenever the last argument is below 1"
            title, order = "Put the value first", (high, value, low)
        if not any(is_switched_off(root, call) for root in item.nodes):
            text = f"clamp({', '.join(written(item, argument) for argument in order)})"
            fix = Replacement(title, call.start, call.end, text)
            findings.append(Finding("crossed-clamp", message, call.start, call.end, "warning", fixes=(fix,)))
    return findings


RULE = UnitRule(lambda unit: per_item(unit, _findings))
