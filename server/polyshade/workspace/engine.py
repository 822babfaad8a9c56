"""What stands behind the command line and the server: files in, analyses out, and nothing done twice."""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import FILE_BYTES
from polyshade.source.lines import LineIndex
from polyshade.source.recursion import make_room_for_nesting
from polyshade.workspace import selection
from polyshade.workspace.analyser import Analyser
from polyshade.workspace.builds.build import Aspect, Hole
from polyshade.workspace.builds.reader import FILES, SCRIPTS, Reader
from polyshade.workspace.files import includes, languages
from polyshade.workspace.files.languages import Language
from polyshade.workspace.files.listings import is_below
from polyshade.workspace.files.sources import TOO_LARGE, Source, decoded
from polyshade.workspace.headers import Header
from polyshade.workspace.includers import Includers
from polyshade.workspace.programs.interfaces import listing_read
from polyshade.workspace.record import Analysis, Cell, Embedded, Report
from polyshade.workspace.settings import FAILURES, Overrides, Settings
from polyshade.workspace.settings.lookup import SETTINGS_FILES
from polyshade.workspace.store import Store, Work, analysis_of
from polyshade.workspace.tree import Tree

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit
    from polyshade.workspace.builds.vocabulary import Glossary
    from polyshade.workspace.programs.survey import Survey

__all__ = [
    "FAILURES",
    "Analysis",
    "Aspect",
    "Cell",
    "Embedded",
    "Hole",
    "Overrides",
    "Report",
    "Settings",
    "Source",
    "Workspace",
]

_NO_OVERRIDES = Overrides()
GRAPH = "<graph>"
"""Among the files that an analysis read, this stands for who includes whom."""
_QUICK_INCLUDERS = 8
"""These give a header its first findings in the editor; the others follow after the pause."""
_MOST_TRIED = 24

_Arguments = ParamSpec("_Arguments")


def _changes(
    method: Callable[Concatenate[Workspace, _Arguments], set[str]],
) -> Callable[Concatenate[Workspace, _Arguments], set[str]]:
    """The thread that proves must not read in the middle of a change."""

    @wraps(method)
    def locked(workspace: Workspace, /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> set[str]:
        with workspace._tree.lock:
            return method(workspace, *arguments, **keywords)

    return locked


class Workspace:
    """
    A file is an absolute, normalised path, or any other string for a buffer that has none. Use it from one thread.

    Each method that changes something gives the files whose earlier analysis or report is now out of date.
    """

    def __init__(self, roots: Sequence[str] = (), overrides: Overrides = _NO_OVERRIDES, isolated: bool = False) -> None:
        """`isolated` ignores all settings files."""
        make_room_for_nesting()
        self._tree = Tree(roots, overrides, isolated)
        self._includers = Includers(self._tree)
        self._analyser = Analyser(self._tree)
        self._store = Store(self._tree.sources.buffers, self._analyser.interfaces.outdate)
        self._languages: dict[str, Language] = {}

    @property
    def roots(self) -> list[str]:
        return self._tree.roots

    @property
    def tree(self) -> Tree:
        return self._tree

    @property
    def glossary(self) -> Glossary:
        return self._analyser.glossary

    def reads_of(self, file: str) -> set[str]:
        """All that the kept analysis or report of a file depends on."""
        return self._store.reads_of(file)

    def checked_through(self, file: str) -> list[str]:
        """With its language, this is all that the check of a file takes from `GRAPH`."""
        return self._candidates(file, set())

    def source(self, file: str) -> Source:
        return self._tree.source(file)

    def text(self, file: str) -> str:
        return self.source(file).text

    def lines(self, file: str) -> LineIndex:
        return self.source(file).lines

    def settings(self, file: str) -> Settings:
        return self._tree.settings(file)

    def settings_problems(self, file: str) -> Sequence[Diagnostic]:
        return self._tree.problems(file, self.source)

    def language(self, file: str) -> Language:
        if file in self._languages:
            return self._languages[file]
        language = selection.language_of(file, self.text(file), self.settings(file), self.source)
        is_header = language == "host" and languages.suffix_of(file) in (".h", ".inl")
        return "glsl" if is_header and self._includers.shaders_including(file) else language

    def files(self, folders: Iterable[str] | None = None) -> Iterator[str]:
        """What `check` takes below these folders, or else below the roots, in a stable order."""
        tops = [os.path.abspath(folder) for folder in (self.roots if folders is None else folders)]
        taken = set()
        for file in selection.walk(self._tree, tops):
            taken.add(file)
            yield file
        # Headers of any suffix come through their includers.
        for header in sorted(self._includers.headers_of(taken) - taken):
            if any(is_below(header, top) and self._tree.walker.reaches(top, header) for top in tops):
                yield header

    def left_out(self, folders: Iterable[str], taken: Container[str]) -> list[str]:
        """The files below these folders that look like shaders, and are not among those taken."""
        from polyshade.workspace.left_out import left_out

        return [one for one in left_out(self._tree, folders, taken) if one not in taken or self.language(one) == "host"]

    def is_ours(self, file: str) -> bool:
        return selection.is_ours(file, self.settings(file), self.source)

    def is_walked(self, top: str, file: str) -> bool:
        return selection.is_walked(self._tree, top, file)

    def analyse(self, file: str) -> Analysis:
        """Never raises. For a buffer it is the same object until a change reports the file."""
        analysis = self._store.analysis(file)
        if analysis is None:
            reads = {file}
            candidates = self._candidates(file, reads)
            if shaders := self._some_seeing(file, candidates):
                header = Header(Reader(self._tree, file, reads), self._analyser, shaders[0].tried)
                analysis, work = header.analysis(shaders, candidates, lambda one: self._report_for(one, reads)), None
            else:
                analysis, work = self._analyser.analyse(file, self.language(file), self._store.earlier(file), reads)
            self._store.keep(analysis, work, reads)
        return analysis

    def _some_seeing(self, header: str, candidates: list[str]) -> list[Analysis]:
        """Of the first candidates, those whose active text includes the header."""
        seeing: list[Analysis] = []
        for count, shader in enumerate(candidates):
            if len(seeing) == _QUICK_INCLUDERS or (seeing and count >= _MOST_TRIED):
                break
            if header in (analysis := self.analyse(shader)).sources:
                seeing.append(analysis)
        return seeing

    def _report_for(self, shader: str, reads: set[str]) -> Report:
        """For the thread that proves a header, which must leave the store as it is."""
        return self._store.report(shader) or self._analyser.analyse(shader, "glsl", Work(), reads)[0].report()

    def check(self, file: str) -> Report:
        """The diagnostics of `analyse(file).prove()`, but cheaper for headers and kept for any number of files."""
        report = self._store.report(file)
        if report is None:
            reads = {file}
            shaders = {shader: self.check(shader) for shader in self._candidates(file, reads)}
            if first := next((one for one in shaders.values() if file in one.sources), None):
                report = Header(Reader(self._tree, file, reads), self._analyser, first.tried).report(shaders)
            elif file in self._tree.sources.buffers or self._store.has(file):
                report = self.analyse(file).report()
            else:  # its trees are not kept, which spares a walk the collector's time
                report = self._analyser.analyse(file, self.language(file), Work(), reads)[0].report()
                # Only typing leads to a second check, and memory is quickest when it is used again at once.
                if not self._tree.sources.buffers:
                    self._analyser.interfaces.release(file)
            self._store.keep_report(file, report, reads)
        return report

    def _candidates(self, file: str, reads: set[str]) -> list[str]:
        if languages.suffix_of(file) in (".h", ".inl"):
            reads.add(GRAPH)
        if self.language(file) != "glsl" or self._includers.is_whole(file):
            return []
        candidates = self._includers.candidates(file)
        reads.update((GRAPH, *map(analysis_of, candidates)))
        return candidates

    def adopt_work(self, other: Workspace) -> None:
        """Makes the next analysis quick of each file that `other` has analysed and this has not."""
        self._store.adopt_work(other._store)

    def includers(self, file: str) -> list[str]:
        """Every shader that may include the file, directly or not."""
        return self._includers.shaders_including(file, everywhere=True)

    def units_seeing(self, file: str) -> Iterator[Unit]:
        """Every unit that a file is part of: its own stages and variants, and those of all its includers."""
        analysis = self.analyse(file)
        yield from analysis.units
        for shader in self.includers(file):
            if shader not in analysis.includers:
                yield from (unit for unit in self.analyse(shader).units if file in unit.expansion.sources)

    def survey(self, file: str) -> Survey:
        """The interfaces and programs around a file, for one question of the editor."""
        return self._analyser.survey(file, set())

    def include_entries(self, file: str, folder: str) -> list[tuple[str, bool]]:
        """The name of each entry, and whether it is a folder, in a folder as written in an `#include` of `file`."""
        return includes.entries(folder, file, self._includers.folders_for(file))

    @_changes
    def set_buffer(
        self,
        file: str,
        text: str | bytes,
        language: Language | None = None,
        lines: LineIndex | None = None,
        cell: Cell | None = None,
    ) -> set[str]:
        """Puts unsaved text, or standard input, over the disk. `language` holds until the buffer is closed."""
        source = decoded(file, text) if isinstance(text, bytes) else _typed(file, text)
        if lines is not None and lines.text is source.text:
            source.lines = lines
        is_same = file in self._tree.sources.buffers and self.text(file) == source.text and not source.problem
        if is_same and language in (None, self._languages.get(file)) and cell == self._analyser.cells.get(file):
            return set()
        if cell:
            self._analyser.cells[file], language = cell, "host"
        if language:
            self._languages[file] = language
        is_new = file not in self._tree.sources.buffers
        self._tree.sources.buffers[file] = source
        return self._text_changed(file) | (self._unsaved_came_or_went(file) if is_new else set())

    def _unsaved_came_or_went(self, file: str) -> set[str]:
        return set() if os.path.exists(file) else self._store.outdate([listing_read(os.path.dirname(file))])

    @_changes
    def close_buffer(self, file: str) -> set[str]:
        self._tree.sources.buffers.pop(file, None)
        self._tree.choices.pop(file, None)
        self._languages.pop(file, None)
        self._analyser.cells.pop(file, None)
        self._tree.sources.forget(file)
        stale = self._text_changed(file) | self._unsaved_came_or_went(file)
        self._store.release(file)
        return stale

    @_changes
    def choose(self, file: str, choice: Overrides) -> set[str]:
        """The editor's choice of stage, target or variant for one file, until its buffer is closed."""
        self._tree.choices[file] = choice
        return self._store.outdate([file])

    def choice(self, file: str) -> Overrides:
        return self._tree.choices.get(file, _NO_OVERRIDES)

    @_changes
    def set_roots(self, roots: Sequence[str]) -> set[str]:
        self._tree.roots = [os.path.abspath(root) for root in roots]
        return self._settings_changed()

    @_changes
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

    @_changes
    def poll(self, limit: int | None = None) -> set[str]:
        """Notices changes on disk, to settings too. It looks at `limit` paths, going on where it last stopped."""
        return set().union(*[self._path_changed(path) for path in self._tree.sources.changed(limit)])

    def index(self) -> Iterator[set[str]]:
        """Reads the include graph below the roots, a file or folder a step. Meanwhile no call waits for all of it."""
        for _ in self._includers.index():
            yield set()
        with self._tree.lock:
            stale = self._store.outdate([GRAPH])
        yield stale

    def _path_changed(self, path: str) -> set[str]:
        from polyshade.workspace.builds.scripted import concerns_scripts

        tree = self._tree
        tree.sources.forget(path)
        stale = set() if path in tree.sources.buffers else self._text_changed(path)
        came_or_went = tree.listings.relist(path) | tree.listings.relist(os.path.dirname(path))
        if any(map(concerns_scripts, came_or_went)):
            stale |= self._store.outdate([SCRIPTS])
        if any(map(_may_matter, came_or_went)):
            tree.files_changed()
            self._includers.files_changed()
            folders = {listing_read(os.path.dirname(one)) for one in came_or_went}
            stale |= self._store.outdate([GRAPH, FILES, *folders])
        return stale

    def _text_changed(self, file: str) -> set[str]:
        if os.path.basename(file) in (*SETTINGS_FILES, ".gitignore") or file.endswith(os.path.join("info", "exclude")):
            return self._settings_changed()
        is_news = self._includers.text_changed(file, self._languages.get(file))
        return self._store.outdate([file, *[GRAPH] * is_news, *self._analyser.glossary.file_changed(file)])

    def _settings_changed(self) -> set[str]:
        self._tree.forget_settings()
        self._includers.settings_changed()
        return self._store.outdate_all()


def _may_matter(path: str) -> bool:
    """Whether a path that came or went may be a folder, a shader or a source of names."""
    from polyshade.workspace.builds.terms import kind_of

    return os.path.isdir(path) or not os.path.splitext(path)[1] or kind_of(path) is not None


def _typed(file: str, text: str) -> Source:
    return Source(file, "", problem=TOO_LARGE) if len(text) > FILE_BYTES else Source(file, text)
