"""Engines in the settings: named, turned off, and a project's own."""

import re
from pathlib import Path

import pytest

from polyshade.workspace.engines.matching import Subject
from polyshade.workspace.engines.model import Pattern

EXAMPLE = re.findall(
    r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs/engines.md").read_text("utf-8"), re.DOTALL
)[-1]
OWN = 'engine-files = ["ours.toml"]\n'
PASS = """
    //! slider gain
    --- vertex
    void main() { gl_Position = vec4(gain); }
    --- fragment
    use tone from library
    out vec4 paint;
    void main() { paint = tone(gain, QUALITY_LEVEL) * gian; }
"""
WIPE = "vec4 transition(vec2 uv) { return getFromColor(uv) * 2; }\n"


def test_the_example_of_the_manual(project):
    library = "vec4 tone(float gain, int level) { return vec4(gain * level); }"
    files = project({"polyshade.toml": OWN, "ours.toml": EXAMPLE, "fx/a.pass": PASS, "library/tone.glsl": library})
    assert files.names(files.workspace.files()) == ["fx/a.pass", "library/tone.glsl"]
    assert files.found("fx/a.pass") == ["fx/a.pass:7 unknown-name"]


def test_an_edit_of_an_engines_prelude_is_seen(project):
    engine = "entry = 'main'\n[[preludes]]\nfile = 'ours.inc'"
    shader = "#version 330\nvoid main() { gl_Position = vec4(gain); }"
    files = project({"polyshade.toml": OWN + 'engine = "ours"', "ours.toml": engine, "ours.inc": "", "a.vert": shader})
    assert files.found("a.vert") == ["a.vert:2 unknown-name"]
    files.workspace.set_buffer(files.path("ours.inc"), "uniform float gain;")
    assert files.found("a.vert") == []


@pytest.mark.parametrize(
    ("settings", "is_held_to_webgl"),
    [("", True), ('engine = "none"', False), ('ignore-engines = ["gl-transitions"]', False), ('engine = "mpv"', False)],
)
def test_turning_an_engine_off(project, settings, is_held_to_webgl):
    assert bool(project({"polyshade.toml": settings, "a.glsl": WIPE}).found("a.glsl")) == is_held_to_webgl


@pytest.mark.parametrize(
    ("engine", "at", "message"),
    [
        ("titel = 'x'", "titel", "did you mean 'title'?"),
        ("title = x", "", "not valid TOML"),
        ("target = 'vulcan'", "vulcan", "did you mean 'vulkan'?"),
        ("suffixes = ['*.fx']", "*.fx", "is no suffix"),
        ("shared-head = 'yes'", "shared-head", "true or false"),
        ("signs = 'x'", "signs", "list of tables"),
        ("[[rewrites]]\ncode = 'a'\n[[rewrites]]\ncode = 'b('", "b(", "not a regular expression"),
        ("[[rewrites]]\nto = 'a'", "[[rewrites]]", "needs the key 'code' or 'text'"),
        ("[[rewrites]]\ncode = 'a'\nto = '${b}'", "[[rewrites]]", "needs a group (?P<b>...)"),
        ("[[options]]\ncode = 'a'", "[[options]]", "needs a group (?P<name>...)"),
        ("programs = ['a']", "programs", "needs a group (?P<names>...)"),
        ("[[signs]]\nsays = 'a'", "[[signs]]", "needs one of the keys"),
        ("[[preludes]]\nfile = 'absent.glsl'", "absent.glsl", "no such file"),
    ],
)
def test_a_mistake_in_an_engine_file_is_an_error_at_its_place(project, engine, at, message):
    files = project({"polyshade.toml": OWN, "ours.toml": engine, "a.glsl": WIPE})
    (found,) = files.diagnostics("a.glsl")
    assert (found.code, found.span.file) == ("invalid-settings", files.path("ours.toml"))
    assert engine[found.span.start : found.span.end] == at
    assert message in found.message


@pytest.mark.parametrize(
    ("settings", "at", "message"),
    [
        ('engine = "mvp"', "mvp", "'mvp' is unknown"),
        ('ignore-engines = ["mpv", "pixi.js"]', "pixi.js", "did you mean 'pixijs'?"),
        (OWN, "ours.toml", "no such file"),
    ],
)
def test_a_wrong_name_in_the_settings(project, settings, at, message):
    (found,) = project({"polyshade.toml": settings, "a.glsl": WIPE}).diagnostics("a.glsl")
    assert (found.code, settings[found.span.start : found.span.end]) == ("invalid-settings", at)
    assert message in found.message


def test_an_engine_comes_and_goes_as_its_sign_is_typed(project):
    files = project({"a.glsl": ""})
    for heading, has_engine in [
        ("//!HOO MAIN", False),
        ("//!HOOK MAIN", True),
        ("//!HOOK LUMA", True),
        ("//!H", False),
    ]:
        files.workspace.set_buffer(files.path("a.glsl"), f"// A pass.\n{heading}\nvec4 hook() {{ return vec4(0); }}\n")
        assert any(aspect.name == "engine" for aspect in files.analyse("a.glsl").aspects) == has_engine


@pytest.mark.parametrize(
    "regex",
    [r"^//!A\b", r"^[ \t]*//!A", r"^//!AB?", r"^//!X|A", r"^//!X[(]|A[)]", r"^//!(?:X|A)", r"^//!X{0}A", r"^//!X"],
)
def test_a_pattern_is_left_untried_only_where_it_cannot_match(regex):
    text = "//!A\n //!A)\n"
    found = [match.span() for match in Subject(text).matches(Pattern(regex, True))]
    assert found == [match.span() for match in re.finditer(regex, text, re.MULTILINE)]
