"""Where names may come from unseen text, only they and what flows from them go unchecked."""

import pytest

from polyshade.glsl.findings import Evidence
from polyshade.glsl.holes import holes, reported
from tests.glsl.support import analyse, check


def test_all_else_is_checked():
    check(
        """
        #version 450
        struct Light { float power; };
        void main() {
            Light light = hostLight(hostColor.anything[3] + 1);
            vec3 v = vec3(hostColor);
            light.powr; // error: unknown-member
            v.w; // error: invalid-swizzle
            float f = vec2(hostColor); // error: type-mismatch
            dot(hostColor); // error: no-matching-overload "(?)"
            cross(hostColor, vec2(1)); // error: no-matching-overload "(?, vec2)"
            vec3(hostColor, 1, 2, 3); // error: invalid-constructor
            gl_Position; // error: unavailable-feature "fragment"
            float local[];
            local[int(f)]; // error: invalid-index
        }
        """,
        partial=True,
        lint=False,
    )


def test_an_unseen_macro_may_be_several_arguments_or_a_member():
    check(
        """
        #version 450
        struct Pair { float a, b; };
        void main() {
            dot(BOTH);
            Pair pair = Pair(BOTH);
            float listed[] = float[](VALUES);
            vec2 braced = {BOTH};
            listed[5] + pair.WHICH + braced.CHANNEL;
        }
        """,
        partial=True,
        lint=False,
    )


def test_each_use_of_an_unknown_name_is_recorded_with_its_role_and_near_miss():
    source = """
        struct Light { float power; };
        float shade(float amount) {
            { float hidden; }
            Ligth light;
            return amuont + amuont + hiden + normalise(later_on) + u_time;
        }
        float later_one;
    """
    unit = analyse(source, partial=True)
    found = [(source[hole.span.start : hole.span.end], hole.evidence.role, hole.near_miss()) for hole in holes(unit)]
    assert not unit.diagnostics()
    assert found == [
        ("Ligth", "type", "Light"),
        ("amuont", "variable", "amount"),
        ("amuont", "variable", "amount"),
        ("hiden", "variable", None),
        ("later_on", "variable", None),
        ("normalise", "function", "normalize"),
        ("u_time", "variable", None),
    ]


@pytest.mark.parametrize(
    ("source", "evidence", "near_miss"),
    [
        ("void main() { float depth; detph; }", Evidence("detph", "variable"), "depth"),
        ("layout(locaton = 0) out vec4 color;", Evidence("locaton", "layout"), "location"),
        ("struct S { int A1; } s; int i = s.A2;", Evidence("A2", "member"), None),
        ("void f(int a) {} void main() { f(); }", Evidence("f", "overload"), None),
        (
            "int f(double, float); int f(float, double); int i = f(1, 1);",
            Evidence("f", "overload"),
            None,
        ),
        ("int i = gl_SubgroupSize;", Evidence("gl_SubgroupSize", "variable"), None),
        ("int64_t ticks;", Evidence("int64_t", "type"), None),
        ("float f() {}", Evidence(), None),
    ],
)
def test_a_hole_is_the_error_that_a_whole_shader_gets(source, evidence, near_miss):
    source = f"#version 450\n{source}"
    (hole,) = holes(analyse(source, partial=True))
    assert hole.evidence[:2] == evidence[:2]
    assert hole.near_miss() == near_miss
    assert [hole.as_error()] == analyse(source).diagnostics()


@pytest.mark.parametrize(
    ("source", "target", "evidence"),
    [
        ("#version 450\nvec4 v = gl_Position;", "opengl", ("gl_Position", "variable", "stage")),
        ("#version 450\nuniform sampler s;", "opengl", ("sampler", "type", "target")),
        ("#version 450\nuniform float time;", "vulkan", ("", "", "target")),
        ("#version 110\nuint i;", "opengl", ("uint", "type", "version")),
        ("#version 450\nbool b = subgroupElect();", "opengl", ("subgroupElect", "function", "extension")),
        ("#version 450\nuniform sampler2D sky; vec4 v = texture(sky, vec3(0));", "opengl", ("sky", "resource", "")),
    ],
)
def test_a_finding_says_what_it_is_about(source, target, evidence):
    (found,) = [error.evidence for error in reported(analyse(source, target=target))]
    assert (found.name, found.role, found.lacks) == evidence


@pytest.mark.parametrize(
    ("statement", "may_act"), [("BARRIER", True), ("wait(1)", True), ("sin(time)", False), ("modf(time, whole)", True)]
)
def test_an_unknown_statement_or_call_may_act(statement, may_act):
    unit = analyse(f"#version 450\nvoid main() {{ float whole; x = 1.0, {statement}; {statement}; }}", partial=True)
    operand, alone = unit.bodies()[0].body.node.items[-1].items[1:]
    assert alone.may_act
    assert operand.right.may_act == (may_act and "(" in statement)
