"""The engine behind the command line and the server: files in, analyses out, and nothing done twice."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import FILE_BYTES
from polyshade.source.lines import LineIndex
from polyshade.workspace.analyser import Analyser
from polyshade.workspace.files import includes, languages
from polyshade.workspace.files.languages import Language
from polyshade.workspace.files.sources import TOO_LARGE, Source, decoded
from polyshade.workspace.headers import Headers
from polyshade.workspace.record import Analysis, Aspect, Embedded, Report
from polyshade.workspace.settings import FAILURES, Overrides, Settings
from polyshade.workspace.settings.lookup import SETTINGS_FILES
from polyshade.workspace.store import Store, Work, analysis_of
from polyshade.workspace.tree import Tree

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

__all__ = ["FAILURES", "Analysis", "Aspect", "Embedded", "Overrides", "Report", "Settings", "Source", "Workspace"]

_NO_OVERRIDES = Overrides()
_GRAPH = "<graph>"
"""Among the files that an analysis read, this stands for who includes whom."""


class Workspace:
    """
    A file is an absolute, normalised path, or any other string for a buffer that has none. Use it from one thread.

    Each method that changes something gives the files whose earlier analysis or report is now out of date.
    """

    def __init__(self, roots: Sequence[str] = (), overrides: Overrides = _NO_OVERRIDES, isolated: bool = False) -> None:
        """`isolated` ignores all settings files."""
        # Flat chains of thousands of terms are trees as deep as they are long.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 200_000))
        self._tree = Tree(roots, overrides, isolated)
        self._headers = Headers(self._tree)
        self._analyser = Analyser(self._tree)
        self._store = Store(self._tree.sources.buffers)
        self._languages: dict[str, Language] = {}

    @property
    def roots(self) -> list[str]:
        return self._tree.roots

    def source(self, file: str) -> Source:
        return self._tree.sources.get(file)

    def text(self, file: str) -> str:
        return self.source(file).text

    def lines(self, file: str) -> LineIndex:
        return self.source(file).lines

    def settings(self, file: str) -> Settings:
        return self._tree.settings(file)

    def settings_problems(self, file: str) -> Sequence[Diagnostic]:
        return self._tree.project(file).problems

    def language(self, file: str) -> Language:
        if file in self._languages:
            return self._languages[file]
        language = languages.language_of(file, self.text(file))
        is_header = language == "host" and languages.suffix_of(file) in (".h", ".inl")
        return "glsl" if is_header and self._headers.shaders_including(file) else language

    def files(self, folders: Iterable[str] | None = None) -> Iterator[str]:
        """What `check` takes below these folders, or else below the roots, in a stable order."""
        seen = set()
        for folder in self.roots if folders is None else folders:
            for file in self._tree.walker.files(os.path.abspath(folder)):
                if file not in seen and languages.may_be_ours(file) and self._is_taken(file):
                    seen.add(file)
                    yield file

    def _is_taken(self, file: str) -> bool:
        source = self.source(file)
        # A bundle that is too large, or a video called `.ts`, is no concern of ours.
        return not source.problem if languages.is_host(file) else languages.content_agrees(file, source.text)

    def analyse(self, file: str) -> Analysis:
        """Never raises. For a buffer it is the same object until a change reports the file."""
        analysis = self._store.analysis(file)
        if analysis is None:
            reads = {file}
            if shaders := self._headers.seeing(file, self._candidates(file, reads), self.analyse):
                analysis, work = self._headers.analysis(file, shaders), None
            else:
                analysis, work = self._analyser.analyse(file, self.language(file), self._store.earlier(file), reads)
            self._store.keep(analysis, work, reads)
        return analysis

    def check(self, file: str) -> Report:
        """The diagnostics of `analyse(file).prove()`, but cheaper for headers and kept for any number of files."""
        report = self._store.report(file)
        if report is None:
            reads = {file}
            if shaders := self._headers.seeing(file, self._candidates(file, reads), self.check):
                report = self._headers.report(file, shaders)
            else:
                if file in self._tree.sources.buffers or self._store.has(file):
                    analysis = self.analyse(file)
                else:  # its trees are not kept, which spares a walk the collector's time
                    analysis, _ = self._analyser.analyse(file, self.language(file), Work(), reads)
                report = Report(analysis.prove(), (), analysis.sources, frozenset(analysis.silenced))
            self._store.keep_report(file, report, reads)
        return report

    def _candidates(self, file: str, reads: set[str]) -> list[str]:
        if languages.suffix_of(file) in (".h", ".inl"):
            reads.add(_GRAPH)
        if self.language(file) != "glsl" or self._headers.is_whole(file):
            return []
        candidates = self._headers.candidates(file)
        reads.update((_GRAPH, *map(analysis_of, candidates)))
        return candidates

    def includers(self, file: str) -> list[str]:
        """Every shader that may include the file, directly or not."""
        return self._headers.shaders_including(file, everywhere=True)

    def units_seeing(self, file: str) -> Iterator[Unit]:
        """Every unit that a file is part of: its own stages and variants, and those of all its includers."""
        analysis = self.analyse(file)
        yield from analysis.units
        for shader in self.includers(file):
            if shader not in analysis.includers:
                yield from (unit for unit in self.analyse(shader).units if file in unit.expansion.sources)

    def include_entries(self, file: str, folder: str) -> list[tuple[str, bool]]:
        """The name of each entry, and whether it is a folder, in a folder as written in an `#include` of `file`."""
        return includes.entries(folder, file, self._tree.include_folders(file))

    def set_buffer(
        self, file: str, text: str | bytes, language: Language | None = None, lines: LineIndex | None = None
    ) -> set[str]:
        """Puts unsaved text, or standard input, over the disk. `language` holds until the buffer is closed."""
        source = decoded(file, text) if isinstance(text, bytes) else _typed(file, text)
        if lines is not None and lines.text is source.text:
            source.lines = lines
        is_same = file in self._tree.sources.buffers and self.text(file) == source.text and not source.problem
        if is_same and language in (None, self._languages.get(file)):
            return set()
        if language:
            self._languages[file] = language
        self._tree.sources.buffers[file] = source
        return self._text_changed(file)

    def close_buffer(self, file: str) -> set[str]:
        self._tree.sources.buffers.pop(file, None)
        self._tree.choices.pop(file, None)
        self._languages.pop(file, None)
        self._tree.sources.forget(file)
        stale = self._text_changed(file)
        self._store.release(file)
        return stale

    def choose(self, file: str, choice: Overrides) -> set[str]:
        """The editor's choice of stage, target or variant for one file, until its buffer is closed."""
        self._tree.choices[file] = choice
        return self._store.outdate([file])

    def choice(self, file: str) -> Overrides:
        return self._tree.choices.get(file, _NO_OVERRIDES)

    def set_roots(self, roots: Sequence[str]) -> set[str]:
        self._tree.roots = [os.path.abspath(root) for root in roots]
        return self._settings_changed()

    def changed_on_disk(self, paths: Iterable[str]) -> set[str]:
        """For files and folders that were written, made or removed."""
        sources = self._tree.sources
        stale: set[str] = set()
        for path in paths:
            stale |= self._path_changed(path)
            if not os.path.isfile(path):
                for inner in sources.known_below(path):
                    stale |= self._path_changed(inner)
        return stale

    def poll(self, limit: int | None = None) -> set[str]:
        """Notices changes on disk, to settings too. It looks at `limit` paths, going on where it last stopped."""
        return set().union(*[self._path_changed(path) for path in self._tree.sources.changed(limit)])

    def index(self) -> Iterator[set[str]]:
        """Reads the include graph below the roots, a file or folder a step. Meanwhile no call waits for all of it."""
        for _ in self._headers.index():
            yield set()
        yield self._store.outdate([_GRAPH])

    def _path_changed(self, path: str) -> set[str]:
        tree = self._tree
        tree.sources.forget(path)
        stale = set() if path in tree.sources.buffers else self._text_changed(path)
        if any([self._headers.graph.relist(path), self._headers.graph.relist(os.path.dirname(path))]):
            stale |= self._store.outdate([_GRAPH])
        return stale

    def _text_changed(self, file: str) -> set[str]:
        if os.path.basename(file) in (*SETTINGS_FILES, ".gitignore") or file.endswith(os.path.join("info", "exclude")):
            return self._settings_changed()
        is_news = self._headers.text_changed(file, self._languages.get(file))
        return self._store.outdate([file, _GRAPH] if is_news else [file])

    def _settings_changed(self) -> set[str]:
        self._tree.forget_settings()
        self._headers.graph.forget_listings()
        return self._store.outdate_all()


def _typed(file: str, text: str) -> Source:
    return Source(file, "", problem=TOO_LARGE) if len(text) > FILE_BYTES else Source(file, text)
