"""An index into an array, vector or matrix is out of range in a run that really happens.

Reading there gives an undefined value, and writing may damage other variables or lose the device. The message has the
loop indexes, invocation ids and uniforms that do it. An index that rests on a uniform or on data, which the host may
keep in range, is not reported; `unclamped-index` and `polyshade prove` list those.

```glsl bad frag
#version 330
out vec4 color;
uniform float weights[8];
void main() {
    float sum = 0.0;
    for (int i = 0; i <= 8; i++) sum += weights[i];
    color = vec4(sum);
}
```

```glsl good frag
#version 330
out vec4 color;
uniform float weights[8];
void main() {
    float sum = 0.0;
    for (int i = 0; i < 8; i++) sum += weights[i];
    color = vec4(sum);
}
```
"""

from collections.abc import Iterable

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._proofs import kernel_findings, open_indexes
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterable[Finding]:
    nodes = open_indexes(item, only_suspects=True)
    if not nodes:
        return ()
    from polyshade.glsl.proofs.indexes.overruns import overruns

    return overruns(unit, item, nodes)


RULE = ProofRule(check, in_kernel=lambda unit, settings: kernel_findings(unit, settings, "index-out-of-bounds"))
