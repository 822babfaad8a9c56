import pytest

from tests.ide.glsl.support import Project, shader

LIGHTS = "struct Light { vec3 color; float power; }; uniform Light lights[2]; Light pick(int i);"
FILES = "//- lib/noise.glsl\n//- common.glsl\n"


def labels(source, **config):
    return {item.label for item in Project(source, **config).ask("completions").items}


@pytest.mark.parametrize(
    ("source", "offered", "withheld"),
    [
        (shader("int a; { int gone; } $0 int later;", "int g;") + "int after;", "a g if vec3 mix", "gone later after"),
        (shader("for (int i = 0; i < 2; i++) { $0 }"), "i break", "uniform"),
        (shader("for (int i = 0; i < 2; i++) {} $0"), "for", "i"),
        ("#version 450\nfloat f(float depth) {\n  float dim = 1.0;\n  $0", "depth dim", ""),
        ("#version 450\nfloat f(float depth) {\n  float dim = 1.0;\n  return max(d$0", "depth dim dot", "max"),
        ("#version 450\nvoid f() { int dim = 1; if (d$0\n}\nvoid g(int deep) {}", "dim", "deep"),
        ("#version 450\nvoid f(int a) {}\nstruct S { int m; };\n$0", "uniform layout S vec3", "a f mix return"),
        (shader("$0", "#define EARLY 1") + "#define LATE 1\n", "EARLY", "LATE"),
        (shader("gl_$0"), "gl_FragCoord", "gl_Position gl_FragColor"),
        (shader("frag$0"), "gl_FragCoord", "mix"),
        (shader("tex$0", version="100"), "texture2D", "texture texelFetch"),
        (shader("tex$0", version="300 es"), "texture texelFetch", "texture2D textureGather"),
        (shader("subgroupE$0"), "", "subgroupElect"),
        (shader("subgroupE$0", "#extension GL_KHR_shader_subgroup_basic : enable"), "subgroupElect", ""),
        (shader("lights[0].$0", LIGHTS), "color power", "x length lights"),
        (shader("float a = 1.0 + pick(1).p$0;", LIGHTS), "power", "color"),
        (shader("lights.$0", LIGHTS), "length", "color"),
        (shader("if (true) (lights[0].color * 2.0).$0", LIGHTS), "x xyz r rgb", "w a"),
        (shader("vec2 v; v.yx$0"), "yx yxx yxy", "yxz yxr"),
        (shader("FIRST.$0", LIGHTS + "\n#define FIRST lights[0]"), "color", ""),
        (shader("float a = SQ(lights[0].$0);", LIGHTS + "\n#define SQ(x) ((x) * (x))"), "power", ""),
        (shader("vec2 v;\n#if 0\nv.$0\n#endif"), "x", "z"),
        ("#version 450\nlayout(location = 0, $0", "binding std140", "vec3 local_size_x push_constant"),
        (shader("", "#$0"), "define include", "vec3"),
        (shader("", "#ifd$0"), "ifdef", "define"),
        (shader("", "#define A 1\n#ifdef $0\n#endif"), "A", "vec3"),
        (shader("", "#extension GL_EXT_$0"), "GL_EXT_scalar_block_layout", "GL_ARB_gpu_shader5"),
        (shader("", "#extension GL_EXT_multiview : $0"), "enable require", "vec3"),
        ("#version 330 $0", "core compatibility", "es"),
        (shader("", '#include "$0"') + FILES, "lib/ common.glsl", "noise.glsl"),
        (shader("", '#include "lib/n$0') + FILES, "noise.glsl", "common.glsl"),
    ],
)
def test_offers(source, offered, withheld):
    found = labels(source)
    assert set(offered.split()) - found == set()
    assert set(withheld.split()) & found == set()


@pytest.mark.parametrize("body", ["// m$0", "/*\nm$0\n*/", "float m$0", "float a = 1.$0", "nothing.$0", "#define m$0"])
def test_nothing_is_offered(body):
    assert labels(shader(body)) == set()


def test_an_item_replaces_the_word_and_brings_its_doc():
    project = Project(shader("int shading; sha$0dy", "// Darkens.\nfloat shade(float x);"))
    local, function = sorted(project.ask("completions").items, key=lambda item: item.rank)[:2]
    assert (local.label, project.text(local.span)) == ("shading", "shady")
    assert (function.detail, function.markdown) == ("float shade(float x)", r"Darkens\.")


def test_a_long_list_is_cut_and_says_so():
    found = Project(shader("name$0", "".join(f"int name{number};" for number in range(400)))).ask("completions")
    assert len(found.items) < 400
    assert found.incomplete


@pytest.mark.parametrize(
    ("body", "label", "parameter"),
    [
        ("f($0", "void f(float a)", "float a"),
        ("f(1.0, $0", "void f(float a, out int b)", "out int b"),
        ("f(vec2(1.0, 2.0)$0);", "void f(vec2 v)", "vec2 v"),
        ("f((1.0 + $02.0), /* , */ i);", "void f(float a, out int b)", "float a"),
        ("f(max(1.0, 2.0), $0);", "void f(float a, out int b)", "out int b"),
        ("f(UV$0", "void f(vec2 v)", "vec2 v"),
        ("S(1, $0", "S(int m, float n)", "float n"),
        ("SUM(1, $0", "SUM(p, q)", "q"),
        ("vec4(vec3(1), $0", "vec4(vec3 xyz, float w)", "float w"),
    ],
)
def test_signature_help(body, label, parameter):
    declarations = """void f(float a); void f(vec2 v); void f(float a, out int b); int i;
struct S { int m; float n; };
#define SUM(p, q) (p + q)
#define UV vec2(0.0)"""
    found = Project(shader(body, declarations)).ask("signature_help")
    active = found.signatures[found.active_signature]
    assert (active.label, active.label[slice(*active.parameters[found.active_parameter])]) == (label, parameter)


def test_signature_help_picks_among_built_ins():
    found = Project(shader("texture(sky, $0", "uniform samplerCube sky;")).ask("signature_help")
    assert found.signatures[found.active_signature].label.startswith("vec4 texture(samplerCube ")


@pytest.mark.parametrize("body", ["sin(1.0); $0", "if ($0", "sin(1.0)$0;"])
def test_no_signature_outside_calls(body):
    assert Project(shader(body)).ask("signature_help") is None
