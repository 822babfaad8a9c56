from random import Random

import pytest

from polyshade.polyhedra.codegen import computed_schedule
from polyshade.polyhedra.dependences import Dependences
from polyshade.polyhedra.legality import judge
from tests.polyhedra.random_nests import random_nest, verdicts

BACKWARDS = 'schedule: "[{ A[i] -> [-i] }]"'
CHAIN = Dependences(("{ A[i] -> A[i + 1] }",))


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_agree_with_brute_force(seed):
    ours, expected = verdicts(random_nest(Random(seed)))
    assert ours == expected


def tree(child, domain="[n] -> { A[i] : 0 <= i < n }"):
    return f'{{ domain: "{domain}", child: {{ {child} }} }}'


@pytest.mark.parametrize(("most", "legal"), [(1, True), (2, False)])
def test_a_context_rules_pairs_out(most, legal):
    assert (
        judge(tree(f'context: "[n] -> {{ [] : n <= {most} }}", child: {{ {BACKWARDS} }}'), True, CHAIN).legal is legal
    )


@pytest.mark.parametrize(("sign", "legal"), [("", True), ("-", False)])
def test_a_band_above_an_expansion_orders_the_expanded_instances(sign, legal):
    expansion = 'contraction: "{ A[i] -> G[floor(i/2)] }", expansion: "{ G[g] -> A[i] : 2g <= i <= 2g + 1 }"'
    below = f'{expansion}, child: {{ schedule: "[{{ A[i] -> [i] }}]" }}'
    text = tree(f'schedule: "[{{ G[g] -> [{sign}g] }}]", child: {{ {below} }}', "{ G[0:3] }")
    assert judge(text, True, CHAIN).legal is legal


@pytest.mark.parametrize(("kind", "legal"), [("sequence", True), ("set", False)])
def test_a_set_node_gives_no_order(kind, legal):
    text = tree(f'{kind}: [{{ filter: "{{ A[0] }}" }}, {{ filter: "{{ A[1] }}" }}]', "{ A[0:1] }")
    assert judge(text, True, CHAIN).legal is legal


# `t` is written by A and read by B in each iteration, and must not be overwritten in between.
LIVE_RANGES = ("{ [A[i] -> t[]] -> [B[i] -> t[]] }",)
REUSE = ("{ [B[i] -> t[]] -> [A[j] -> t[]] : j > i }",)
A_THEN_B = 'sequence: [{ filter: "{ A[i] }" }, { filter: "{ B[i] }" }]'


def band_over(time_of_b, child):
    return f'schedule: "[{{ A[i] -> [-i]; B[i] -> [{time_of_b}] }}]", child: {{ {child} }}'


@pytest.mark.parametrize(
    ("child", "conditions", "legal"),
    [
        (band_over("-i", A_THEN_B), LIVE_RANGES, True),
        (band_over("1 - i", A_THEN_B), LIVE_RANGES, False),
        (band_over("1 - i", A_THEN_B), ("{ [A[i] -> u[]] -> [B[i] -> u[]] }",), True),
        (A_THEN_B, LIVE_RANGES, False),
        (A_THEN_B, (), True),
    ],
)
def test_conditional_validity_counts_where_a_live_range_is_parted(child, conditions, legal):
    dependences = Dependences(("{ A[i] -> B[i] }",), conditional=REUSE, conditions=conditions)
    judgement = judge(tree(child, "{ A[0:3]; B[0:3] }"), True, dependences)
    assert [judgement.legal, *(band.tileable for band in judgement.bands)] == [legal] * (1 + len(judgement.bands))


@pytest.mark.parametrize("seed", range(15))
def test_what_isl_schedules_under_conditions_is_legal(seed):
    """With one statement, since isl's scheduler forgets a condition once it has put its ends in two branches."""
    random = Random(seed)
    is_tagged = random.random() < 0.7

    def pairs(*steps):
        down, across = random.choice(steps)
        ends = "A[i, j]", f"A[i + {down}, j + {across}]"
        tag = random.choice("tu")
        return " -> ".join(f"[{end} -> {tag}[]]" if is_tagged else end for end in ends)

    conditions = f"{{ {pairs((0, 0), (0, 0), (0, 1), (1, 0))}; {pairs((0, 0), (1, -1))} }}"
    conditional = f"{{ {pairs((1, -1), (0, 1))}; {pairs((1, -2), (1, 0))} }}"
    domain = "{ A[0:9, 0:9] }"
    constraints = f'domain: "{domain}"\ncondition: "{conditions}"\nconditional_validity: "{conditional}"'
    text = computed_schedule(constraints)
    judgement = judge(text, True, Dependences((), conditional=(conditional,), conditions=(conditions,)))
    assert judgement.legal and all(band.tileable for band in judgement.bands)
