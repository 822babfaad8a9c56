#version 450
#define SQ(x) ((x) * (x))
struct Light { vec3 at; float power[2]; };
layout(std140) uniform Scene { Light light; mat3 turn; };
out vec4 color; /* lit */
float fall(in vec3 p, out int n);
void main() {
    int n;
#if 1
    for (int i = 0; i < 2; i++)
        color.rg += SQ(light.power[i]) * (n > 0 ? 1.0 : .5);
#endif
    do { color *= fall(turn * light.at, n); } while (--n > 0);
}
