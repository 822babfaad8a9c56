"""Checks a header as all the shaders that include it see it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace import reporting
from polyshade.workspace.analyser import Analyser
from polyshade.workspace.builds.build import Outcome, Tried
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.signs import signs_of
from polyshade.workspace.record import Analysis, Cancelled, Report

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


class Header:
    def __init__(self, reader: Reader, analyser: Analyser, first: Tried) -> None:
        """`first` has the builds of one includer."""
        self._reader = reader
        self._analyser = analyser
        self._source = reader.source(reader.file)
        self._settings = reader.tree.settings(reader.file)
        self._own = _included_by(reader.file, first)

    def analysis(self, shaders: list[Analysis], candidates: list[str], report_of: Callable[[str], Report]) -> Analysis:
        """A few includers give the units and the quick findings. `report_of` is for the thread that proves."""
        file, first = self._source.file, shaders[0]
        analysis = Analysis(self._source, "glsl", self._settings)
        analysis.includers = tuple(one.file for one in shaders)
        units = analysis.units = [unit for one in shaders for unit in one.units if file in unit.expansion.sources]
        through = f"as in {os.path.basename(first.file)}, which includes this file"
        analysis.aspects = [aspect._replace(reason=through) for aspect in first.aspects]
        analysis.diagnostics = self._within(one.diagnostics for one in shaders)
        tried = _joined(one.tried for one in shaders)
        analysis.holes = sorted({hole for hole in tried.firsts[0].holes if hole.span.file == file})
        known = {one.file: one for one in shaders}

        def prove(cancelled: Cancelled) -> Outcome:
            reports = []
            for shader in candidates:
                if shader in known:
                    known[shader].prove(cancelled)
                if cancelled():
                    return Outcome([])
                reports.append(known[shader].report() if shader in known else report_of(shader))
            return self._outcome(reports, units, cancelled)

        analysis.prover = prove
        analysis.branch_finder = lambda: self._branches(tried, units, lambda: False).units
        return analysis

    def report(self, shaders: dict[str, Report]) -> Report:
        diagnostics, holes, _ = self._outcome(list(shaders.values()), (), lambda: False)
        seeing = tuple(shader for shader, report in shaders.items() if self._source.file in report.sources)
        return Report(diagnostics, seeing, self._own, frozenset(), holes)

    def _outcome(self, reports: list[Report], earlier: Sequence[Unit], cancelled: Cancelled) -> Outcome:
        file, text, settings = self._source.file, self._source.text, self._settings
        silenced = {one for report in reports for one in report.silenced}
        branches = self._branches(_joined(report.tried for report in reports), earlier, cancelled)
        found = self._within(report.diagnostics for report in reports if file in report.sources)
        if not self._reader.tree.problems(file, self._reader.source):
            found += reporting.judged(branches.diagnostics, settings, {file: text}, silenced)
        # Another branch of a conditional may need a suppression that these builds did not.
        is_sure = reporting.is_clean(found) and not branches.holes and text.count("#if") <= 1
        found += reporting.about_suppressions(file, text, settings, silenced, lambda _: is_sure)
        return branches._replace(diagnostics=reporting.in_order(found))

    def _branches(self, tried: Tried, earlier: Sequence[Unit], cancelled: Cancelled) -> Outcome:
        try:
            return self._analyser.workshop.branches(tried, self._settings, self._reader, earlier, cancelled)
        except Exception as error:
            return Outcome([reporting.failure(self._source.file, error)])

    def _within(self, lists: Iterable[list[Diagnostic]]) -> list[Diagnostic]:
        return reporting.in_order(
            one for found in lists for one in found if one.span.file in self._own or one.code == "invalid-settings"
        )


def _joined(all_tried: Iterable[Tried]) -> Tried:
    each = list(all_tried)
    return Tried(tuple(one for tried in each for one in tried.firsts), tuple(o for tried in each for o in tried.others))


def _included_by(header: str, tried: Tried) -> frozenset[str]:
    """The header and what it includes."""
    includes = next((one.build.includes for one in tried.firsts if one.build.includes.texts_of(header)), None)
    found = [header]
    for file in found:
        for text in includes.texts_of(file) if includes else ():
            for name, _ in signs_of(file, text).includes:
                if includes and (inner := includes.find(name, file)) and inner.file not in found:
                    found.append(inner.file)
    return frozenset(found)
