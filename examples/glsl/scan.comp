#version 450
// Replaces each value by the sum of those up to it in its workgroup, doubling the reach at each step.

#define SIZE 128u

layout(local_size_x = SIZE) in;

layout(std430, binding = 0) buffer Values { uint values[]; };

shared uint sums[SIZE];

void main() {
    uint t = gl_LocalInvocationID.x;

    sums[t] = values[gl_GlobalInvocationID.x];
    barrier();

    for (uint reach = 1u; reach < SIZE; reach *= 2u) {
        uint before = t >= reach ? sums[t - reach] : 0u;
        barrier();
        sums[t] += before;
        barrier();
    }

    values[gl_GlobalInvocationID.x] = sums[t];
}
