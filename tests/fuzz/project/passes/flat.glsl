@block common
vec3 halved(vec3 tint) { return tint * 0.5; }
@end
@vs vs
in vec4 corner;
out vec3 tint;
void main() { gl_Position = corner; tint = corner.rgb; }
@end
@fs fs
@include_block common
in vec3 tint;
out vec4 pixel;
void main() { pixel = vec4(halved(tint), 1.0); }
@end
@program plain vs fs
