#version 450
// Sums the values of each workgroup, halving the number of partial sums at each step.

#define SIZE 128u

layout(local_size_x = SIZE) in;

layout(std430, binding = 0) readonly buffer Values { float values[]; };
layout(std430, binding = 1) writeonly buffer Sums { float sums[]; };

shared float partial[SIZE];

void main() {
    uint t = gl_LocalInvocationID.x;
    uint i = gl_GlobalInvocationID.x;

    partial[t] = i < uint(values.length()) ? values[i] : 0.0;
    barrier();

    for (uint stride = SIZE / 2u; stride > 0u; stride >>= 1) {
        if (t < stride) {
            partial[t] += partial[t + stride];
        }
        barrier();
    }

    if (t == 0u) {
        sums[gl_WorkGroupID.x] = partial[0];
    }
}
