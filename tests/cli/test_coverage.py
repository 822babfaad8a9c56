import json

import pytest

WHOLE = "#version 330\n// Flat.\nout vec4 color;\n\nvoid main() { color = vec4(1.0); }\n"
PARTIAL = "/* A library:\n   its user gives the noise. */\nfloat grain(vec2 at) {\n    return simplex(at);\n}\n"


def records(project, *arguments):
    return {one["file"]: one for one in json.loads(project.run("coverage", "--format", "json", *arguments).out)}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_lines_of_code_are_counted_and_holes_listed(project, line_end):
    project.write("whole.frag", WHOLE.replace("\n", line_end))
    project.write("grain.glsl", PARTIAL.replace("\n", line_end))
    project.write("row.isl", f"# A row.{line_end}{{ [i] : 0 <= i < 4 }}{line_end}")
    found = records(project)
    assert found["whole.frag"] == {"file": "whole.frag", "lines": 3, "checked": 3, "holes": []}
    assert (found["row.isl"]["lines"], found["grain.glsl"]["lines"], found["grain.glsl"]["checked"]) == (1, 3, 2)
    [hole] = found["grain.glsl"]["holes"]
    assert (hole["line"], hole["end_line"]) == (4, 4)
    assert "simplex" in hole["reason"] and hole["remedy"]


def test_the_share_can_fail_a_run(project):
    assert project.run("coverage", "--fail-under", "1").status == 1
    project.write("grain.glsl", PARTIAL)
    result = project.run("coverage")
    assert (result.status, result.err) == (0, "Checked 2 of 3 lines (66.6%) in 1 file.\n")
    assert result.out.startswith("grain.glsl: 2 of 3 lines checked\n  4: ")
    assert [project.run("coverage", "--fail-under", share).status for share in ("66", "67", "101")] == [0, 1, 2]


def test_shaders_that_a_walk_leaves_out_are_listed_until_the_settings_take_them(project):
    project.write("glow.pixel", WHOLE)
    project.write("notes.md", f"```glsl\n{WHOLE}```")
    project.write("main.rs", f'const SOURCE: &str = r"\n{WHOLE}";')
    [(name, left_out)] = records(project).items()
    assert (name, left_out["checked"]) == ("glow.pixel", 0)
    assert "Not checked: 1 shader-like file" in project.run("check").err
    project.write(
        "polyshade.toml", left_out["holes"][0]["remedy"].removeprefix("add ").removesuffix(" to the settings")
    )
    assert records(project)["glow.pixel"]["checked"] == 3


def test_of_a_host_only_our_strings_count(project):
    project.write("app.js", f"const x = 1;\nconst source = `{WHOLE}`;\nrun(source);\n")
    project.write("plain.js", "const x = 1;\n")
    assert [(file, one["lines"]) for file, one in records(project).items()] == [("app.js", 3)]


def test_what_cannot_be_read_is_not_checked(project):
    project.write("wide.frag", WHOLE.encode("utf-16"))
    assert records(project)["wide.frag"]["checked"] == 0
    assert project.run("coverage", "--fail-under", "100").status == 1
    assert project.run("coverage", "gone.frag").status == 2


def test_the_summary_of_check_counts_what_was_not_checked(project):
    project.write("whole.frag", WHOLE)
    assert "Not checked" not in project.run("check").err
    project.write("grain.glsl", PARTIAL)
    assert "Not checked: 1 line; 'polyshade coverage' says why." in project.run("check").err


def test_a_header_that_no_shader_includes_is_listed(project):
    project.write("dim.h", "vec3 dim(vec3 color) { return color * 0.5; }\n")
    project.write("scene.h", "#include <glm.hpp>\nvec3 origin() { return vec3(0); }\n")
    assert {file: one["checked"] for file, one in records(project).items()} == {"dim.h": 0}
    project.write("a.frag", WHOLE.replace("// Flat.", '#include "dim.h"'))
    assert records(project)["dim.h"] == {"file": "dim.h", "lines": 1, "checked": 1, "holes": []}
