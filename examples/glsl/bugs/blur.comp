#version 450
// ../blur.comp with a bug: the row has a margin on one side only.

#define WIDTH 64
#define RADIUS 4

layout(local_size_x = WIDTH) in;

layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;

const float WEIGHTS[RADIUS + 1] = float[](0.2042, 0.1802, 0.1238, 0.0663, 0.0276);

shared vec4 row[WIDTH + RADIUS];

void main() {
    int t = int(gl_LocalInvocationID.x);
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int last = imageSize(source).x - 1;

    for (int i = t; i < WIDTH + 2 * RADIUS; i += WIDTH) {
        int x = clamp(pixel.x - t + i - RADIUS, 0, last);
        row[i] = imageLoad(source, ivec2(x, pixel.y));
    }
    barrier();

    vec4 sum = vec4(0.0);
    for (int k = -RADIUS; k <= RADIUS; k++) {
        sum += WEIGHTS[abs(k)] * row[t + RADIUS + k];
    }
    if (pixel.x <= last) {
        imageStore(target, pixel, sum);
    }
}
