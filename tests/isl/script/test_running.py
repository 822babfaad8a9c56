import pytest

from polyshade.isl.analysis import analyse
from polyshade.isl.script.running import run
from polyshade.polyhedra import client

PRELUDE = """
S := [n] -> { A[i] : 0 <= i < n };
M := { A[i] -> A[i + 1] };
P := { [i] -> i^2 : 0 <= i < 6 };
F := { [i] -> max(i, 3) : 0 <= i < 6 };
D := { W[0:3]; V[2:3]; R[0:3] };
Write := { W[i] -> a[i] } * D; Maybe := { V[i] -> a[i] } * D; Read := { R[i] -> a[i + 1] } * D;
Order := { W[i] -> [0, i]; V[i] -> [1, i]; R[i] -> [2, i] };
"""


def last(statements):
    return list(run(analyse("a.iscc", PRELUDE + statements)))[-1]


@pytest.mark.parametrize(
    "truth",
    [
        "M(S) = [n] -> { A[i] : 0 < i <= n }",
        "S + S * {} = {}",
        "(M . M) = M^2",
        "M^-2 = { A[i] -> A[i - 2] }",
        "(M after { B[] -> A[0] }) = { B[] -> A[1] }",
        "M^+ = { A[i] -> A[j] : j > i }",
        "(M^+)[1]",
        "M ->* { A[3] } = { A[2] -> A[3] }",
        "M * S - { A[i] : i > 0 } = [n] -> { A[0] -> A[1] : n > 0 }",
        "deltas M = { A[1] }",
        "lexmax S = [n] -> { A[n - 1] : n > 0 }",
        "poly { [0]; [4] } = { [0:4] }",
        "aff { [0, 0]; [2, 2] } = { [i, i] }",
        "({ [0:1] } << { [0:1] }) = { [0] -> [1] }",
        "(S < (S + { B[] })) + (S > S)",
        "scan { [0:2] } = { [0:2] }",
        "card S == [n] -> { n : n >= 0 }",
        "card { [a] -> [i] : 0 <= i < a } == { [a] -> a : a > 0 }",
        "card { [i] : i >= 0 } == { infty }",
        "card {} == {}",
        "(card S) @ [n] -> { : n = 5 } == [n] -> { 5 : n = 5 }",
        "sum P == { 55 }",
        "sum { [[a] -> [i]] -> floor(i/2) : 0 <= i < 2a } == { [a] -> a^2 - a : a > 0 }",
        "P({ [0:3] } + { [2:4] }) == { 30 }",
        "({ [a] -> [a:a + 1] : 0 <= a <= 4 } . P) == { [a] -> 2 * a^2 + 2 * a + 1 : 0 <= a <= 4 }",
        "(ub P)[0] == { max(25) }",
        "F @ { [2] } == { [2] -> 3 }",
        "2 * F == { [i] -> max(2 * i, 6) : 0 <= i < 6 }",
        "dom { A[i] -> max(i) : i = 1; B[] -> max(2) } = { A[1]; B[] }",
        "lattice_width { [i, j] : i, j >= 0 and 2i + 3j <= 7 } == { 7/3 }",
        "(last Write before Read under Order)[0] = { W[i] -> R[i - 1] : 0 < i <= 3 }",
        "(last Write before Read under Order)[1] = { R[3] -> a[4] }",
        "(last Maybe any Write before Read under Order) = { W[1] -> R[0]; V[2] -> R[1]; V[3] -> R[2] }",
        "map (schedule S respecting M^-1) * S = ({ A[i] -> [-i] } * S)",
        '(typeof P) + 2^3 = "piecewise quasipolynomial8"',
        "(S, (3 * 4 - 5))[1] = 7",
    ],
)
def test_holds(truth):
    assert last(f"assert ({truth});").problem is None
    assert last(f"({truth}) * False;").printed.text == "False"


@pytest.mark.parametrize(
    ("statements", "cause", "place", "message"),
    [
        ("assert (S < S);", "assertion", "assert (S < S)", "fails"),
        ("P . M;", "mistake", ".", "does not take a polynomial and a map"),
        ("lexmin { [i] };", "mistake", "lexmin", "unbounded"),
        ("scan S;", "mistake", "scan", "finitely many"),
        ("(S, S)[2];", "mistake", "(S, S)[2]", "only 2 members"),
        ("codegen { A[i] -> [i] };", "mistake", "codegen { A[i] -> [i] }", "a bound is missing"),
        ("({ [i] -> [2i] : i > 0 }^+)({ [1] });", "limit", "(", "no exact closure"),
        ("{ [n] -> n * [([n/2] + [n/4])/3] };", "limit", "[([n/2] + [n/4])/3]", "lose a term"),
        ("{ [n] -> floor((n + 2 * [n/3])/4) } + P;", "limit", "+", "floor inside a floor"),
        ("card { rat: [0:3] };", "limit", "card", "rational"),
        ("(card S) @ [n] -> { : n > 0 };", "limit", "@", "finitely many"),
        ("{ [i] -> i } = { [j] -> j };", "limit", "=", "'=='"),
        ('write "a" S;', "limit", "write", "not carried out"),
        ('read "a";', "limit", 'read "a"', "only 'polyshade eval'"),
        ('source "a"; S;', "earlier", "S", "no value"),
        ("S := lexmin { [i] }; S;", "earlier", "S", "no value"),
        ("S := S S; S;", "earlier", "S", "no value"),
    ],
)
def test_problem(statements, cause, place, message):
    span, said, found = last(statements).problem
    assert (found, (PRELUDE + statements)[span.start : span.end]) == (cause, place) and message in said


def test_an_edit_computes_only_what_it_reaches(monkeypatch):
    script = "A := { [0:101] }; B := { [0:%d] }; C := card A; D := card B; E := C * C;"
    list(run(analyse("a.iscc", script % 102)))
    sent, exchange = [], client.shared._exchange
    monkeypatch.setattr(client.shared, "_exchange", lambda *request: sent.append(request) or exchange(*request))
    assert [outcome.problem for outcome in run(analyse("a.iscc", script % 103))] == [None] * 5
    assert len(sent) == 2


def test_a_long_chain():
    assert last(f"{' + '.join(['True'] * 5000)};").printed.text == "True"
