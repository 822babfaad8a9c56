"""Two invocations of a workgroup touch the same `shared` element, one of them writing, with no `barrier()` between.

Which of them comes first is up to the GPU, so the shader may work on one and fail on another. `memoryBarrierShared()`
alone does not make invocations wait, and a subgroup operation orders only its own subgroup. Atomic functions do not
race with each other, nor do writes of the same value. The fix adds a `barrier()` where that is proven to help.

```glsl bad comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { float values[]; };
shared float tile[64];
void main() {
    uint t = gl_LocalInvocationID.x;
    tile[t] = values[t];
    values[t] = tile[63u - t];
}
```

```glsl good comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { float values[]; };
shared float tile[64];
void main() {
    uint t = gl_LocalInvocationID.x;
    tile[t] = values[t];
    barrier();
    values[t] = tile[63u - t];
}
```
"""

from polyshade.glsl.rules._proofs import kernel_findings
from polyshade.glsl.rules._rule import KernelRule

RULE = KernelRule(lambda unit, settings: kernel_findings(unit, settings, "shared-memory-race"))
