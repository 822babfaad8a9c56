#version 450
#include "lib/light.glsl"
layout(location = 0) in vec3 normal;
layout(location = 1) in float depth;
layout(location = 0) out vec4 color;
layout(std140, binding = 0) uniform Frame { mat4 view; float time; } frame;

void main() {
    float lit = lambert(Light(vec3(0.0, -1.0, 0.0), 2.0), normal);
#if defined(FOG) && QUALITY > 1
    lit *= exp(-SQUARED(depth));
#elif defined(RIPPLES)
    lit += fract(frame.time);
#endif
    color = vec4(lit);
}
