"""The verdicts and the findings of a compute, task or mesh shader."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Node
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.flow.reuse import kept
from polyshade.glsl.proofs.indexes.bounds import Witness
from polyshade.glsl.proofs.kernels.recorder import record
from polyshade.glsl.proofs.kernels.trace import Run, Site, Trace
from polyshade.glsl.proofs.pipeline import KERNEL_STAGES, Pipeline
from polyshade.glsl.proofs.races.costs import Costs
from polyshade.glsl.proofs.races.examining import Doubt
from polyshade.glsl.proofs.races.findings import Record, findings_of, witness_of, worth_telling
from polyshade.glsl.proofs.races.runs import Choices, Declared, declared_in
from polyshade.glsl.proofs.races.survey import Survey, claim_of
from polyshade.glsl.proofs.races.switches import Switches, examine_switches
from polyshade.polyhedra import Budget
from polyshade.source.cache import derived
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

Verdict = Literal["proven", "refuted", "unknown"]

ISL_STEPS = 6_000_000


class Kernel(NamedTuple):
    main: Checked
    findings: list[tuple[Checked, Finding]]
    refutations: list[Doubt]
    doubts: list[Doubt]
    indexes: set[Site]
    overruns: dict[Node, Witness]
    costs: Costs

    def verdict(self, claim: str) -> Verdict:
        if any(each.claim == claim for each in self.refutations):
            return "refuted"
        return "unknown" if any(each.claim == claim for each in self.doubts) else "proven"


class Program(NamedTuple):
    """What a kernel is made of, beside the functions that it calls."""

    main: Checked
    declarations: tuple[Checked, ...]
    declared: Declared

    def recording(self, callees: Callees) -> Record:
        def recorded(run: Run, barrier_before: Node | None) -> Trace:
            return record(callees, self.main, self.declarations, run, barrier_before)

        return recorded


def program_of(unit: Unit) -> Program | None:
    return _programs(unit)[0]


@derived
def _programs(unit: Unit) -> list[Program | None]:
    mains = unit.globals.get("main")
    main = unit.body_of(mains[0]) if isinstance(mains, tuple) and mains else None
    if main is None or unit.dialect.stage not in KERNEL_STAGES:
        return [None]
    declarations = [item for _, item in unit.items if any(node.op == "declaration" for node in item.nodes)]
    return [Program(main, tuple(declarations), declared_in(unit))]


def kernel_of(unit: Unit, pipelines: tuple[Pipeline, ...]) -> Kernel | None:
    program = program_of(unit)
    if program is None:
        return None
    return kept(unit, program.main, __name__, (program, pipelines), lambda each: _examined(each, program, pipelines))


def switches_of(unit: Unit, pipelines: tuple[Pipeline, ...]) -> list[Switches]:
    """For each pipeline. They give no findings, so only the verdicts pay for them."""
    program = program_of(unit)
    assert program and program.main.body
    main = Site(program.main, program.main.body.node)

    def examined(callees: Callees) -> list[Switches]:
        recorded = program.recording(callees)
        with Budget(ISL_STEPS):
            choices = [Choices(program.declared, pipeline) for pipeline in pipelines]
            return [examine_switches(main, lambda run: recorded(run, None), each) for each in choices]

    return kept(unit, program.main, f"{__name__} switches", (program, pipelines), examined)


def _examined(callees: Callees, program: Program, pipelines: tuple[Pipeline, ...]) -> Kernel:
    main, recorded = program.main, program.recording(callees)
    assert main.body
    outcomes = []
    for pipeline in pipelines:
        with Budget(ISL_STEPS):
            survey = Survey(Site(main, main.body.node), lambda run: recorded(run, None))
            outcomes.append(survey.of(Choices(program.declared, pipeline)))
    faults = worth_telling([fault for outcome in outcomes for fault in outcome.faults])
    with Budget(ISL_STEPS // 3):
        findings = list(findings_of(faults, recorded))
    refutations = [
        Doubt(claim, fault.deed.event.site, finding.message)
        for fault, (_, finding) in zip(faults, findings, strict=True)
        if (claim := claim_of(fault))
    ]
    refuted = {(each.claim, each.site) for each in refutations}
    doubts = {
        (doubt.claim, doubt.site): doubt
        for outcome in reversed(outcomes)
        for doubt in reversed(outcome.doubts)
        if refuted.isdisjoint({(doubt.claim, doubt.site), (doubt.claim, doubt.other)})
    }
    indexes = {site for outcome in outcomes for site in outcome.indexes}
    overruns = {fault.deed.event.site.node: witness_of(fault) for fault in faults if fault.kind == "overrun"}
    costs = max([outcome.costs for outcome in outcomes], key=lambda each: each.total)
    if any(outcome.costs.idle_barriers != costs.idle_barriers for outcome in outcomes):
        costs = costs._replace(idle_barriers=[])
    return Kernel(main, findings, refutations, list(reversed(doubts.values())), indexes, overruns, costs)
