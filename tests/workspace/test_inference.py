import random

import pytest

from polyshade.workspace.builds.signs import signs_after_edit, signs_in
from polyshade.workspace.engine import Overrides

EMPTY = "#version 450\nvoid main() {}\n"


@pytest.mark.parametrize(
    ("name", "stage"),
    [
        ("a.frag", "frag"),
        ("A.FRAG", "frag"),
        ("a.vert.glsl", "vert"),
        ("a_frag.glsl", "frag"),
        ("water-vertex.glsl", "vert"),
        ("fragmentShader.glsl", "frag"),
        ("a.tes", "tese"),
        ("a.fsh", "frag"),
        ("blur.comp.frag", "frag"),
        ("a.rchit", "rchit"),
        ("draw_mesh.glsl", None),
        ("defrag.glsl", None),
    ],
)
def test_stage_from_the_name(project, name, stage):
    assert project({name: EMPTY}).aspect(name, "stage")[0] == stage


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("void main() { gl_Position = vec4(0); }", "vert"),
        ("void main() { discard; }", "frag"),
        ("layout(local_size_x = 8) in; void main() {}", "comp"),
        ("layout(vertices = 3) out; void main() {}", "tesc"),
        ("layout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }", "geom"),
        ("layout(quads) in; void main() { gl_Position = vec4(gl_TessCoord, 1); }", "tese"),
        ("int vertices; void main() {} // gl_FragCoord", None),
        ("#define DEPTH gl_FragCoord.z\nvoid main() { gl_Position = vec4(0); }", "vert"),
    ],
)
def test_stage_from_the_content(project, text, stage):
    files = project({"draw_mesh.glsl": f"#version 450\n{text}\n"})
    assert files.aspect("draw_mesh.glsl", "stage")[0] == stage
    assert files.found("draw_mesh.glsl") == []


def test_a_flag_beats_the_pragma_and_that_the_name(project):
    texts = {"a.vert": "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n"}
    assert project(texts).aspect("a.vert", "stage") == ("comp", "from '#pragma shader_stage'")
    assert project(texts, stage="frag").aspect("a.vert", "stage") == ("frag", "from the command line")


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("uniform float x;", "opengl"),
        ("uniform float x; // layout(set = 0)", "opengl"),
        ("uniform float set;", "opengl"),
        ("layout(set = 0, binding = 0) uniform U { float x; };", "vulkan"),
        ("layout(push_constant) uniform U { float x; };", "vulkan"),
        ("layout(binding = 0) uniform texture3D volume;", "vulkan"),
        ('#include "bindings.glsl"', "vulkan"),
        ("#if 0\nlayout(push_constant) uniform U { float y; };\n#endif\nuniform float x;", "opengl"),
    ],
)
def test_target(project, text, target):
    bindings = "layout(set = 1, binding = 0) uniform sampler2D image;\n"
    files = project({"a.frag": f"#version 450\n{text}\nvoid main() {{}}\n", "bindings.glsl": bindings})
    assert files.aspect("a.frag", "target")[0] == target
    assert files.found("a.frag") == []


def test_mistakes_do_not_change_the_target(project):
    text = "#version 450\nlayout(push_constant) uniform U { float x; };\nuniform float a;\nuniform float b;\n"
    files = project({"a.frag": text + "void main() {}\n"})
    assert files.aspect("a.frag", "target") == ("vulkan", "because it uses push_constant")
    assert len(files.found("a.frag")) == 2


@pytest.mark.parametrize(("target", "version"), [(None, None), ("opengl", "GLSL 1.10"), ("webgl2", "GLSL ES 1.00")])
def test_version_without_the_line(project, target, version):
    files = project({"a.vert": "void main() { uint x = 1u; }\n"}, target=target)
    assert files.aspect("a.vert", "version")[0] == version
    assert bool(files.found("a.vert")) == bool(target)


WEBGL = "precision mediump float;\nuniform sampler2D sampler;\nvoid main() { gl_FragColor = %s; }\n"


def test_a_shader_without_version_is_still_checked(project):
    files = project({"good.frag": WEBGL % "texture2D(sampler, vec2(0))", "bad.frag": WEBGL % "tint * glow"})
    assert files.found("good.frag") == []
    assert files.found("bad.frag") == ["bad.frag:3 unknown-name"] * 2


@pytest.mark.parametrize(
    "text",
    [
        WEBGL % "vec4(LIGHT_COUNT)",
        "void main() { gl_FragColor = engineTint * engineFog(); }",
        "#include <common>\nvoid main() { gl_FragColor = vec4(saturate(PI)); }",
        "#pragma glslify: snoise = require(glsl-noise)\nvoid main() { gl_FragColor = vec4(snoise(1.0)); }",
        "#pragma parameter glow\n#ifdef PARAMETER_UNIFORM\nuniform float glow;\n#endif\nvoid main() { glow; }",
    ],
)
def test_text_that_an_engine_completes(project, text):
    assert project({"a.frag": text}).found("a.frag") == []


BOTH = """
    #version 330
    #if defined(VERTEX)
    void main() { gl_Position = %s; }
    #elif defined(FRAGMENT)
    out vec4 color;
    void main() { color = %s; }
    #endif
    float shared_by_both = true;
"""


def test_each_stage_of_one_file(project):
    texts = {"a.glsl": BOTH % ("gl_FragCoord", "vec3(gl_FragCoord)")}
    files = project(texts)
    assert files.aspect("a.glsl", "stage") == ("vert, frag", "because the file tests VERTEX and FRAGMENT")
    assert [line.split()[0] for line in files.found("a.glsl")] == ["a.glsl:3", "a.glsl:6", "a.glsl:8"]
    assert [line.split()[0] for line in project(texts, stage="frag").found("a.glsl")] == ["a.glsl:6", "a.glsl:8"]


def test_the_other_stage_behind_else(project):
    text = "#version 330\n#ifdef VERTEX_SHADER\nvoid main() { gl_Position = vec4(0); }\n#else\n"
    files = project({"a.glsl": text + "void main() { gl_FragDepth = wrong; }\n#endif\n"})
    assert files.found("a.glsl") == ["a.glsl:5 unknown-name"]


def test_the_editor_chooses_until_the_buffer_is_closed(project):
    files = project({"a.glsl": BOTH % ("vec4(0)", "vec4(0)")})
    file = files.path("a.glsl")
    files.analyse("a.glsl")
    assert files.workspace.choose(file, Overrides(stage="vert")) == {file}
    assert files.aspect("a.glsl", "stage") == ("vert", "as chosen in the editor")
    files.workspace.close_buffer(file)
    assert files.aspect("a.glsl", "stage")[0] == "vert, frag"


TOY = "%s\nvoid mainImage(out vec4 color, in vec2 at) {\n    color = %s;\n}\n"


@pytest.mark.parametrize(
    ("before", "value", "found"),
    [
        ("", "texture(iChannel0, at / iResolution.xy) * iTime", []),
        ("", "texture(iChannel1, vec3(at, 1.0)) + texture(iChannel0, at)", []),
        ("", "vec4(iTme)", ["toy.glsl:3 unknown-name"]),
        ("", "iResolution", ["toy.glsl:3 type-mismatch"]),
        ("uniform vec2 iResolution;", "vec4(iResolution, iTime, 1.0)", []),
        ("void main() {}", "vec4(iTime)", []),
    ],
)
@pytest.mark.parametrize("settings", ["", 'preset = "shadertoy"'])
def test_shadertoy(project, settings, before, value, found):
    text = TOY % (f"{before} //", value)
    assert project({"toy.glsl": text, "polyshade.toml": settings}).found("toy.glsl") == found


@pytest.mark.parametrize("settings", ["", 'preset = "three.js"'])
def test_three_js(project, settings):
    vertex = "varying vec2 at;\nattribute vec4 color;\nvoid main() {\nat = uv;\n"
    vertex += "gl_Position = projectionMatrix * modelViewMatrix * %s;\n}\n"
    fragment = "varying vec2 at;\nuniform sampler2D map;\n"
    fragment += "void main() { gl_FragColor = texture2D(map, at) * cameraPosition.x; }\n"
    files = project(
        {
            "polyshade.toml": settings,
            "a.vert": vertex % "vec4(position, 1.0)",
            "b.vert": vertex % "position",
            "a.frag": fragment,
        }
    )
    assert files.found("a.vert") == files.found("a.frag") == []
    assert [line.split()[0] for line in files.found("b.vert")] == ["b.vert:5"]


def test_signs_after_an_edit_are_those_of_the_whole_text():
    pieces = ["\n", "\n", "\r\n", " ", "/*", "*/", "//", "x;", "void main(", "discard ", "#version 450", "#ifdef A"]
    pieces += ["layout(", "set = 1", '#include "a"', "#define ", "\\\n", "gl_Position ", "uniform sampler s"]
    chance = random.Random(1)
    for _ in range(4000):
        parts = chance.choices(pieces, k=14)
        old = "".join(parts)
        index = chance.randrange(len(parts))
        parts[index : index + chance.randrange(2)] = chance.choices(pieces, k=chance.randrange(2))
        new = "".join(parts)
        assert signs_after_edit(new, old, signs_in(old)) == signs_in(new), (old, new)
