import random
import re

import pytest

from polyshade.glsl.nodes import Binary, Constant
from polyshade.glsl.printing import dump, to_glsl
from polyshade.glsl.traversal import Traverser, walk
from tests.glsl.support import analyse

HEAD = "#version 450\nstruct S { int m[2]; }; S s; int a, b; ivec2 v; float x; int f(int p, int q);\n"


def main_of(body):
    unit = analyse(f"{HEAD}void main() {body}")
    assert [one.message for one in unit.diagnostics() if one.severity == "error"] == [], body
    return list(unit.bodies())[-1].body.node.items[-1]


def statement(text):
    return main_of(f"{{ {text} }}").items[0]


def shape(node):
    return re.sub(r" @\d+\.\.\d+", "", dump(node))


@pytest.mark.parametrize(
    "text",
    [
        "(a + b) * a - (b - a)", "a = b = 1", "-(-a) + -b", "(a > 0 ? a : b) + 1", "f((a, b), a)", "(v + v).x",
        "x = a + 0.5", "s.m[a]++", "s.m.length()", "float[2](1.0, x)[1]",
    ],
)  # fmt: skip
def test_expressions_print_with_the_parentheses_that_they_need(text):
    assert to_glsl(statement(f"({text});")) == text


@pytest.mark.parametrize(
    "text",
    [
        "const float k[2] = {1.0, 2.0}, j = 3.0;", "int[2] n[3];", "for (int i = 0; i < 2; i++) continue;",
        "for (;;) break;", "do a++; while (a < 2);", "while (bool go = a < 2) a++;", "if (a > 0) a++; else discard;",
        "switch (a) {\ncase 1:\n    break;\ndefault:\n    return;\n}", "struct T { int m; } t;",
    ],
)  # fmt: skip
def test_statements_print_back(text):
    assert to_glsl(statement(text)) == text


def expression(choose, depth):
    if not depth:
        return choose(["a", "b", "1", "v.x", "s.m[1]"])
    form = choose([
        "(#) + (#)", "(#) - (#)", "(#) * (#)", "(#) << (#)", "(#) & (#)", "(#) | (#)", "-(#)", "+(#)", "~(#)", "-(--a)",
        "((#), (#))", "(a += (#))", "(#) < (#) || !((#) == 1) ? (#) : (#)", "f((#), (#))", "ivec2((#)).y",
        "int(x * (#))", "s.m[a + (#)]",
    ])  # fmt: skip
    return re.sub("#", lambda _: expression(choose, depth - choose([1, 1, depth])), form)


def statements(choose, depth):
    forms = ["if (x > (#)) { @ } else @", "if (a > (#)) @", "for (int i = #; i < (#); i++) { @ }", "{ @ @ }"]
    form = choose(forms if depth else ["a = #;", "x *= #;", "{ int n = #; }", "return;"])
    form = re.sub("#", lambda _: expression(choose, 3), form)
    return re.sub("@", lambda _: statements(choose, depth - 1), form)


@pytest.mark.parametrize("seed", range(40))
def test_printed_nodes_check_to_the_same_tree(seed):
    tree = main_of(f"{{ {statements(random.Random(seed).choice, 2)} }}")
    assert shape(main_of(to_glsl(tree))) == shape(tree)


def test_dump_shows_the_properties():
    text = shape(
        statement("for (int i = 0; i < 4; i += 2) { const mat3 m[2] = mat3[2](mat3(1), mat3(2)); m[a] * vec3(x); }")
    )
    for part in (
        "index i from 0 while < 4, step 2",
        "const mat3[2]; array [2] of 3-column 3-row matrix of float; registers 3 each, 6 in all",
        "matrix*vector",
        "needs clamp",
        "modifies state",
        "constructor",
    ):
        assert part in text


class Recorder(Traverser):
    def __init__(self, prune="", **options):
        super().__init__(**options)
        self.prune = prune
        self.visits = []

    def pre_visit(self, node):
        self.visits.append(f"{node.text}@{self.depth}" if isinstance(node, Constant) else "(")
        return isinstance(node, Binary) and node.op != self.prune

    def in_visit(self, node, next_child):
        self.visits.append(node.op)
        return True

    def post_visit(self, node):
        self.visits.append(")")


@pytest.mark.parametrize(
    ("options", "visits"),
    [
        ({}, "( 1@1 + ( 2@2 * 3@2 ) )"),
        ({"right_to_left": True}, "( ( 3@2 * 2@2 ) + 1@1 )"),
        ({"prune": "*"}, "( 1@1 + ( )"),
    ],
)
def test_traversal(options, visits):
    recorder = Recorder(**options)
    recorder.traverse(statement("1 + 2 * 3;"))
    assert " ".join(recorder.visits) == visits


def test_walk_goes_parents_first():
    assert [to_glsl(node) for node in walk(statement("1 + 2 * 3;"))] == ["1 + 2 * 3", "1", "2 * 3", "2", "3"]
