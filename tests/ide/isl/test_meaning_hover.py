import pytest

from polyshade.ide.isl import meaning_hover
from polyshade.ide.isl.features import IslFeatures
from polyshade.isl.analysis import IslOptions, analyse
from polyshade.isl.nodes import Group

pytest.importorskip("islpy")

TREE = """domain: "{ A[i, j] : 0 <= i, j < 4 }"
child:
  schedule: "[{ A[i, j] -> [i] }]"
  child:
    schedule: "[{ A[i, j] -> [j] }]"
    coincident: [ 1 ]
    child:
      schedule: "[{ A[i, j] -> [0] }]"
"""


def hover(source):
    return IslFeatures(analyse("a.isl", source.replace("¦", ""))).hover(source.index("¦")).markdown


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        (
            "¦{ S[i, j] : 0 <= j <= i < 4 and i < 9 }",
            ["**Set** in `S[i, j]`", "Not empty; bounded; 10 points", "`0 <= j <= 3`", "Sample: `S[0, 0]`", "![plot]"],
        ),
        ("[n] -> ¦{ [i] : 0 <= i < n }", ["Not empty when `n > 0`; bounded", "`0 <= i < n`", "`[0] for n = 1`"]),
        ("[n] -> ¦{ [i, j] : 0 <= j < i < n }", ["`(n^2 - n)/2` points if `n >= 2`"]),
        ("¦{ [i, j] : i >= 0 }", ["unbounded", "`j: any integer`"]),
        ("¦{ [i] : 0 < i < 1 }", ["- Empty"]),
        ("¦{ [i, j, k] : 0 <= i, j, k < 3000 }", ["27,000,000,000 points"]),
        ("¦{ A[i] : 0 <= i < 4; B[] }", ["**Union set**", "5 points"]),
        ("{ A[i] : 0 <= i < 4; ¦B[0:1] }", ["Part of the union set", "2 points"]),
        ("¦2 3\n1 1 0\n1 -1 5\n", ["{ [i0] : 0 <= i0 <= 5 }"]),
        (
            "¦{ S[i] -> S[i + 2] : 0 <= i < 4 }",
            ["4 pairs", "Domain: `{ S[i] : 0 <= i <= 3 }`", "Single-valued, injective", "Distances: `{ S[i = 2] }`"],
        ),
        (
            "¦{ S[i] -> A[j] : 0 <= j <= i < 4 }",
            ["Not single-valued, not injective", "Range: `{ A[j] : 0 <= j <= 3 }`"],
        ),
        ("¦{ [i] -> i * i : i > 0 }", ["i^2", "Zero outside `{ [i] : i > 0 }`"]),
        ("¦6/4", ["3/2"]),
        ("[n] -> { [i, j] : 0 <= ¦j < i < n }", ["Range: `0 <= j <= -2 + n`"]),
        ("[¦n] -> { [i, j] : 0 <= j < i < n }", ["There are points for: `n >= 2`"]),
        ("{ [i] -> [¦i'] : 0 <= i < 3 and i' = 2i }", ["0 <= i' <= 4"]),
        ("{ [¦i] : 0 <= i < 10 and i mod 4 = 0 }", ["0 <= i <= 8"]),
        ("{ [i] : 0 <= i < 9 and exists ¦e : i = 2e }", ["Range: `0 <= e <= 4`"]),
        ("{ [i] : 0 <= i < 9 and exists e = floor(i/4) : ¦e != 2 }", ["Range: `0 <= e <= 1`"]),
        ("{ [i] : ¦(i > 0 and i < 3) or i = 9 }", ["as a set", "2 points"]),
        ("{ [i] -> [j] : ¦(j = i + 1) }", ["as a map", "injective"]),
        ("{ [i] -> [¦(i + 2i) mod 2] }", ["{ [i] -> [(3i)] }"]),
        ("D := ¦{ [0:2] };", ["3 points"]),
        (TREE.replace("domain", "¦domain"), ["Generated code", "int c0", "int c1"]),
        (TREE.replace("    schedule", "    ¦schedule", 1), ["```c\nfor (int c1 ", "`c1`: coincident"]),
        (TREE.replace("      schedule", "      ¦schedule"), ["gives no loop"]),
        ("¦user: { op: call, args: [ { id: A }, { val: 1 } ] }", ["A(1);"]),
    ],
)
def test_hover(source, parts):
    shown = hover(source)
    assert [part for part in parts if part not in shown] == [], shown


def test_a_variable_under_a_negation_has_no_range():
    assert "Range" not in hover("{ [i] : 0 <= i < 9 and not exists ¦e : i = 2e }")


def test_a_token_gives_its_function_on_demand():
    document = analyse("a.isl", "[n] -> { [i] : (n + i - n) > 0 }")
    (group,) = (node for node in document.walk() if isinstance(node, Group))
    assert document.group_token(group).value.evaluate() == "[n] -> { [i] -> [(i)] }"


@pytest.mark.parametrize(
    ("reader", "text", "part"),
    [
        ("BasicSet", "{ [i] : 0 <= i < 3 }", "3 points"),
        ("BasicMap", "{ [i] -> [i] : 0 <= i < 3 }", "3 pairs"),
        ("Map", "{ [i] : 0 <= i < 3 }", "3 pairs"),
        ("Set", "{ [] -> [i] }", "unbounded"),
        ("UnionMap", "{ [i] : false }", "Empty"),
        ("UnionSet", "[n] -> { : n > 0; A[n] }", "Not empty"),
        ("Aff", "{ [i] -> [i/2] }", "Affine function"),
        ("PwAff", "[n] -> { [n] : n > 0 }", "Domain"),
        ("MultiAff", "{ [i] -> [i, 1] }", "Tuple of affine functions"),
        ("MultiPwAff", "{ [i] -> [(i : i > 0), 1] }", "Domain"),
        ("PwMultiAff", "{ [i] -> [i] : i > 0 }", "Domain"),
        ("UnionPwAff", "{ A[i] -> [i] }", "Domain"),
        ("UnionPwMultiAff", "{ A[i] -> B[i] }", "Domain"),
        ("UnionPwQPolynomial", "{ A[i] -> i }", "Zero outside"),
        ("PwQPolynomialFold", "{ [i] -> max(i, 2) }", "Fold"),
        ("Space", "{ A[i] -> B[j] }", "Space"),
        ("MultiVal", "{ [1, 2/4] }", "1/2"),
        ("SetList", "({ [1] }, { [2] })", "1 point"),
    ],
)
def test_every_place_of_every_kind(reader, text, part):
    features = IslFeatures(analyse("a.isl", text, IslOptions(reader)))
    hovers = [features.hover(offset) for offset in range(len(text) + 1)]
    assert part in hovers[text.index("{")].markdown


def test_a_reader_that_islpy_lacks():
    document = analyse("a.isl", "{ [i] -> max(i) }", IslOptions("UnionPwQPolynomialFold"))
    assert meaning_hover.hover(document, 0) is None
