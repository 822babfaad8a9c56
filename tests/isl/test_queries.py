"""The queries that editors run on our grammars."""

from pathlib import Path

import pytest
from tree_sitter import Language, Parser, Query, QueryCursor

from polyshade.syntax import _glsl, _isl

GRAMMARS = Path(__file__).parents[2] / "grammars"
TREE = 'domain: "{ }"\nchild:\n  set:\n  - filter: "{ }"\n    child:\n      leaf\n  - filter: "{ }"\n'
UNION = "[n] -> { A[i, 0] : 0 <= i and i < n; B[j]; C[] }"
SHADER = "struct S { int a; };\nint f(int x) { return g(x, 2); }"


def matches(name, query, capture, text):
    """The text from the first node of the capture to its last, for each match."""
    language = Language({"isl": _isl, "glsl": _glsl}[name].language())
    cursor = QueryCursor(Query(language, (GRAMMARS / name / "queries" / f"{query}.scm").read_text()))
    found = [
        one[capture] for _, one in cursor.matches(Parser(language).parse(text.encode()).root_node) if capture in one
    ]
    return [text[nodes[0].start_byte : nodes[-1].end_byte] for nodes in found]


@pytest.mark.parametrize(
    ("name", "text", "captures", "expected"),
    [
        ("isl", UNION, "class.inside class.inner", ["A[i, 0] : 0 <= i and i < n; B[j]; C[]"]),
        ("isl", UNION, "function.around function.outer", ["A[i, 0] : 0 <= i and i < n", "B[j]", "C[]"]),
        ("isl", UNION, "function.inside function.inner", ["0 <= i and i < n"]),
        ("isl", UNION, "parameter.inside parameter.inner", ["n", "i", "0", "0 <= i", "i < n", "j"]),
        ("isl", "A := { };\nprint A;", "entry.around statement.outer", ["A := { };", "print A;"]),
        ("glsl", SHADER, "function.inside function.inner", ["{ return g(x, 2); }"]),
        ("glsl", SHADER, "class.around class.outer", ["struct S { int a; }"]),
        ("glsl", SHADER, "parameter.inside parameter.inner", ["int x", "x", "2"]),
    ],
)
def test_text_objects(name, text, captures, expected):
    for capture in captures.split():
        assert matches(name, "textobjects", capture, text) == expected


def test_a_node_of_a_schedule_tree_folds_with_its_children():
    folds = [fold.split("\n") for fold in matches("isl", "folds", "fold", TREE) if "\n" in fold]
    assert [(lines[0], len(lines)) for lines in folds] == [
        ("child:", 6), ("set:", 5), ('- filter: "{ }"', 3), ("child:", 2),
    ]  # fmt: skip


def test_glsl_folds():
    assert "{ int a; }" in matches("glsl", "folds", "fold", SHADER)
