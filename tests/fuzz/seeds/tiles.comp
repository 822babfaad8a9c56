#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 16, local_size_y = 4) in;
struct Cell { uvec2 key; double weights[2][3]; };
layout(std430, binding = 0) restrict buffer Grid { uint count; Cell cells[]; } grid;
layout(r32ui, binding = 1) uniform uimage2D counts;
const int ORDER[] = {2, 0x1, 07 >> 1};
const mat2 TURN = inverse(mat2(1.0, 2.0, 3.0, 4.0)) * sqrt(2.0);
shared float tile[gl_WorkGroupSize.x * 4u];
void main() {
    uint lane = gl_LocalInvocationIndex;
    tile[lane] = float(grid.cells[lane].weights[1][ORDER[0] % 3]) + TURN[1].x;
    for (uint stride = 32u; stride > 0u; stride >>= 1) {
        barrier();
        if (lane < stride) tile[lane] += tile[lane + stride];
        else continue;
    }
    imageAtomicAdd(counts, ivec2(gl_GlobalInvocationID.xy), subgroupAdd(atomicAdd(grid.count, 1u)));
}
