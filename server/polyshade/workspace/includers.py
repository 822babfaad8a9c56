"""Finds the shaders that include a header."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from polyshade.source.cache import Cache
from polyshade.source.change import change_between
from polyshade.source.substrings import held_in
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.signs import Signs, signs_of
from polyshade.workspace.files.graph import IncludeGraph
from polyshade.workspace.files.includes import find_header
from polyshade.workspace.files.languages import Language, has_glsl_suffix
from polyshade.workspace.files.listings import folders_up_to
from polyshade.workspace.files.stage_names import stage_in_name
from polyshade.workspace.selection import may_be_a_shader
from polyshade.workspace.tree import Tree

if TYPE_CHECKING:
    from polyshade.workspace.builds.includes import Includes
    from polyshade.workspace.engines.model import Engine

_MOST_STEPS = 20_000
_MOST_STEPS_FOR_SHADERS = 2000
_MOST_STEPS_WHILE_INDEXING = 200
_INCLUDING_WORDS = frozenset(("include", "import", "insert", "require", "#us"))
_ENGINES_WAYS = frozenset(("import", "require", "@include"))
"""A text with none of these has no `#include` that an engine spells in its own way."""


class Includers:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._graph = IncludeGraph(tree.listings, self._is_shader, self._names_in, self._find)
        self._indexing = 0
        self._too_large: set[tuple[str, int]] = set()
        self._includes: Cache[str, Includes] = Cache(256)

    def is_whole(self, file: str) -> bool:
        """Whether a file is a shader in its own right, even if another file includes it."""
        signs = self._signs(file)
        if signs.has_version and signs.mains:
            return True
        return signs.is_shader and self._tree.settings(file).target is not None and stage_in_name(file)[1]

    def index(self) -> Iterator[None]:
        self._indexing += 1
        try:
            for root in self._tree.roots:
                yield from self._graph.cover(root)
        finally:
            self._indexing -= 1

    def text_changed(self, file: str, language: Language | None) -> bool:
        """Tells whether the graph changed."""
        self._includes.discard(file)
        is_open = file in self._tree.sources.buffers
        is_ours = self._graph.has(file) or (is_open and (language == "glsl" or self._is_shader(file)))
        return is_ours and self._graph.update(file)

    def files_changed(self) -> None:
        self._includes.clear()
        self._graph.files_changed()

    def settings_changed(self) -> None:
        known = [file for file in self._tree.sources.buffers if self._graph.has(file)]
        self._includes.clear()
        self._too_large.clear()
        self._graph.clear()
        for file in known:
            self._graph.update(file)

    def shaders_including(self, file: str, everywhere: bool = False) -> list[str]:
        """All in the project, as far as a bounded search goes: the nearest first, and one of each stage first."""
        # Most files with a `main` have no includer, and must not pay for a search of the whole project.
        most = _MOST_STEPS_FOR_SHADERS if self._signs(file).is_shader and not everywhere else _MOST_STEPS
        for folder in self._surrounding_folders(file):
            if not self._cover(folder, most):
                break
        return _varied(file, self._outermost_includers(file))

    def candidates(self, header: str) -> list[str]:
        """The shaders to check a header through, as far as they fit what the editor chose for it."""
        choice = self._tree.choices.get(header)
        if choice and (choice.target or choice.variant):
            return []
        shaders = sorted(self.shaders_including(header), key=lambda shader: not self._signs(shader).is_shader)
        return [one for one in shaders if not (choice and choice.stage) or stage_in_name(one)[0] == choice.stage]

    def folders_for(self, file: str) -> tuple[str, ...]:
        """Where the `#include` lines of a file look."""
        includes = self._includes_of(file)
        return (*includes.folders, *(includes.inferred if includes.texts else ()))

    def headers_of(self, files: Iterable[str]) -> set[str]:
        """Those that have no shader's suffix, and that these files include, directly or not."""
        found: set[str] = set()
        pending = [file for file in files if self._is_shader(file)]
        for file in pending:
            for name in self._names_in(file):
                header = None if has_glsl_suffix(name) else self._find(name, file)
                if header and header not in found and not self._tree.source(header).problem:
                    found.add(header)
                    pending.append(header)
        return found

    def _is_shader(self, file: str) -> bool:
        return may_be_a_shader(file, self._tree.settings(file), self._tree.source)

    def _signs(self, file: str) -> Signs:
        return signs_of(file, self._tree.source(file).text)

    def _names_in(self, file: str) -> tuple[str, ...]:
        text = self._tree.source(file).text
        if held_in(file, text, _ENGINES_WAYS):
            from polyshade.workspace.engines.rewriting import prepare

            text = prepare(file, text, self._engine(file)).text
        if not held_in(file, text, _INCLUDING_WORDS):
            return ()
        signs = signs_of(file, text)
        names = [name for name, _ in signs.includes]
        if signs.has_own_syntax:
            from polyshade.workspace.builds.own_directives import own_includes

            names += [name for _, name in own_includes(text)]
        return tuple(names)

    def _find(self, name: str, file: str) -> str | None:
        if header := find_header(name, file, self._tree.settings(file).include, self._tree.source):
            return self._tree.one_name(header.file, os.path.dirname(file))
        found = self._includes_of(file).find(name, file)
        return found.file if found else None

    def _engine(self, file: str) -> Engine:
        from polyshade.workspace.engines.recognition import recognise

        return recognise(self._tree.source(file), self._tree.settings(file), self._tree.source).engine

    def _includes_of(self, file: str) -> Includes:
        from polyshade.workspace.builds.planning import includes_for

        tree = self._tree
        reader = Reader(tree, file, set())
        return self._includes.remember(file, lambda: includes_for(tree.source(file), tree.settings(file), reader))

    def _cover(self, folder: str, most: int) -> bool:
        """Tells whether all of it is read."""
        if (folder, most) not in self._too_large:
            limit = _MOST_STEPS_WHILE_INDEXING if self._indexing else most
            steps = sum(1 for _ in islice(self._graph.cover(folder), limit))
            if steps == most:
                self._too_large.add((folder, most))
            return steps < limit
        return False

    def _surrounding_folders(self, file: str) -> list[str]:
        """From the file's own up to the top of its project, then the other roots."""
        if not os.path.isabs(file):
            return []
        tree, folder = self._tree, os.path.dirname(file)
        folders = folders_up_to(folder, tree.top_of(folder) or os.path.dirname(folder))
        return [one for one in dict.fromkeys([*folders, *tree.roots]) if one != os.path.dirname(one)]

    def _outermost_includers(self, header: str) -> list[str]:
        found = []
        pending = list(self._graph.includers(header))
        seen = {header, *pending}
        for file in pending:
            outer = [] if self.is_whole(file) else self._graph.includers(file)
            if not outer and file != header and (self._is_shader(file) or file in self._tree.sources.buffers):
                found.append(file)
            pending += [other for other in outer if other not in seen]
            seen.update(outer)
        return found


def _varied(header: str, shaders: list[str]) -> list[str]:
    counts: dict[object, int] = {}
    ranks = {}
    for shader in sorted(shaders, key=lambda shader: (-change_between(header, shader).start, shader)):
        stage = stage_in_name(shader)[0]
        ranks[shader] = counts[stage] = counts.get(stage, 0) + 1
    return sorted(ranks, key=ranks.__getitem__)
