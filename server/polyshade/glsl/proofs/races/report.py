"""A kernel's verdicts with their reasons, for the command line and the editor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from polyshade.glsl.nodes import Binary
from polyshade.glsl.proofs.indexes import overruns
from polyshade.glsl.proofs.kernels.recorder import CLAIMS
from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.glsl.proofs.races.examining import Doubt
from polyshade.glsl.proofs.races.kernel import Kernel, Verdict, kernel_of, switches_of
from polyshade.glsl.proofs.races.other_builds import builds_with, left_out
from polyshade.glsl.proofs.races.switches import Switches
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.source.wording import counted, listed

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


class Reason(NamedTuple):
    span: Span
    message: str


class Report(NamedTuple):
    span: Span
    """The name `main`."""
    races: Verdict
    bounds: Verdict
    barriers: Verdict
    reasons: list[Reason]
    """What is refuted comes first."""
    indexes: int
    indexes_in_range: int
    assumptions: Sequence[Reason] = ()
    """What the host may choose otherwise than it was for the proven claims."""

    @property
    def proven(self) -> list[str]:
        return [claim for claim in CLAIMS if getattr(self, claim) == "proven"]

    @property
    def summary(self) -> str:
        """`no races, 14 of 14 indexes in range`."""
        races = {"proven": "no races", "refuted": "a race", "unknown": "races unknown"}[self.races]
        barriers = {"proven": "", "refuted": "a divergent barrier", "unknown": "barriers unknown"}[self.barriers]
        bounds = f"{self.indexes_in_range} of {counted(self.indexes, 'index', 'indexes')} in range" * bool(self.indexes)
        if self.bounds == "refuted":
            bounds = f"an index out of range, {bounds}"
        elif self.bounds == "unknown" and self.indexes_in_range == self.indexes:
            bounds = "indexes unknown"
        return ", ".join(filter(None, [races, bounds, barriers]))


def report_of(
    unit: Unit, pipelines: tuple[Pipeline, ...], branches: Callable[[], Iterable[Unit]] = tuple
) -> Report | None:
    """`None` unless it is a compute, task or mesh shader with a `main`. `branches` gives its other builds."""
    report = _of_one_build(unit, pipelines)
    spans = left_out(unit) if report and report.proven else []
    if report is None or not spans:
        return report
    others = builds_with(unit, spans, branches()) if spans[0].file == unit.file else []
    for other, taken in others:
        found = _of_one_build(other, pipelines)
        if found and (lost := [claim for claim in report.proven if claim not in found.proven]):
            why = found.reasons[0].message
            reason = Reason(taken[0], f"{listed(lost, 'and')} are not proven where this branch is taken: {why}")
            verdicts: dict[str, Any] = dict.fromkeys(lost, "unknown")
            report = report._replace(**verdicts, reasons=[*report.reasons, reason])
        spans = [span for span in spans if not (found and span in taken)]
    if spans:
        more = f" and {counted(len(spans) - 1, 'other')} are" if spans[1:] else " is"
        note = Reason(spans[0], f"this branch{more} switched off and not proven; -D or a variant would take it")
        report = report._replace(assumptions=[*report.assumptions, note])
    return report if report.proven else report._replace(assumptions=())


def _of_one_build(unit: Unit, pipelines: tuple[Pipeline, ...]) -> Report | None:
    kernel = kernel_of(unit, pipelines)
    if kernel is None:
        return None
    kernel = _with_far_overruns(unit, kernel)
    open_sites = {each.site for each in (*kernel.refutations, *kernel.doubts) if each.claim == "bounds"}
    proven = {claim for claim in CLAIMS if kernel.verdict(claim) == "proven"}
    switches = switches_of(unit, pipelines) if proven else []
    further = {(doubt.claim, doubt.site): doubt for each in switches for doubt in each.doubts if doubt.claim in proven}
    kernel = kernel._replace(doubts=[*kernel.doubts, *further.values()])
    assert kernel.main.body and kernel.main.body.function.place
    main = unit.span(*kernel.main.body.function.place)

    def located(doubt: Doubt) -> Reason:
        item, node = doubt.site
        is_whole = item.body is not None and node is item.body.node
        return Reason(main if is_whole else unit.span(item.origin, node.start, node.end), doubt.message)

    reasons = [*map(located, kernel.refutations), *sorted(map(located, kernel.doubts))]
    verdicts = kernel.verdict("races"), kernel.verdict("bounds"), kernel.verdict("barriers")
    assumptions = _defaults(main, switches) if "proven" in verdicts else []
    counts = len(kernel.indexes), len(kernel.indexes - open_sites)
    return Report(main, *verdicts, list(dict.fromkeys(reasons)), *counts, list(dict.fromkeys(assumptions)))


def _defaults(main: Span, switches: list[Switches]) -> Iterator[Reason]:
    for each in switches:
        if values := [f"{name} = {str(value).lower()}" for name, value in each.defaults.items()]:
            yield Reason(main, f"proven only for {listed(values, 'and')}; the setting 'constants' gives other values")


def _with_far_overruns(unit: Unit, kernel: Kernel) -> Kernel:
    """A function alone can show an overrun that lies too many trips in for a replay."""
    refutations, doubts = list(kernel.refutations), []
    for doubt in kernel.doubts:
        item, node = doubt.site
        is_index = doubt.site in kernel.indexes and doubt.claim == "bounds" and item is kernel.main
        if is_index and isinstance(node, Binary) and (found := overruns.witness_of(unit, item, node)):
            refutations.append(doubt._replace(message=overruns.message(item, node, found)))
        else:
            doubts.append(doubt)
    return kernel._replace(refutations=refutations, doubts=doubts)
