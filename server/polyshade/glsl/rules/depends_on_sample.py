"""A condition, or the place of a texture lookup, depends on a sampled value.

Such a lookup cannot be fetched ahead, and old GPUs limit how many may follow each other. Such a branch lets the
shader's running time tell what is in the texture. The message gives the chain from the lookup to the use.

```glsl bad frag
#version 330
uniform sampler2D ripples, scene;
in vec2 uv;
out vec4 color;
void main() {
    vec2 shift = texture(ripples, uv).xy;
    color = texture(scene, uv + shift);
}
```

```glsl good frag
#version 330
uniform sampler2D scene;
in vec2 uv;
out vec4 color;
void main() {
    vec2 shift = 0.01 * sin(40.0 * uv);
    color = texture(scene, uv + shift);
}
```
"""

from collections.abc import Iterable

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterable[Finding]:
    from polyshade.glsl.proofs.flow.dependent_code import sample_dependences

    return sample_dependences(unit).get(item, ())


RULE = ProofRule(check, default=False)
