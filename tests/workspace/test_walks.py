"""Which files a walk takes."""

import pytest

from polyshade.workspace.files.links import one_name

SHADER = "#version 330\nvoid main() {}\n"
TREE = ("a.frag", "a.vert", "lib/b.frag", "lib/deep/c.frag")


@pytest.mark.parametrize(
    ("ignored", "taken"),
    [
        ("*\n!*/\n!*.frag", ["a.frag", "lib/b.frag", "lib/deep/c.frag"]),
        ("*\n!*.frag", ["a.frag"]),
        ("/*\n!/lib\n/lib/*\n!/lib/deep/", ["lib/deep/c.frag"]),
        ("*.frag\n!lib/", ["a.vert"]),
        ("lib/**\n!lib/b.frag", ["a.frag", "a.vert", "lib/b.frag"]),
        ("a.frag/\n[\ndeep  \r\n", ["a.frag", "a.vert", "lib/b.frag"]),
    ],
)
def test_ignore_files_are_read_as_git_reads_them(project, ignored, taken):
    files = project({".gitignore": ignored.encode(), **dict.fromkeys(TREE, SHADER)})
    assert files.names(files.workspace.files()) == taken


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("German.isl", "; Messages\r\n[LangOptions]\r\nLanguageName=Deutsch\r\n"),
        ("gain.comp", 'component gain "Multiplies";\npin in float in;\n;;\nFUNCTION(_) { out = in; }'),
        ("a.frag", "#include <metal_stdlib>\nusing namespace metal;"),
        ("a.vert", "@vertex\nfn main() -> @builtin(position) vec4f {}"),
        ("a.vsh", "#!/usr/bin/env -S v run\nprintln('x')"),
    ],
)
def test_other_languages_are_left_out(project, file, text):
    assert list(project({file: text}).workspace.files()) == []


def test_a_script_whose_type_and_id_disagree_is_judged_by_its_text(project):
    page = '<script id="fragmentShader" type="x-shader/x-vertex">void main() { gl_FragColor = vec4(1.0); }</script>'
    assert project({"a.html": page}).found("a.html") == []


def test_the_setting_for_suffixes(project):
    settings = 'suffixes = { ".ps" = "frag", ".SHD" = "glsl", ".set" = "isl", ".comp" = false }'
    texts = {"a.PS": "#version 330\nvoid main() { gl_Position = vec4(0); }", "b.shd": "", "c.set": "", "d.comp": SHADER}
    files = project({"polyshade.toml": settings, **texts})
    assert files.names(files.workspace.files()) == ["a.PS", "b.shd", "c.set"]
    assert [files.workspace.language(files.path(name)) for name in ("b.shd", "c.set")] == ["glsl", "isl"]
    assert files.aspect("a.PS", "stage")[0] == "frag"


def test_a_header_that_a_link_also_names_is_one_file(project):
    shader = (
        '#version 330\n#include "common.glsl"\n#include "../lib/common.glsl"\nout float x;\nvoid main() { x = one(); }'
    )
    files = project({"lib/common.glsl": "#pragma once\nfloat one() { return 1.0; }\n", "pass/a.frag": shader})
    (files.folder / "pass/common.glsl").symlink_to("../lib/common.glsl")
    assert files.names(files.workspace.files()) == ["lib/common.glsl", "pass/a.frag"]
    assert files.found("pass/a.frag") == []
    assert files.names(files.analyse("pass/a.frag").sources) == ["lib/common.glsl", "pass/a.frag"]


def test_a_project_behind_a_link_keeps_its_names(tmp_path):
    (tmp_path / "real/lib").mkdir(parents=True)
    (tmp_path / "real/pass").mkdir()
    (tmp_path / "real/pass/lib").symlink_to("../lib")
    (tmp_path / "opened").symlink_to("real")
    opened = tmp_path / "opened"
    assert one_name(str(opened / "pass/lib/a.glsl"), str(opened / "pass")) == str(opened / "lib/a.glsl")
