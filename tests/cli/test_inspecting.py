import json

import pytest

LOOPS = """\
#version 450
#define N 4
layout(location = 0) out vec4 color;
void main() {
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < 3; j++) color += mat4(1.0) * color;
    }
}
"""


def test_outline_json_has_the_promised_fields(project):
    project.write("a.frag", LOOPS)
    main = json.loads(project.run("outline", "a.frag", "--format", "json").out)[-1]
    assert set(main) == {"name", "kind", "detail", "line", "column", "children"}
    assert (main["name"], main["kind"], main["line"], main["column"]) == ("main", "function", 4, 6)
    (outer,) = main["children"]
    (inner,) = outer["children"]
    assert inner["name"].startswith("for") and (inner["line"], inner["column"]) == (6, 9)
    assert inner["loop"].pop("domain").startswith("{")
    assert inner["loop"] == {"type": "for", "trips": 3, "total": 12, "unroll": False}


def test_outline_text_nests_and_takes_the_flags(project):
    project.write("a.frag", LOOPS.replace("#define N 4", ""))
    *_, main, outer, inner = project.run("outline", "a.frag", "-DN=7").out.splitlines()
    assert main.startswith("    4  function main") and outer.startswith("    5    for") and "21" in inner


def test_outline_of_a_schedule_tree(project):
    text = b'domain: "{ S[i] : 0 <= i < 10 }"\nchild:\n  schedule: "[{ S[i] -> [i] }]"\n'
    result = project.run("outline", "-", "--format", "json", stdin=text)
    assert result.status == 0 and result.out.count('"loop": {') == 1 and '"trips": 10' in result.out


def test_dump_of_a_shader(project):
    project.write("a.frag", LOOPS)
    assert "    for (int i = 0; i < 4; i++) {\n" in project.run("dump", "a.frag", "--expanded").out
    assert "5:25     number   4\n5:26     symbol   ;\n" in project.run("dump", "a.frag", "--tokens").out
    nodes = project.run("dump", "a.frag", "--nodes").out
    assert "loop for @5:5: index i from 0 while < 4, step 1" in nodes and "binary * @6:46" in nodes


def test_dump_of_isl(project):
    project.write("a.isl", "{ [i] : i > 0 and i < 9 }")
    assert "is_keyword" in project.run("dump", "a.isl", "--tokens").out
    assert "Comparison > @1:9" in project.run("dump", "a.isl", "--nodes").out
    assert project.run("dump", "a.isl", "--expanded").status == 2


@pytest.mark.parametrize("command", [["outline"], ["dump", "--nodes"], ["plot"], ["codegen"]])
@pytest.mark.parametrize(("name", "cause"), [("gone.isl", "no such file"), (".", "folder"), ("wide.isl", "UTF-16")])
def test_a_file_that_cannot_be_read_is_explained(project, command, name, cause):
    project.write("wide.isl", "{ [i] }".encode("utf-16"))
    result = project.run(*command, name)
    assert (result.status, result.out) == (2, "") and cause in result.err
