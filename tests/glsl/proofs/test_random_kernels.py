"""Compares verdicts and warnings with what random kernels do for all inputs."""

from collections import Counter
from random import Random

from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.glsl.proofs.races.kernel import kernel_of
from tests.glsl.proofs.random_kernels import Kernel
from tests.glsl.support import analyse

PIPELINES = (Pipeline(subgroup_sizes=(8, 16)),)


def compare(seed, tally):
    program = Kernel(Random(seed))
    unit, faults = analyse(program.source, "comp", "vulkan"), program.faults()
    assert not unit.diagnostics()
    kernel = kernel_of(unit, PIPELINES)

    def line(origin, start, end):
        return program.source.count("\n", 0, unit.span(origin, start, end).start) + 1

    for claim, real in (("races", faults.races), ("bounds", faults.overruns), ("barriers", faults.divergent)):
        verdict = kernel.verdict(claim)
        assert not (real and verdict == "proven"), claim
        if claim != "races" or not faults.divergent:
            tally.update([(claim, bool(real)), (claim, verdict)])
    for item, finding in kernel.findings:
        at = line(item.origin, finding.start, finding.end)
        if finding.code == "index-out-of-bounds":
            assert at in faults.overruns, finding
        elif finding.code == "divergent-barrier":
            assert at in faults.divergent, finding
        elif faults.divergent:
            continue  # Past a divergent barrier nothing is defined.
        elif finding.code == "shared-memory-race":
            assert frozenset((at, line(*finding.related[0][0]))) in faults.races, finding
        else:
            assert finding.code == "uninitialized-shared-memory" and at in faults.unwritten, finding


def tallied(seeds):
    tally = Counter()
    for seed in seeds:
        try:
            compare(seed, tally)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}: {error}\n{Kernel(Random(seed)).source}") from error
    return tally


def test_no_false_proof_and_no_false_warning():
    tally = tallied(range(120))
    for claim, found, proven in (("races", 0.75, 0.85), ("bounds", 0.5, 0.9), ("barriers", 0.8, 0.95)):
        assert tally[claim, "refuted"] >= found * tally[claim, True] > 3, tally
        assert tally[claim, "proven"] >= proven * tally[claim, False] > 30, tally
