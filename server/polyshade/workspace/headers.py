"""Checks a header as the shaders that include it see it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace import inference, reporting
from polyshade.workspace.files.graph import IncludeGraph, is_below
from polyshade.workspace.files.includes import find_header
from polyshade.workspace.files.languages import Language, has_glsl_suffix
from polyshade.workspace.files.sources import Source
from polyshade.workspace.files.walking import repository_of
from polyshade.workspace.record import Analysis, Cancelled, Report
from polyshade.workspace.settings import Settings
from polyshade.workspace.stages import stage_in_name
from polyshade.workspace.tree import Tree

Result = TypeVar("Result", Analysis, Report)

MOST_INCLUDERS = 8
_MOST_TRIED = 24
_MOST_STEPS = 20_000
_MOST_STEPS_FOR_SHADERS = 2000
_MOST_STEPS_WHILE_INDEXING = 200


class Headers:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.graph = IncludeGraph(tree.sources, tree.walker, self._find)
        self._indexing = 0
        self._too_large: set[tuple[str, int]] = set()

    def _find(self, name: str, including_file: str) -> str | None:
        header = find_header(name, including_file, self._tree.include_folders(including_file), self._tree.sources.get)
        return header.file if header else None

    def is_whole(self, file: str) -> bool:
        tree = self._tree
        return inference.is_whole(file, tree.clues(tree.sources.get(file)), tree.settings(file))

    def index(self) -> Iterator[None]:
        self._indexing += 1
        try:
            for root in self._tree.roots:
                yield from self.graph.cover(root)
        finally:
            self._indexing -= 1

    def text_changed(self, file: str, language: Language | None) -> bool:
        """Tells whether the graph changed."""
        is_open = file in self._tree.sources.buffers
        if self.graph.has(file) or (is_open and (language == "glsl" or has_glsl_suffix(file))):
            clues = self._tree.clues(self._tree.sources.get(file))
            return self.graph.update(file, tuple(name for name, _ in clues.includes))
        return False

    def shaders_including(self, file: str, everywhere: bool = False) -> list[str]:
        """Those in the nearest folder that has any, so that a header in a large tree is quick to open."""
        shaders: list[str] = []
        folders, most = self._surrounding_folders(file), _MOST_STEPS
        if not everywhere and self._has_entry(file):
            # Most such files have no includer, and must not pay for a search of the whole project.
            folders, most = folders[:2], _MOST_STEPS_FOR_SHADERS
        for folder in folders:
            self._cover(folder, most)
            shaders = self._outermost_includers(file)
            near = [shader for shader in shaders if is_below(shader, folder) and self._has_entry(shader)]
            if near and not everywhere:
                return _varied(near)
        return _varied(shaders)

    def _cover(self, folder: str, most: int) -> None:
        if (folder, most) not in self._too_large:
            steps = islice(self.graph.cover(folder), _MOST_STEPS_WHILE_INDEXING if self._indexing else most)
            if sum(1 for _ in steps) == most:
                self._too_large.add((folder, most))

    def candidates(self, header: str) -> list[str]:
        """The shaders to check a header through, as far as they fit what the editor chose for it."""
        shaders = self.shaders_including(header)
        choice = self._tree.choices.get(header)
        if choice and (choice.target or choice.variant):
            return []
        if choice and choice.stage:
            shaders = [shader for shader in shaders if stage_in_name(shader)[0] == choice.stage]
        return shaders[:_MOST_TRIED]

    def _has_entry(self, file: str) -> bool:
        clues = self._tree.clues(self._tree.sources.get(file))
        return clues.has_entry or clues.has_version

    def _surrounding_folders(self, file: str) -> list[str]:
        """From the file's own up to the top of its project, then the other roots."""
        if not os.path.isabs(file):
            return []
        tree = self._tree
        folders = [os.path.dirname(file)]
        tops = [top for top in (tree.project(file).folder, repository_of(folders[0]), *tree.roots) if top]
        top = min((top for top in tops if is_below(file, top)), key=len, default=os.path.dirname(folders[0]))
        while folders[-1] != top and (parent := os.path.dirname(folders[-1])) != os.path.dirname(parent):
            folders.append(parent)
        return list(dict.fromkeys([*folders, *tree.roots]))

    def _outermost_includers(self, header: str) -> list[str]:
        found = []
        pending = self.graph.includers(header)
        seen = {header, *pending}
        for file in pending:
            outer = [] if self.is_whole(file) else self.graph.includers(file)
            if not outer and (has_glsl_suffix(file) or file in self._tree.sources.buffers):
                found.append(file)
            pending += [other for other in outer if other not in seen]
            seen.update(outer)
        return sorted(found)

    def seeing(self, header: str, candidates: list[str], result_of: Callable[[str], Result]) -> dict[str, Result]:
        """The candidates whose active text includes the header."""
        seen = ((file, result) for file in candidates if header in (result := result_of(file)).sources)
        return dict(islice(seen, MOST_INCLUDERS))

    def analysis(self, header: str, shaders: dict[str, Analysis]) -> Analysis:
        source, settings = self._tree.sources.get(header), self._tree.settings(header)
        own = self._own_files(header)
        analysis = Analysis(source, "glsl", settings)
        analysis.includers = tuple(shaders)
        analysis.units = [unit for one in shaders.values() for unit in one.units if header in unit.expansion.sources]
        first = next(iter(shaders.values()))
        through = f"as in {os.path.basename(first.file)}, which includes this file"
        analysis.aspects = [aspect._replace(reason=through) for aspect in first.aspects]
        analysis.diagnostics = _within(own, [one.diagnostics for one in shaders.values()])

        def prove(cancelled: Cancelled) -> list[Diagnostic]:
            reports = [Report(one.prove(cancelled), (), own, frozenset(one.silenced)) for one in shaders.values()]
            return _finished(source, settings, own, reports)

        analysis.prover = prove
        return analysis

    def report(self, header: str, shaders: dict[str, Report]) -> Report:
        source, settings, own = self._tree.sources.get(header), self._tree.settings(header), self._own_files(header)
        return Report(_finished(source, settings, own, list(shaders.values())), tuple(shaders), own, frozenset())

    def _own_files(self, header: str) -> frozenset[str]:
        """The header and what it includes."""
        found = [header]
        for file in found:
            for name, _ in self._tree.clues(self._tree.sources.get(file)).includes:
                if (inner := self._find(name, file)) and inner not in found and len(found) < 200:
                    found.append(inner)
        return frozenset(found)


def _varied(shaders: list[str]) -> list[str]:
    """One of each stage first."""
    counts: dict[object, int] = {}
    ranks = {}
    for shader in shaders:
        stage = stage_in_name(shader)[0]
        ranks[shader] = counts[stage] = counts.get(stage, 0) + 1
    return sorted(shaders, key=ranks.__getitem__)


def _within(files: frozenset[str], lists: Iterable[list[Diagnostic]]) -> list[Diagnostic]:
    return reporting.in_order(
        one for found in lists for one in found if one.span.file in files or one.code == "invalid-settings"
    )


def _finished(source: Source, settings: Settings, own: frozenset[str], reports: list[Report]) -> list[Diagnostic]:
    found = _within(own, [report.diagnostics for report in reports])
    silenced = {one for report in reports for one in report.silenced}
    # Another includer, or another branch of a conditional, may need a suppression that these did not.
    is_sure = len(reports) < MOST_INCLUDERS and reporting.is_clean(found) and source.text.count("#if") <= 1
    return reporting.in_order(
        [*found, *reporting.about_suppressions(source.file, source.text, settings, silenced, lambda _: is_sure)]
    )
