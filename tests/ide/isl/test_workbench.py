import pytest

from polyshade.ide.isl.features import IslFeatures
from polyshade.isl.analysis import analyse
from polyshade.isl.document import Beside
from polyshade.isl.meaning.c_code import code
from polyshade.isl.meaning.loops import generate
from tests.isl.rules.support import applied

CONSTRAINTS = 'domain: "[n] -> { S[i, j] : 0 <= i, j < n }"\nvalidity: "{ S[i, j] -> S[i + 1, j - 2] }"'
TREE = """domain: "[n] -> { S[i, j] : 0 <= i, j < n }"
child:
  ¦schedule: "[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]"
  # a comment
  coincident: [ 0, 1 ]
  child:
    mark: "body"
    child: { leaf }
"""
FLOW_STYLE = '{ domain: "[n] -> { S[0:n, 0:n] }", child: { ¦schedule: "[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]" } }'


def features(source, constraints=None):
    document = analyse("a.st", source.replace("¦", ""))
    document.beside = constraints and Beside("a.sc", constraints)
    return IslFeatures(document)


def hinted(source, constraints=None):
    hints = features(source, constraints).inlay_hints(0, len(source))
    return applied(source.replace("¦", ""), [(hint.span, f"«{hint.label}»") for hint in hints])


def rewritten(source, constraints=None):
    fixes = features(source, constraints).rewrites(source.index("¦"), source.index("¦"))
    return {fix.title: applied(source.replace("¦", ""), fix.edits) for fix in fixes}


def without_hints(text):
    return "".join(part.rpartition("»")[2] for part in text.split("«"))


@pytest.mark.parametrize(
    "expected",
    [
        "{ [0:3, 0:3] }«16 points»",
        "[n] -> { [i, j] : 0 <= j <= i < n }«(n^2 + n)/2 points»",
        "{ [i] : 0 < i < 1 }«empty»",
        "{ [i] -> [2i] }«injective»",
        "{ [i = 0:3] -> [0] }«4 pairs»",
        "{ [i] : i > 0 }",
        'domain: "{ A[0:1] }"«2 points»\nchild:\n  filter: "{ A[0] }"',
        "S := { [0:2] };«3 points»\nT := S * { [2:5] };«= { [2] }»\nassert (T < S);«holds»\nassert (S < T);«fails»",
        'S := read "a";«not run»\nS;«not run»',
        "Dep := { S[i, j] -> S[i + 1, j] };«injective»\n"
        "codegen { S[i = 0:3, j = 0:3] -> [i, j] };«2 loops, 1 parallel; legal»",
    ],
)
def test_hints(expected):
    assert hinted(without_hints(expected)) == expected


def test_hints_on_a_band():
    line = '"[{ S[i, j] -> [i] }«sequential, distance 1», { S[i, j] -> [j] }«parallel»]"«not tileable»'
    assert line in hinted(TREE, CONSTRAINTS)


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ("S := { [0:2] }; T := S + { [7] }; ¦T;", ["4 points", "![plot]"]),
        ("S := { [0:2] }; ¦card S * card S;", ["**Polynomial**", "{ 3 }"]),
        ("S := { [0:2] }; card S ¦* card S;", ["{ 9 }"]),
        ("¦lexmin { [i] };", ["No value", "unbounded"]),
        ("Dep := { S[i] -> S[i + 2] }; ¦codegen { S[i = 0:9] -> [i] };", ["legal", "// sequential, distance 2"]),
        (
            "¦sink: { R[i = 0:2] -> a[i] }\nmust_source: { W[i = 1:2] -> a[i] }\n"
            "schedule_map: { W[i] -> [0]; R[i] -> [1] }",
            ["W[i] -> [R[i' = i] -> a[i]]", "surely have no source**\n\n```isl\n{ R[i = 0] -> a[0] }", "![plot]"],
        ),
        (CONSTRAINTS.replace("validity", "¦validity"), ["Over the domain", "![plot]"]),
        (TREE, ["// parallel", "Not tileable: for n", "Distances: `{ [1, -2] }`", "Loop 1: sequential, distance 1"]),
    ],
)
def test_hover(source, parts):
    shown = features(source, CONSTRAINTS if source is TREE else None).hover(source.index("¦")).markdown
    assert [part for part in parts if part not in shown] == [], shown


def test_each_rewrite_says_whether_it_is_legal():
    offers = rewritten(TREE, CONSTRAINTS)
    assert list(offers) == [
        "Tile this band by 32 (illegal: for n = 33, S[1, 30] runs before S[0, 32], on which it depends)",
        "Interchange loops 1 and 2 (illegal: for n = 3, S[1, 0] runs before S[0, 2], on which it depends)",
        "Skew loop 2 by 2 times loop 1 (legal, and then tileable)",
    ]
    _, interchanged, skewed = offers.values()
    assert "[{ S[i, j] -> [j] }, { S[i, j] -> [i] }]" in interchanged and "[ 1, 0 ]" in interchanged
    assert "2i + j" in skewed and "[ 0, 0 ]" in skewed
    assert "Tile this band by 32 (legal)" in rewritten(skewed.replace("schedule", "¦schedule"), CONSTRAINTS)


@pytest.mark.parametrize("source", [TREE, TREE.replace("\n", "\r\n"), FLOW_STYLE])
def test_tiling_keeps_the_tree_valid(source):
    tiled = analyse("a.st", rewritten(source)["Tile this band by 32"])
    assert tiled.diagnostics == [] and tiled.trailing is None
    assert code(generate(tiled).value).count("for (") == 4


def test_no_rewrite_above_a_node_that_counts_the_bands():
    assert rewritten(TREE.replace('mark: "body"', 'context: "{ [a, b] : a >= 0 }"')) == {}
