#version 450
#include "../lib/units.glsl"
#pragma parameter LEVEL "Level" 0.5 0.0 1.0 0.1
layout(push_constant) uniform Push { float LEVEL; } params;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 0) out vec2 at;
void main() { gl_Position = Position; at = Position.xy; }
#pragma stage fragment
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 FragColor;
void main() { FragColor = vec4(at * PI, params.LEVEL, 1.0); }
