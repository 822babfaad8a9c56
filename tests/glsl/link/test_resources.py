import pytest

from tests.glsl.link.support import check


def pair(first, second, mark, uses=("", ""), **options):
    mark = f"// {mark}" if mark else ""
    return check(f"//- vert\n{first} M {{ {uses[0]}; }}\n//- frag\n{second} {mark}\nM {{ {uses[1]}; }}", **options)


@pytest.mark.parametrize(
    ("first", "second", "complaint"),
    [
        ("uniform vec3 u;", "uniform vec4 u;", "the uniform 'u' is vec4 here, but vec3 in the vertex shader"),
        ("uniform float u[2];", "uniform float u[];", None),
        ("uniform float u = 1.0;", "uniform float u = 2.0;", "initial value"),
        ("uniform float u = 1.0;", "uniform float u;", None),
        ("layout(location = 1) uniform float u;", "layout(location = 2) uniform float u;", "location = 2"),
        ("layout(binding = 1) uniform sampler2D u;", "uniform sampler2D u;", None),
        ("layout(binding = 1) uniform sampler2D u;", "layout(binding = 2) uniform sampler2D u;", "binding = 2"),
        ("layout(r32f) uniform image2D u;", "layout(rgba8) uniform image2D u;", "is rgba8 here, but r32f"),
        ("struct A { int x; }; uniform A u;", "struct B { int x; }; uniform B u;", "is B here, but A"),
        ("uniform B { int x; } a;", "uniform B { int x; } b;", None),
        ("uniform B { int x; } a;", "buffer B { float y; } b;", None),
        ("uniform B { int x; } a;", "uniform B { int x; };", "has no instance name"),
        ("uniform B { int x; } a[2];", "uniform B { int x; } a[3];", "is B[3]"),
        ("uniform B { int x; };", "layout(std140) uniform B { int x; };", "is std140 here, but shared"),
        ("uniform B { mat2 x; };", "layout(row_major) uniform B { mat2 x; };", "is row_major"),
        ("uniform B { vec2 x; };", "layout(row_major) uniform B { vec2 x; };", None),
        (
            "layout(std140) uniform; uniform B { int x; };",
            "layout(std140) uniform B { layout(offset = 8) int x; };",
            "offset 8",
        ),
        ("readonly buffer B { int x; };", "buffer B { readonly int x; };", None),
        ("readonly buffer B { int x; };", "buffer B { int x; };", "is not readonly"),
        ("uniform int x;", "uniform B { int x; };", "outside any block"),
    ],
)
def test_opengl_matches_uniforms_by_name(first, second, complaint):
    pair(first, second, complaint and f'error: uniform-mismatch "{complaint}"')


@pytest.mark.parametrize(
    ("version", "target", "use", "differs"),
    [
        ("100", "opengl", "u", True),
        ("100", "opengl", "", False),
        ("300 es", "opengl", "", True),
        ("300 es", "webgl2", "", False),
        ("300 es", "webgl2", "u", True),
        ("330", "opengl", "u", False),
    ],
)
def test_precisions_agree_in_es(version, target, use, differs):
    mark = differs and 'error: uniform-mismatch "is mediump here, but highp"'
    pair("uniform highp int u;", "uniform mediump int u;", mark, ("u", use), version=version, target=target)


def test_locations_and_counters_do_not_overlap_across_stages():
    mark = "error: overlapping-layout"
    pair("layout(location = 0) uniform float a[3];", "layout(location = 2) uniform mat4 b;", mark)
    pair("layout(location = 0) uniform mat4 a;", "layout(location = 1) uniform mat4 b;", "")
    counter = "layout(binding = 0, offset = {}) uniform atomic_uint {};"
    pair(counter.format(0, "a[2]"), counter.format(4, "b"), mark)


@pytest.mark.parametrize(
    ("target", "first", "second", "mark"),
    [
        ("vulkan", "uniform A { int x; } a", "uniform sampler2D b", "error"),
        ("vulkan", "uniform A { int x; } a", "buffer B { int x; } b", "error"),
        ("vulkan", "buffer A { int x; } a", "buffer B { vec4 y; } b", ""),
        ("vulkan", "uniform texture2D a", "uniform sampler b", ""),
        ("vulkan", "uniform sampler2D a", "uniform sampler2D b", "warning"),
        ("vulkan", "uniform sampler2D a[8]", "buffer B { int x; } b[8]", ""),
        ("vulkan", "uniform sampler2D a", "layout(set = 1) uniform B { int x; } b", ""),
        ("opengl", "uniform A { int x; } a", "uniform sampler2D b", ""),
        ("opengl", "uniform sampler2D a", "uniform samplerCube b", "error"),
    ],
)
def test_resources_on_one_binding(target, first, second, mark):
    source = "//- frag\nlayout(binding = 1) {};\nlayout(binding = 1) {}; {}\nM {{ a; {}; }}"
    check(source.format(first, second, mark and f"// {mark}: shared-binding", "b"), target=target)
    check(source.format(first, second, "", ""), target=target)


def test_a_vulkan_stage_may_declare_a_part_of_a_block_but_not_move_a_member():
    whole = "layout(binding = 0) uniform U { mat4 camera; vec4 tint; } u;"
    options = {"uses": ("u.tint", "u.tint"), "target": "vulkan"}
    pair(whole, "layout(binding = 0) uniform U { vec4 skipped[4]; vec4 tint; float more; } u;", "", **options)
    pair(whole, "layout(binding = 1) uniform U { vec4 tint; } u;", "", **options)
    pair(whole, "layout(binding = 0) uniform U { vec4 tint; } u;", 'error: uniform-mismatch "at offset 0"', **options)
    pair(whole, "layout(binding = 0) uniform sampler2D u;", "error: shared-binding", ("u", "u"), target="vulkan")


def test_push_constants_past_the_guarantee_are_a_hint():
    block = "layout(push_constant) uniform P {{ {} }};"
    large = block.format("layout(offset = 128) float late;")
    faults = pair(block.format("mat4 a, b;"), large, 'hint: large-push-constants "132"', target="vulkan")
    assert len(faults) == 1


def test_structs_that_double_at_each_level_are_compared_quickly():
    structs = "struct S0 { float x; };" + "".join(f"struct S{n + 1} {{ S{n} a, b; }};" for n in range(60))
    pair(f"{structs} uniform S60 u;", f"{structs} uniform S60 u;", "")
