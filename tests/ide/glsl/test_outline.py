from tests.ide.glsl.support import Project

SOURCE = """#version 450
#include "lib.glsl"
#define TAPS 4
#define EACH(i) for (int i = 0; i < 3; i++)
struct Light { vec3 color; };
uniform Scene { float time; };
const int N = 2;
void elsewhere();
void blur(float x);
void blur(float x) {
    for (int i = 0; /* all */ i < TAPS;
         i++) {
        if (x > 0.0) while (x > 1.0) x /= 2.0;
        EACH(j) {}
    }
    do { x++; } while (x < 3.0);
}
//- lib.glsl
float helper() { for (;;) {} }
"""


def tree(items):
    return [(item.kind, item.name, *tree(item.children)) for item in items]


def test_outline():
    assert tree(Project(SOURCE).features.outline()) == [
        ("macro", "TAPS"),
        ("macro", "EACH"),
        ("struct", "Light", ("field", "color")),
        ("block", "Scene", ("field", "time")),
        ("constant", "N"),
        ("function", "elsewhere"),
        (
            "function",
            "blur",
            (
                "loop",
                "for (int i = 0; i < TAPS; i++)",
                ("loop", "while (x > 1.0)"),
                ("loop", "for (int j = 0; j < 3; j++)"),
            ),
            ("loop", "do ... while (x < 3.0)"),
        ),
    ]


def test_loops_carry_their_counts_and_places():
    project = Project(SOURCE)
    outer = project.features.outline()[-1].children[0]
    inner = outer.children[1]
    assert (outer.loop.trips, inner.loop.trips, inner.loop.total) == (4, 3, 12)
    assert project.text(inner.name_span) == "EACH(j)"


def test_a_header_shows_only_its_own():
    project = Project(SOURCE.replace("float helper", "$0float helper"))
    assert tree(project.features.outline()) == [("function", "helper", ("loop", "for (;;)"))]


def test_a_half_typed_function_keeps_its_loops():
    project = Project("#version 450\nvoid main() {\n  for (int i = 0; i < 2; i++) {\n    float a = ")
    assert tree(project.features.outline()) == [("function", "main", ("loop", "for (int i = 0; i < 2; i++)"))]
