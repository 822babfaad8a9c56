"""A kernel's verdicts with their reasons, for the command line and the editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polyshade.glsl.nodes import Binary
from polyshade.glsl.proofs.indexes import overruns
from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.glsl.proofs.races.examining import Doubt
from polyshade.glsl.proofs.races.kernel import Kernel, Verdict, kernel_of
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.source.wording import counted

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


def report_of(unit: Unit, pipelines: tuple[Pipeline, ...]) -> Report | None:
    """`None` unless it is a compute, task or mesh shader with a `main`."""
    kernel = kernel_of(unit, pipelines)
    if kernel is None:
        return None
    kernel = _with_far_overruns(unit, kernel)
    assert kernel.main.body and kernel.main.body.function.place
    main = unit.span(*kernel.main.body.function.place)

    def located(doubt: Doubt) -> Reason:
        item, node = doubt.site
        is_whole = item.body is not None and node is item.body.node
        return Reason(main if is_whole else unit.span(item.origin, node.start, node.end), doubt.message)

    reasons = [*map(located, kernel.refutations), *sorted(map(located, kernel.doubts))]
    open_sites = {each.site for each in (*kernel.refutations, *kernel.doubts) if each.claim == "bounds"}
    verdicts = kernel.verdict("races"), kernel.verdict("bounds"), kernel.verdict("barriers")
    return Report(main, *verdicts, list(dict.fromkeys(reasons)), len(kernel.indexes), len(kernel.indexes - open_sites))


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
