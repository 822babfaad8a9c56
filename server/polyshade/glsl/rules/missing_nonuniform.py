"""An array of descriptors is indexed by a value that differs between invocations, without `nonuniformEXT`.

Vulkan then lets the driver use one invocation's index for all, which AMD's hardware does: the wrong texture shows in
small blocks. It is reported where the index comes from an interpolated input, `gl_FragCoord` or an invocation's id. A
`flat` input may be the same for a whole draw, and is not reported.

```glsl bad frag vulkan
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D decals[4];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(decals[int(uv.x * 4.0)], uv); }
```

```glsl good frag vulkan
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D decals[4];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(decals[nonuniformEXT(int(uv.x * 4.0))], uv); }
```
"""

from collections.abc import Iterable

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.proofs.flow.descriptors import chooses_descriptor
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterable[Finding]:
    if unit.dialect.target != "vulkan" or not (item.body and any(map(chooses_descriptor, item.body.dynamic_indexes))):
        return ()
    from polyshade.glsl.proofs.flow.nonuniform import unmarked_descriptors

    return unmarked_descriptors(unit).get(item, ())


RULE = ProofRule(check)
