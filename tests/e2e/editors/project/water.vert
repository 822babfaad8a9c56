#version 330 core
in vec3 position;
out float wave;

void main() {
    wave = sin(position.x);
    gl_Position = vec4(position, 1.0);
}
