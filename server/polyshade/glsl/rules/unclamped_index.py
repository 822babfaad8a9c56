"""An index into something of known size is not proven in range.

WebGL clamps such an index, at a small cost; elsewhere an index out of range is undefined behaviour. Turn this on
where a shader must be safe whatever its uniforms and data are.

```glsl bad frag
#version 330
uniform vec4 palette[16];
uniform int entry;
out vec4 color;
void main() { color = palette[entry]; }
```

```glsl good frag
#version 330
uniform vec4 palette[16];
uniform int entry;
out vec4 color;
void main() { color = palette[clamp(entry, 0, 15)]; }
```
"""

from collections.abc import Iterable

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._proofs import open_indexes
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterable[Finding]:
    nodes = open_indexes(item)
    if not nodes:
        return ()
    from polyshade.glsl.proofs.indexes.overruns import unclamped

    return unclamped(unit, item, nodes)


RULE = ProofRule(check, default=False)
