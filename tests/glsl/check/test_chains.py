"""Generated shaders have flat chains that are far longer than any call stack."""

import inspect
import sys

import pytest

from polyshade.glsl.printing import to_glsl
from polyshade.glsl.traversal import Traverser, walk
from polyshade.source.limits import LimitExceeded
from tests.glsl.support import analyse

LINKS = 1000


@pytest.fixture
def shallow_stack():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 150)
    yield
    sys.setrecursionlimit(limit)


def analysed(statement):
    return analyse(f"#version 450\nvoid main() {{ float x; int i; {statement} }}")


class Counter(Traverser):
    left = 0

    def post_visit(self, node):
        self.left += 1


@pytest.mark.parametrize(
    "statement",
    [
        "x = i + i" + " - x * 2.0" * LINKS + ";",
        "x = 1.0" + ", i++" * LINKS + ";",
        "x = " + "i == 1 ? x : " * LINKS + "i;",
        "if (i == 0) x = 0.0;" + " else if (i == 1) x = 1.0;" * LINKS + " else x = 2.0;",
    ],
    ids=["sum", "commas", "ternaries", "else-if"],
)
def test_a_flat_chain_is_checked_walked_and_printed_without_recursion(statement, shallow_stack):
    unit = analysed(statement)
    node = unit.bodies()[0].body.node.items[-1].items[-1]
    counter = Counter()
    counter.traverse(node)
    assert not unit.diagnostics()
    assert counter.left == len(list(walk(node))) > LINKS
    assert not counter.path
    assert to_glsl(node).rstrip(";") == statement.rstrip(";")


@pytest.mark.parametrize(
    ("before", "after"),
    [("- ", ""), ("x = ", ""), ("", ".x"), ("", "[0]"), ("", "++"), ("", "()"), ("", ".length()"), ("x ? ", " : x")],
)
def test_operators_that_nest_without_brackets_count_towards_the_limit(before, after):
    analysed(f"{before * 100}x{after * 100};")
    with pytest.raises(LimitExceeded):
        analysed(f"{before * 300}x{after * 300};")


@pytest.mark.parametrize(
    "statement", ["for (;;) " * 300 + ";", "if (true) " * 300 + ";", "float a" + "[1]" * 300 + ";"]
)
def test_statements_and_types_that_nest_without_brackets_do_too(statement):
    with pytest.raises(LimitExceeded):
        analysed(statement)


def test_structs_that_hold_one_another_do_too():
    structs = "".join(f"struct S{depth + 1} {{ S{depth} inner; }};" for depth in range(300))
    with pytest.raises(LimitExceeded):
        analysed(f"struct S0 {{ int x; }}; {structs}")
