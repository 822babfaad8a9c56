#version 450
layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0) buffer Data { float values[]; };
shared float sums[GROUP];

void main() {
    uint me = gl_LocalInvocationID.x;
    sums[me] = values[gl_GlobalInvocationID.x];
    for (uint reach = GROUP / 2; reach > 0; reach >>= 1) {
        barrier();
        if (me < reach) sums[me] += sums[me + reach];
    }
    if (me == 0) values[gl_WorkGroupID.x] = sums[0];
}
