"""A fragment shader takes derivatives where neighbouring fragments may have gone different ways.

`dFdx`, `dFdy`, `fwidth` and the texture functions that choose their own level of detail are undefined there, and after
a `discard` that only some fragments take. Sample before the branch, or use `textureLod` or `textureGrad`. A texture
without mipmaps is not affected, which the shader does not show; so this rule is off by default.

```glsl bad frag
#version 330
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() {
    color = vec4(0.0);
    if (uv.x > 0.5) color = texture(image, uv);
}
```

```glsl good frag
#version 330
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() {
    vec4 texel = texture(image, uv);
    color = uv.x > 0.5 ? texel : vec4(0.0);
}
```
"""

from collections.abc import Iterable

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterable[Finding]:
    if unit.dialect.stage != "frag":
        return ()
    from polyshade.glsl.proofs.flow.dependent_code import non_uniform_derivatives

    return non_uniform_derivatives(unit).get(item, ())


RULE = ProofRule(check, default=False)
