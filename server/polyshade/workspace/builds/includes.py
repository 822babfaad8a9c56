"""What `#include` means in one build: the engine's own ways, the stated folders, then the folders that fit."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from polyshade.glsl.preprocess import Included, IncludeError, IncludeTooLarge
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.signs import signs_of
from polyshade.workspace.engines.preludes import is_prelude
from polyshade.workspace.engines.rewriting import Option, Prepared
from polyshade.workspace.engines.sections import Section
from polyshade.workspace.files.includes import find_header
from polyshade.workspace.files.sources import TOO_LARGE, Source

STATEMENTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "statements.glsl")
"""A shader whose only `#include` is in a function."""

_MOST_HEADERS = 2000
_MOST_FILES_SEARCHED = 20_000


def is_ours(file: str) -> bool:
    """Whether a text is not the user's, so that nothing is reported in it."""
    return file == STATEMENTS or is_prelude(file)


class Includes:
    def __init__(
        self,
        reader: Reader,
        section: Section,
        stated: Sequence[str],
        more: Sequence[str] = (),
        is_usual: Callable[[str, str], bool] = lambda _word, _file: False,
    ) -> None:
        """Folders are inferred only where the settings state none. For `is_usual`, see the vocabulary."""
        self._reader = reader
        self._is_usual = is_usual
        self._section = section
        self.infers = not stated
        # As in the reference compiler, the checked file's folder also serves its headers.
        self.folders = (*stated, *section.include_roots, *more, *reader.folders[:1])
        self.inferred: dict[str, str] = {}
        """Each folder that was inferred, with a name that it serves."""
        self.prelude: Prepared | None = None
        self.pasted_once: set[str] = set()
        """Headers without a guard that the host is taken to paste only once."""
        self._found: dict[tuple[str, str], Prepared | str | None] = {}
        self._adapted: dict[Prepared, Prepared] = {}
        self._own_names: dict[tuple[str, str], str] = {}

    def find(self, name: str, including_file: str) -> Prepared | None:
        found = self._look_up(name, including_file)
        return None if isinstance(found, str) else found

    def is_unreadable(self, name: str, including_file: str) -> bool:
        return isinstance(self._look_up(name, including_file), str)

    def resolve(self, name: str, including_file: str, _angled: bool) -> Included | None:
        found = self._look_up(name, including_file)
        if isinstance(found, str):
            raise (IncludeTooLarge if found == TOO_LARGE else IncludeError)(f"cannot include '{name}': {found}")
        return found and Included(found.file, found.text, self.is_once(name, including_file))

    def is_once(self, name: str, including_file: str) -> bool:
        """Engines that include in a way of their own mostly paste a file only once, so it needs no guard."""
        if self.pasted_once and (found := self.find(name, including_file)) and found.file in self.pasted_once:
            return True
        return (name, including_file) in self._own_names or (self._section.engine.includes_once and name[:1] != "@")

    @cached_property
    def root(self) -> Prepared:
        return self._adapt(self._section.prepared)

    @cached_property
    def texts(self) -> list[Prepared]:
        """The section, the prelude and all that may be included, whatever the conditionals say."""
        found = [self.root, *filter(None, [self.prelude])]
        seen = {(one.file, one.text) for one in found}
        for including in found:
            for name, _ in signs_of(including.file, including.text).includes:
                header = self.find(name, including.file)
                if header and (header.file, header.text) not in seen and len(found) < _MOST_HEADERS:
                    seen.add((header.file, header.text))
                    found.append(header)
        return found

    @cached_property
    def defined(self) -> frozenset[str]:
        """The macros that any branch of those texts defines."""
        return frozenset[str]().union(*[signs_of(one.file, one.text).defined for one in self.texts])

    @cached_property
    def set_by_hosts(self) -> frozenset[str]:
        """The engine's options in those texts, and the names that stand for placeholders."""
        return frozenset([*self.options, *[gap.name for one in self.texts for gap in one.gaps]])

    @cached_property
    def options(self) -> dict[str, Option]:
        """A switch is one only where `#ifdef` or `#ifndef` asks about it, and not in a file that only sets macros."""
        options = {option.name: option for one in self.texts for option in one.options}
        asked = {name for one in self.texts for name in signs_of(one.file, one.text).asked} if options else set()
        if options and not signs_of(self.root.file, self.root.text).mains:
            asked -= signs_of(self.root.file, self.root.text).defined
        return {name: option for name, option in options.items() if option.values or name in asked}

    def texts_of(self, file: str) -> list[str]:
        """Several where blocks of one file include each other."""
        return self._by_file.get(file, [])

    @cached_property
    def _by_file(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for one in self.texts:
            found.setdefault(one.file, []).append(one.text)
        return found

    def _look_up(self, name: str, including_file: str) -> Prepared | str | None:
        key = name, including_file
        if key not in self._found:
            found = self._search(self._own_names.get(key, name), including_file)
            self._found[key] = self._adapt(found) if isinstance(found, Prepared) else found
        return self._found[key]

    def _search(self, name: str, including_file: str) -> Prepared | str | None:
        """A string says why the header cannot be read."""
        headers, reader = self._section.headers, self._reader
        if including_file == STATEMENTS:
            return self._section.prepared
        if found := headers.own(name, including_file):
            return found
        source = find_header(name, including_file, self.folders, reader.source)
        if source is None and self.infers and not headers.why_unseen(name):
            source = self._infer(name, including_file)
        if source and reader.folders:
            source = reader.source(reader.tree.one_name(source.file, reader.folders[0]))
        return (source.problem or headers.prepared(source)) if source else None

    def _adapt(self, prepared: Prepared) -> Prepared:
        file, signs = prepared.file, signs_of(prepared.file, prepared.text)
        if not signs.has_own_syntax:
            return prepared
        if prepared not in self._adapted:
            from polyshade.workspace.builds.own_directives import rewritten

            self._adapted[prepared], names = rewritten(
                prepared, signs, lambda name: bool(self._search(name, file)), lambda word: self._is_usual(word, file)
            )
            self._own_names |= {(written, file): name for written, name in names.items()}
        return self._adapted[prepared]

    def _infer(self, name: str, including_file: str) -> Source | None:
        path = os.path.normpath(name.replace("\\", "/").rpartition(":")[2].lstrip("/"))  # after a scheme or package
        if "\0" in path or not self._reader.folders:
            return None
        # A host that adds the suffix may add the stage too, as in `_vp.glsl`.
        stage = re.search(r"[._-][a-zA-Z]+\.\w+$", self._section.prepared.file)
        endings = [""] if os.path.splitext(path)[1] else [".glsl", *([stage[0]] if stage else [])]
        return next(filter(None, (self._find_below(path + end, name, including_file) for end in endings)), None)

    def _find_below(self, path: str, name: str, including_file: str) -> Source | None:
        places = ((folder, path) for folder in self._folders_to_try(path, including_file))
        # A library's examples name it as its users do, whatever its checkout is called.
        inner = path.partition(os.sep)[2]
        for folder, rest in chain(places, [(self._reader.folders[-1], inner)] if os.sep in inner else []):
            source = self._reader.source(os.path.normpath(os.path.join(folder, rest)))
            if not source.problem and source.file != including_file:
                self.inferred.setdefault(folder, name)
                return source
        return None

    def _folders_to_try(self, path: str, including_file: str) -> Iterator[str]:
        """Those above the includer and the shader; then the nearest in the project below which the path exists."""
        if path.startswith(os.pardir):
            return
        reader = Reader(self._reader.tree, including_file, self._reader.reads)
        yield from dict.fromkeys([*reader.folders, *self._reader.folders])
        ending = os.sep + path
        for file in islice(reader.project_files(), _MOST_FILES_SEARCHED):
            if file.endswith(ending):
                yield file.removesuffix(ending)
