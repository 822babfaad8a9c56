#version 450
#include "lib/units.glsl"
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 normal;
layout(location = 1) out float depth;
layout(std140, binding = 0) uniform Frame { mat4 view; float time; } frame;

void main() {
    depth = sin(position.x * PI + frame.time);
    normal = normalize(vec3(depth, 1.0, 0.0));
    gl_Position = frame.view * vec4(position, 1.0);
}
