"""`polyshade init`."""

import tomllib

SHADER = '#version 330\n#include "lib/gain.glsl"\nout float x;\nvoid main() { x = GAIN * @level; }\n'


def test_it_states_what_it_inferred_and_changes_no_finding(project):
    project.write("data/lib/gain.glsl", "const float GAIN = vec2(2.0);\n")
    project.write("data/passes/a.frag", SHADER)
    before = project.findings()
    assert project.run("init").status == 0
    text = (project.folder / "polyshade.toml").read_text("utf-8")
    assert tomllib.loads(text) == {"include": ["data"]}
    assert "'lib/gain.glsl' was found in data" in text
    assert "@level" in text
    assert project.findings() == before != []


def test_it_names_an_engine_that_all_shaders_have(project):
    project.write("fx/a.hook", "//!HOOK MAIN\n//!BIND HOOKED\nvec4 hook() { return HOOKED_texOff(0); }\n")
    assert project.run("init", "fx").status == 0
    assert tomllib.loads((project.folder / "fx/polyshade.toml").read_text("utf-8")) == {"engine": "mpv"}


def test_it_neither_overwrites_nor_hides_settings(project):
    project.write("a/polyshade.toml", "# mine")
    project.write("b/pyproject.toml", '[tool.polyshade]\ntarget = "vulkan"')
    assert [project.run("init", folder).status for folder in ("a", "b", "absent")] == [2, 2, 2]
    assert (project.folder / "a/polyshade.toml").read_text("utf-8") == "# mine"
    assert not (project.folder / "b/polyshade.toml").exists()
