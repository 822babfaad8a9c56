from random import Random

import islpy as isl
import pytest

from polyshade.polyhedra import Budget
from polyshade.polyhedra.counting import cardinality, number_of_points
from polyshade.polyhedra.sums import total
from polyshade.polyhedra.sums.vanishing import vanishes
from tests.polyhedra.random_sets import enumerated, loop_nest, verdict

LU = "[N] -> { [k, i, j] : 0 <= k < N and k < i < N and k < j < N }"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LU, "(2*N^3 - 3*N^2 + N)/6 if N >= 2"),
        (LU.replace("[N]", "[N = 1000]"), "332833500 if N = 1000"),
        ("[n] -> { [t, u, i, j] : 0 <= j <= i < n and t = floor(i/32) and u = floor(j/32) }", "(n^2 + n)/2 if n > 0"),
        ("[n] -> { [t, u, i, j] : 0 <= 32u + j <= 32t + i < n and 0 <= i, j < 32 }", "(n^2 + n)/2 if n > 0"),
        ("[n] -> { [i] : 0 <= i < n and i mod 3 = 0 }", "floor((2 + n)/3) if n > 0"),
        ("[n] -> { A[i] : 0 <= i < n; B[] }", "n + 1 if n > 0; 1 if n <= 0"),
        ("[n] -> { [i] : 0 <= i < n or 0 <= i < 2n }", "2*n if n > 0"),
        ("[n] -> { [i] : n <= i < n + 4 }", "4"),
        ("{ }", "0"),
    ],
)
def test_formula(text, expected):
    assert str(number_of_points("UnionSet", text)) == expected


@pytest.mark.parametrize(
    "formula",
    [
        "2 <= i < j < n - 2i and 2 - 2j <= k < m - 2i and (k + 2j) mod 4 = 2",
        "0 < i < n and i mod 2 = 1 and i < j < n + 2i and j <= m and -i - j < k < n - 2i and (i + j + k) mod 4 = 1",
    ],
)
def test_floors_that_isl_would_get_wrong_are_avoided(formula):
    text = f"[n, m] -> {{ [i, j, k] : {formula} }}"
    function = isl.PwQPolynomial(str(cardinality(isl.Set(text))))
    for n, m in [(7, 10), (34, 37)]:
        assert function.eval_with_dict({"n": n, "m": m}) == enumerated(isl.UnionSet(text), (n, m))


def test_large_coefficients():
    most = 10**6
    expected = sum(
        (most - 2003 * j - 3007 * k) // 1001 + 1
        for k in range(most // 3007 + 1)
        for j in range((most - 3007 * k) // 2003 + 1)
    )
    text = f"{{ [i, j, k] : i, j, k >= 0 and 1001i + 2003j + 3007k <= {most} }}"
    assert number_of_points("Set", text).constant == expected


@pytest.mark.parametrize(
    "text", ["{ [i] : i >= 0 }", "{ [i, j] : 0 <= i < 5 }", "{ rat: [0:1] }", "[n] -> { [i] : i < n }"]
)
def test_no_count_of_endlessly_many(text):
    assert number_of_points("UnionSet", text) is None


@pytest.mark.parametrize("seed", range(25))
def test_a_loop_nest_agrees_with_enumeration(seed):
    with Budget(float("inf"), patience=30):
        assert verdict(loop_nest(Random(seed))) == "equal"


@pytest.mark.parametrize("seed", range(100, 108))
def test_cones_alone_agree_with_enumeration(seed, monkeypatch):
    monkeypatch.setattr(total, "_STEPS_BEFORE_CONES", 0)
    text = loop_nest(Random(seed))
    formula = isl.PwQPolynomial(number_of_points.function("UnionSet", text).text)
    for n, m in [(0, 3), (1, 1), (6, 11), (13, 4)]:
        assert formula.eval_with_dict({"n": n, "m": m}) == enumerated(isl.UnionSet(text), (n, m))


@pytest.mark.parametrize(
    ("text", "is_zero"),
    [
        ("{ [n] -> n - floor(n/2) - floor((n + 1)/2) }", True),
        ("{ [n] -> (n - 2 * floor(n/2))^2 - (n - 2 * floor(n/2)) }", True),
        ("{ [n] -> (n - 3 * floor(n/3))^2 - (n - 3 * floor(n/3)) }", False),
        ("{ [n] -> n^2 - n : 0 <= n <= 1 }", True),
        ("{ [n] -> n^2 - n : 0 <= n <= 2 }", False),
        ("[m] -> { [n] -> m * n : n >= 0 }", False),
    ],
)
def test_vanishing(text, is_zero):
    assert all(vanishes(value, domain, 50) for domain, value in isl.PwQPolynomial(text).get_pieces()) == is_zero
