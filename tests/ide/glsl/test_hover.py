import pytest

from tests.ide.glsl.support import Project, shader

ES = {"declarations": "precision mediump float; uniform highp mat3 m; uniform lowp vec3 v;", "version": "300 es"}
SCENE = """struct Light { vec3 color; float power; vec2 spot; };
layout(%s) %s Scene { float time; vec3 eye; float weights[3]; mat3 turn; Light lights[2]; } scene;"""
STD140, STD430 = SCENE % ("std140", "uniform"), SCENE % ("std430", "buffer")


def hover(source, **config):
    found = Project(source, **config).ask("hover")
    return found.markdown if found else None


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        (shader("float a = $0k[0].x;", "const highp vec2 k[1] = vec2[](vec2(1, 2));"), ["vec2[1](vec2(1.0, 2.0))"]),
        (shader("int a = $0N;", "const int N = 2 * 3 + 1;"), ["const int N = 7"]),
        (shader("$0bones;", "uniform mat4 bones[10];"), ["uniform mat4[10] bones", "40 registers, 4 for each"]),
        (shader("uv$0;", "layout(location = 2) flat in vec2 uv;"), ["layout(location = 2) flat in vec2 uv"]),
        (shader("$0f(1.0);", "// Halves it.\n// Exactly.\nfloat f(float x) { return x; }"), ["f(float x)", "Exactly"]),
        (shader("$0f();", "/**\n * At the prototype.\n */\nvoid f();\nvoid f() {}"), ["\n\nAt the prototype"]),
        (shader("$0t;", "uniform float t; // in seconds"), ["in seconds"]),
        (shader("S s; s.$0b;", "struct S {\n  int a;\n  // The second.\n  int b;\n};"), ["int b", "The second"]),
        (shader("$0S s;", "struct S { int a; };"), ["struct S {\n    int a;\n}"]),
        (shader("$0t;", "// <b>*bold*</b>\nuniform float t;"), [r"\<b\>\*bold\*"]),
        (shader("$0mix(vec2(0), vec2(1), 0.5);"), ["vec2 mix(vec2", "float", "khronos.org"]),
        (shader("$0gl_FragCoord;"), ["vec4 gl_FragCoord", "khronos.org"]),
        (shader("m $0* v;", **ES), ["highp mat3 * lowp vec3 -> highp vec3", "taken as a column"]),
        (shader("v$0*2.0;", **ES), ["-> lowp vec3", "scaled"]),
        (shader("1 $0+ 2.5;"), ["converted from `int` to `float`", "3.5"]),
        (shader("v.$0zx;", **ES), ["lowp vec3.zx -> lowp vec2"]),
        (shader("int i; i$0++;"), ["int++ -> int"]),
        (shader("true $0? 1 : 2;"), ["? const int : const int"]),
        (shader("$00x10;"), ["Value: `16`"]),
        (shader("$0vec2(1, 2.0);"), ["vec2(const int, const float)"]),
        (shader("$0mat3x2 m;"), ["3-column 2-row matrix"]),
        (shader("int a = $0SQ(1 + 2);", "#define SQ(x) ((x) * (x))"), ["#define SQ(x)", "((1 + 2) * (1 + 2))", "= 9"]),
        (shader("float a; a = SQ($0a);", "#define SQ(x) ((x) * (x))"), ["float a"]),
        (shader("A;", "uniform float t;\n#define A ($0t * 2.0)"), ["uniform float t"]),
        (shader("", "// Taps.\n#define N 2\n#if $0N > 1\n#endif"), ["#define N 2", "Taps"]),
        (shader("#if 0\n$0t;\n#endif", "uniform float t;"), ["uniform float t"]),
        (shader("$0for (int i = 0; i < 4; i++) {}"), ["i < 4"]),
        (shader("", version="4$050"), ["GLSL 4.50 core", "**fragment**, from the file's name", "OpenGL"]),
        (shader("", "#extension GL_KHR_shader_subgroup_$0vote : enable"), ["GL_KHR_shader_subgroup_basic"]),
        ("#version 450\nvoid main() {\n  vec2 uv;\n  float d = length(u$0v", ["vec2 uv"]),
        (shader("$0smoothstep(;"), ["smoothstep("]),
    ],
)
def test_hover_tells(source, parts):
    markdown = hover(source)
    assert [part for part in parts if part not in markdown] == [], markdown


@pytest.mark.parametrize(
    ("declarations", "access", "told"),
    [
        (STD140, "scene.$0time", "**std140**: offset 0, size 4, alignment 4, padding 12"),
        (STD140, "scene.$0weights", "offset 32, size 48, alignment 16, padding 0, array stride 16"),
        (STD430, "scene.$0weights", "**std430**: offset 28, size 12, alignment 4, padding 8, array stride 4"),
        (STD140, "scene.$0turn", "offset 80, size 48, alignment 16, padding 0, column stride 16"),
        (STD140, "scene.lights[1].$0spot", "offset 16 in `Light`, size 8, alignment 8, padding 8"),
        (STD140, "$0scene", "| `eye` | 16 | 12 | 4 |"),
        ("layout(std430) buffer B { int n; vec3 p[]; };", "$0p", "offset 16, size set at run time"),
        ("layout(std140) uniform B { int n; vec2 $0p; };", "", "offset 8, size 8"),
        ("uniform B { int n; };", "$0n", "The driver decides"),
        ("#extension GL_EXT_scalar_block_layout : enable\nlayout(scalar) buffer B { int n; vec3 p; };", "$0p",
         "**scalar**: offset 4, size 12"),
    ],
)  # fmt: skip
def test_members_show_their_layout(declarations, access, told):
    assert told in hover(shader(f"{access};", declarations))


def test_vulkan_blocks_have_a_default_layout():
    source = shader("$0a;", "layout(push_constant) uniform P { float a[2]; };")
    assert "**std430**: offset 0, size 8" in hover(source, target="vulkan")


def test_a_parameter_does_not_take_its_functions_comment():
    assert "Halves" not in hover(shader("", "// Halves.\nfloat f(float x) { return $0x; }"))


@pytest.mark.parametrize("body", ["// $0main", "/* a\n $0main */", " $0 ", "$0unknown;"])
def test_nothing_to_tell(body):
    assert hover(shader(body)) is None


def test_hover_reads_comments_in_headers_with_any_line_ends():
    header = "// Caf\u00e9 time.\r\nuniform float t;\r\n"
    project = Project(shader("$0t;", '#include "a.glsl"') + f"//- a.glsl\n{header}")
    found = project.ask("hover")
    assert "Caf\u00e9 time" in found.markdown
    assert project.text(found.span) == "t"
