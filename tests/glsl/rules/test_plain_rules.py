import pytest

from polyshade.glsl.analysis import analyse
from polyshade.glsl.dialect import Config
from polyshade.glsl.preprocess import Included
from polyshade.glsl.rules import lint
from tests.marks import assert_marks

HEADER = "uniform float spare;\nfloat helper() { float idle; return 1.0; }\n"


def findings(source, *codes, **config):
    unit = analyse("a.frag", source, Config(stage="frag", **config), lambda name, *_: Included(name, HEADER))
    return [*unit.diagnostics(), *lint(unit, lambda code, default: code in codes)]


def check(source, *codes):
    source = f"#version 450\n{source}"
    assert_marks(source, findings(source, *codes))


def test_reads_before_any_write():
    check(
        """
float a() { float x; return x; } // warning: uninitialized-variable "'x' is read"
void b(out vec4 c) { c.x += 1.0; } // warning: uninitialized-variable "'inout'"
void bare() { float x; x; }
void c() { float x; x = x + 1.0; x++; } // warning: uninitialized-variable
void d(int n) { for (int i; i < n; i++) {} } // warning: uninitialized-variable
void e(int n) { float sum; while (n-- > 0) if (n > 2) sum = sum + 1.0; } // warning: uninitialized-variable
void f(bool k) { float x, y; if (k) x = 1.0; else y = x; } // warning: uninitialized-variable
float g(bool k) { float x; if (k) { x = 1.0; return x; } return x; } // warning: uninitialized-variable
void h() { int i; float w[2]; w[i] = 1.0; } // warning: uninitialized-variable "'i'"
void i() { vec2 v; sin(v.x); } // warning: uninitialized-variable
""",
        "uninitialized-variable",
    )


def test_reads_that_a_write_may_precede():
    check(
        """
void fill(out float x) { x = 1.0; }
void update(inout float x) { x = 1.0; }
float a(bool k) { float x; if (k) x = 1.0; return x; }
float b() { float x, y, z; fill(x); update(y); modf(1.5, z); return x + y + z; }
float c() { vec2 v; v.x = 1.0; return v.x; }
void d(int n) { float last, step; for (int i = 0; i < n; i++) { if (i > 0) step = last; last = 1.0; } }
void e(int n) { float last, step; for (int i = 0; i < n; i++, last = 1.0) { if (i == 0) continue; step = last; } }
int f() { float w[3]; return w.length(); }
void g() { float x; do { x = 1.0; } while (x > 2.0); }
float h() { float x; if (false) return x; return 0.0; }
void i(int n) { float x, y; for (;;) switch (n) { case 0: y = x; break; case 1: x = 1.0; n = 0; } }
void j() { for (float x; ; x++) x = 1.0; }
""",
        "uninitialized-variable",
    )


def test_paths_without_a_value():
    check(
        """
int a(bool k) { if (k) return 1; } // warning: missing-return "type int"
int b(int n) { switch (n) { case 0: return 1; } } // warning: missing-return "default"
int c(int n) { for (int i = 0; i < n; i++) return i; } // warning: missing-return
int d(bool k) { while (true) { if (k) break; return 1; } } // warning: missing-return
int e(bool k) { if (k) return 1; else return 2; }
int f(bool k) { if (k) return 1; discard; }
int g(int n) { switch (n) { case 0: n++; default: return 1; } }
int h(bool k) { while (true) { switch (1) { default: break; } if (k) return 1; } }
int i() { do { return 1; } while (false); }
int j() { if (1 > 0) return 1; }
int k(int n) { switch (n & 1) { case 0: return 1; case 1: return 2; } }
int l() { for (int i = 0; i < 2; i++) return i; }
""",
        "missing-return",
    )


def test_unreachable_code():
    check(
        """
#define BAIL return
const bool OFF = true;
void a(int n) { return; n++; n--; } // warning: unreachable-code "follows 'return'"
void b(int n) { if (n > 0) return; else discard; n++; } // warning: unreachable-code
void c(int n) { while (n > 0) { continue; n--; } } // warning: unreachable-code
int d() { return 1; return 2; } // warning: unreachable-code
int e(int n) { switch (n) { case 0: return 1; break; case 1: n++; } return n; }
int f() { discard; return 0; }
int g(bool k) { if (k) return 1; else return 2; return 0; }
void h(int n) { if (OFF) return; n++; }
void i(int n) { BAIL; n++; }
void j(int n) { return;; }
void k(int n) {
#if 1
    return;
#endif
    n++;
}
""",
        "unreachable-code",
    )


def test_division_by_zero():
    check(
        """
const int N = 0;
const int BAD = 4 / N; // warning: division-by-zero
const float INFINITE = 1.0 / 0.0;
void a(int n) { n %= 0; } // warning: division-by-zero "'%='"
float b(float x) { return x / (1.0 - 1.0); } // warning: division-by-zero
ivec2 c(ivec2 v) { return v / ivec2(1, 0); } // warning: division-by-zero "a component"
int d(int n) { return N > 0 ? n / N : 0; }
int e(int n) { if (N == 0) return 0; return n / N; }
void f(int n) { for (int i = 0; i < N; i++) n /= N; }
bool g(int n) { return N != 0 && n / N > 1; }
""",
        "division-by-zero",
    )


def test_integer_division():
    check(
        """
float a(float x) { return 1 / 2 * x; } // warning: integer-division "gives 0"
float b(float x) { return pow(x, -(4 / 3)); } // warning: integer-division "gives 1"
vec3 c() { return vec3(1 / 3); } // warning: integer-division
float d(int width, int height) { return width / height; } // warning: integer-division
float e(int n) { return float(1 / n); } // warning: integer-division
float f(float x) { return 4 / 2 * x + x * 1 / 2; }
float g(int n) { return float(n / 3); }
vec2 h(int n) { float row = n / 4; return vec2(n % 4, row); }
vec2 i(ivec2 size) { return size / 2; }
int j(int n) { return n / 3; }
""",
        "integer-division",
    )


UNUSED = ("unused-variable", "unused-function", "unused-uniform")


def test_unused_names():
    check(
        """
#include "header.glsl"
#define LATER inMacro
#define ASSERT(x)
uniform float idle; // hint: unused-uniform
uniform float used, inMacro, inInactive;
uniform Idle { float a, b; }; // hint: unused-uniform "block 'Idle'"
uniform Named { float a; } named; // hint: unused-uniform "'named'"
uniform Busy { float c, d; };
float f(float x);
float f(float x) { return x; }
int f(int x) { return x; } // hint: unused-function "int f(int x)"
void debug() {}
void main() {
    float spare = f(used + c); // hint: unused-variable
    float shown, asserted;
    ASSERT(asserted > 0.0);
#ifdef DEBUG
    debug(shown, inInactive);
#endif
}
""",
        *UNUSED,
    )


@pytest.mark.parametrize(
    ("source", "config"),
    [
        (HEADER, {}),
        (HEADER + "void main() {}", {"partial": True}),
        ("void main() {}", {"preludes": (("engine.glsl", HEADER),)}),
        ("uniform float u; void f() {} void main() { float a; f(u, a +); }", {}),
    ],
)
def test_unused_names_prove_nothing_in_part_of_a_shader(source, config):
    assert [one for one in findings(f"#version 450\n{source}", *UNUSED, **config) if one.severity == "hint"] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("vec2 v; o = v.x;", "vec2 v = vec2(0.0); o = v.x;"),
        ("o = 1 / (n + 1);", "o = 1.0 / float(n + 1);"),
        ("float a = 1.0; o = 2.0;", " o = 2.0;"),
    ],
)
def test_fixes(before, after):
    template = "#version 450\nuniform int n; out float o; void main() { %s }"
    source = template % before
    (finding,) = findings(source, "uninitialized-variable", "integer-division", "unused-variable")
    ((span, text),) = finding.fixes[0].edits
    assert source[: span.start] + text + source[span.end :] == template % after


def test_an_array_that_is_declared_twice_is_one_variable():
    source = "#version 110\nvoid main() { float a[]; float a[2]; gl_FragDepth = a[1]; }"
    assert findings(source, *UNUSED) == []
