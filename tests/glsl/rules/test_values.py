import pytest

from polyshade.glsl.rules import rules
from polyshade.workspace.settings import PORTABILITY, Settings
from tests.glsl.support import analyse, check, diagnostics

VULKAN = """\
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D maps[8];
layout(binding = 1) buffer Parts { float size; } parts[8];
"""


def fixed(source, code, **options):
    [found] = [one for one in diagnostics(analyse(source, **options), [code]) if one.code == code]
    for span, text in sorted(found.fixes[0].edits, reverse=True):
        source = source[: span.start] + text + source[span.end :]
    assert [one for one in diagnostics(analyse(source, **options), [code]) if one.severity != "hint"] == []
    return source


def test_the_portability_group_selects_rules_that_are_otherwise_off():
    settings = Settings(select=("portability",))
    assert {code for code, rule in rules().items() if settings.wants(code, rule.default)} == PORTABILITY
    assert not any(rules()[code].default for code in PORTABILITY)


def test_constants_outside_a_domain():
    check("""
#version 450
const float BAD = acos(1.5); // warning: outside-domain "outside -1 to 1"
const float NAN = sqrt(-1.0), LOWEST = log(0.0);
const int STEPS = 0;
layout(constant_id = 0) const float GAMMA = -1.0;
float a(float x) { return sqrt(-2.0) + x; } // warning: outside-domain "negative"
vec2 b(vec2 x) { return pow(vec2(2.0, -2.0), x); } // warning: outside-domain "negative base"
float c(float x) { return x * pow(0.0, 0.0); } // warning: outside-domain "base of 0"
float d(float x) { return x * log2(0.0); } // warning: outside-domain
float e(float x) { return atan(0.0, 0.0); } // warning: outside-domain "two zeros"
int f(int x) { return bitfieldExtract(x, 28, 8); } // warning: outside-domain "bits"
vec3 g() { return normalize(vec3(0.0)); } // warning: outside-domain
float h(float x) { return mod(x, 0.0); } // warning: outside-domain
float fine(float x, int i) {
    if (STEPS > 0) x += log(float(STEPS));
    x += pow(0.0, 2.0) + pow(x, -2.0) + atan(0.0) + atan(0.0, 1.0) + acos(-1.0) + sqrt(0.0) + sqrt(GAMMA);
    return x + normalize(vec3(0, 0, 1)).x + bitfieldExtract(i, 24, 8) + mod(vec2(x), vec2(1, 0)).x;
}
""", target="vulkan")  # fmt: skip


def test_crossed_bounds():
    check("""
#version 450
const int SIZE = 0;
float a(float x) { return clamp(x, 1.0, 0.0); } // warning: crossed-clamp "above"
vec2 b(vec2 x) { return clamp(x, vec2(0, 2), vec2(1)); } // warning: crossed-clamp
float c(float x) { return clamp(0.0, 1.0, x); } // warning: crossed-clamp "value first"
int d(int x) { return SIZE > 0 ? clamp(x, 0, SIZE - 1) : clamp(x, 2, 2) + clamp(3, 1, x); }
""")
    assert "clamp(x, 0.0, 1.0)" in fixed("float f(float x) { return clamp(x, 1.0, 0.0); }", "crossed-clamp")
    assert "clamp(x, 0.0, 1.0)" in fixed("float f(float x) { return clamp(0.0, 1.0, x); }", "crossed-clamp")


def test_descriptors_chosen_by_what_varies():
    check(VULKAN + """
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 2) in Extra { vec2 at; flat int id; } extra;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Push { int chosen; };
vec4 from(int i) { return texture(maps[i], uv); } // warning: missing-nonuniform "gl_FragCoord -> i"
vec4 marked(nonuniformEXT int i) { return texture(maps[i], uv); }
void main() {
    int pick = int(uv.x * 8.0), safe = nonuniformEXT(pick);
    color = texture(maps[pick], uv); // warning: missing-nonuniform "uv -> pick"
    color.x += parts[pick & 3].size; // warning: missing-nonuniform
    color += from(int(gl_FragCoord.x)) + marked(pick) + texture(maps[safe], uv);
    color += texture(maps[material], uv) + texture(maps[extra.id], uv) + texture(maps[chosen], uv);
    color += texture(nonuniformEXT(maps[pick]), uv) + texture(maps[nonuniformEXT(pick)], uv);
    if (uv.y > 0.5) for (int i = 0; i < 8; i++) color += textureLod(maps[i], uv, 0.0);
    pick = chosen;
    color += texture(maps[pick], uv);
}
""", target="vulkan")  # fmt: skip
    check(VULKAN + """
layout(local_size_x = 64) in;
void main() {
    float x = parts[gl_LocalInvocationID.x & 7].size; // warning: missing-nonuniform
    x += parts[gl_GlobalInvocationID.x / 64].size + parts[gl_GlobalInvocationID.z].size + parts[gl_WorkGroupID.x].size;
}
""", stage="comp", target="vulkan")  # fmt: skip
    source = (
        VULKAN
        + "layout(location = 0) in float k; layout(location = 0) out float s; void main() { s = parts[int(k)].size; }"
    )
    assert "parts[nonuniformEXT(int(k))]" in fixed(source, "missing-nonuniform", target="vulkan")


def test_what_the_arithmetic_can_make_negative():
    check("""
#version 450
float a(vec3 n, vec3 l) { return pow(dot(n, l), 8.0); } // warning: negative-base "'pow'"
float b(float x) { x = 2.0 * x - 1.0; return sqrt(x); } // warning: negative-base "'sqrt'"
float c(float b, float c) { return sqrt(b * b - c); } // warning: negative-base
float d(float x, bool k) { float y = x; if (k) y = cos(x); return log(y); } // warning: negative-base
float e(int n) { float y = 1.0; for (int i = 0; i < n; i++) y -= 0.1; return sqrt(y); } // warning: negative-base
float f(vec3 n) { n.y = sin(n.x); return sqrt(n.x) + sqrt(n.y); } // warning: negative-base
float g(vec3 n, vec3 l) { return pow(max(dot(n, l), 0.0), 8.0) + pow(1.0 - dot(n, l), 5.0) + sqrt(dot(n, n)); }
float h(float x) { float s = sin(x); return pow(x, 2.2) + sqrt(1.0 - s * s) + pow(0.5 + 0.5 * s, 3.0); }
float i(float b, float c) { float h = b * b - c; if (h < 0.0) return -1.0; return sqrt(h); }
float j(float a, float b) { return a > b ? sqrt(a - b) : a * b - 0.5 >= 0.0 ? sqrt(a * b - 0.5) : 0.0; }
float k(float x) { float y = 1.0; for (int i = 0; i < 8; i++) { y *= 0.5; x += sqrt(y + 1.0 - i / 8.0); } return x; }
float l(vec3 c) { float s = sin(c.x); return sqrt(dot(c, vec3(0.3, 0.6, 0.1))) + sqrt(2.0 * s * s); }
float m(float x) { float s = sin(x); return x > 0.5 && s > 0.0 ? log(s) : sqrt(clamp(s, 0.0, 1.0)); }
""", ["negative-base"])  # fmt: skip
    assert "sqrt(max(sin(x), 0.0))" in fixed("float f(float x) { return sqrt(sin(x)); }", "negative-base")


def test_vectors_that_vanish_on_a_whole_path():
    check("""
#version 450
vec2 a(float h) { return normalize(vec2(dFdx(h), dFdy(h))); } // warning: normalized-zero
vec3 b(vec3 v, int n) { vec3 s = vec3(0); while (n-- > 0) s += v; return normalize(s); } // warning: normalized-zero
vec3 c(vec3 v) { return normalize(v * step(0.5, v.x)); } // warning: normalized-zero
vec3 d(vec3 v) { vec3 s = vec3(0); for (int i = 0; i < 4; i++) s += v; return normalize(s) + normalize(v); }
vec3 e(float h) { return normalize(vec3(dFdx(h), dFdy(h), 1.0)); }
vec3 f(vec3 v, bool k) { vec3 s = k ? v : vec3(0); return dot(s, s) > 0.0 ? normalize(s) : s; }
vec2 g(bool k) { return normalize(k ? vec2(1, 0) : vec2(0, 1)); }
""", ["normalized-zero"])  # fmt: skip


def test_reversed_edges():
    check("""
#version 450
float a(float x) { return smoothstep(1.0, 0.0, x); } // warning: reversed-smoothstep
float b(float x) { return smoothstep(0.5, 0.5, x); } // warning: reversed-smoothstep
float c(float r, float x) { return smoothstep(r, r - 0.1, x); } // warning: reversed-smoothstep
float d(float r, float x) { return smoothstep(r - 0.1, r + 0.1, x) + smoothstep(r, x - 0.1, x); }
""", ["reversed-smoothstep"])  # fmt: skip
    assert "(1.0 - smoothstep(0.0, 1.0, x))" in fixed(
        "float f(float x) { return smoothstep(1.0, 0.0, x); }", "reversed-smoothstep"
    )


def test_constants_that_mediump_cannot_hold():
    source = """
#version 300 es
precision mediump float;
const float TINY = 1e-6; // warning: outside-mediump "may become 0"
const highp float HUGE = 1e9;
float a(float x) { return fract(sin(x) * 43758.5); } // warning: outside-mediump "above 16384"
float b(float x) { return max(x, 1e-5); } // warning: outside-mediump
uint c(uint x) { return x * 747796405u; } // warning: outside-mediump "16 bits"
float d(float x) { return x * TINY + x * HUGE + x * 1e-3 + x * (1e6 / 1e5) + 0.0; }
highp float e(highp float x, highp uint n) { return x * 43758.5 + 1e-9 + float(n * 747796405u); }
"""
    check(source, ["outside-mediump"])
    check("#version 450\nfloat a(mediump float x) { return x * 1e9; }", ["outside-mediump"])


def test_what_only_some_paths_write():
    check("""
#version 450
in float x;
out vec4 color;
out float depth;
out float always;
float a(bool k) { float y; if (k) y = 1.0; return y; } // warning: partly-written "'y'"
float b(int n) { float y; for (int i = 0; i < n; i++) y = x; return y; } // warning: partly-written
float c(int n) { float y; switch (n) { case 0: y = x; break; case 1: y = -x; } return y; } // warning: partly-written
float d(bool k) { float y; if (k) y = 1.0; else y = 2.0; return y; }
float e(bool k) { float y; if (k) y = 1.0; else return 0.0; return y; }
float f(bool k) { float y; if (k) y = 1.0; return k ? y : 0.0; }
float g() { float y; bool hit = false; if (x > 0.0) { y = x; hit = true; } if (!hit) return 0.0; return y; }
float h() { float y, last; for (int i = 0; i < 4; i++) { y = i > 0 ? last : 0.0; last = x; } return y; }
void finish() { always = 1.0; }
void main() {
    if (x < 0.0) discard;
    finish();
    if (x > 0.5) color = vec4(1.0); // warning: partly-written "'color'"
    if (x > 0.9) return;
    depth = x; // warning: partly-written "'depth'"
}
""", ["partly-written"])  # fmt: skip


@pytest.mark.parametrize(
    "body",
    [
        "y = x" + " + sin(y)" * 5000 + ";",
        "if (x > 0.0) y = 0.0;" + " else if (x > y) y = 1.0;" * 1000,
        "if (x > 0.0" + " && y > x" * 3000 + ") y = 1.0;",
        "for (int i = 0; i < int(y); i++) { y -= x;" * 60 + "}" * 60,
    ],
    ids=["sum", "else-if", "and", "nest"],
)
def test_long_and_deep_code_is_followed_or_given_up(body):
    source = f"#version 450\nin float x; out float z; void main() {{ float y; y = x; {body} z = sqrt(y); }}"
    found = diagnostics(analyse(source), PORTABILITY - {"long-loop", "unclamped-index"})
    assert [one.message for one in found if one.severity == "error"] == []
