"""Compares the proofs with what random shaders really do."""

from collections import Counter, defaultdict
from random import Random

import pytest

from polyshade.glsl import rules
from polyshade.glsl.proofs.indexes.bounds import settle_clamps
from polyshade.glsl.proofs.loops import counts
from polyshade.glsl.proofs.loops.domain import domain
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.glsl.rules._rule import RuleSettings
from tests.glsl.proofs.programs import Nest, TooLong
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
        compare_count(counts.body_total(loop), [sum(run.entries[line]) for _, run in runs], tally, "totals")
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
