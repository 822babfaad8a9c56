"""A loop's condition is false from the start.

Usually the comparison points the wrong way. A loop that a macro or a constant switches off, as `i < LIGHTS` does when
`LIGHTS` is 0, is not reported.

```glsl bad frag
#version 330
float falloff(float x) {
    for (int i = 4; i < 0; i--) x *= x;
    return x;
}
```

```glsl good frag
#version 330
float falloff(float x) {
    for (int i = 4; i > 0; i--) x *= x;
    return x;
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
    from polyshade.glsl.proofs.loops.termination import idle_loops

    return idle_loops(unit, item, nodes)


RULE = ProofRule(check)
