"""What checking one file comes to, and its form in JSON."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Any

from polyshade.source import shortfalls
from polyshade.source.diagnostic import Diagnostic, Fix, Related
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit, Span

if TYPE_CHECKING:
    from polyshade.workspace.coverage import Coverage
    from polyshade.workspace.engine import Workspace

_OBJECTS_BETWEEN_COLLECTIONS = 400_000


class Result(NamedTuple):
    diagnostics: list[Diagnostic]
    coverage: Coverage | None = None
    """If it has holes."""
    is_cut_short: bool = False
    """By time or by a fault of ours, so that another run may say otherwise."""


def result_of(workspace: Workspace, file: str) -> Result:
    # A command turns the collector off, since nearly all that is made while a file is checked stays in use.
    if not gc.isenabled() and gc.get_count()[0] > _OBJECTS_BETWEEN_COLLECTIONS:
        gc.collect()
    before = shortfalls.so_far()
    report = workspace.check(file)
    is_cut_short = shortfalls.so_far() > before or any(one.code == "internal-error" for one in report.diagnostics)
    if not report.holes:
        return Result(report.diagnostics, None, is_cut_short)
    from polyshade.workspace.coverage import coverage_of

    coverage = coverage_of(workspace.source(file), workspace.language(file), report.holes)
    return Result(report.diagnostics, coverage, is_cut_short)


def from_json(diagnostics: list[Any], coverage: list[Any] | None, is_cut_short: bool) -> Result:
    """`json` writes a `Result` as it is, with a list for each tuple."""
    result = Result([_diagnostic(*one) for one in diagnostics], None, is_cut_short)
    if coverage is None:
        return result
    from polyshade.workspace.coverage import Coverage, Gap

    lines, checked, gaps = coverage
    return result._replace(coverage=Coverage(lines, checked, [Gap(*gap) for gap in gaps]))


def _diagnostic(code: str, severity: Any, message: str, span: Any, related: Any, fixes: Any, faded: bool) -> Diagnostic:
    notes = tuple(Related(Span(*place), text) for place, text in related)
    return Diagnostic(code, severity, message, Span(*span), notes, tuple(_fix(*fix) for fix in fixes), faded)


def _fix(title: str, edits: list[Any], safe: bool) -> Fix:
    return Fix(title, tuple(Edit(Span(*span), text) for span, text in edits), safe)
