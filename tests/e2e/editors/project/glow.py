SHADER = """#version 330
uniform float glow;
float twice() { return 2.0 * glwo; }
"""
