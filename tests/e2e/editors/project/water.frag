#version 330 core
in float wave;
out vec4 color;

void main() {
    color = vec4(wave);
}
