"""An invocation reads an element of a `shared` variable that nothing has written.

Shared memory starts with whatever an earlier workgroup left there. That is often zero while one tests, and something
else later. Only an element that no write before it can reach, whatever the uniforms and data are, is reported.

```glsl bad comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { uint values[]; };
shared uint bins[64];
void main() {
    uint t = gl_LocalInvocationID.x;
    atomicAdd(bins[values[t] & 63u], 1u);
    barrier();
    values[t] = bins[t];
}
```

```glsl good comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { uint values[]; };
shared uint bins[64];
void main() {
    uint t = gl_LocalInvocationID.x;
    bins[t] = 0u;
    barrier();
    atomicAdd(bins[values[t] & 63u], 1u);
    barrier();
    values[t] = bins[t];
}
```
"""

from polyshade.glsl.rules._proofs import kernel_findings
from polyshade.glsl.rules._rule import KernelRule

RULE = KernelRule(lambda unit, settings: kernel_findings(unit, settings, "uninitialized-shared-memory"))
