"""Seeded iscc scripts: a few sets, maps and polynomials, and typed expressions over them."""

import re

FORMS = {
    "S": [
        "<S> + <S>", "<S> * <S>", "<S> - <S>", "<M>(<S>)", "dom <M>", "ran <M>", "deltas <M>", "lexmin <S>",
        "lexmax <S>", "coalesce <S>", "poly <S>", "<S> * [n] -> { : n >= 3 }", "dom (unwrap (wrap <M>))",
    ],
    "M": [
        "<M> + <M>", "<M> * <M>", "<M> - <M>", "<M> . <M>", "<M> after <M>", "<M> before <M>", "<M>^-1", "<M>^2",
        "<M> * <S>", "<M> - <S>", "<M> ->* <S>", "<M> ->- <S>", "<S> -> <S>", "<S> << <S>", "<S> >>= <S>",
        "identity <S>", "lexmin <M>", "lexmax <M>", "coalesce <M>", "<M>(<M>)",
    ],
    "P": ["<P> + <P>", "<P> - <P>", "<P> * <P>", "3 * <P>", "<P> * <S>", "card <M>", "<M> . <P>", "coalesce <P>"],
    "result": [
        "<S>", "<M>", "<P>", "card <S>", "card <S>", "sum <P>", "<P>(<S>)", "aff <S>", "params <S>", "dom P0",
        "<S> <= <S>", "<S> < <S>", "<S> = <S>", "<M> >= <M>", "<M> > <M>", "<M> = <M>", "ub P0", "lb P1", "M0^+",
        "pow M1", "<S> cross <S>", "<M> cross_range <M>", "zip (<M> cross <M>)", "domain_map <M>", "range_map <M>",
        "deltas_map <M>", "<M> << <M>", "(<S>, <M>)[1]", "typeof <P>", "(card <S>) @ [n] -> { : n = 9 }",
        "scan (<S> * [n] -> { : n = 3 })", "last Write before Read under Order", "any Read before Write under Order",
        "last Write any Read before Write under Order", "schedule Domain respecting Flow minimizing Flow",
        "map (schedule Domain respecting Flow)", "dom (schedule Domain)", "ran (schedule Domain respecting Flow)",
        "last Write before Read under (schedule Domain respecting Flow)", "card Flow", "S0 % S1", "sample S0",
        "codegen (Order * Domain)", "codegen (identity S0)", "codegen (schedule Domain respecting Flow)",
    ],
}  # fmt: skip


def _domain(random):
    low, high = random.choice(["0", "0", "1", "i", "i - 2"]), random.choice(["n", "n", "i", "n - i", "7", "2i"])
    extra = random.choice(["", "", "", " and i mod 2 = 0", " and (i + j) mod 3 = 1", " and j != 2", " and i + j <= n"])
    return f"{random.randint(0, 2)} <= i < {random.choice(['n', 'n', 'n - 1', '9'])} and {low} <= j <= {high}{extra}"


def _index(random):
    return f"{random.choice(['i', 'j', 'i', 'j', 'i + j', 'n - i'])} + {random.randint(-1, 1)}"


def _expression(random, kind, depth):
    if kind != "result" and (depth == 0 or random.random() < 0.4):
        return f"{kind}{random.randint(0, 1)}"
    form = random.choice(FORMS[kind])
    text = re.sub("<([SMP])>", lambda hole: _expression(random, hole[1], depth - 1), form)
    return text if kind == "result" else f"({text})"


def random_script(random):
    lines = []
    for number in range(2):
        step = f"i + {random.randint(0, 1)}, j + {random.randint(-1, 2)}"
        image = random.choice([f"A[{step}] :", f"A[{_index(random)}, {_index(random)}] :", "A[i, k] : 0 <= k <= j and"])
        value = random.choice(["i", "i * j", "n + j^2", "floor(i/2) * j", "1/2 * i + 3", "n * i - j"])
        lines += [
            f"S{number} := [n] -> {{ A[i, j] : {_domain(random)} }};",
            f"M{number} := [n] -> {{ A[i, j] -> {image} {_domain(random)} }};",
            f"P{number} := [n] -> {{ A[i, j] -> {value} : {_domain(random)} }};",
        ]
    order = random.choice(["A[i, j] -> [i, 0, j]; B[i] -> [i, 1, 0]", "A[i, j] -> [1, j, i]; B[i] -> [0, i, 0]"])
    lines += [
        "Domain := S0 + [n] -> { B[i] : 0 <= i < n };",
        f"Write := [n] -> {{ A[i, j] -> x[{_index(random)}]; B[i] -> x[i] }} * Domain;",
        f"Read := [n] -> {{ A[i, j] -> x[{_index(random)}]; B[i] -> x[i - 1] }} * Domain;",
        f"Order := {{ {order} }};",
        "Flow := (last Write before Read under Order)[0];",
    ]
    return "\n".join([*lines, *(f"{_expression(random, 'result', 3)};" for _ in range(5))]) + "\n"
