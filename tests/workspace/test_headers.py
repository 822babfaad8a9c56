import os

import pytest

from polyshade.workspace.engine import Overrides, Workspace

MAIN = '#version 450\nuniform float gain;\n#include "%s"\nvoid main() {}\n'
USES_GAIN = "float louder(float x) { return x * gain; }\n"
WRONG = USES_GAIN + "float quieter(float x) { return x / gian; }\n"


@pytest.mark.parametrize("header", ["lib/a.glsl", "lib/a.h", "a.inc", "../up.glsl", "lib/a.frag"])
def test_a_header_is_checked_as_its_includer_sees_it(project, header):
    name = os.path.normpath(f"src/{header}").replace(os.sep, "/")
    files = project({"src/main.vert": MAIN % header, name: WRONG})
    assert files.found(name) == files.found("src/main.vert") == [f"{name}:2 unknown-name"]
    assert files.names(files.analyse(name).includers) == ["src/main.vert"]
    assert files.aspect(name, "stage") == ("vert", "as in main.vert, which includes this file")


def test_through_other_headers_and_include_folders(project):
    texts = {"app/main.frag": MAIN % "outer.h", "lib/outer.h": '#include "in/ner.glsl"\n', "lib/in/ner.glsl": WRONG}
    files = project({**texts, "polyshade.toml": 'include = ["lib"]'})
    assert files.found("lib/in/ner.glsl") == ["lib/in/ner.glsl:2 unknown-name"]
    assert files.names(files.workspace.includers(files.path("lib/in/ner.glsl"))) == ["app/main.frag"]


def test_a_header_may_name_files_beside_the_shader(project):
    files = project({"main.frag": MAIN % "lib/a.glsl", "lib/a.glsl": '#include "lib/b.glsl"\n', "lib/b.glsl": ""})
    assert files.found("main.frag") == []


def test_backslashes_part_folders_everywhere(project):
    assert project({"main.frag": MAIN % "lib\\a.glsl", "lib/a.glsl": USES_GAIN}).found("main.frag") == []


def test_a_header_does_not_get_its_includers_own_findings(project):
    files = project({"main.frag": MAIN % "a.glsl" + "int x = 1.5;\n", "a.glsl": USES_GAIN})
    assert files.found("a.glsl", hints=True) == []


def test_what_one_includer_alone_gets_wrong_is_reported_once(project):
    texts = dict.fromkeys(("a.frag", "b.frag", "c.vert", "d.vert"), MAIN % "a.glsl")
    files = project({**texts, "a.glsl": "float depth() { return gl_FragCoord.z; }\n"})
    assert len(files.found("a.glsl")) == 1


def test_a_body_that_wrappers_complete(project):
    wrapper = '#version 450\n#define T vec2\n#include "impl/body.glsl"\n'
    files = project({"a.frag": wrapper, "impl/body.glsl": "void main() { T x = vec3(0); }\n"})
    assert files.found("impl/body.glsl") == ["impl/body.glsl:1 type-mismatch"]


@pytest.mark.parametrize("includer", ["", '#version 450\n#if 0\n#include "a.glsl"\n#endif\nvoid main() {}\n'])
def test_a_fragment_gets_only_what_holds_anywhere(project, includer):
    files = project({"main.frag": includer, "a.glsl": WRONG + "vec2 two() { return vec3(0); }\n"})
    assert [line.split()[0] for line in files.found("a.glsl", hints=True)] == ["a.glsl:3"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("vec3 moved = position;\nif (bend > 0.0) moved.x += bend;\n", []),
        ("if (done) break;\nif (hit) return color;\nif (gone) return;\n", []),
        ("vec3 moved = position;\nmoved.w = 1.0;\n", ["a.glsl:2"]),
        ("float f() { return 1.0; }\nx = 1.0;\n", ["a.glsl:2"]),
    ],
)
def test_a_fragment_of_statements(project, text, lines):
    assert [line.split()[0] for line in project({"a.glsl": text}).found("a.glsl", hints=True)] == lines


@pytest.mark.parametrize(
    ("text", "is_wrong"),
    [
        ("uniform PRECISION float x;", False),
        ("UBO(0, Lights) {\n    float a;\n};", False),
        ("DECLARE_TEXTURE(albedo)\nfloat f() { return 1.0; }", False),
        ("void f(OUT(vec3) a, INOUT float b) {}", False),
        ("void f() {\n    UNROLL\n    for (int i = 0; i < 3; i++) g();\n}", False),
        ("void f() { FOR_EACH(i, 3) { g(i); } }", False),
        ("void main() {\n    ENGINE_BODY\n}", False),
        ("float f() { return PI * 2.0 }", True),
        ("float f() { return 2.0 * PI\n}", True),
        ("#define EMPTY\nvoid f() { EMPTY float x }", True),
        ("struct AABB { vec3 a; };\nvoid f() { AABB box }", True),
    ],
)
def test_an_unseen_macro_may_explain_a_fragments_syntax(project, text, is_wrong):
    assert bool(project({"a.glsl": text}).found("a.glsl")) == is_wrong


def test_a_fragment_may_call_what_only_an_extension_reserves(project):
    files = project({"a.glsl": "float f(vec3 c) { return average(c); }", "b.glsl": "float f() { return dot(1.0); }"})
    assert files.found("a.glsl") == []
    assert len(files.found("b.glsl")) == 1


def test_a_path_without_quotes_has_an_includer_too(project):
    files = project({"main.frag": (MAIN % "lib/a.glsl").replace('"', ""), "lib/a.glsl": WRONG})
    assert files.found("lib/a.glsl") == ["lib/a.glsl:2 unknown-name"]


def test_a_header_may_test_the_stage(project):
    header = "#ifdef STAGE_FRAGMENT\nfloat depth() { return gl_FragCoord.z; }\n#endif\n"
    text = MAIN % "a.glsl" + "float f() { return depth(); }\n"
    files = project({"a.frag": text, "a.vert": text, "a.glsl": header})
    assert (files.found("a.frag"), files.found("a.vert")) == ([], ["a.vert:5 unknown-name"])


def test_headers_that_include_each_other(project):
    files = project({"a.glsl": '#pragma once\n#include "b.glsl"\n', "b.glsl": '#pragma once\n#include "a.glsl"\n'})
    assert files.found("a.glsl") == []
    assert project({"c.glsl": '#include "c.glsl"\n'}).found("c.glsl") == ["c.glsl:1 limit-exceeded"]


def test_a_shader_with_a_stated_target_is_judged_alone(project):
    files = project({"main.frag": MAIN % "a.frag", "a.frag": "void main() { gain; }\n"}, target="opengl")
    assert files.found("a.frag") == ["a.frag:1 unknown-name"]


def test_a_c_header_is_no_shader(project):
    files = project({"main.frag": MAIN % "a.glsl", "a.glsl": "", "app.h": "class App { vec3 a = 1; };\n"})
    assert files.analyse("app.h").language == "host"
    assert files.found("app.h") == []


def test_choosing_a_stage_chooses_the_includer(project):
    files = project({"a.frag": MAIN % "a.glsl", "a.vert": MAIN % "a.glsl", "a.glsl": USES_GAIN})
    files.workspace.choose(files.path("a.glsl"), Overrides(stage="vert"))
    assert files.names(files.analyse("a.glsl").includers) == ["a.vert"]


def test_every_includer_sees_a_header(project):
    files = project({**{f"d{n}/a.frag": MAIN % "../a.glsl" for n in range(30)}, "a.glsl": USES_GAIN})
    assert len({unit.file for unit in files.workspace.units_seeing(files.path("a.glsl"))}) == 30


def test_includers_share_the_work_on_a_header(project):
    files = project({"a.frag": MAIN % "a.glsl", "b.frag": MAIN % "a.glsl" + "int own;\n", "a.glsl": USES_GAIN})
    files.analyse("a.frag")
    assert [item.text.strip() for item in files.analyse("b.frag").units[0].checked_afresh] == ["int own;"]


def test_without_roots_the_project_is_found_from_the_file(project):
    files = project({"a/b/main.frag": MAIN % "../../x/y/a.glsl", "x/y/a.glsl": WRONG})
    assert files.names(Workspace().check(files.path("x/y/a.glsl")).includers) == ["a/b/main.frag"]


def test_include_entries(project):
    files = project({"a.frag": "", "b.glsl": "", "lib/sub/c.glsl": "", "polyshade.toml": 'include = ["lib"]'})
    entries = dict(files.workspace.include_entries(files.path("a.frag"), ""))
    assert entries == {"b.glsl": False, "lib": True, "sub": True, "polyshade.toml": False}
    assert files.workspace.include_entries(files.path("a.frag"), "sub/") == [("c.glsl", False)]
