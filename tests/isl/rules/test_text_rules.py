import pytest

from tests.isl.rules.support import check, codes, findings, fixed


@pytest.mark.parametrize(
    "formula",
    [
        "i > 0 j < 5",
        "i >= 0 j >= 0",
        "0 <= i < 10 j >= 0",
        "0 <= i < 10 j < 20",
        "i < 10 j < 20",
        "i = 1 j = 2",
        "i < n - 1 j > i",
        "i < 10\n j < n",
        "i > -1 j < 5",
        "exists e : i = 2e + 1 j < 5",
    ],
)
def test_missing_and(formula):
    source = f"[n] -> {{ [i, j] : n > 0 and {formula} }}"
    assert codes(source) == ["missing-and"]
    assert "missing-and" not in codes(fixed(source, "missing-and")[0])


@pytest.mark.parametrize(
    "formula",
    [
        "0 <= 2 i < n",
        "i <= 2 j <= n",
        "0 <= i - 2 j <= 1",
        "i - 1 <= n - 32 j <= i",
        "i = 2 j",
        "i < 10j < 20",
        "i < 10*j < 20",
        "i < 4 j < 20 and 3 i >= j",
        "0 <= i, j < n",
        "0 <= i <= j, n",
        "i, j >= 0",
        "n > i, j >= 0",
        "0 < n, i <= 100",
        "i <= j, n - j < 10",
        "0 <= n, 5",
        "i, j <<= j, i << n, n",
    ],
)
def test_chains_that_are_meant(formula):
    assert not {"missing-and", "comma-as-and"} & set(codes(f"[n] -> {{ [i, j] : {formula} }}"))


def test_only_a_product_with_zero_has_a_safe_fix():
    safe = [findings(f"{{ [i, j] : i > {number} j < 5 }}")[0].fixes[0].safe for number in (0, 1)]
    assert safe == [True, False]


@pytest.mark.parametrize(
    "formula",
    [
        "0 <= i < 3, 0 <= j < 5",
        "0<=i<n,0<=j<m",
        "i >= 0, j >= 0",
        "i >= 0, i < n",
        "i < n, j < m",
        "i = 1, j = 2",
        "m <= i < n, m <= j < n",
        "0 <= i < n, i <= j < n",
    ],
)
def test_comma_as_and(formula):
    source = f"[n, m] -> {{ [i, j] : n + m > -9 and {formula} }}"
    assert codes(source) == ["comma-as-and"]
    assert fixed(source, "comma-as-and") == [source.replace(formula, formula.replace(", ", ",").replace(",", " and "))]


def test_comma_message_says_what_isl_reads():
    check("""{ [i, j] : 0 <= i < 3, 0 <= j < 5 }  # warning: comma-as-and "'i < 0' and '3 <= j'" """)


@pytest.mark.parametrize(
    ("written", "meant", "read"),
    [
        ("2*i % 3", "(2*i) % 3", "2*(i % 3)"),
        ("2i mod 3", "(2i) mod 3", "2*(i mod 3)"),
        ("-i // 2", "(-i) // 2", "-(i // 2)"),
        ("-2*i % 3", "(-2*i) % 3", "-2*(i % 3)"),
    ],
)
def test_ambiguous_precedence(written, meant, read):
    after = fixed(f"{{ [i] -> [{written}] }}", "ambiguous-precedence")
    assert after == [f"{{ [i] -> [{text}] }}" for text in (meant, read)]
    assert codes(after[0]) == codes(after[1]) == []


@pytest.mark.parametrize("value", ["i % 3", "1 - i % 3", "-7 // 2", "2*i/3", "floor(2*i/3)"])
def test_plain_precedence(value):
    assert codes(f"{{ [i] -> [{value}] }}") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [("[m, n] -> { [i] : i < n }", "[n] -> { [i] : i < n }"), ("[n, m] -> { [i] : i < n }", "[n] -> { [i] : i < n }"),
     ("[m] -> { [i] : i < 3 }", "{ [i] : i < 3 }")],
)  # fmt: skip
def test_unused_parameter(before, after):
    assert fixed(before, "unused-parameter") == [after]


@pytest.mark.parametrize(
    "source",
    [
        "[n] -> { : }",
        "[n = 5] -> { [i] : i > 0 }",
        'domain: "[n] -> { A[i] : 0 <= i < n }"\nchild:\n  schedule: "[n] -> [{ A[i] -> [i] }]"',
    ],
)
def test_parameters_with_a_purpose(source):
    assert codes(source) == []


def test_loopy_nests_domains_by_their_parameters():
    assert codes("[i] -> { [k] : 0 <= k < 4 }", reader="BasicSet", implicit_parameters=True) == []


def test_a_hole_may_use_a_parameter():
    assert codes("[n] -> { [i] : i < X }", reader="Set", holes=((19, 20),)) == []


@pytest.mark.parametrize("tail", [" and i < 9", " and i < 9 }"])
def test_trailing_constraint_is_taken_in(tail):
    assert fixed("{ [i] : i > 0 }" + tail, "trailing-text") == ["{ [i] : i > 0 and i < 9 }", "{ [i] : i > 0 }"]


def test_trailing_text_in_strings_and_yaml():
    assert codes("{ [i] }{ [j] }", reader="Set") == ["trailing-text"]
    check('domain: "{ A[] } junk"  # warning: trailing-text\n')
    check('  domain: "{ A[] }"\nchild:  # warning: trailing-text "indentation"\n  leaf\n')


@pytest.mark.parametrize(("written", "mended"), [("[ 1 ]", "[ 1, 0 ]"), ("[0, 1, 1]", "[ 0, 1 ]")])
def test_coincident_length(written, mended):
    tree = 'domain: "{ A[0] }"\nchild:\n  schedule: "[{ A[i] -> [i] }, { A[i] -> [0] }]"\n  coincident: '
    assert fixed(tree + written, "coincident-length") == [tree + mended]


def test_schedule_space():
    check("""
domain: "[n] -> { A[i] : 0 <= i < n }"
child:
  guard: "[n] -> { : n > 2 }"  # warning: schedule-space "no band is above"
  child:
    schedule: "[{ A[i] -> [i] }]"
    child:
      context: "{ [c0] : c0 >= 0 }"
      child:
        extension: "{ [a, b] -> B[a] }"  # warning: schedule-space "such as [c0]"
""")
