SHADER = """#version 330
uniform float glow;
void main() { gl_Position = vec4(glwo); }
"""
