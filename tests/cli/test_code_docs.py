import ast
import re
from pathlib import Path
from typing import get_args

import pytest

import polyshade
from polyshade.cli.code_docs import EXAMPLE, code_docs
from polyshade.glsl.dialect import Stage
from polyshade.workspace.engine import FAILURES
from polyshade.workspace.settings import catalog

PACKAGE = Path(polyshade.__file__).parent
EXAMPLES = [
    pytest.param(code, *example, id=f"{code}-{example[0]}-{example[1]}")
    for code, docs in code_docs().items()
    for doc in docs
    for example in EXAMPLE.findall(doc.text)
]


@pytest.mark.parametrize(("code", "language", "verdict", "words", "text"), EXAMPLES)
def test_an_example_does_what_its_doc_says(project, code, language, verdict, words, text):
    _, *files = re.split(r"^//- (\S+)\n", text, flags=re.MULTILINE)
    for name, content in zip(files[::2], files[1::2], strict=True) if files else [(f"example.{language}", text)]:
        project.write(name, content)
    flags = [f"--{'stage' if word in get_args(Stage) else 'target'}={word}" for word in words.split()]
    found = project.findings("--select", f"default,{code}", *flags)
    assert (code in [finding["code"] for finding in found]) == (verdict == "bad"), found
    assert not [finding for finding in found if finding["severity"] == "error" and verdict == "good"]


def test_every_code_has_a_bad_and_a_good_example_unless_no_text_can_show_it():
    verdicts = {
        code: {example[1] for doc in docs for example in EXAMPLE.findall(doc.text)}
        for code, docs in code_docs().items()
    }
    assert {code for code in verdicts if verdicts[code] != {"bad", "good"}} <= {*FAILURES, "islpy-missing"}


def emitted_codes():
    """The strings that are given as a parameter or field called `code`, or to a variable of that name."""
    nodes = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    positions = {}
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            names = [argument.arg for argument in node.args.args if argument.arg != "self"]
        elif isinstance(node, ast.ClassDef):
            names = [field.target.id for field in node.body if isinstance(field, ast.AnnAssign)]
        else:
            continue
        if "code" in names:
            positions.setdefault(node.name, set()).add(names.index("code"))
    values = []
    for node in nodes:
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            values += [node.args[at] for at in positions.get(name, ()) if at < len(node.args)]
        elif (isinstance(node, ast.keyword) and node.arg == "code") or (
            isinstance(node, ast.Assign) and re.search(r"(?i)\b_?code\b", ast.unparse(node.targets[0]))
        ):
            values.append(node.value)
        elif isinstance(node, ast.arguments):
            values += [
                value for name, value in zip(node.args[::-1], node.defaults[::-1], strict=False) if name.arg == "code"
            ]
    strings = {leaf.value for value in values for leaf in ast.walk(value) if isinstance(leaf, ast.Constant)}
    return {text for text in strings if isinstance(text, str) and re.fullmatch(r"[a-z]+(-[a-z0-9]+)+|[a-z]{9,}", text)}


def test_every_code_in_the_source_has_a_doc():
    emitted = emitted_codes()
    assert {"unknown-name", "missing-return", "internal-error", "redeclaration"} <= emitted
    assert emitted - set(code_docs()) == set()


def test_the_documented_codes_are_those_that_can_be_selected():
    assert {code: docs[-1].default for code, docs in code_docs().items()} == catalog.codes()


def test_the_rule_reference_is_not_stale(project):
    committed = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
    is_current = project.run("rule", "--all").out == committed
    assert is_current, "run: polyshade rule --all > docs/rules.md"


def test_rule_explains_a_code_lists_all_and_mends_a_slip(project):
    explained = project.run("rule", "missing-return").out
    assert explained.startswith("## missing-return\n\nA function") and "Reported (frag):\n\n```glsl\n" in explained
    assert [line.split()[0] for line in project.run("rule").out.splitlines()] == list(code_docs())
    result = project.run("rule", "missing-retrun")
    assert result.status == 2 and "did you mean 'missing-return'" in result.err
