"""Analyses one file on its own terms: a shader, an isl text, or a host with both inside."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import LimitExceeded
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace import reporting
from polyshade.workspace.builds.build import Hole, Outcome
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.vocabulary import Glossary
from polyshade.workspace.companions import companion_of
from polyshade.workspace.files.languages import Language, language_of
from polyshade.workspace.files.sources import TOO_LARGE, Source
from polyshade.workspace.programs.interfaces import Interfaces
from polyshade.workspace.record import Analysis, Cancelled, Cell, Embedded
from polyshade.workspace.store import Work
from polyshade.workspace.tree import Tree

if TYPE_CHECKING:
    from polyshade.isl.document import Beside
    from polyshade.workspace.builds.workshop import Workshop
    from polyshade.workspace.embedded.region import Region
    from polyshade.workspace.programs.survey import Survey


class _Findings(NamedTuple):
    """Before settings and suppressions have their say."""

    quick: list[Diagnostic]
    prove: Callable[[Cancelled], Outcome]
    work: Work


class Analyser:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.glossary = Glossary(tree)
        self.cells: dict[str, Cell] = {}
        self.interfaces = Interfaces(tree, self._for_its_interface)

    @cached_property
    def workshop(self) -> Workshop:
        from polyshade.workspace.builds.workshop import Workshop  # isl does not pay for the import

        return Workshop(self.glossary)

    def analyse(self, file: str, language: Language, earlier: Work, reads: set[str]) -> tuple[Analysis, Work]:
        """Adds every file that it looked for to `reads`."""
        changes, source = self.interfaces.changes, self._tree.source(file)
        analysis = Analysis(source, language, self._tree.settings(file))
        if source.problem:
            code = "limit-exceeded" if source.problem == TOO_LARGE else "unreadable-file"
            message = f"cannot check this file: {source.problem}"
            analysis.diagnostics = [Diagnostic(code, "error", message, Span(file, 0, 0))]
            analysis.holes = [_whole(source, analysis.diagnostics[0])]
            return analysis, Work()
        findings = self._guarded(analysis, None, earlier if any(earlier) else self.interfaces.earlier(file), reads)
        self.interfaces.note(analysis, findings.work, reads, changes)
        if language != "isl":
            findings = self._with_programs(findings, file, language, reads)
        if problems := self._tree.problems(file, Reader(self._tree, file, reads).source):
            # Findings made without the settings would mislead; the trees still serve the editor.
            analysis.diagnostics, analysis.holes = list(problems), [_whole(source, problems[0])]
        else:
            _conclude(analysis, findings)
        return analysis, findings.work

    def survey(self, file: str, reads: set[str]) -> Survey:
        from polyshade.workspace.programs.survey import Survey

        return Survey(Reader(self._tree, file, reads), self.interfaces, self.glossary)

    def _for_its_interface(self, file: str, reads: set[str]) -> Analysis:
        return self.analyse(file, language_of(file, self._tree.source(file).text), Work(), reads)[0]

    def _with_programs(self, findings: _Findings, file: str, language: Language, reads: set[str]) -> _Findings:
        """Linking and the host's side come after the pause, since they read other files."""

        def prove(cancelled: Cancelled) -> Outcome:
            from polyshade.workspace.programs.checking import program_findings

            outcome = findings.prove(cancelled)
            found = program_findings(self.survey(file, reads), language == "host", outcome.units, cancelled)
            return outcome._replace(diagnostics=[*outcome.diagnostics, *found])

        return findings._replace(prove=prove)

    def _guarded(self, analysis: Analysis, region: Region | None, earlier: Work, reads: set[str]) -> _Findings:
        try:
            if analysis.language == "glsl":
                return self._glsl(analysis, region, earlier, reads)
            if analysis.language == "isl":
                return _isl(analysis, region, earlier, companion_of(analysis.file, self._tree.sources, reads))
            return self._host(analysis, earlier, reads)
        except LimitExceeded as exceeded:
            return _failed(analysis, exceeded.diagnostic, earlier)
        except Exception as error:
            return _failed(analysis, reporting.failure(analysis.file, error), Work())

    def _glsl(self, analysis: Analysis, region: Region | None, earlier: Work, reads: set[str]) -> _Findings:
        settings, reader, workshop = analysis.settings, Reader(self._tree, analysis.file, reads), self.workshop
        if region and region.stage:
            settings = settings._replace(stage=region.stage, origins=(("stage", "from the code around it"),))
        prelude = reader.source(settings.prelude) if settings.prelude else None
        if prelude and prelude.problem:
            message = f"cannot read the prelude '{prelude.file}': {prelude.problem}"
            problem = Diagnostic("invalid-settings", "error", message, Span(settings.file or analysis.file, 0, 0))
            return _failed(analysis, problem, earlier)
        shader = workshop.shader(analysis.source, settings, reader, earlier.units, bool(region and region.partial))
        analysis.units, analysis.aspects, analysis.tried = shader.units, shader.aspects(), shader.tried
        analysis.holes = sorted({one for run in shader.runs for one in run.trial.holes if one.span.file == reader.file})

        def branches(cancelled: Cancelled) -> Outcome:
            return workshop.branches(shader.tried, settings, reader, shader.units, cancelled)

        def prove(cancelled: Cancelled) -> Outcome:
            outcome = branches(cancelled)
            return outcome._replace(diagnostics=[*outcome.diagnostics, *shader.prove(cancelled)])

        analysis.branch_finder = lambda: branches(lambda: False).units
        return _Findings(shader.lint(), prove, Work(tuple(shader.attempts)))

    def _host(self, analysis: Analysis, earlier: Work, reads: set[str]) -> _Findings:
        parts: list[tuple[Region, _Findings]] = []
        for index, region in enumerate(self._regions(analysis.source)):
            inner = Analysis(Source(analysis.file, region.text), region.language, analysis.settings)
            before = earlier.regions[index] if index < len(earlier.regions) else Work()
            findings = self._guarded(inner, region, before, reads)
            inner.diagnostics = findings.quick
            analysis.regions.append(Embedded(region, inner))
            parts.append((region, findings))

        def prove(cancelled: Cancelled) -> Outcome:
            outcomes = [(region, part.prove(cancelled)) for region, part in parts]
            found = [one for region, outcome in outcomes for one in region.diagnostics(outcome.diagnostics)]
            repeats = [one for one in found if one.code == "islpy-missing"][1:]
            holes = [hole for region, outcome in outcomes for hole in _holes_in_host(region, outcome.holes)]
            return Outcome([one for one in found if one not in repeats], holes)

        analysis.holes = [hole for region, inner in analysis.regions for hole in _holes_in_host(region, inner.holes)]
        quick = [one for region, part in parts for one in region.diagnostics(part.quick)]
        return _Findings(quick, prove, Work(regions=tuple(part.work for _, part in parts)))

    def _regions(self, source: Source) -> list[Region]:
        from polyshade.workspace import embedded

        if cell := self.cells.get(source.file):
            from polyshade.workspace.embedded.notebook import cell_regions

            return cell_regions(source.file, source.text, *cell)
        return embedded.regions(source.file, source.text)


def _holes_in_host(region: Region, holes: Sequence[Hole]) -> list[Hole]:
    written = [hole._replace(span=region.span_to_host(hole.span)) for hole in holes if region.is_written(hole.span)]
    reason, remedy = "the host fills this in when it runs", "write it into the string, or use a macro or a parameter"
    return sorted([*written, *[Hole(region.to_host(*place), reason, remedy) for place in region.holes]])


def _failed(analysis: Analysis, problem: Diagnostic, work: Work) -> _Findings:
    holes = analysis.holes = [_whole(analysis.source, problem)]
    return _Findings([problem], lambda _: Outcome([], holes), work)


def _whole(source: Source, problem: Diagnostic) -> Hole:
    return Hole(Span(source.file, 0, len(source.text)), problem.message, f"mend the error '{problem.code}'")


def _isl(analysis: Analysis, region: Region | None, earlier: Work, beside: Beside | None) -> _Findings:
    from polyshade.isl import rules
    from polyshade.isl.checking import check
    from polyshade.isl.document import IslOptions

    options = region.isl_options if region else IslOptions()
    wants = analysis.settings.wants
    document, quick = check(analysis.file, analysis.source.text, options, wants, earlier.document)
    analysis.document, document.beside = document, beside
    return _Findings(quick, lambda cancelled: Outcome(rules.prove(document, wants, cancelled)), Work(document=document))


def _conclude(analysis: Analysis, findings: _Findings) -> None:
    file, text, settings, silenced = analysis.file, analysis.source.text, analysis.settings, analysis.silenced
    units, regions = analysis.units, analysis.regions
    every_unit = [*units, *[unit for _, inner in regions for unit in inner.units]]
    texts = {name: content for unit in every_unit for name, content in unit.expansion.sources.items()} | {file: text}
    quick = analysis.diagnostics = reporting.judged(findings.quick, settings, texts, silenced)
    is_host = analysis.language == "host"

    def was_checked(comment: Span) -> bool:
        return not units or any(
            not unit.dialect.open_world
            and not any(span.touches(file, comment.start) for span in unit.expansion.inactive)
            for unit in units
        )

    # It does not refer to the analysis, which is thus freed at once and not by the cycle collector.
    def prove(cancelled: Cancelled) -> Outcome:
        try:
            outcome = findings.prove(cancelled)
        except Exception as error:
            outcome = Outcome([reporting.failure(file, error)])
        found = [*quick, *reporting.judged(outcome.diagnostics, settings, texts, silenced)]
        is_sure = reporting.is_clean(found) and not cancelled()
        about = reporting.about_suppressions(file, text, settings, silenced, lambda span: is_sure and was_checked(span))
        if is_host:
            about = [one for one in about if any(region.span.touches(file, one.span.start) for region, _ in regions)]
        return outcome._replace(diagnostics=reporting.in_order([*found, *about]))

    analysis.prover = prove
