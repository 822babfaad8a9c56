import pytest

from polyshade.glsl.traversal import walk
from tests.glsl.support import analyse, check

GLOBALS = """#version 310 es
precision mediump float;
uniform highp mat3 m; uniform lowp vec3 v; uniform mediump float s; uniform mat2x3 wide; uniform vec2 pair;
"""


def expression(text, head=GLOBALS):
    unit = analyse(f"{head}void main() {{ {text}; }}")
    assert not unit.diagnostics()
    return unit.bodies()[-1].body.node.items[-1].items[0]


@pytest.mark.parametrize(
    ("text", "description", "product"),
    [
        ("v * s", "mediump vec3", "vector*scalar"),
        ("v * m", "highp vec3", "vector*matrix"),
        ("wide * pair", "mediump vec3", "matrix*vector"),
        ("s * m", "highp mat3", "matrix*scalar"),
        ("m * wide", "highp mat2x3", "matrix*matrix"),
        ("v * v", "lowp vec3", ""),
        ("vec2(1.0) * 2.0", "const vec2", "vector*scalar"),
        ("v == v", "bool", ""),
    ],
)
def test_promotion(text, description, product):
    node = expression(text)
    assert (node.type.description, node.product) == (description, product)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-7 / 2", (-3,)),
        ("0u - 1u", (4294967295,)),
        ("2147483647 + 1", (-2147483648,)),
        ("-8 >> 1", (-4,)),
        ("mat2(1, 2, 3, 4) * vec2(1, 1)", (4.0, 6.0)),
        ("vec2(1, 1) * mat2(1, 2, 3, 4)", (3.0, 7.0)),
        ("mat3(mat2(2))[2]", (0.0, 0.0, 1.0)),
        ("ivec3(1.9, true, -1.9).zyx", (-1, 1, 1)),
        ("int[](4, 5, 6)[1] + int[](4, 5, 6).length()", (8,)),
        ("S(1, vec2(2, 3)).b.y", (3.0,)),
        ("false ? 1 : max(2, 3)", (3,)),
        ("1 / 0", None),
    ],
)
def test_folding(text, value):
    assert expression(text, "#version 450\nstruct S { int a; vec2 b; };\n").value == value


def test_register_counts():
    type = expression("s", "#version 450\nstruct S { mat3 m; vec4 v[2]; };\nuniform S s[4];\n").type
    assert (type.element_registers, type.total_registers, type.description) == (5, 20, "uniform S[4]")


def test_operators_know_their_effects():
    nodes = list(walk(expression("gl_FragDepth += float(1)")))
    assert [(node.modifies_state, node.is_constructor) for node in (nodes[0], nodes[2])] == [
        (True, False),
        (False, True),
    ]


def test_operators():
    check(
        """
        #version 330
        uniform mat3 m; uniform vec4 v; uniform sampler2D t; in float f;
        void main() {
            m * v;  // error: type-mismatch "cannot multiply mat3 by vec4: 3 columns, 4 components"
            (m * v).x + 1.0;  // error: type-mismatch
            v < v;  // error: type-mismatch "lessThan"
            f % 2.0;  // error: type-mismatch "mod()"
            1 + 1u;  // error: type-mismatch
            t == t;  // error: type-mismatch "opaque"
            !f;  // error: type-mismatch
            if (f) {}  // error: type-mismatch "must be bool"
            true ? v : m;  // error: type-mismatch
            float x = 1;
            x *= v;  // error: type-mismatch
            f = 1.0;  // error: not-assignable "input"
            vec2 p; p.xx = p;  // error: not-assignable "twice"
            p.z;  // error: invalid-swizzle
            p.xg;  // error: invalid-swizzle "mixes"
            m[3];  // error: invalid-index "3 columns"
            m[f];  // error: invalid-index
            09;  // error: invalid-literal
            4294967296;  // error: invalid-literal
        }
        """,
        lint=False,
    )


@pytest.mark.parametrize(
    ("version", "allowed"),
    [("110", []), ("300 es", []), ("120", ["float"]), ("330", ["float"]), ("400", ["float", "uint", "double"])],
)
def test_implicit_conversions_by_version(version, allowed):
    def compiles(type):
        return not analyse(f"#version {version}\n{type} x = 1;", stage="vert").diagnostics()

    assert [type for type in ("float", "uint", "double", "bool") if compiles(type)] == allowed


def test_calls_and_constructors():
    check(
        """
        #version 450
        struct S { float a; int b; };
        void one(out float x) { x = 1.0; }
        void two(float a, int b) {}
        void two(int a, float b) {}
        int width(float x) { return 4; }
        bool width(double x) { return true; }
        void main() {
            int nearer = width(1);
            one(1.0);  // error: not-assignable
            one();  // error: no-matching-overload "takes 1 argument, not 0"
            two(1, 1);  // error: no-matching-overload "ambiguous"
            two(true, 1);  // error: no-matching-overload "void two(float a, int b)"
            normalise(vec3(1));  // error: unknown-name "did you mean 'normalize'"
            sin(missing) + cos(missing);  // error: unknown-name
            vec4(1, 2);  // error: invalid-constructor
            vec2(1, 2, 3);  // error: invalid-constructor
            S(1.0);  // error: invalid-constructor
            S(1.0, 2.0);  // error: type-mismatch
            S(1.0, 2).c;  // error: unknown-member
            float[2](1.0);  // error: invalid-constructor
            S list[] = {{1.0, 2}, {3, 4}};
            list[2];  // error: invalid-index
            vec2 short_list = {1.0};  // error: invalid-constructor
            subgroupAdd(1);  // error: unavailable-feature "#extension GL_KHR_shader_subgroup_arithmetic : enable"
            EmitVertex();  // error: unavailable-feature "geometry"
        }
        """,
        lint=False,
    )


def test_long_flat_chains():
    terms = " + ".join(["x"] * 5000)
    branches = " else ".join(f"if (x == {number}) x = 0;" for number in range(1000))
    check(f"#version 450\nout int x;\nvoid main() {{ x = 1; x = {terms}; {branches} }}")
