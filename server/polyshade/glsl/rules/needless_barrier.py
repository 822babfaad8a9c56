"""A `barrier()` orders nothing: the kernel is proven free of races without it, on buffers and images too.

All the barriers that get this hint can go together. It is not given where a specialization constant or an `#if` might
bring in code that needs the barrier. A barrier may still be worth keeping for the cache's sake.

```glsl bad comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { float values[]; };
shared float tile[64];
void main() {
    uint t = gl_LocalInvocationID.x;
    tile[t] = values[t];
    barrier();
    values[t] = tile[63u - t];
    barrier();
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

from polyshade.glsl.rules._proofs import kernel_hints
from polyshade.glsl.rules._rule import KernelRule

RULE = KernelRule(lambda unit, settings: kernel_hints(unit, settings, "needless-barrier"))
