import json
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "isl" / "tiling.iscc"
CONSTRAINTS = 'domain: "[n] -> { S[i, j] : 0 <= i, j < n }"\nvalidity: "{ S[i, j] -> S[i + 1, j - 1] }"\n'
SWAPPED = CONSTRAINTS.partition("\n")[0] + '\nchild:\n  schedule: "[{ S[i, j] -> [j] }, { S[i, j] -> [i] }]"\n'


def scop(schedule="[i, j]", read="S[i, j] -> A[i - 1, j + 1]"):
    accesses = [{"kind": "read", "relation": f"{{ {read} }}"}, {"kind": "write", "relation": "{ S[i, j] -> A[i, j] }"}]
    statements = [
        {
            "name": "S",
            "domain": "[n] -> { S[i, j] : 0 <= i, j < n }",
            "schedule": f"{{ S[i, j] -> {schedule} }}",
            "accesses": accesses,
        },
        {"name": "T", "domain": "{ T[] }", "schedule": "{ T[] -> [-1] }", "accesses": []},
    ]
    return json.dumps({"context": "[n] -> { : n > 0 }", "statements": statements}, indent=1)


@pytest.mark.parametrize("start", ["", "\ufeff# é\r\n"])
def test_one_line_for_each_result(project, start):
    script = f'{start}S := {{ A[0:2] }};\r\ncard S; print "a"; assert (S = S); schedule S; codegen (identity S);'
    lines = project.run("eval", stdin=script.encode()).out.splitlines()
    assert lines[:2] == ["{ 3 }", '"a"'] and lines[2].startswith("{ domain:")
    assert lines[3:] == ["for (int c0 = 0; c0 <= 2; c0 += 1)", "  A(c0);"]


def test_errors_have_places_and_spare_the_rest_but_an_assertion_ends_the_run(project):
    project.write("script", '1;\n  lexmin { [i] };\nwrite "out" 2;\n{ [i] : j };\n3;\nassert False;\n4;')
    status, out, err = project.run("eval", "script")
    assert (status, out) == (1, b"1\n3\n")
    assert [line.partition(": error")[0] for line in err.splitlines()] == [
        f"script:{at}" for at in ("2:3", "3:1", "4:9", "6:1")
    ]
    assert not (project.folder / "out").exists()


def test_read_and_source(project):
    project.write("lib/a.iscc", 'S := read "set"; source "b.iscc"; card T; source "a.iscc"; read "none";')
    project.write("lib/b.iscc", "T := S + { [9] };")
    project.write("set", "{ [0:2] }")
    status, out, err = project.run("eval", "lib/a.iscc")
    assert (status, out) == (1, b"{ 4 }\n")
    assert "being run already" in err and "cannot read 'none'" in err


def test_a_missing_script(project):
    assert project.run("eval", "none.iscc").status == 2


def test_access_info_in_a_file_and_in_a_program(project):
    info = "{ sink: { R[] -> a[] }, may_source: { W[] -> a[] }, schedule_map: { W[] -> [0]; R[] -> [1] } }"
    project.write("a.ai", info)
    project.write("a.js", f"const info = /* isl */ `{info}`;")
    expected = ['must_dependence: "{  }"', 'may_dependence: "{ W[] -> [R[] -> a[]] }"']
    assert project.run("eval", "a.ai").out.splitlines()[:2] == expected
    assert project.run("eval", "a.js") == project.run("eval", "a.ai")
    assert project.run("plot", "a.ai").out.count('class="arrow"') == 1


def test_the_example_is_legal_only_with_its_skew(project):
    assert project.run("eval", str(EXAMPLE)).out.count("for (") == 4
    project.write("a.iscc", EXAMPLE.read_text().replace("Order . Skew", "Order"))
    assert project.codes("a.iscc") == ["failed-statement", "violated-dependence"]


def test_the_manual_has_the_picture_of_the_example(project):
    picture = (EXAMPLE.parents[2] / "docs" / "stencil.svg").read_text()
    assert project.run("plot", str(EXAMPLE), "--line", "12").out == picture


def test_a_tree_beside_its_constraints(project):
    project.write("a.st", SWAPPED)
    assert project.codes("a.st") == []
    project.write("a.sc", CONSTRAINTS)
    assert [(found["code"], found["line"]) for found in project.findings("a.st")] == [("violated-dependence", 3)]
    project.write("a.sc", CONSTRAINTS.replace("j - 1", "j - "))
    assert "'a.sc' has errors" in project.run("check", "a.st").out


def test_a_jscop_beside_its_original(project):
    project.write("f.jscop", scop())
    project.write("f.jscop.transformed", scop("[i + j, i]"))
    assert project.codes(".") == []
    assert "c1 += 1)  // parallel" in project.run("codegen", "--annotate", "f.jscop").out
    project.write("f.jscop.transformed", scop("[j, i]"))
    assert project.codes(".") == ["violated-dependence"]
    project.write("f.jscop", scop(read="S[i] -> A[i, 0]"))
    assert project.codes("f.jscop") == ["unknown-statement"]


def test_codegen_takes_a_bare_map(project):
    out = project.run("codegen", "-", stdin=b"[n] -> { A[i] -> [-i] : 0 <= i < n }").out
    assert out == "for (int c0 = -n + 1; c0 <= 0; c0 += 1)\n  A(-c0);\n"
