"""Neighbouring invocations touch different elements in the same bank of shared memory, so they take turns.

Most GPUs have 32 banks of 4 bytes. This hint is given from 4-way conflicts on, where some padding removes all
conflicts of the variable. Hover on the `[` shows the others too.

```glsl bad comp
#version 450
layout(local_size_x = 32, local_size_y = 32) in;
layout(std430, binding = 0) buffer Values { float values[]; };
shared float tile[32][32];
void main() {
    uvec3 id = gl_LocalInvocationID;
    tile[id.y][id.x] = values[gl_LocalInvocationIndex];
    barrier();
    values[gl_LocalInvocationIndex] = tile[id.x][id.y];
}
```

```glsl good comp
#version 450
layout(local_size_x = 32, local_size_y = 32) in;
layout(std430, binding = 0) buffer Values { float values[]; };
shared float tile[32][33];
void main() {
    uvec3 id = gl_LocalInvocationID;
    tile[id.y][id.x] = values[gl_LocalInvocationIndex];
    barrier();
    values[gl_LocalInvocationIndex] = tile[id.x][id.y];
}
```
"""

from polyshade.glsl.rules._proofs import kernel_hints
from polyshade.glsl.rules._rule import KernelRule

RULE = KernelRule(lambda unit, settings: kernel_hints(unit, settings, "bank-conflict"))
