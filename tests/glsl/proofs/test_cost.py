"""Proofs that are simple stay cheap."""

import subprocess
import sys
from pathlib import Path

import pytest

from polyshade.glsl.proofs.indexes.bounds import settle_clamps
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.polyhedra import available
from tests.glsl.proofs.test_examples import EXAMPLES
from tests.glsl.proofs.test_findings import source
from tests.glsl.support import analyse, check

REPORT = """
import sys
from tests.glsl.support import analyse, diagnostics
diagnostics(analyse(sys.stdin.read(), sys.argv[1]))
print(*[name for name in sys.modules if name.startswith(("polyshade.glsl.proofs.", "polyshade.polyhedra"))])
"""
needs_isl = pytest.mark.skipif(not available(), reason="islpy is not installed")


def loaded(text, stage="frag"):
    command, root = [sys.executable, "-c", REPORT, stage], Path(__file__).parents[3]
    names = subprocess.run(command, input=text, cwd=root, capture_output=True, text=True, check=True).stdout
    return {name.rpartition(".")[2] for name in names.split()}


def test_without_loops_or_indexes_nothing_is_loaded():
    assert loaded(source("sum = w[0];")).isdisjoint({"loops", "indexes", "terms"})


def test_plain_loops_are_settled_from_their_headers():
    body = """
    for (int i = 0; i < n; i++) sum += w[i];
    for (int i = 0; i < min(n, 8); i++) sum += w[i];
    for (int i = 0; i < 3; i++) for (int j = 0; j < i; j++) { int k = i * 3 + j; sum += w[k]; }
    for (int s = 64; s > 0; s >>= 1) sum += w[s & 7];
    while (sum < 4.0) sum += w[material];
    """
    modules = loaded(source(body))
    assert "ordinary" in modules and "terms" not in modules


def test_a_small_kernel_needs_no_isl():
    modules = loaded((EXAMPLES / "bugs" / "blur.comp").read_text(), "comp")
    assert "kernel" in modules and "client" not in modules


def test_facts_outlive_an_edit_to_another_function():
    body = "for (int i = 0; i < 8; i++) sum += w[i];"
    first = analyse(source(body, "float other() { return 1.0; }"))
    second = analyse(source(body, "float other() { return 2.0; }"), earlier=[first])
    assert facts_of(first, first.bodies()[-1]) is facts_of(second, second.bodies()[-1])


@needs_isl
def test_isl_finds_an_overrun_too_far_in_to_enumerate():
    nest = "for (int i = 0; i < 900; i++) for (int j = 0; j < 900; j++)"
    check(source(f'{nest} sum += w[(i + 2 * j) / 337]; // warning: index-out-of-bounds "i = 898 and j = 899"'))


@needs_isl
def test_isl_clears_the_clamp_flag():
    guard = "n >= 0 && material >= 0 && n < 99 && material < 99 && 2 * n + 3 * material < 15"
    unit = analyse(source(f"if ({guard}) sum = w[n + material] + w[2 * n];"))
    item = unit.bodies()[-1]
    settle_clamps(unit, item)
    assert [node.needs_clamp for node in item.body.dynamic_indexes] == [False, True]


def test_a_bound_with_many_alternatives_is_not_multiplied_out():
    steps = "".join(f"if (n <= {2 * step}) steps = {step}; else " for step in range(1, 31))
    unit = analyse(source(f"int steps; {steps} steps = 31; for (int i = 0; i < steps; i++) sum += w[i & 7];"))
    (item,) = (item for item in unit.bodies() if item.body.loops)
    assert len(facts_of(unit, item).loops) == 1
