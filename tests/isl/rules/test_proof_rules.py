import itertools
import random

import pytest

from polyshade.isl import rules
from polyshade.isl.analysis import analyse
from tests.isl.rules.support import applied, by_default, check, codes, findings, fixed

pytest.importorskip("islpy")


def test_empty_set_names_the_conflict():
    source = "[n] -> { [i, j] : 0 <= i < n and j > 0 and (j < 9 and i >= n) }"
    (found,) = findings(source)
    assert found.message == "this set is empty: 'i < n' and 'i >= n' cannot both hold"
    assert [source[span.start : span.end] for span in (found.related[0].span, found.span)] == ["i < n", "i >= n"]


def test_empty_pieces():
    check("""
{ A[i] : 2i = 1;  # warning: empty-set "piece is empty: '2i = 1' never holds"
  B[i, i + 1] : i >= 0;
  C[i, j = i] : i < j }  # warning: empty-set
{ [i] -> i^2 : 0 < i < 1 }  # warning: empty-set
[n] -> { : n > 0 and n < 0 }  # warning: empty-set
[n = 3] -> { [i] : 5 < i < n }  # warning: empty-set
""")
    check("[{ A[i] -> [i] : 3 < i < 2 }]  # warning: empty-set")


@pytest.mark.parametrize(
    "source",
    [
        "{ [i] : false }",
        "{ [i] : i > 0 and i < 0 and false }",
        "{ [i] : 1 = 0 }",
        "{ }",
        "{ rat: [i] : 0 < 2i < 2 }",
        "{ [i] -> [i/2] : i = 1 }",
        "{ [i] : i < 0 < i or i = 3 }",
        "[n] -> { [i, j] : 0 <= i < n and 0 <= j <= i }",
    ],
)
def test_no_slip(source):
    assert codes(source) == []


def test_implicit_parameters():
    assert codes("{ [i] : n < i < n }", reader="BasicSet", implicit_parameters=True) == ["empty-set"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("0 <= i < 10 and i < 20", "0 <= i < 10"),
        ("i < 20 and 0 <= i < 10", "0 <= i < 10"),
        ("0 <= i < 20 and i < 10", "0 <= i and i < 10"),
        ("0 <= i < 20 and i > 3", "i < 20 and i > 3"),
        ("i > 0 and i > 0", "i > 0"),
        ("(i > 0 and i > 1) and i < 9", "(i > 1) and i < 9"),
    ],
)
def test_redundant_constraint(before, after):
    assert fixed(f"{{ [i] : {before} }}", "redundant-constraint") == [f"{{ [i] : {after} }}"]


def holding(formula):
    python = compile(formula.replace(" = ", " == "), "formula", "eval")
    return {(i, j) for i, j in itertools.product(range(6), repeat=2) if eval(python, {"i": i, "j": j})}


@pytest.mark.parametrize("seed", range(60))
def test_verdicts_and_fixes_agree_with_enumeration(seed):
    pick = random.Random(seed)

    def constraint():
        value = pick.choice(["i", "j", "i + j", "i - j", "2*i - j"])
        low = pick.randint(-3, 5)
        return pick.choice([f"{value} >= {low}", f"{value} < {low + 4}", f"{low} <= {value} <= {low + 3}"])

    head, formula = "{ [i = 0:5, j = 0:5] : ", " and ".join(constraint() for _ in range(pick.randint(2, 4)))
    found = findings(source := f"{head}{formula} }}")
    assert any(each.code == "empty-set" for each in found) == (not holding(formula))
    for each in found:
        if each.code == "empty-set":
            named = [source[span.start : span.end] for span in (each.span, *(note.span for note in each.related))]
            assert not holding(" and ".join(named))
            assert all(holding(" and ".join(["True", *rest])) for rest in itertools.combinations(named, len(named) - 1))
        else:
            assert holding(applied(source, each.fixes[0].edits)[len(head) : -2]) == holding(formula)


def test_band_omits_statement():
    check("""
domain: "{ A[i] : 0 <= i < 9; B[i] : 0 <= i < 9; C[] }"
child:
  sequence:
  - filter: "{ A[i]; C[] }"
    child:
      schedule: "[{ A[i] -> [i] }]"  # warning: band-omits-statement "omits the statement 'C'"
      child:
        schedule: "[{ A[i] -> [0] }]"
  - filter: "{ B[i] }"
    child:
      schedule: "[{ B[i] -> [i] : i < 8 }]"  # warning: band-omits-statement "instances { B[i = 8] }"
""")


def test_filters():
    check("""
domain: "{ A[i] : 0 <= i < 9; B[] }"
child:
  set:  # warning: lost-instances "the statement 'B'"
  - filter: "{ A[i] : i <= 4 }"
  - filter: "{ A[i] : i > 20 or i = 8 }"
  - filter: "{ A[i] : i >= 4 and i != 8 }"  # warning: overlapping-filters "{ A[i = 4] }"
""")


def test_context_extension_and_expansion_decide_what_reaches_a_node():
    check("""
domain: "[n] -> { G[i] : 0 <= i < n }"
child:
  context: "[n] -> { [] : n <= 8 }"
  child:
    schedule: "[{ G[i] -> [i] : i < 8 }]"
    child:
      extension: "{ [c] -> Sync[c] }"
      child:
        sequence:
        - filter: "{ Sync[c] : c < 8 }"
        - filter: "{ G[i] }"
          child:
            contraction: "{ A[i] -> G[i]; B[i] -> G[i] }"
            expansion: "{ G[i] -> A[i]; G[i] -> B[i] }"
            child:
              sequence:  # warning: lost-instances "'B'"
              - filter: "{ A[i] }"
""")


def test_tree_inside_access_info():
    check("""
sink: "{ A[i] -> x[i] }"
schedule:
  domain: "{ A[i]; B[] }"
  child:
    schedule: "[{ A[i] -> [i] }]"  # warning: band-omits-statement
""")


def test_endless_loops():
    band = 'child:\n  schedule: "[{ A[i] -> [i] }]"'
    check(f'domain: "{{ A[i] : i >= 0 }}"\n{band}  # warning: endless-loop "around \'A\' never ends"')
    check(f'domain: "{{ A[i] : i < 9 }}"  # warning: endless-loop "no first iteration"\n{band}')
    check('{ A[i] -> [0, i] : i >= 0 }  # warning: endless-loop "int c1"\n{ : }\n{ }')
    check("iterator: { id: i }  # warning: endless-loop\ninit: { val: 0 }\ncond: { val: 1 }\ninc: { val: 1 }")
    check('domain: "{ A[i] : i >= 0 }"\nvalidity: "{ A[i] -> A[i + 1] }"')


@pytest.mark.parametrize(
    ("reader", "source", "message"),
    [("BasicSet", "{ [i] : i != 0 }", "more than one disjunct"), ("Aff", "{ [i] -> [min(i, 0)] }", "single total")],
)
def test_refused_by_isl(reader, source, message):
    check(f'{source}  # error: refused-by-isl "{message}"', reader=reader)
    assert codes(source) == []


def test_what_isl_cannot_finish_is_said_and_spares_the_rest():
    check("""
{ [i] : i = 9^99999999 and i < 0 }  # hint: isl-budget "this object was not checked: isl did not finish"
{ [i] : 0 < i < 1 }  # warning: empty-set
""")


def test_a_spent_budget_gives_one_hint_whether_or_not_the_answers_are_cached(monkeypatch):
    monkeypatch.setattr(rules, "TEXT_STEPS", 1)
    for _ in range(2):
        check("""
{ [i] : 0 < i < 1 }  # hint: isl-budget "from here on, nothing was checked"
{ [i] : 1 < i < 2 }
""")


def test_text_that_would_crash_isl_is_never_given_to_it():
    assert codes("domain: 5") == ["syntax-error"]


def test_cancelled_and_unwanted():
    document = analyse("a.isl", "{ [i] : 0 < i < 1 }")
    assert len(rules.prove(document, by_default, lambda: False)) == 1
    assert rules.prove(document, by_default, lambda: True) == []
    assert rules.prove(document, lambda code, _: code != "empty-set", lambda: False) == []
