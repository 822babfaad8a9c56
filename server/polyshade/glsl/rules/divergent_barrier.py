"""Only some invocations of a workgroup reach a `barrier()`.

The result is undefined: some GPUs carry on, others hang. The usual cause is an early `return` for the invocations past
the end of the data. Let those run on and guard their loads and stores instead.

```glsl bad comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { float values[]; };
shared float tile[64];
void main() {
    uint t = gl_LocalInvocationID.x;
    if (t >= 48u) return;
    tile[t] = values[t];
    barrier();
    values[t] = tile[47u - t];
}
```

```glsl good comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { float values[]; };
shared float tile[64];
void main() {
    uint t = gl_LocalInvocationID.x;
    if (t < 48u) tile[t] = values[t];
    barrier();
    if (t < 48u) values[t] = tile[47u - t];
}
```
"""

from polyshade.glsl.rules._proofs import kernel_findings
from polyshade.glsl.rules._rule import KernelRule

RULE = KernelRule(lambda unit, settings: kernel_findings(unit, settings, "divergent-barrier"))
