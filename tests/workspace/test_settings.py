import re
from pathlib import Path

import pytest

from polyshade.workspace.engine import Workspace

NEEDS_COUNT = "#version 450\nvoid main() { float x[COUNT]; }\n"
SLIPS = "#version 450\nvoid main() {\n    float spare;\n    gl_FragDepth = 1 / 2 * gl_FragCoord.z;\n}\n"


def test_the_nearest_file_wins_whole(project):
    files = project(
        {
            "polyshade.toml": "defines = { COUNT = 2 }",
            "a.frag": NEEDS_COUNT,
            "near/pyproject.toml": '[tool.polyshade]\ntarget = "vulkan"',
            "near/a.frag": NEEDS_COUNT,
            "other/pyproject.toml": '[project]\ndependencies = ["polyshade"]',
            "other/a.frag": NEEDS_COUNT,
        }
    )
    assert files.found("a.frag") == files.found("other/a.frag") == []
    assert files.found("near/a.frag") == ["near/a.frag:2 unknown-name"]
    assert files.aspect("near/a.frag", "target") == ("vulkan", "from the settings")
    assert Workspace(isolated=True).settings(files.path("a.frag")).defines == ()


def test_overrides_apply_in_order_and_flags_last(project):
    settings = """
        target = "vulkan"
        defines = { A = 1, B = true, OFF = false }
        [[overrides]]
        files = ["web/**"]
        target = "webgl1"
        defines = ["B=2", "C"]
        [[overrides]]
        files = ["*.vert"]
        version = "300 es"
        target = "webgl2"
    """
    files = project({"polyshade.toml": settings}, defines=(("A", "9"),))
    plain, web, vertex = (files.workspace.settings(files.path(name)) for name in ("a.frag", "web/a.frag", "web/a.vert"))
    assert (plain.target, web.target, vertex.target) == ("vulkan", "webgl1", "webgl2")
    assert dict(plain.defines) == {"A": "9", "B": "1"}
    assert dict(web.defines) == {"A": "9", "B": "2", "C": "1"}
    assert str(vertex.version) == "GLSL ES 3.00"


def test_each_variant_is_checked(project):
    shader = "#version 450\nint always = 0.5;\n#if LIGHTS > 1\nint many = 0.5;\n#endif\nvoid main() {}\n"
    texts = {"polyshade.toml": "[variants]\nlow = { LIGHTS = 1 }\nhigh = { LIGHTS = 4 }", "a.frag": shader}
    always, many = project(texts).diagnostics("a.frag")
    assert "variant" not in always.message
    assert many.message.endswith("(variant high)")
    assert project(texts, variant="low").found("a.frag") == ["a.frag:2 type-mismatch"]


def test_a_prelude_comes_after_the_version(project):
    shader = "#version 330\nvoid main() { gl_FragDepth = engineTime + SCALE + engineTim; }\n"
    texts = {"polyshade.toml": 'prelude = "engine.glsl"', "a.frag": shader}
    assert project(texts).found("a.frag") == ["polyshade.toml:1 invalid-settings"]
    files = project({"engine.glsl": "uniform float engineTime;\n#define SCALE 2.0\n"})
    assert files.found("a.frag") == ["a.frag:2 unknown-name"]
    assert files.found("engine.glsl") == []


@pytest.mark.parametrize(
    ("settings", "flags", "found"),
    [
        ("", {}, {"unused-variable": "hint", "integer-division": "warning"}),
        ('ignore = ["unused-variable"]', {}, {"integer-division": "warning"}),
        ('select = ["unused-variable"]', {}, {"unused-variable": "hint"}),
        ('ignore = ["unused-variable"]', {"select": ("unused-variable",)}, {"unused-variable": "hint"}),
        ('severity.unused-variable = "error"', {"ignore": ("integer-division",)}, {"unused-variable": "error"}),
    ],
)
def test_selection_and_severity(project, settings, flags, found):
    files = project({"polyshade.toml": settings, "a.frag": SLIPS}, **flags)
    assert {one.code: one.severity for one in files.diagnostics("a.frag")} == found


@pytest.mark.parametrize(
    ("settings", "at", "message"),
    [
        ('# taget = 1\ntaget = "vulkan"', "taget", "unknown key 'taget'; did you mean 'target'?"),
        ("zzz = 1", "zzz", "the keys are brace-style, "),
        ("max_loop_iterations = 3", "max_loop_iterations", "did you mean 'max-loop-iterations'?"),
        ('target = "vulcan"', "vulcan", "wrong value for 'target': 'vulcan' is unknown; did you mean 'vulkan'?"),
        ("target = [1]", "[1]", "use 'opengl', 'vulkan', "),
        ('stage = "fragment"', "fragment", "did you mean 'frag'?"),
        ('preset = "threejs"', "threejs", "did you mean 'three.js'?"),
        ("version = 300", "300", "write '300 es'"),
        ('include = "lib"', "include", 'as in ["lib"]'),
        ('include = ["a.frag"]', "a.frag", "is not a folder"),
        ('ignore = ["unused-varible"]', "unused-varible", "did you mean 'unused-variable'?"),
        ('ignore = ["internal-error"]', "internal-error", "always an error"),
        ('[severity]\nunused-variable = "warn"', "warn", "did you mean 'warning'?"),
        ('defines = { "2D" = 1 }', "2D", "not a macro's name"),
        ("defines = { A = [1] }", "A", "must be a number"),
        ("variants = { low = 1 }", "variants", "expected a table"),
        ("max-loop-iterations = true", "max-loop-iterations", "whole number"),
        ('[[overrides]]\nstage = "frag"', "overrides", "needs the key 'files'"),
        ('[[overrides]]\nfiles = ["a"]\nstag = "frag"', "stag", "did you mean 'stage'?"),
        ("target = vulkan", "", "not valid TOML"),
        ('target = "vulkan"'.encode("utf-16"), "", "UTF-16"),
    ],
)
def test_a_mistake_names_its_place(project, settings, at, message):
    files = project({"polyshade.toml": settings, "a.frag": SLIPS})
    (found,) = files.diagnostics("a.frag")
    assert (found.code, found.span.file) == ("invalid-settings", files.path("polyshade.toml"))
    assert files.workspace.text(found.span.file)[found.span.start : found.span.end] == at
    assert message in found.message


def test_settings_as_windows_saves_them(project):
    files = project({"polyshade.toml": b"\xef\xbb\xbf# caf\xe9\r\ndefines = { COUNT = 2 }\r\n", "a.frag": NEEDS_COUNT})
    assert files.found("a.frag") == []


def test_a_broken_pyproject_that_is_not_ours_is_passed_over(project):
    assert project({"pyproject.toml": "[project", "a.frag": SLIPS}).analyse("a.frag").settings.file is None


def test_the_examples_in_the_manual_are_valid(project):
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text("utf-8")
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        files = project({"polyshade.toml": example, "a.isl": "{ [1] }"})
        assert files.found("a.isl") == []
