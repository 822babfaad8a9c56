import pytest

from polyshade import __version__
from tests.cli.samples import BAD_ISL, CLEAN, ERROR, HINT, WARNING


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (CLEAN, "", 0),
        (ERROR, "", 1),
        (WARNING, "", 0),
        (WARNING, "--fail-on warning", 1),
        (HINT, "--fail-on warning", 0),
        (HINT, "--fail-on hint", 1),
        (ERROR, "--fail-on hint", 1),
        (ERROR, "--exit-zero", 0),
        (ERROR, "--ignore unknown-name", 0),
        (ERROR, "missing.frag --exit-zero", 2),
    ],
)
def test_exit_status(project, text, flags, status):
    project.write("a.frag", text)
    assert project.run("check", "a.frag", *flags.split()).status == status


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "COMMAND"),
        ("chek", "invalid choice"),
        ("check --stage fragment", "invalid choice"),
        ("check --form json", "unrecognized"),
        ("check --fix --diff", "not allowed"),
        ("check -D 1x", "not a macro name"),
        ("check --select unused-varable", "did you mean 'unused-variable'"),
        ("check --ignore nonsense", "no code 'nonsense'"),
        ("check --ignore internal-error", "cannot be ignored"),
        ("check - a.frag", "standard input"),
        ("check a.frag --stdin-filename b.frag", "standard input"),
        ("check --diff --format json", "--diff"),
        ("serve --tcp 70000", "not a port"),
        ("dump a.frag", "--tokens"),
    ],
)
def test_bad_usage_is_explained(project, arguments, complaint):
    project.write("a.frag", CLEAN)
    result = project.run(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert complaint in result.err


def test_version(project):
    assert project.run("--version")[:2] == (0, f"polyshade {__version__}\n".encode())


def test_json_has_the_promised_fields_and_physical_lines(project):
    project.write("a.frag", ERROR.replace("void", "#line 100\nvoid").replace("    colr", "/*é😀*/colr"))
    (finding,) = project.findings("a.frag")
    assert "colr" in finding.pop("message")
    place = {"file": "a.frag", "line": 5, "column": 7, "end_line": 5, "end_column": 11}
    assert finding == {**place, "severity": "error", "code": "unknown-name", "included_from": []}


def test_the_current_folder_is_walked_without_what_is_ignored_or_foreign(project):
    for name in ("z.frag", "sub/A.FRAG", "build/made.frag", "vendor/theirs.frag", "notes.txt"):
        project.write(name, ERROR)
    project.write("set.isl", BAD_ISL)
    project.write("Program.fs", "module Program\nlet x = 1\n")
    project.write(".gitignore", "build/\n")
    project.write("polyshade.toml", 'exclude = ["vendor"]\n')
    assert project.files() == ["set.isl", "sub/A.FRAG", "z.frag"]
    named = ["build/made.frag", "notes.txt", "vendor/theirs.frag"]
    assert project.files(*named) == named


def test_the_order_of_the_arguments_and_repeats_do_not_matter(project):
    for name in ("b.frag", "a.frag"):
        project.write(name, ERROR)
    assert project.run("check", "b.frag", "--format", "full", "./a.frag", ".", "b.frag") == project.run("check")


def test_a_finding_in_a_header_is_reported_once_with_its_includers(project):
    project.write("lib/common.glsl", "float half_of(float x) { return y / 2.0; }\n")
    for name in ("b.frag", "a.frag"):
        project.write(name, CLEAN.replace("void", '#include "common.glsl"\nvoid'))
    for paths in (["."], ["a.frag", "b.frag"]):
        (finding,) = project.findings("-I", "lib", *paths)
        assert (finding["file"], finding["included_from"]) == ("lib/common.glsl", ["a.frag", "b.frag"])
    (alone,) = project.findings("-I", "lib", "lib/common.glsl")
    assert alone == finding | {"included_from": []}


def test_standard_input_takes_the_place_of_the_named_file(project):
    project.write("sub/a.vert", CLEAN)
    project.write("sub/common.glsl", "const float ONE = 1.0;\n")
    text = b'#version 450\n#include "common.glsl"\nvoid main() { gl_FragDepth = ONE; }\n'
    for paths in (["-"], []):
        (finding,) = project.findings(*paths, "--stdin-filename", "sub/a.vert", stdin=text)
        assert finding["file"] == "sub/a.vert" and "gl_FragDepth" in finding["message"]


@pytest.mark.parametrize("text", [ERROR, BAD_ISL])
def test_the_content_of_standard_input_tells_its_language(project, text):
    (finding,) = project.findings("-", stdin=text.encode())
    assert (finding["file"], finding["code"]) == ("<stdin>", "unknown-name")


def test_flags_set_stage_target_and_macros(project):
    project.write("a.glsl", "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex * ON * SCALE); }\n")
    flags = ["-DON", "-D", "SCALE=2.0"]
    assert project.codes("--stage", "vert", "--target", "vulkan", *flags) == []
    assert project.codes("--stage", "frag", "--target", "vulkan", *flags)
    assert project.codes("--stage", "vert", "--target", "opengl", *flags)
    assert project.codes("--stage", "vert", "--target", "vulkan", "-DON") == ["unknown-name"]


def test_variant_takes_one_of_the_settings(project):
    project.write("polyshade.toml", "[variants]\nwhole = { colr = 'color' }\nbroken = {}\n")
    project.write("a.frag", ERROR)
    assert (project.codes(), project.codes("--variant", "whole")) == (["unknown-name"], [])
    result = project.run("check", "--variant", "hole")
    assert result.status == 2 and "broken and whole" in result.err


def test_a_file_may_be_named_like_a_flag(project):
    project.write("-a.frag", ERROR)
    assert project.files("--", "-a.frag") == ["-a.frag"]


def test_select_and_ignore(project):
    for name, text in (("a.frag", ERROR), ("b.frag", WARNING), ("c.frag", HINT)):
        project.write(name, text)
    assert project.codes() == ["unknown-name", "integer-division", "unused-variable"]
    assert project.codes("--select", "unused-variable,unknown-name") == ["unknown-name", "unused-variable"]
    assert project.codes("--ignore", "unknown-name", "--ignore", "unused-variable") == ["integer-division"]
    assert project.codes("--select", "all", "--ignore", "integer-division") == ["unknown-name", "unused-variable"]


def test_a_severity_in_the_settings_decides_the_status(project):
    project.write("a.frag", WARNING)
    project.write("polyshade.toml", '[severity]\ninteger-division = "error"\n')
    assert project.run("check").status == 1


def test_suppressions_silence_and_unused_ones_are_reported(project):
    project.write("a.frag", ERROR.replace("1.0);", "1.0); // polyshade: ignore[unknown-name]"))
    project.write("b.frag", CLEAN.replace("1.0);", "1.0); // polyshade: ignore[unknown-name]"))
    project.write("c.isl", BAD_ISL.replace("\n", " # polyshade: ignore[unknown-name]\n"))
    assert [(found["file"], found["code"]) for found in project.findings()] == [("b.frag", "unused-suppression")]


def test_bad_settings_are_reported_once_with_status_2(project):
    project.write("a.frag", CLEAN)
    project.write("b.frag", CLEAN)
    project.write("polyshade.toml", 'targt = "vulkan"\n')
    (finding,) = project.findings()
    assert (finding["file"], finding["included_from"]) == ("polyshade.toml", [])
    assert "'target'" in finding["message"]
    assert project.run("check", "--exit-zero").status == 2


def test_a_missing_file_is_named_and_spares_the_others(project):
    project.write("a.frag", ERROR)
    result = project.run("check", "gone.frag", "a.frag")
    assert result.status == 2
    assert "gone.frag" in result.out and "no such file" in result.out and "colr" in result.out


def test_an_internal_failure_spares_the_other_files(project, monkeypatch):
    from polyshade.glsl import analysis

    def failing(text, *rest, split=analysis.split):
        return 1 / 0 if "doomed" in text else split(text, *rest)

    monkeypatch.setattr(analysis, "split", failing)
    project.write("a.frag", CLEAN + "float doomed;\n")
    project.write("b.frag", ERROR)
    assert project.codes() == ["internal-error", "unknown-name"]
    assert project.run("check", "--exit-zero").status == 2


def test_the_summary_is_one_line_on_standard_error(project):
    assert project.run("check").err == "No GLSL or isl files found.\n"
    project.write("a.frag", CLEAN)
    assert project.run("check")[1:] == (b"", "Checked 1 file: no findings.\n")
    for name, text in (("b.frag", ERROR), ("c.frag", ERROR), ("d.frag", WARNING), ("e.frag", HINT)):
        project.write(name, text)
    assert project.run("check").err == "Checked 5 files: 2 errors, 1 warning and 1 hint.\n"


def test_show_settings_tells_what_holds_and_why(project):
    project.write("polyshade.toml", 'target = "vulkan"\ninclude = ["."]\n')
    project.write("a.frag", ERROR)
    result = project.run("check", "--show-settings", "-DFAST")
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    assert result.status == 0 and lines[0] == "a.frag"
    assert {"settings: polyshade.toml", "target: vulkan (from the settings)", "defines: FAST=1"} <= set(lines)
    assert any(line.startswith("stage: frag (") and "name" in line for line in lines)
