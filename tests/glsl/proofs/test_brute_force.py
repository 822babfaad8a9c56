"""Compares the proofs with what random shaders really do."""

from collections import Counter, defaultdict
from itertools import combinations
from random import Random

import pytest

from polyshade.glsl import rules
from polyshade.glsl.proofs.indexes.bounds import settle_clamps
from polyshade.glsl.proofs.loops import counts
from polyshade.glsl.proofs.loops.domain import domain
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.glsl.rules._rule import RuleSettings
from tests.glsl.proofs.programs import Kernel, Nest, TooLong
from tests.glsl.support import analyse


def proved(program, stage):
    """The unit, and its findings by code and line."""
    unit = analyse(program.source, stage)
    assert not unit.diagnostics(), program.source
    found = defaultdict(dict)
    for finding in rules.prove(unit, lambda code, default: default, RuleSettings(), lambda: False):
        found[finding.code][line_at(program, finding.span.start)] = finding
    assert "internal-error" not in found, program.source
    return unit, found


def line_at(program, offset):
    return program.source.count("\n", 0, offset) + 1


def line_of(program, unit, item, node):
    return line_at(program, unit.span(item.origin, node.start, node.end).start)


def nest_runs(program, random, has_unknowns):
    """By the value of `n`."""
    worlds = [
        (0, False, 0),
        (1, True, 1),
        (5, False, 0.2),
        (6, True, 0),
        (9, False, 0.8),
        (-3, True, 0.1),
        (14, False, 0),
    ]
    return [
        (n, program.run(n=n, flag=flag, coin=lambda chance=chance: random.random() < chance))
        for n, flag, chance in worlds[: None if has_unknowns else 1]
    ]


def compare_count(count, seen, tally, kind):
    tally[kind] += 1
    tally[f"exact {kind}"] += count.value is not None
    assert count.value is None or set(seen) <= {count.value}, (kind, count, seen)
    assert count.most is None or max(seen, default=0) <= count.most, (kind, count, seen)


def compare_domain(found, dimensions, n, points):
    isl = pytest.importorskip("islpy")
    whole = isl.Set(found.text)
    names = whole.get_var_names(isl.dim_type.param)
    if whole.get_var_names(isl.dim_type.set) != dimensions or not set(names) <= {"n"}:
        return
    whole = whole.fix_val(isl.dim_type.param, 0, n).project_out(isl.dim_type.param, 0, 1) if names else whole
    ran = isl.Set.empty(whole.get_space())
    for point in set(points):
        ran |= isl.Set(f"{{ {list(point)} }}")
    assert ran.is_equal(whole) if found.is_exact else ran.is_subset(whole), (found, n, points)


def compare_nest(seed, has_unknowns, tally):
    random = Random(seed)
    program = Nest(random, has_unknowns)
    try:
        runs = nest_runs(program, random, has_unknowns)
    except TooLong:
        return
    unit, found = proved(program, "frag")
    item = unit.bodies()[-1]
    for node, loop in facts_of(unit, item).loops.items():
        line = line_of(program, unit, item, node)
        trips = [length for _, run in runs for length in run.entries[line]]
        compare_count(counts.trips(loop), trips, tally, "trips")
        compare_count(counts.total(loop.body), [sum(run.entries[line]) for _, run in runs], tally, "totals")
        for n, run in runs[:4]:
            if len(run.points[line]) < 60:
                compare_domain(domain(loop), program.dimensions[line], n, run.points[line])
        assert line not in found["loop-never-runs"] or not any(trips)
        if (endless := found["endless-loop"].get(line)) and "overflows" not in endless.message:
            assert max(trips, default=0) <= ("repeats" in endless.message), line
    settle_clamps(unit, item)
    for node in item.body.dynamic_indexes:
        line = line_of(program, unit, item, node)
        overruns = [any(not 0 <= at < Nest.LENGTH for at in run.indexes[line]) for _, run in runs]
        assert node.needs_clamp or not any(overruns), line
        assert line not in found["index-out-of-bounds"] or all(overruns), line
        tally["overruns"] += all(overruns)
        tally["overruns found"] += line in found["index-out-of-bounds"]
        tally["safe"] += not any(overruns)
        tally["safe proven"] += not node.needs_clamp


def racing_lines(runs):
    by_cell = defaultdict(set)
    for invocation, run in enumerate(runs):
        for epoch, cell, access, line in run.touches:
            by_cell[epoch, cell].add((invocation, access, line))
    return {
        frozenset((a[2], b[2]))
        for touches in by_cell.values()
        for a, b in combinations(touches, 2)
        if a[0] != b[0] and (a[1] == "write" or a[1] != b[1])
    }


def compare_kernel(seed, diverges, tally):
    program = Kernel(Random(seed), diverges)
    try:
        runs = list(program.invocations())
    except TooLong:
        return
    _, found = proved(program, "comp")
    assert not found["index-out-of-bounds"]
    reached = [set(run.barriers) for run in runs]
    divergent = {barrier[0] for barrier in set.union(*reached) - set.intersection(*reached)}
    assert set(found["divergent-barrier"]) <= divergent
    tally["divergences"] += bool(divergent)
    tally["divergences found"] += bool(found["divergent-barrier"])
    if not divergent:
        racing = racing_lines(runs)
        for line, finding in found["shared-memory-race"].items():
            assert frozenset((line, line_at(program, finding.related[0].span.start))) in racing
        tally["races"] += bool(racing)
        tally["races found"] += bool(found["shared-memory-race"])
        tally["clean"] += not racing


def tallied(compare, seeds, option):
    tally = Counter()
    for seed in range(seeds):
        try:
            compare(seed, option, tally)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}: {error}") from error
    return tally


def test_affine_nests_are_counted_and_their_overruns_found():
    tally = tallied(compare_nest, 300, False)
    assert tally["overruns found"] >= 0.98 * tally["overruns"] > 100
    assert tally["safe proven"] >= 0.95 * tally["safe"] > 100
    assert tally["exact totals"] >= 0.9 * tally["totals"] > 300


def test_nothing_false_is_said_of_nests_with_unknowns():
    tally = tallied(compare_nest, 150, True)
    assert tally["overruns found"] > 5 and tally["safe proven"] > 30


def test_races_are_found():
    tally = tallied(compare_kernel, 250, False)
    assert tally["races found"] >= 0.95 * tally["races"] > 60
    assert tally["clean"] > 40


def test_divergent_barriers_are_found():
    tally = tallied(compare_kernel, 150, True)
    assert tally["divergences found"] >= 0.95 * tally["divergences"] > 20
