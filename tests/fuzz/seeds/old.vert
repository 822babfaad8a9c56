#version 100
precision mediump float;
attribute vec3 position;
uniform highp mat4 bones[4];
varying lowp vec2 uv;
invariant gl_Position;
float mean(const float values[2]) { return (values[0] + values[1]) / 2.0; }
void main(void) {
    float pair[2];
    for (int i = 0; i < 2; ++i) pair[i] = (bones[i] * vec4(position, 1)).w;
    uv = vec2(mean(pair), true ^^ false);
    gl_Position = vec4(position.xzy, 1e0);
}
