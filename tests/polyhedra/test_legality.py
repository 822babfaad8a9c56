from random import Random

import pytest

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


def test_conditional_validity_is_neither_kept_nor_broken():
    judgement = judge(tree(BACKWARDS), True, Dependences((), conditional=("{ [A[i] -> x[]] -> [A[i + 1] -> x[]] }",)))
    (band,) = judgement.bands
    assert (judgement.legal, band.tileable, band.members[0].loop.parallel) == (None, None, None)
