import random
import re
from collections import defaultdict

import pytest

from polyshade.ide.isl.features import IslFeatures
from polyshade.isl.analysis import analyse
from polyshade.isl.meaning.c_code import code
from polyshade.isl.meaning.loops import generate
from polyshade.polyhedra.program import Block, For, If, Mark, loops
from tests.isl.meaning.running_loops import value

isl = pytest.importorskip("islpy")


def random_tree(seed):
    pick = random.Random(seed)

    def domain(name):
        extra = pick.choice(["true", "j <= i", "(i + j) mod 2 = 0", "i mod 3 = 1", "2j >= i", "i = 2 or j = 1"])
        return f"{name}[i, j] : {pick.randint(-2, 1)} <= i < {pick.choice('n56')} and 0 <= j < 4 and ({extra})"

    def member():
        values = ["i", "j", "i + j", "floor(i/2)", "2i", "-j", "1"]
        return f"{{ A[i, j] -> [{pick.choice(values)}]; B[i, j] -> [{pick.choice(values)}] }}"

    band = f'schedule: "[{member()}, {member()}]", options: "{{ {pick.choice(["", "separate[x]", "atomic[x]"])} }}"'
    below = pick.choice(["", ', child: { mark: "m", child: { leaf } }'])
    return f'{{ domain: "[n] -> {{ {domain("A")}; {domain("B")} }}", child: {{ {band}{below} }} }}'


def flat(items):
    for item in items:
        yield item
        yield from flat(item.children)


def outline_loops(text):
    return [item for item in flat(IslFeatures(analyse("a.isl", text)).outline()) if item.loop]


@pytest.mark.parametrize("seed", range(20))
def test_code_is_what_isl_prints(seed):
    context = isl.Context()
    context.set_ast_build_detect_min_max(1)
    context.set_ast_print_outermost_block(0)
    text = random_tree(seed)
    node = isl.AstBuild.alloc(context).node_from_schedule(isl.Schedule.read_from_str(context, text))
    for source in (text, str(node)):
        assert code(generate(analyse("a.isl", source)).value) == node.to_C_str()
        assert [item.name for item in outline_loops(source)] == re.findall(r"for \(.*\)", node.to_C_str())


def run(node, names, point, entries):
    """Notes, for each loop and each entry to it, the points that it visits."""
    if isinstance(node, Block):
        for item in node.items:
            run(item, names, point, entries)
    elif isinstance(node, If):
        run(node.then if value(node.condition, names) else node.otherwise, names, point, entries)
    elif isinstance(node, Mark):
        run(node.body, names, point, entries)
    elif isinstance(node, For):
        names = {**names, node.iterator: value(node.init, names)}
        if node.condition is None:
            run(node.body, names, point, entries)
            return
        entries[id(node)].append(visited := [])
        while value(node.condition, names):
            visited.append((*point, names[node.iterator]))
            run(node.body, names, visited[-1], entries)
            names[node.iterator] += node.step


@pytest.mark.parametrize("seed", range(20))
def test_domains_and_counts_agree_with_running_the_loops(seed):
    text = random_tree(seed)
    program = generate(analyse("a.isl", text)).value
    for n in (0, 3, 7):
        entries = defaultdict(list)
        run(program, {"n": n}, (), entries)
        for loop, item in zip(loops(program), outline_loops(text), strict=True):
            points = [point for entry in entries[id(loop)] for point in entry]
            assert item.loop.total in (None, len(points))
            assert item.loop.trips is None or all(len(entry) == item.loop.trips for entry in entries[id(loop)])
            if item.loop.domain:
                domain = isl.UnionSet(item.loop.domain).intersect_params(isl.Set(f"[n] -> {{ : n = {n} }}"))
                assert domain.is_equal(isl.UnionSet(f"[n = {n}] -> {{ {'; '.join(str(list(p)) for p in points)} }}"))


TREE = """domain: "{ A[i, j] : 0 <= j <= i < 8; B[i] : 0 <= i < 1000 }"
child:
  filter: "{ A[i, j]; B[i] }"
  child:
    filter: "{ A[i, j]; B[i] }"
    child:
      sequence:
      - filter: "{ A[i, j]; B[i] : i < 0 }"
        child:
          schedule: "[{ A[i, j] -> [i] }, { A[i, j] -> [j] }]"
          permutable: 1
          coincident: [ 0, 1 ]
      - filter: "{ B[i] : i < 500 }"
        child:
          schedule: "[{ B[i] -> [2i] }]"
      - filter: "{ B[i] : i >= 500 }"
        child:
          schedule: "[{ B[i] -> [-i] }]"
"""


def test_loops_are_linked_to_their_bands():
    found = [
        (TREE[item.name_span.start : item.name_span.end], item.detail, *item.loop[1:3]) for item in outline_loops(TREE)
    ]
    assert found == [
        ("{ A[i, j] -> [i] }", "band 1, permutable, 8 trips", 8, 8),
        ("{ A[i, j] -> [j] }", "band 1, permutable, coincident", None, 36),
        ("{ B[i] -> [2i] }", "band 2, 500 trips", 500, 500),
        ("{ B[i] -> [-i] }", "band 3, 500 trips", 500, 500),
    ]


def test_codegen_input_links_to_the_schedules_dimension():
    text = "[n] -> { A[i] -> [0, i] : 0 <= i < n; B[k] -> [1, k + 1] : 0 <= k < 4 }\n[n] -> { : n > 0 }\n{ }"
    assert [text[item.name_span.start : item.name_span.end] for item in outline_loops(text)] == ["i", "k + 1"]


def test_constraints_are_scheduled_first():
    text = """domain: "{ S[i, j] : 0 <= i, j < 4 }"
validity: "{ S[i, j] -> S[i + 1, j] }"
coincidence: "{ S[i, j] -> S[i + 1, j] }"
"""
    assert [item.detail for item in outline_loops(text)] == [
        "band 1, tileable, parallel, 4 trips",
        "band 1, tileable, sequential, distance 1, 4 trips",
    ]


def test_outline_says_why_there_are_no_loops():
    text = 'domain: "{ A[]; B[] }"\nchild:\n  schedule: "[{ A[] -> [0] }]"'
    assert "drop statement instances" in IslFeatures(analyse("a.isl", text)).outline()[-1].detail


def test_a_written_loop_that_isl_cannot_describe_has_no_domain():
    condition = "{ op: ge, args: [ { id: i }, { val: 3 } ] }"
    (item,) = outline_loops(f"iterator: {{ id: i }}\ninit: {{ val: 0 }}\ncond: {condition}\ninc: {{ val: 1 }}")
    assert item.loop == ("for", None, None, False, None)
