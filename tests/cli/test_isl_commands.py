import json
import shutil
import sys
from pathlib import Path

import pytest

from polyshade.polyhedra import client

EXAMPLES = Path(__file__).parents[2] / "examples" / "isl"
TREE = 'domain: "[n] -> { A[i] : 0 <= i < n }"\nchild:\n  schedule: "[{ A[i] -> [i] }]"\n'
CODE = "for (int c0 = 0; c0 < n; c0 += 1)\n  A(c0);\n"
HOST = f'import islpy\nislpy.Set("{{ P[0:2] }}")\nislpy.Set("{{ Q[0:3] }}")\nislpy.Schedule("""{TREE}""")\n'


@pytest.fixture
def with_islpy():
    pytest.importorskip("islpy")


@pytest.fixture
def without_islpy(monkeypatch):
    monkeypatch.setitem(sys.modules, "islpy", None)
    monkeypatch.setattr(client, "shared", client.Client())


def test_examples_are_clean(project, with_islpy):
    shutil.copytree(EXAMPLES, project.folder / "isl")
    assert project.findings("isl") == []
    assert project.run("codegen", "isl/matmul.isl").out.count("for (") == 7


@pytest.mark.parametrize("text", [TREE, "\ufeff# é\r\n" + TREE.replace("\n", "\r\n")])
def test_codegen(project, with_islpy, text):
    assert project.run("codegen", "-", stdin=text.encode()) == (0, CODE.encode(), "")


def test_strings_of_a_program(project, with_islpy):
    project.write("a.py", HOST)
    assert project.run("codegen", "a.py").out == CODE
    assert ">P<" in project.run("plot", "a.py").out
    assert ">Q<" in project.run("plot", "a.py", "--line", "3").out
    assert ">n = 2<" in project.run("plot", "a.py", "--line", "4", "--param", "n=2").out


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (
            "sink: { A[i] -> x[i - 2] }\nmust_source: { A[i] -> x[i] }\n"
            "schedule_map: [n] -> { A[i] -> [i] : 0 <= i < n }",
            1,
        ),
        ("Dep := { A[i] -> A[i + 2] }; codegen { B[] -> [] };\ncodegen [n] -> { A[i] -> [i] : 0 <= i < n };", 2),
    ],
)
def test_codegen_of_access_info_and_scripts(project, with_islpy, text, line):
    project.write("a.isl", text)
    assert project.run("codegen", "a.isl", "--line", str(line)).out == CODE
    assert "// sequential, distance 2" in project.run("codegen", "a.isl", "--line", str(line), "--annotate").out


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("codegen", "{ [i] }", "has no schedule tree"),
        ("codegen", TREE.replace("< n", "< m"), "a.isl:1:35: unknown name 'm'"),
        ("codegen", TREE.replace("0 <= ", ""), "no first iteration"),
        ("plot", "{ [i] : i < }", "a.isl:1:13: expected"),
        ("plot", "{ [i, j, k, l] }", "one to three dimensions"),
        ("codegen", "codegen { A[i] -> [i] };", "no first iteration"),
        ("plot", "3/4", "has no set or map"),
    ],
)
def test_failures(project, with_islpy, command, text, message):
    project.write("a.isl", text)
    status, data, err = project.run(command, "a.isl")
    assert (status, data) == (2, b"") and message in err


def test_without_islpy(project, without_islpy):
    project.write("a.isl", TREE)
    project.write("b.isl", "{ [i] : j > 0 }\n{ [i, j] : i > 0 j < 5 }\n{ [i] : 0 < i < 1 }\n")
    project.write("c.py", HOST)
    assert sorted(project.codes()) == ["islpy-missing", "missing-and", "unknown-name"]
    assert [item["name"] for item in json.loads(project.run("outline", "a.isl", "--format", "json").out)] == ["domain"]
    for command in ("codegen", "plot"):
        status, _, err = project.run(command, "a.isl")
        assert status == 2 and "needs islpy" in err


def test_an_ast_needs_no_islpy(project, without_islpy):
    project.write("a.isl", "guard: { id: p }\nthen:\n  user: { op: call, args: [ { id: A } ] }\n")
    assert project.run("codegen", "a.isl").out == "if (p)\n  A();\n"
