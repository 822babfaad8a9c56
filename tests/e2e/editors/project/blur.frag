#version 450
#define RADIUS 2

layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

/// The mean of the texels around a point.
vec4 blur(vec2 center, vec2 texel) {
    vec4 sum = vec4(0.0);
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= y; x++) {
            sum += texture(source, center + vec2(x, y) * texel);
        }
    }
    return sum / 15.0;
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    color = blur(uv, texle);
}
