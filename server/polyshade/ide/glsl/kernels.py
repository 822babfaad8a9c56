"""What the editor says of a compute, task or mesh shader: its verdicts, and what its shared memory costs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Binary, Node
from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.pipeline import KERNEL_STAGES
from polyshade.glsl.symbols import Declaration, Variable
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.view import View
from polyshade.ide.markdown import inline_code
from polyshade.ide.records import Lens
from polyshade.source.lines import LineIndex
from polyshade.source.span import Span

if TYPE_CHECKING:
    from polyshade.glsl.proofs.races.kernel import Kernel

_LONGEST_TITLE = 150


def lenses(view: View, context: Context) -> list[Lens]:
    if view.unit.dialect.stage not in KERNEL_STAGES:
        return []
    from polyshade.glsl.proofs.races.report import report_of

    report = report_of(view.unit, context.pipelines(view.unit), context.branch_units)
    if report is None or report.span.file != view.file:
        return []
    lines = LineIndex(view.text)

    def placed(span: Span, message: str) -> str:
        return (
            f"line {lines.line_of(span.start) + 1}: {message}" if span.file == view.file else f"in a header: {message}"
        )

    reasons, assumptions = [[placed(*each) for each in found] for found in (report.reasons, report.assumptions)]
    title = report.summary + (" as configured" if assumptions and not reasons else "")
    if reasons and "refuted" not in (report.races, report.bounds, report.barriers):
        title = f"{title} ({reasons[0]})"
    title = title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 4] + "...)"
    detail = reasons or ["Proven for every workgroup, and for all uniforms and data."]
    return [Lens(report.span, title, "\n".join([*detail, *assumptions]))]


def _kernel(view: View, context: Context) -> Kernel | None:
    if view.unit.dialect.stage not in KERNEL_STAGES:
        return None
    from polyshade.glsl.proofs.races.kernel import kernel_of

    return kernel_of(view.unit, context.pipelines(view.unit))


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def name_markdown(view: View, context: Context, declaration: Declaration, item: Checked, offset: int) -> str:
    """For a shared variable, and for a call of `barrier` at this offset of the item."""
    is_memory = isinstance(declaration, Variable) and is_shared(declaration)
    kernel = _kernel(view, context) if is_memory or declaration.name == "barrier" else None
    if kernel is None:
        return ""
    from polyshade.glsl.proofs.races import hints

    costs = kernel.costs
    if isinstance(declaration, Variable) and costs.bytes.get(declaration):
        return f"Takes {costs.bytes[declaration]:,} bytes; {hints.usage(view.unit, costs)}."
    is_idle = any(site.item is item and site.node.start == offset for site in costs.idle_barriers)
    return _sentence(hints.IDLE_BARRIER) if is_idle and not is_memory else ""


def index_markdown(view: View, context: Context, item: Checked, node: Binary) -> tuple[str, str]:
    """What the run from `main` adds to what the function alone tells: on its range, and on its banks."""
    kernel = _kernel(view, context)
    if kernel is None:
        return "", ""
    from polyshade.glsl.proofs.indexes import overruns
    from polyshade.glsl.proofs.races import hints

    site, answer = (item, node), ""
    if found := kernel.overruns.get(node):
        answer = f"Out of range: {overruns.message(item, node, found, inline_code)}."
    elif site in kernel.indexes and not any(_spoils(doubt.claim, doubt.site.node, node) for doubt in kernel.doubts):
        answer = "Proven in range for all that `main` passes."
    conflicts = [
        each for (owner, use), each in kernel.costs.conflicts.items() if owner is item and use.start == node.start
    ]
    return answer, _sentence(hints.conflict_text(conflicts[0])) if conflicts else ""


def _spoils(claim: str, doubted: Node, index: Binary) -> bool:
    """A doubt that is about no index, such as an unknown local size, is about all."""
    return claim == "bounds" and (doubted is index or not isinstance(doubted, Binary))
