#version 450
// C = A * B for square matrices whose size is a multiple of TILE, one pair of tiles at a time.

#define TILE 16u

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(std140, binding = 0) uniform Problem { uint size; };
layout(std430, binding = 1) readonly buffer A { float a[]; };
layout(std430, binding = 2) readonly buffer B { float b[]; };
layout(std430, binding = 3) writeonly buffer C { float c[]; };

shared float tileA[TILE][TILE];
shared float tileB[TILE][TILE];

void main() {
    uvec2 local = gl_LocalInvocationID.xy;
    uvec2 cell = gl_GlobalInvocationID.xy;
    float sum = 0.0;

    for (uint start = 0u; start < size; start += TILE) {
        tileA[local.y][local.x] = a[cell.y * size + start + local.x];
        tileB[local.y][local.x] = b[(start + local.y) * size + cell.x];
        barrier();

        for (uint k = 0u; k < TILE; k++) {
            sum += tileA[local.y][k] * tileB[k][local.x];
        }
        barrier();
    }

    c[cell.y * size + cell.x] = sum;
}
