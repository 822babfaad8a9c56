#version 450
#extension GL_EXT_control_flow_attributes : enable
#include "header.glsl"
#define TAPS A(3)
#define JOIN(a, b) a ## b
#define EACH(i, n) \
    [[unroll]] for (int i = 0; i < (n); i++)
layout(location = 0) in JOIN(vec, 2) uv; // from the vertex shader
layout(location = 0) out vec4 color;
layout(std140, binding = 0) uniform Scene { Light sun; layout(row_major) mat3 turn; float gain[TAPS]; };
layout(binding = 1) uniform sampler2D image;
#if defined(FOG) && FOG > 1
const float haze = 0.5;
#elif __VERSION__ >= 330
const float haze = float(__LINE__) / 100.0;
#else
#error too old
#endif
/* One tap of the blur. */
vec4 tap(in vec2 at, out int count);
void main() {
    int count;
    color = vec4(turn * sun.at, haze);
    EACH(i, TAPS) color += gain[i] * tap(uv + vec2(i, -i), count);
    switch (count & 1) {
        case 0: discard;
        default: color.rg = count > 2 ? color.gr : vec2(1 / 2);
    }
}
vec4 tap(in vec2 at, out int count) {
    count = gain.length();
    do { at *= .5; } while (--count > 0);
    return texture(image, at);
}
