"""A loop never ends, or ends only when its index overflows.

The GPU hangs until the driver resets it. Common causes are an unsigned index counted down to `>= 0u`, a step in the
wrong direction, and an inner loop that steps the outer loop's index.

```glsl bad frag
#version 330
float total(sampler2D image) {
    float sum = 0.0;
    for (uint level = 7u; level >= 0u; level--) sum += textureLod(image, vec2(0.5), float(level)).r;
    return sum;
}
```

```glsl good frag
#version 330
float total(sampler2D image) {
    float sum = 0.0;
    for (int level = 7; level >= 0; level--) sum += textureLod(image, vec2(0.5), float(level)).r;
    return sum;
}
```
"""

from collections.abc import Iterable

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._proofs import unusual_loops
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterable[Finding]:
    nodes = unusual_loops(item)
    if not nodes:
        return ()
    from polyshade.glsl.proofs.loops.termination import endless_loops

    return endless_loops(unit, item, nodes)


RULE = ProofRule(check)
