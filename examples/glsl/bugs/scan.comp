#version 450
// ../scan.comp with a bug: an invocation may overwrite its sum before its neighbour has read it.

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
        sums[t] += before;
        barrier();
    }

    values[gl_GlobalInvocationID.x] = sums[t];
}
