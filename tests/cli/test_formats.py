import json
import re

import pysarif
import pytest

from polyshade.cli.findings import Finding, Place
from polyshade.cli.formats import github, sarif
from tests.cli.samples import CLEAN, ERROR, HINT, WARNING


def test_full_shows_the_line_with_carets_under_the_place(project):
    project.write("a.frag", ERROR.replace("    colr", "\t/*色*/ colr"))
    headline, source, carets, advice, *_ = project.run("check").out.splitlines()
    assert headline.startswith("a.frag:4:8: error[unknown-name]: ")
    assert source == "   4 |     /*色*/ colr = vec4(1.0);"
    assert carets == "     |            ^^^^"
    assert advice.startswith("     = help: ") and "color" in advice


def test_full_names_the_macro_and_the_include_chain(project):
    project.write("common.glsl", "#define HALF(x) (x / two)\nfloat f() { return HALF(1.0); }\n")
    project.write("a.frag", CLEAN.replace("void", '#include "common.glsl"\nvoid'))
    out = project.run("check", "a.frag").out
    assert re.search(r"note: common.glsl:1:9: in the expansion of 'HALF'.*\n.*note: a.frag:3:\d+: included from", out)


def test_full_cuts_a_long_line(project):
    project.write("a.frag", ERROR.replace("    colr", " " * 5000 + "colr").replace(";\n}", ";" + " " * 5000 + "}"))
    _, source, carets, *_ = project.run("check").out.splitlines()
    assert len(source) < 300 and source.index("colr") == carets.index("^^^^")


def test_concise_is_a_line_a_finding(project):
    project.write("a.frag", ERROR)
    project.write("b.frag", WARNING)
    first, second = project.run("check", "--format", "concise").out.splitlines()
    assert first.startswith("a.frag:4:5: error[unknown-name]: ")
    assert re.match(r"b.frag:4:\d+: warning\[integer-division\]: ", second)


@pytest.mark.parametrize("format", ["full", "concise", "json", "github", "sarif"])
def test_control_characters_and_stray_bytes_do_not_reach_the_output(project, format):
    project.write("a\x1b[2J.frag", b"#version 450\n#error \x1b[31m caf\xe9\n")
    result = project.run("check", "--format", format)
    assert result.status == 1 and "\x1b" not in result.out and "udce9" not in result.out


def test_github_annotations(project, monkeypatch):
    for name, text in (("a.frag", ERROR), ("b.frag", WARNING), ("c.frag", HINT)):
        project.write(name, text)
    lines = project.run("check", "--format", "github").out.splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::warning", "::notice"]
    assert lines[0].startswith(
        "::error title=polyshade (unknown-name),file=a.frag,line=4,endLine=4,col=5,endColumn=9::"
    )
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.folder.parent))
    assert f",file={project.folder.name}/a.frag," in project.run("check", "--format", "github").out


def test_a_name_or_message_cannot_start_another_github_command():
    finding = Finding(Place("a,b:%\n.frag", 1, 1, 2, 1, ("", "", "")), "error", "x", "50%\n::warning::boo")
    (line,) = github.render([finding]).splitlines()
    assert "file=a%2Cb%3A%25%0A.frag,line=1,endLine=2::" in line and line.endswith("50%25%0A::warning::boo")


def test_a_sarif_library_reads_back_what_json_says(project):
    project.write("my shaders/é.frag", ERROR)
    project.write("b.frag", WARNING)
    project.write("c.frag", HINT + "uniform float color;\n")
    log = pysarif.load_from_file(project.write("out.sarif", project.run("check", "--format", "sarif").data))
    (run,) = log.runs
    assert (log.version, run.tool.driver.name, run.column_kind) == ("2.1.0", "polyshade", "unicodeCodePoints")
    uris = {"my shaders/é.frag": "my%20shaders/%C3%A9.frag"}
    for result, finding in zip(run.results, project.findings(), strict=True):
        rule, place = run.tool.driver.rules[result.rule_index], result.locations[0].physical_location
        assert result.rule_id == rule.id == finding["code"] and rule.short_description.text and rule.help.markdown
        assert result.level == finding["severity"].replace("hint", "note")
        assert place.artifact_location.uri == uris.get(finding["file"], finding["file"])
        assert run.original_uri_base_ids[place.artifact_location.uri_base_id]["uri"] == project.folder.as_uri() + "/"
        region = (place.region.start_line, place.region.start_column, place.region.end_line, place.region.end_column)
        assert region == tuple(finding[key] for key in ("line", "column", "end_line", "end_column"))
    assert any(result.related_locations for result in run.results)


@pytest.mark.parametrize(("message", "written"), [("{0} a[1]", "{{0}} a[1]"), ("float[2](1)", r"float\[2\](1)")])
def test_a_sarif_message_has_no_placeholder_or_link(message, written):
    finding = Finding(Place("a.frag", 1, 1, 1, 1, ("", "", "")), "error", "unknown-name", message)
    assert json.loads(sarif.render([finding]))["runs"][0]["results"][0]["message"] == {"text": written}


def test_a_clean_run_still_gives_a_whole_document(project):
    assert project.findings() == []
    assert json.loads(project.run("check", "--format", "sarif").out)["runs"][0]["results"] == []


def test_people_see_a_notebooks_cells_and_programs_its_lines(project):
    sources = ["from islpy import Set", 'x = 1\nrow = Set("{ [i] : i < size }")']
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    text = json.dumps({"cells": [{"cell_type": "markdown", "source": "Sets"}, *cells], "nbformat": 4}, indent=1)
    project.write("a.ipynb", text)
    headline, source, carets = project.run("check").out.split("\n")[:3]
    assert headline.startswith("a.ipynb:cell 3:2:24: error[unknown-name]")
    assert (source, carets.index("^^^^")) == ('   2 | row = Set("{ [i] : i < size }")', source.index("size"))
    [finding] = project.findings()
    assert text.split("\n")[finding["line"] - 1][finding["column"] - 1 :].startswith("size")
    assert f"line={finding['line']}," in project.run("check", "--format", "github").out
