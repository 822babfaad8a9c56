"""A kernel uses more shared memory than every device has.

Vulkan and OpenGL ES guarantee 16 KiB, and OpenGL 32 KiB. Many devices have more, so this is a hint. The variables that
the kernel uses are measured as `std430` would lay them out.

```glsl bad comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { vec4 values[]; };
shared vec4 tile[4096];
void main() {
    uint t = gl_LocalInvocationID.x;
    tile[t] = values[t];
    barrier();
    values[t] = tile[63u - t];
}
```

```glsl good comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { vec4 values[]; };
shared vec4 tile[64];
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

RULE = KernelRule(lambda unit, settings: kernel_hints(unit, settings, "shared-memory-size"))
