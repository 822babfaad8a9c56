"""Analyses one file on its own terms: a shader, an isl text, or a host with both inside."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import LimitExceeded
from polyshade.source.span import Span
from polyshade.workspace import reporting
from polyshade.workspace.clues import Clues, clues_in
from polyshade.workspace.files.includes import find_header
from polyshade.workspace.files.languages import Language
from polyshade.workspace.files.sources import TOO_LARGE, Source
from polyshade.workspace.record import Analysis, Cancelled, Embedded
from polyshade.workspace.store import Work
from polyshade.workspace.tree import Tree

if TYPE_CHECKING:
    from polyshade.workspace.embedded.region import Region
    from polyshade.workspace.shaders import ShaderChecker


class _Findings(NamedTuple):
    """Before settings and suppressions have their say."""

    quick: list[Diagnostic]
    prove: Callable[[Cancelled], list[Diagnostic]]
    work: Work


class Analyser:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._shaders: ShaderChecker | None = None

    def analyse(self, file: str, language: Language, earlier: Work, reads: set[str]) -> tuple[Analysis, Work]:
        """Adds every file that it looked for to `reads`."""
        source = self._tree.sources.get(file)
        analysis = Analysis(source, language, self._tree.settings(file))
        if source.problem:
            code = "limit-exceeded" if source.problem == TOO_LARGE else "unreadable-file"
            message = f"cannot check this file: {source.problem}"
            analysis.diagnostics = [Diagnostic(code, "error", message, Span(file, 0, 0))]
            return analysis, Work()
        findings = self._guarded(analysis, None, earlier, reads)
        if problems := self._tree.project(file).problems:
            # Findings made without the settings would mislead; the trees still serve the editor.
            analysis.diagnostics = list(problems)
        else:
            _conclude(analysis, findings)
        return analysis, findings.work

    def _guarded(self, analysis: Analysis, region: Region | None, earlier: Work, reads: set[str]) -> _Findings:
        try:
            if analysis.language == "glsl":
                return self._glsl(analysis, region, earlier, reads)
            if analysis.language == "isl":
                return _isl(analysis, region, earlier)
            return self._host(analysis, earlier, reads)
        except LimitExceeded as exceeded:
            return _Findings([exceeded.diagnostic], lambda _: [], earlier)
        except Exception as error:
            return _Findings([reporting.failure(analysis.file, error)], lambda _: [], Work())

    def _glsl(self, analysis: Analysis, region: Region | None, earlier: Work, reads: set[str]) -> _Findings:
        from polyshade.workspace.shaders import ShaderChecker, Surroundings

        tree, settings = self._tree, analysis.settings
        folders = tree.include_folders(analysis.file, settings)
        found: dict[tuple[str, str], Source | None] = {}

        def read(file: str) -> Source:
            reads.add(file)
            return tree.sources.get(file)

        def find(name: str, including_file: str) -> Source | None:
            if (name, including_file) not in found:
                found[name, including_file] = find_header(name, including_file, folders, read)
            return found[name, including_file]

        def clues(source: Source) -> Clues:
            return clues_in(source.text) if region and source is analysis.source else tree.clues(source)

        if region and region.stage:
            settings = settings._replace(stage=region.stage, origins=(("stage", "from the code around it"),))
        prelude = read(settings.prelude) if settings.prelude else None
        if prelude and prelude.problem:
            message = f"cannot read the prelude '{prelude.file}': {prelude.problem}"
            problem = Diagnostic("invalid-settings", "error", message, Span(settings.file or analysis.file, 0, 0))
            return _Findings([problem], lambda _: [], earlier)
        self._shaders = self._shaders or ShaderChecker()
        around = Surroundings(find, clues, prelude)
        shader = self._shaders.check(analysis.source, settings, around, earlier.units, bool(region and region.partial))
        analysis.units, analysis.aspects = shader.units, shader.aspects()
        return _Findings(shader.lint(), shader.prove, Work(tuple(shader.attempts)))

    def _host(self, analysis: Analysis, earlier: Work, reads: set[str]) -> _Findings:
        from polyshade.workspace import embedded

        parts: list[tuple[Region, _Findings]] = []
        for index, region in enumerate(embedded.regions(analysis.file, analysis.source.text)):
            inner = Analysis(Source(analysis.file, region.text), region.language, analysis.settings)
            before = earlier.regions[index] if index < len(earlier.regions) else Work()
            findings = self._guarded(inner, region, before, reads)
            inner.diagnostics = findings.quick
            analysis.regions.append(Embedded(region, inner))
            parts.append((region, findings))

        def prove(cancelled: Cancelled) -> list[Diagnostic]:
            found = [one for region, part in parts for one in region.diagnostics(part.prove(cancelled))]
            repeats = [one for one in found if one.code == "islpy-missing"][1:]
            return [one for one in found if one not in repeats]

        quick = [one for region, part in parts for one in region.diagnostics(part.quick)]
        return _Findings(quick, prove, Work(regions=tuple(part.work for _, part in parts)))


def _isl(analysis: Analysis, region: Region | None, earlier: Work) -> _Findings:
    from polyshade.isl import rules
    from polyshade.isl.checking import check
    from polyshade.isl.document import IslOptions

    options = region.isl_options if region else IslOptions()
    wants = analysis.settings.wants
    document, quick = check(analysis.file, analysis.source.text, options, wants, earlier.document)
    analysis.document = document
    return _Findings(quick, lambda cancelled: rules.prove(document, wants, cancelled), Work(document=document))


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
    def prove(cancelled: Cancelled) -> list[Diagnostic]:
        try:
            proofs = findings.prove(cancelled)
        except Exception as error:
            proofs = [reporting.failure(file, error)]
        found = [*quick, *reporting.judged(proofs, settings, texts, silenced)]
        is_sure = reporting.is_clean(found) and not cancelled()
        about = reporting.about_suppressions(file, text, settings, silenced, lambda span: is_sure and was_checked(span))
        if is_host:
            about = [one for one in about if any(region.span.touches(file, one.span.start) for region, _ in regions)]
        return reporting.in_order([*found, *about])

    analysis.prover = prove
