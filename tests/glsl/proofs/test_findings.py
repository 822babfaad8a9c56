"""The rules about indexes and loops, on small sources."""

import pytest

from tests.glsl.support import analyse, check, diagnostics

HEADER = """#version 450
#define NONE 0
uniform float w[8]; uniform int n; uniform uint u; uniform bool flag; uniform sampler2D image;
uniform vec4 v; uniform mat3 m;
in vec2 uv; flat in int material; out float sum;
"""
PROOFS = {"index-out-of-bounds", "endless-loop", "loop-never-runs"}


def source(body, functions=""):
    return f"{HEADER}{functions}\nvoid main() {{\n{body}\n}}\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("for (int i = 0; i <= 8; i++) sum += w[i];", "is 8 when i = 8, but 'w' has 8 elements"),
        ("for (int i = 0; i < 8; i++) sum += w[i - 1];", "is -1 when i = 0"),
        ("for (int i = 0; i < 12; i++) sum += w[i];", "is 8 when i = 8, but 'w' has 8 elements; it goes as far as 11"),
        ("for (int i = 0; i < 5; i++) sum += v[i];", "'v' has 4 components"),
        ("for (int i = 0; i < 4; i++) sum += m[i].x;", "'m' has 3 columns"),
        ("for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) sum += w[i * 3 + j];", "i = 2 and j = 2"),
        ("for (int s = 1; s <= 8; s *= 2) sum += w[s];", "when s = 8"),
        ("for (float x = 0.0; x < 1.1; x += 0.125) sum += w[int(x * 8.0)];", "is 8"),
        ("int i = 0; while (i < 8) i++; sum = w[i];", "is 8"),
        ("int k = 0; for (int i = 0; i < 5; i++) { sum += w[k]; k += 2; }", "is 8 when i = 4"),
        ("for (int i = 0; i < 8; i++) if (i > 6) sum += w[i + 1];", "is 8 when i = 7"),
    ],
)
def test_overrun(body, message):
    check(source(f'{body} // warning: index-out-of-bounds "{message}"'))


@pytest.mark.parametrize(
    "body",
    [
        "sum = w[n];",
        "for (int i = 0; i < n; i++) sum += w[i];",
        "for (int i = 0; i < 16; i++) { if (i >= n) break; sum += w[i]; }",
        "for (int i = 0; i < 16; i++) { if (sum > 1.0) break; sum += w[i]; }",
        "for (int i = 0; i < 16; i++) { if (sum > 1.0) discard; sum += w[i]; }",
        "if (flag) for (int i = 0; i <= 8; i++) sum += w[i];",
        "for (int i = 0; i <= 8; i++) sum += i < 8 ? w[i] : 0.0;",
        "for (int i = 0; i <= 8; i++) if (i != 8 && w[i] > 0.0) sum++;",
        "for (int i = 0; i <= 8; i++) { if (i == 8) continue; sum += w[i]; }",
        "for (int i = 0; i <= 8; i++) switch (i) { case 8: break; default: sum += w[i]; }",
        "for (int i = 0; i < NONE; i++) sum += w[i + 9];",
        "for (int i = 0; i < 9; i++) { sum += w[i]; if (i == 7) i++; }",
        "for (uint i = 7u; i < 8u; i--) sum += w[i];",
        "for (uint i = 8u; i-- > 0u;) sum += w[i];",
        "for (uint i = u - 1u; i < u; i--) sum++;",
        "for (uint i = u; i <= u; i--) sum++;",
        "for (uint i = u; i < 8u; i--) sum += w[i];",
        "for (uint i = u; i != ~0u; i--) sum++;",
        "for (uint i = 7u; int(i) >= 0; i--) sum += w[i];",
        "for (uint bit = 1u; bit != 0u; bit <<= 1) sum++;",
        "for (uint bit = u; bit > 0u; bit <<= 1) sum++;",
        "for (uint rest = u; rest != 0u; rest &= rest - 1u) sum++;",
        "for (int i = n; i != 0; i /= 2) sum++;",
        "for (int i = 0; i != n; i++) sum++;",
        "for (int i = 8; i > 0; i += -1) sum++;",
        "for (uint i = 8u; i > 0u; i += ~0u) sum++;",
        "for (float x = 0.0; x < 1.0; x -= 0.1) if (x < -1.0) return;",
        "for (int i = 0; i < 8; i--) i += 2;",
        "bool done = false; while (!done) done = ++sum > 4.0;",
        "ivec2 at = ivec2(0); while (at.y < 4) { if (++at.x == 4) at = ivec2(0, at.y + 1); }",
        "int stack[4]; stack[0] = 3; while (stack[0] > 0) stack[0]--;",
        "const int count = 0; for (int i = 0; i < count; i++) sum++;",
        "while (true) { sum += 1.0; if (sum > 4.0) break; }",
        "for (;;) { if (texture(image, vec2(sum)).x > 0.5) return; sum++; }",
        "do { sum++; } while (false);",
        "float x = uv.x; while (x < 4.0) x *= 2.0; sum = x;",
    ],
)
def test_quiet(body):
    check(source(body))


@pytest.mark.parametrize(
    ("body", "code", "message"),
    [
        ("for (uint i = 7u; i >= 0u; i--) sum++;", "endless-loop", "'i' is unsigned"),
        ("for (uint i = u; i >= 0u; i--) sum++;", "endless-loop", "'i' is unsigned"),
        ("for (int i = 0; i < 8; i--) sum++;", "endless-loop", "overflows"),
        ("for (int i = 0; i != 7; i += 2) sum++;", "endless-loop", "never ends"),
        ("int i = 0; while (i < 8) sum++;", "endless-loop", "nothing in it changes 'i'"),
        ("int i = 0; while (i < n) sum++;", "endless-loop", "once this loop starts"),
        ("for (float x = 0.0; x < 1.0; x -= 0.1) sum++;", "endless-loop", "moves away"),
        ("for (int s = 0; s < 8; s *= 2) sum++;", "endless-loop", "never ends"),
        ("for (int i = 0; i < n; i--) sum++;", "endless-loop", "does not end before 'i' overflows"),
        ("for (int i = 0; i < 8; i++) i--;", "endless-loop", "never ends"),
        ("while (true) sum++;", "endless-loop", "nothing leaves it"),
        ("for (int i = 0; i > 8; i++) sum++;", "loop-never-runs", "'i' starts at 0, where 'i > 8' is false"),
        ("for (int i = 8; i < 0; i--) sum++;", "loop-never-runs", "starts at 8"),
        ("for (float x = 1.0; x < 0.0; x += 0.1) sum++;", "loop-never-runs", "starts at 1.0"),
    ],
)
def test_termination(body, code, message):
    check(source(f'{body} // warning: {code} "{message}"'))


@pytest.mark.parametrize(
    ("body", "fixed"),
    [
        ("for (int i = 0; i <= 8; i++) sum += w[i];", ["i < 8;", "w[clamp(i, 0, 7)]"]),
        ("for (uint i = 0u; i < 12u; i++) sum += w[i];", ["i < 8u;", "w[min(i, 7u)]"]),
        ("for (int i = 0; i < 8; i++) sum += w[i - 1];", ["int i = 1;", "w[clamp(i - 1, 0, 7)]"]),
        ("for (int i = 8; i >= 0; i--) sum += w[i];", ["int i = 8 - 1;", "w[clamp(i, 0, 7)]"]),
    ],
)
def test_fixes_remove_the_overrun(body, fixed):
    text = source(body)
    (finding,) = [each for each in diagnostics(analyse(text)) if each.code in PROOFS]
    for fix, part in zip(finding.fixes, fixed, strict=True):
        ((span, new),) = fix.edits
        result = text[: span.start] + new + text[span.end :]
        assert part in result
        check(result)


def test_an_edit_to_a_callee_renews_the_proof():
    body = "for (int i = 0; i < count(); i++) sum += w[i];"
    first = check(source(body, "int count() { return 8; }"))
    second = analyse(source(body, "int count() { return 9; }"), earlier=[first])
    assert second.bodies()[-1] is first.bodies()[-1]
    assert [each.code for each in diagnostics(second) if each.code in PROOFS] == ["index-out-of-bounds"]


def test_unclamped_index():
    body = """
    sum = w[n]; // warning: unclamped-index "'w' has 8 elements"
    sum += w[u % 9u]; // warning: unclamped-index "it is from 0 to 8"
    sum += w[u & 7u] + w[clamp(n, 0, 7)] + w[int(clamp(uv.x, 0.0, 7.0))];
    if (n >= 0 && n < 8) sum += w[n];
    for (int i = 0; i < min(n, 8); i++) sum += w[i];
    for (int i = 0; i < 8; i++) for (int j = 0; i + j < 8; j++) sum += w[i + j];
    """
    check(source(body), select=["unclamped-index"])


def test_long_loop():
    body = """
    for (int i = 0; i < 254; i++) sum++;
    for (int i = 0; i < 255; i++) sum++; // warning: long-loop "runs 255 times; the limit is 254"
    for (int i = 0; i < 1000; i++) if (++sum > v.x) break; // warning: long-loop "up to 1,000"
    for (int i = 0; i < n; i++) sum++;
    """
    check(source(body), select=["long-loop"])


def test_depends_on_sample():
    body = """
    float height = texture(image, uv).x, shift = half_of(height);
    sum = texture(image, uv + shift).x; // warning: depends-on-sample "texture() -> height -> x -> half_of() -> shift"
    shift = 0.5;
    sum += texture(image, uv + shift).x;
    if (height > 0.5) { // warning: depends-on-sample "this condition"
        for (int i = 0; i < 4; i++) shift *= 0.5;
    }
    sum += texture(image, uv * shift).x; // warning: depends-on-sample "height -> shift"
    vec2 at = uv;
    for (int i = 0; i < 4; i++) at = texture(image, at).xy; // warning: depends-on-sample "texture() -> at"
    """
    check(source(body, "float half_of(float x) { return x / 2.0; }"), select=["depends-on-sample"])


def test_what_a_lookup_writes_is_not_where_it_reads():
    check(
        """
        #version 450
        #extension GL_ARB_sparse_texture2 : enable
        uniform sampler2D image; in vec2 uv; out vec4 texel;
        void main() {
            int code = sparseTextureLodARB(image, uv, 0.0, texel);
            code |= sparseTextureLodARB(image, uv, 1.0, texel);
            texel *= float(uv.x > 0.5 && sparseTexelsResidentARB(code));
        }
        """,
        select=["depends-on-sample", "non-uniform-derivative"],
    )


def test_non_uniform_derivative():
    functions = """
    float edge(float x) { return fwidth(x); } // warning: non-uniform-derivative "'fwidth'"
    float early(float x) { if (x > 0.0) return 0.0; return 1.0; }
    """
    body = """
    sum = early(uv.x);
    if (flag || material == 2) sum += texture(image, uv).x;
    if (uv.x > 0.5) sum += textureLod(image, uv, 0.0).x + edge(uv.y);
    for (int i = 0; i < 4; i++) {
        sum += texture(image, uv).x; // warning: non-uniform-derivative "(uv)"
        if (uv.y > float(i)) break;
    }
    for (int i = 0; i < 4; i++) {
        sum += texture(image, uv).x;
        if (uv.y > float(i)) continue;
        sum += dFdx(uv.x); // warning: non-uniform-derivative
    }
    sum += texture(image, uv).x;
    if (gl_FragCoord.x < 4.0) discard;
    sum += texture(image, uv).x; // warning: non-uniform-derivative "gl_FragCoord"
    """
    check(source(body, functions), select=["non-uniform-derivative"])


def test_short_circuit_side_effect():
    functions = "bool pure(float x) { x *= 2.0; return x > 1.0; } bool noted() { sum++; return true; }"
    body = """
    if (sum++ > 1.0 && pure(uv.x)) return;
    if (flag && sum++ > 1.0) return; // warning: short-circuit-side-effect "changes 'sum'"
    if (flag || noted()) return; // warning: short-circuit-side-effect "'||' is false"
    """
    check(source(body, functions), select=["short-circuit-side-effect"])
