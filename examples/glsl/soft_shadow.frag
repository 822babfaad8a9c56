#version 330
// Lights a surface with a few lamps, the first of which casts a soft shadow. Hover over a `for` to see what it costs.

#define MAX_LAMPS 4

struct Lamp {
    vec3 direction;
    vec3 color;
};

uniform Lamp lamps[MAX_LAMPS];
uniform int lampCount;
uniform sampler2D albedo;
uniform sampler2DShadow shadowMap;

in vec2 uv;
in vec3 normal;
in vec3 shadowPosition;

out vec4 color;

// The share of the nearby texels of the shadow map that see this point.
float visibility(vec3 position) {
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            lit += texture(shadowMap, position + vec3(vec2(x, y) * texel, 0.0));
        }
    }
    return lit / 9.0;
}

void main() {
    vec3 facing = normalize(normal);
    vec3 light = vec3(0.05);
    for (int i = 0; i < min(lampCount, MAX_LAMPS); i++) {
        float strength = max(dot(facing, lamps[i].direction), 0.0);
        if (i == 0) {
            strength *= visibility(shadowPosition);
        }
        light += strength * lamps[i].color;
    }
    color = vec4(texture(albedo, uv).rgb * light, 1.0);
}
