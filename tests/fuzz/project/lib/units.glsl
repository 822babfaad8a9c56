#ifndef UNITS_GLSL
#define UNITS_GLSL
const float PI = 3.14159;
#define SQUARED(x) ((x) * (x))
#endif
