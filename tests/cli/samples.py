import sys

COMMAND = [sys.executable, "-m", "polyshade"]

CLEAN = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() {\n    color = vec4(1.0);\n}\n"
ERROR = CLEAN.replace("    color =", "    colr =")
WARNING = CLEAN.replace("1.0", "1 / 2 * gl_FragCoord.x")
HINT = CLEAN.replace("    color =", "    float idle = 1.0;\n    color =")
FIXED = "#version 300 es\nout mediump vec4 color;\nvoid main() {\n    color.r = 1.0;\n}\n"
FIXABLE = FIXED.replace("1.0", "1")
BAD_ISL = "{ [i] : 0 <= i < m }\n"
