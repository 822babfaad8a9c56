#ifndef LIGHT_GLSL
#define LIGHT_GLSL
#include "units.glsl"

struct Light { vec3 direction; float power; };

float lambert(Light light, vec3 normal) {
    return max(dot(normal, -light.direction), 0.0) * light.power / PI;
}
#endif
