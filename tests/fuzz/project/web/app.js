const fragment = `#version 300 es
precision highp float;
uniform float exposure;
out vec4 color;
void main() { color = vec4(exposure); }
`;

export function draw(gl, program) {
  gl.uniform1f(gl.getUniformLocation(program, "exposure"), 1.5);
  return fragment;
}
