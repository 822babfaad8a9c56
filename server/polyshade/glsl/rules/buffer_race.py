"""Two invocations of a workgroup touch the same element of a buffer or an image, one of them writing, with no
`barrier()` between.

To pass a value through a buffer, declare it `coherent`, and call `memoryBarrierBuffer()` and `barrier()` between the
write and the read. Races between workgroups are not looked for, nor those that rest on a uniform or on the data.

```glsl bad comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Values { float values[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    values[i] = values[i] + values[i + 1u];
}
```

```glsl good comp
#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Values { float values[]; };
layout(std430, binding = 1) writeonly buffer Sums { float sums[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    sums[i] = values[i] + values[i + 1u];
}
```
"""

from polyshade.glsl.rules._proofs import kernel_findings
from polyshade.glsl.rules._rule import KernelRule

RULE = KernelRule(lambda unit, settings: kernel_findings(unit, settings, "buffer-race"))
