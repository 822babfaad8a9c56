"""Gives each compute, task and mesh shader a verdict on races, bounds and barriers."""

import gc
import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from polyshade.cli.failure import Failure
from polyshade.cli.findings import Place, Placer, shown_path
from polyshade.cli.inputs import gather
from polyshade.cli.terminal import encodable, printable
from polyshade.glsl.proofs.pipeline import KERNEL_STAGES
from polyshade.glsl.proofs.races.report import Reason, Report, report_of
from polyshade.glsl.unit import Unit
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.source.wording import counted, listed
from polyshade.workspace.engine import FAILURES, Analysis, Workspace

_CLAIMS = ("races", "bounds", "barriers")
_VERDICTS = ("refuted", "unknown", "proven")


class _Entry(NamedTuple):
    place: Place
    variant: str | None
    report: Report
    reasons: list[tuple[Place, str]]
    assumptions: list[tuple[Place, str]]

    @property
    def verdicts(self) -> dict[str, str]:
        return {claim: getattr(self.report, claim) for claim in _CLAIMS}

    @property
    def worst(self) -> str:
        return min(self.verdicts.values(), key=_VERDICTS.index)


def run(options: Namespace) -> int:
    inputs = gather(options, options.paths)
    entries: list[_Entry] = []
    for file in inputs.files:
        entries += _entries(inputs.workspace, file, file in inputs.named)
        gc.collect(0)
    if options.format == "json":
        print(json.dumps([_record(entry) for entry in entries], indent=2))
    else:
        sys.stdout.writelines(printable(line) + "\n" for entry in entries for line in _lines(entry))
    tally = Counter(entry.worst for entry in entries)
    counts = listed([f"{tally[verdict]} {verdict}" for verdict in reversed(_VERDICTS) if tally[verdict]], "and")
    sys.stdout.flush()
    summary = f"Examined {counted(len(entries), 'kernel')}: {counts}."
    print(summary if entries else "No compute, task or mesh shaders found.", file=sys.stderr)
    return int(bool(tally["refuted"] or (options.strict and tally["unknown"])))


def _entries(workspace: Workspace, file: str, is_named: bool) -> Iterator[_Entry]:
    analysis, placer = workspace.analyse(file), Placer(workspace.lines)
    for diagnostic in analysis.diagnostics:
        if diagnostic.code in FAILURES:
            raise Failure(f"{shown_path(diagnostic.span.file)}: {diagnostic.message}")
    for region, inner in [(None, analysis), *analysis.regions]:
        # A header's kernels are listed with the shaders that include it.
        for unit in inner.units if is_named or not inner.includers else ():
            if report := _report(inner, unit):
                notes = [*report.reasons, *report.assumptions]
                spans = [report.span, *(note.span for note in notes)]
                in_host = [region.span_to_host(each) if region and each.file == file else each for each in spans]
                main, *places = map(placer.place, in_host)
                placed, count = list(zip(places, [note.message for note in notes], strict=True)), len(report.reasons)
                yield _Entry(main, inner.variant_of(unit), report, placed[:count], placed[count:])


def _report(analysis: Analysis, unit: Unit) -> Report | None:
    report = report_of(unit, analysis.settings.pipelines_for(analysis.variant_of(unit)), analysis.branch_units)
    errors = [each for each in analysis.diagnostics if each.severity == "error"]
    if report is None and errors and unit.dialect.stage in KERNEL_STAGES:
        reason = Reason(errors[0].span, f"'main' could not be read: {errors[0].message}")
        return Report(Span(analysis.file, 0, 0), "unknown", "unknown", "unknown", [reason], 0, 0)
    return report


def _record(entry: _Entry) -> dict[str, object]:
    file = entry.place.file

    def noted(place: Place, message: str) -> dict[str, object]:
        header = {} if place.file == file else {"file": encodable(place.file)}
        return {"line": place.line, "message": encodable(message), **header}

    variant = {"variant": entry.variant} if entry.variant else {}
    notes = {"reasons": [noted(*each) for each in entry.reasons]}
    notes |= {"assumptions": [noted(*each) for each in entry.assumptions]} if entry.assumptions else {}
    return {"file": encodable(file), "line": entry.place.line, **variant, **entry.verdicts, **notes}


def _lines(entry: _Entry) -> Iterator[str]:
    variant = f" (variant {entry.variant})" if entry.variant else ""
    verdicts = ", ".join(f"{claim} {verdict}" for claim, verdict in entry.verdicts.items())
    yield f"{entry.place.file}:{entry.place.line}{variant}: {verdicts}"
    for place, message in (*entry.reasons, *entry.assumptions):
        yield f"    {place.file}:{place.line}: {message}"
