import pytest

from tests.isl.rules.support import check, codes, fixed

ACCESSES = """
D := [n] -> { S[i, j] : 0 <= i, j < n };
W := { S[i, j] -> a[i, j] } * D;
R := { S[i, j] -> a[i - 1, j + 1] } * D;
Order := { S[i, j] -> [i, j] };
"""
FLOW = "Flow := last W before R under Order;\n"
SWAPPED = "codegen ({ S[i, j] -> [j, i] } * D);"


def test_a_script_is_judged_by_its_dataflow():
    check(f"""{ACCESSES}{FLOW}
codegen (Order * D);
{SWAPPED}  # warning: violated-dependence "for n = 2, S[1, 0] runs before S[0, 1], on which it depends"
codegen ({{ S[i, j] -> [0] }} * D);  # warning: violated-dependence "does not put one before the other"
codegen {{ Other[i] -> [-i] : 0 <= i < 9 }};
""")


@pytest.mark.parametrize(
    "statements",
    [
        "",
        "Reuse := any { S[i, j] -> b[0] } before { S[i, j] -> b[0] } under Order;",
        f"{FLOW} W := {{ S[i, j] -> c[i, j] }} * D;",
        "Depth := { S[i, j] -> S[i + 1, j - 1] };",
        "Dep := { S[i, j] -> S[i + 1, j - 1] }; Dep := { S[i, j] -> S[i + 1, j] };",
    ],
)
def test_what_is_no_dependence_of_this_program(statements):
    assert codes(ACCESSES + statements + SWAPPED) == []


def test_writes_after_writes_count():
    script = ACCESSES.replace("a[i, j]", "a[i + j]").replace("a[i - 1, j + 1]", "b[i]") + FLOW
    assert codes(script + SWAPPED) == []
    assert codes(script + "last W before W under Order;" + SWAPPED) == ["violated-dependence"]


def test_a_schedule_that_repeats_instances_is_not_judged():
    check(f'{ACCESSES}{FLOW}codegen ({{ S[i, j] -> [0:1, i, j] }} * D);  # hint: violated-dependence "not checked"')


def test_constraints_with_a_cycle():
    check('domain: "{ A[]; B[] }"\nvalidity: "{ A[] -> B[]; B[] -> A[] }"  # warning: violated-dependence "cycle"')


def marked(offset, permutable, coincident):
    return f"""
sink: "{{ S[i, j] -> a[i - 1, j + {offset}] }}"
must_source: "{{ S[i, j] -> a[i, j] }}"
schedule:
  domain: "{{ S[0:3, 0:3] }}"
  child:
    schedule: "[{{ S[i, j] -> [i] }}, {{ S[i, j] -> [j] }}]"
    permutable: {permutable}
    coincident: {coincident}
"""


def test_marks():
    check(marked(0, 1, "[0, 1]"))
    check(marked(1, 0, "[0, 1]"))
    check(marked(0, 1, '[1, 1]  # warning: refuted-mark "sequential: S[1, 0] depends on S[0, 0]"'))
    check(marked(1, '1  # warning: refuted-mark "not permutable"', "[0, 1]"))
    check(marked(-1, 1, '[0, 1]  # warning: refuted-mark "once the band is tiled"'))
    assert fixed(marked(0, 1, "[1, 1]"), "refuted-mark") == [marked(0, 1, "[0, 1]")]


def test_statements_that_isl_would_drop():
    check("""
domain: "{ Update[i, j] : 0 <= i, j < 9 }"
validity: "{ Update[i] -> Update[i + 1] }"  # warning: unknown-statement "with 2 dimensions, not with 1 dimension"
proximity: "{ Update[i, j] -> Updte[i, j] }"  # warning: unknown-statement "did you mean 'Update'"
condition: "{ [Update[i, j] -> a[]] -> [Update[i, j + 1] -> a[]] }"
""")
    check("""
sink: { R[i] -> a[i] }
kill: { W[] -> a[0] }  # warning: unknown-statement "the schedule has 'W' with 1 dimension"
schedule_map: { W[i] -> [0, i]; R[i] -> [1, i] }
""")
    check(f"""{ACCESSES}
X := {{ S[i] -> a[i] }} * D;  # warning: unknown-statement
Both := {{ S[i, j] -> [i]; T[i] -> [i] }};
Both * D;
last Both before R under Order;  # warning: unknown-statement "does not have 'T'"
""")
    check("""
Order := { Init[i] -> [0, i]; upd[i] -> [1, i]; Mul2[i] -> [2, i] };
Order * { Init[0:3]; Upd[0:3]; Mul1[0:3] };  # warning: unknown-statement "did you mean 'Upd'"
""")


def test_statements_that_fail_or_are_not_run():
    check("""
assert (1 = 2);  # warning: failed-statement "assertion"
A := read "a";  # hint: failed-statement "not run"
card A;
""")
