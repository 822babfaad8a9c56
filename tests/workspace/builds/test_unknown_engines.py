import pytest

from polyshade.workspace.builds.slips import is_slip
from polyshade.workspace.engine import Workspace

LIBRARY = "float glow(float angle) {\n    return %s;\n}\n"
WHOLE = "#version 330\n%s\nvoid main() {\n    gl_FragDepth = %s;\n}\n"
TWICE = "float twice(float x) { return x * 2.0; }\n"


def holes(files, name):
    text = files.workspace.text(files.path(name))
    return [text[hole.span.start : hole.span.end] for hole in files.workspace.check(files.path(name)).holes]


@pytest.mark.parametrize(
    ("written", "meant", "answer"),
    [
        ("angel", "angle", True),
        ("coolor", "color", True),
        ("ofset", "offset", True),
        ("positon", "position", True),
        ("texcoord", "texCoord", True),
        ("vColor", "uColor", False),
        ("normals", "normal", False),
        ("uv1Scale", "uv2Scale", False),
        ("sizeYX", "sizeXY", False),
        ("mad", "max", False),
    ],
)
def test_what_counts_as_a_slip(written, meant, answer):
    assert is_slip(written, meant) == answer


def test_a_library_gets_errors_for_slips_and_holes_for_the_rest(project):
    files = project({"a.glsl": LIBRARY % "palette(angel) * TURNS"})
    assert files.found("a.glsl") == ["a.glsl:2 unknown-name"]
    assert holes(files, "a.glsl") == ["palette", "TURNS"]


@pytest.mark.parametrize(
    ("name", "text", "is_declared"),
    [
        ("b.glsl", "uniform float angel;", True),
        ("src/main.go", 'header := "uniform float angel;\\n"', True),
        ("b.glsl", "float f() { return angel; }", False),
        ("b.glsl", "void f() {\n    float angel = 1.0;\n}", False),
        ("notes.cpp", "// angel", False),
    ],
)
def test_the_project_may_declare_what_looks_like_a_slip(project, name, text, is_declared):
    files = project({"a.glsl": LIBRARY % "angel"})
    assert files.found("a.glsl")
    files.write(name, text)
    files.workspace.poll()
    assert bool(files.found("a.glsl")) != is_declared


def test_a_whole_shader_gets_only_macros_from_its_host(project):
    host = 'add("#define LIGHTS 4\\n"); location("gain");'
    files = project({"a.frag": WHOLE % ("", "LIGHTS * gain * LAMPS"), "b.frag": "uniform float gain;", "a.c": host})
    assert [one.message.split("'")[1] for one in files.diagnostics("a.frag")] == ["gain", "LAMPS"]
    assert holes(files, "a.frag") == ["LIGHTS"]


def test_a_macro_that_is_missing_everywhere_is_one_error(project):
    functions = "".join(f"float f{n}() {{ return SCALE; }}\n" for n in range(5))
    (found,) = (one for one in project({"a.frag": WHOLE % (functions, "0.0")}).diagnostics("a.frag") if not one.faded)
    assert "4 more places" in found.message and "'defines'" in found.message


def test_headers_that_are_nowhere_are_one_error(project):
    (found,) = project({"a.frag": WHOLE % ('#include "a/b.h"\n#include "a/c.h"', "f()")}).diagnostics("a.frag")
    assert found.code == "include-not-found" and "1 more header" in found.message and "'include'" in found.message


@pytest.mark.parametrize("header", ["data/lib/twice.glsl", "engine/include/lib/twice.glsl"])
def test_an_include_folder_is_where_the_path_exists(project, header):
    texts = {"data/sky/a.frag": WHOLE % ('#include "lib/twice.glsl"', "twice()"), header: TWICE}
    files = project(texts)
    assert files.found("data/sky/a.frag") == ["data/sky/a.frag:4 no-matching-overload"]
    assert files.aspect("data/sky/a.frag", "folders")[0] == header.removesuffix("/lib/twice.glsl")
    assert project(texts, include=("elsewhere",)).found("data/sky/a.frag") == ["data/sky/a.frag:2 include-not-found"]


@pytest.mark.parametrize("line", ['#my_include "twice.glsl"', "#insert twice", '#pragma include "twice.glsl"'])
def test_a_directive_that_names_a_file_includes_it_once(project, line):
    files = project({"a.frag": WHOLE % (f"{line}\n{line}", "twice()"), "twice.glsl": TWICE})
    assert files.found("a.frag") == ["a.frag:5 no-matching-overload"]
    assert files.names(files.analyse("twice.glsl").includers) == ["a.frag"]


@pytest.mark.parametrize("line", ["#insert material", "%material%"])
def test_a_line_that_the_host_fills_is_a_hole(project, line):
    files = project({"a.frag": WHOLE % (line, "shade(gl_FragCoord.q4)")})
    assert files.found("a.frag") == ["a.frag:4 invalid-swizzle"]
    assert holes(files, "a.frag") == [line, "shade"]


def test_a_walk_takes_headers_of_any_suffix_through_their_includers(project):
    files = project(
        {"a.frag": WHOLE % ('#include "b.inc"', "0.0"), "b.inc": '#include "c.txt"', "c.txt": "", "d.inc": ""}
    )
    assert files.names(files.workspace.files()) == ["a.frag", "b.inc", "c.txt"]


def test_a_header_has_the_findings_of_all_its_includers_however_it_is_reached(project):
    texts = {f"d{n}/a.frag": WHOLE % ('float gain;\n#include "../lib.glsl"', "0.0") for n in range(30)}
    texts["z/last.frag"] = WHOLE % ('vec2 gain;\n#include "../lib.glsl"', "0.0")
    files = project({**texts, "lib.glsl": "float louder() { return gain; }\n"})
    opened = files.analyse("lib.glsl")
    assert opened.diagnostics == []
    assert [one.code for one in opened.prove()] == ["type-mismatch"]
    assert Workspace().check(files.path("lib.glsl")).diagnostics == opened.prove()


def test_an_editor_marks_the_line_that_leads_to_a_broken_header(project):
    texts = {"a.frag": WHOLE % ('#include "b.glsl"', "0.0"), "b.glsl": '#include "c.glsl"\n', "c.glsl": TWICE[:-3]}
    files = project(texts)
    assert files.found("a.frag") == files.found("c.glsl") == ["c.glsl:1 syntax-error"]
    (mark,) = files.analyse("a.frag").include_marks()
    assert texts["a.frag"][mark.span.start : mark.span.end] == "b.glsl"
    assert files.names(note.span.file for note in mark.related) == ["c.glsl"]


def test_a_clean_shader_does_not_read_its_project(project):
    others = {f"src/m{n}/a.cpp": "" for n in range(400)}
    files = project({"shaders/a.frag": WHOLE % ("#ifdef FOG\nuniform float fog;\n#endif", "0.0"), **others})
    assert files.found("shaders/a.frag") == []
    for name in others:
        files.write(name, 'define("FOG");')
    sources = files.workspace._tree.sources
    assert 0 < sum(path.endswith(".cpp") for path in sources.changed(None)) < 200


def test_errors_all_over_a_shaders_headers_are_one(project):
    headers = {f"{name}.h": "".join(f"float {name}{n}() {{ return frac(1.5); }}\n" for n in range(12)) for name in "bc"}
    files = project({"a.frag": WHOLE % ('#include "b.h"\n#include "c.h"', "tint"), **headers})
    assert files.found("a.frag") == ["a.frag:5 unknown-name", "b.h:1 unknown-name"]
    assert "23 more errors follow in 2 headers" in files.diagnostics("a.frag")[1].message


def test_fp_and_vp_are_walked_where_they_hold_glsl(project):
    files = project({"a.fp": "void main() { gl_Position = vec4(0); }\n", "b.vp": "!!ARBvp1.0\nEND\n"})
    assert files.names(files.workspace.files()) == ["a.fp"]
    assert files.found("a.fp") == ["a.fp:1 unavailable-feature"]


@pytest.mark.parametrize(("host", "is_generated"), [('write(folder + "/made.h");', True), ('#include "made.h"', False)])
def test_a_missing_header_that_the_host_names_is_generated(project, host, is_generated):
    files = project({"a.frag": WHOLE % ('#include "made.h"', "made"), "host.cpp": host})
    assert files.found("a.frag") == ["a.frag:2 include-not-found"] * (not is_generated)
    assert holes(files, "a.frag") == ["made.h"] * is_generated + ["made"]


@pytest.mark.parametrize(
    ("line", "others", "is_hosts"),
    [
        ("#repeat 3", {}, False),
        ("#repeat 3", {"b.glsl": "#repeat 2\n"}, True),
        ("#repeat 3", {"host.cpp": 'find("#repeat");'}, True),
        ("#defnie A", {"b.glsl": "#defnie B\n"}, False),
        ("#include shared,lights", {}, True),
    ],
)
def test_a_directive_that_glsl_lacks_is_the_hosts_if_the_project_has_it_elsewhere(project, line, others, is_hosts):
    files = project({"a.frag": WHOLE % (line, "0.0"), **others})
    assert files.found("a.frag") == ["a.frag:2 invalid-directive"] * (not is_hosts)
    assert holes(files, "a.frag") == [line] * is_hosts


@pytest.mark.parametrize(
    ("head", "others", "severities"),
    [
        ("#version GLSL_LEVEL", {}, ["error"]),
        ("#version GLSL_LEVEL", {"host.cpp": 'replace("GLSL_LEVEL");'}, []),
        ("#version %d", {}, []),
        ("#define A\n#version 330", {"host.cpp": 'compile("#version 330");'}, ["error"]),
        ("#define A\n#version 330", {"host.cpp": 'find("#version");'}, []),
        ("#version 333", {"host.cpp": 'find("#version");'}, ["error"]),
        ("// Ours.\n#version 300 es", {}, ["warning"]),
        ("// Ours.\n#version 300 es", {"polyshade.toml": 'target = "webgl2"'}, ["error"]),
    ],
)
def test_a_host_may_fill_in_or_move_the_version(project, head, others, severities):
    found = project({"a.vert": head + "\nvoid main() { gl_Position = vec4(0); }\n", **others}).diagnostics("a.vert")
    assert [(one.code, one.severity) for one in found] == [("invalid-version", each) for each in severities]


@pytest.mark.parametrize("line", ["#import <ours:lib/twice.glsl>", "#include twice"])
def test_an_include_may_name_a_package_or_lack_its_quotes(project, line):
    files = project({"a.frag": WHOLE % (line, "twice()"), "lib/twice.glsl": TWICE})
    assert files.found("a.frag") == ["a.frag:4 no-matching-overload"]


@pytest.mark.parametrize(
    ("extension", "found"),
    [("", ("a.frag:4", "warning")), ("#extension GL_GOOGLE_include_directive : require", ("twice.glsl:1", "error"))],
)
def test_a_host_that_includes_for_opengl_may_need_no_guards(project, extension, found):
    lines = f'{extension}\n#include "twice.glsl"\n#include "twice.glsl"'
    files = project({"a.frag": WHOLE % (lines, "twice(1.0)"), "twice.glsl": TWICE})
    assert files.found("a.frag") == [f"{found[0]} redeclaration"]
    assert files.diagnostics("a.frag")[0].severity == found[1]


def test_a_whole_shader_may_use_what_its_host_declares(project):
    files = project({"a.frag": WHOLE % ("", "fetch() * gain"), "host.py": 'HEAD = "float fetch() { return 1.0; }"'})
    assert [one.message.split("'")[1] for one in files.diagnostics("a.frag")] == ["gain"]


def test_an_unseen_macro_before_a_parameter_does_not_change_the_count(project):
    text = "float at(PRECISE int index) { return 1.0; }\nfloat first() { return at(0); }\n"
    assert project({"a.glsl": text}).found("a.glsl") == []


@pytest.mark.parametrize(("prefix", "stages"), [("XY", "vert, frag"), ("USE", None)])
def test_stage_macros_may_have_the_engines_prefix(project, prefix, stages):
    text = f"#ifdef {prefix}_VERTEX_SHADER\n#endif\n#ifdef {prefix}_FRAGMENT_SHADER\n#endif\nvoid main() {{}}\n"
    assert project({"a.glsl": text}).aspect("a.glsl", "stage")[0] == stages


def test_a_walk_tells_shaders_from_other_files_under_rare_suffixes(project):
    shader = WHOLE % ("", "0.0")
    others = {"b.ps": "%!PS\n/a 1 def\n", "b.geo": "Point(1) = {0, 0, 0};\n", "b.comp": "SRCS = \\\n  a.cpp\n"}
    files = project({"a.ps": shader, "a.sdr": shader, "a.glsles": shader, **others})
    assert files.names(files.workspace.files()) == ["a.glsles", "a.ps", "a.sdr"]


def test_a_fragment_that_only_includes_statements_is_statements(project):
    files = project({"a.glsl": '#include "b.glsl"\n', "b.glsl": "float gain = 1.0;\ngain = vec2(0);\n"})
    assert files.found("b.glsl") == ["b.glsl:2 type-mismatch"]


@pytest.mark.parametrize(("first", "severities"), [("@export glow", ["warning"]), ("//", ["error"] * 3)])
def test_a_shader_in_a_syntax_of_its_hosts_is_one_warning_and_one_hole(project, first, severities):
    uniforms = "uniform float gain : 1.0;\n#ifdef FOG\nuniform float fog : 0.5;\n#endif\nuniform float bias : 0.0;"
    text = f"{first}\n{uniforms}\nvoid main() {{ gl_FragDepth = gain; }}\n"
    files = project({"a.frag": text, "host.py": 'define("FOG")'})
    assert [one.severity for one in files.diagnostics("a.frag") if not one.faded] == severities
    assert (holes(files, "a.frag") == [text]) == (severities == ["warning"])


@pytest.mark.parametrize(("first", "count"), [("", 0), ("layout(location = 0) ", 2)])
def test_a_vulkan_shader_without_any_location_has_them_assigned(project, first, count):
    outputs = f"{first}out vec2 place;\nout vec4 tint;\nout float fog;"
    body = "gl_Position = tint = vec4(fog = gl_VertexIndex); place = tint.xy;"
    assert len(project({"a.vert": f"#version 450\n{outputs}\nvoid main() {{ {body} }}\n"}).found("a.vert")) == count


def test_an_entry_point_in_capitals_is_the_engines(project):
    assert project({"a.frag": "void MAIN() { }\n", "a.vert": "void MAIN() { }\n"}).found("a.frag") == []


@pytest.mark.parametrize(("header", "code"), [("math/twice.glsl", "no-matching-overload"), ("twice.glsl", "not-found")])
def test_a_path_may_start_with_the_projects_own_name(project, header, code):
    files = project({"demo/a.frag": WHOLE % (f'#include "ours/{header}"', "twice()"), header: TWICE})
    assert [one.code.removeprefix("include-") for one in files.diagnostics("demo/a.frag")] == [code]


def test_a_walk_takes_what_is_plainly_a_shader_in_a_folder_for_shaders(project):
    shader = "#pass MAIN\n" + WHOLE % ('#include ":Shaders/twice.fxh"', "twice(1.0)")
    others = {"Shaders/notes.odd": f"Like this:\n{shader}", "Shaders/a.orig": shader, "docs/a.odd": shader}
    files = project({"Shaders/Post/a.odd": shader, "Shaders/twice.fxh": TWICE, **others})
    assert files.names(files.workspace.files()) == ["Shaders/Post/a.odd", "Shaders/twice.fxh"]


def test_a_header_may_get_the_ending_of_its_shader(project):
    files = project({"a_fp.glsl": WHOLE % ('#include "lib/twice"', "twice()"), "lib/twice_fp.glsl": TWICE})
    assert files.found("a_fp.glsl") == ["a_fp.glsl:4 no-matching-overload"]
