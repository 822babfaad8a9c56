"""The project as the check of one file, or one question of the editor, sees it. All that it reads is noted."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from polyshade.source.cache import Cache
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.vocabulary import MOST_FILES, Glossary, word_read
from polyshade.workspace.files.languages import has_glsl_suffix
from polyshade.workspace.programs.interfaces import Interfaces, listing_read
from polyshade.workspace.programs.shaders import FileShaders, Shader
from polyshade.workspace.programs.stems import by_stem, stem_of
from polyshade.workspace.settings import Settings

if TYPE_CHECKING:
    from polyshade.workspace.programs.hosts.calls import Mention, Mentions
    from polyshade.workspace.programs.hosts.lookups import Lookup

_KEPT_HOSTS = 64
_LONG_TEXT = 100_000


class Survey:
    def __init__(self, reader: Reader, interfaces: Interfaces, glossary: Glossary) -> None:
        self.reader = reader
        self._interfaces = interfaces
        self._glossary = glossary
        self._shaders: Cache[str, FileShaders] = Cache(MOST_FILES)
        self._mentions: Cache[str, Mentions] = Cache(_KEPT_HOSTS)
        self._paths: Cache[tuple[str, str], str] = Cache(MOST_FILES)

    def settings(self, file: str) -> Settings:
        return self.reader.tree.settings(file)

    def shaders_in(self, file: str) -> FileShaders:
        return self._shaders.remember(file, lambda: self._interfaces.of(file, self.reader.reads))

    def names_in(self, folder: str) -> frozenset[str]:
        """With the buffers that are not saved yet."""
        tree = self.reader.tree
        with tree.lock:
            names = self.reader.names_in(folder, listing_read(folder))
            unsaved = {name for where, name in map(os.path.split, tree.sources.buffers) if where == folder} - names
        return names | unsaved if unsaved else names

    def siblings(self, file: str) -> list[str]:
        """The shader files beside it that have its stem."""
        folder, name = os.path.split(file)
        stem = stem_of(name) if os.path.isabs(file) else None
        names = by_stem(self.names_in(folder)).get(stem, []) if stem is not None else []
        return [os.path.join(folder, other) for other in names if other != name and has_glsl_suffix(other)]

    def project_files(self) -> list[str]:
        """Those that may hold shaders, the nearest first."""
        return self._project_files

    @cached_property
    def _project_files(self) -> list[str]:
        from polyshade.workspace.builds.terms import kind_of

        files = (file for file in self.reader.project_files() if kind_of(file) not in (None, "data"))
        return list(dict.fromkeys([self.reader.file, *islice(files, MOST_FILES)]))

    def has_words(self, file: str, words: Iterable[str]) -> bool:
        """In a shader's code, or in a host's strings. An edit that leaves this as it is outdates nothing."""
        words = list(words)
        for word in words:
            self.reader.note(word_read(word))
        known = self._glossary.terms(file).words
        if not known and len(self.reader.tree.source(file).text) > _LONG_TEXT:  # the glossary leaves out bundles
            return all(word in self.reader.source(file).text for word in words)
        return known.issuperset(words)

    def lookups_in(self, file: str) -> list[Lookup]:
        from polyshade.workspace.programs.hosts.code import Code
        from polyshade.workspace.programs.hosts.lookups import lookups_in

        return lookups_in(Code(file, self.reader.source(file).text))

    def mentions_in(self, file: str) -> Mentions:
        from polyshade.workspace.programs.hosts.calls import mentions_in
        from polyshade.workspace.programs.hosts.code import Code

        def find() -> Mentions:
            return mentions_in(Code(file, self.reader.source(file).text), self.shaders_in(file).regions)

        return self._mentions.remember(file, find)

    def mentioned(self, host: str, mention: Mention) -> list[Shader]:
        if isinstance(mention, int):
            shaders, regions = self.shaders_in(host)
            return [shader for shader in shaders if shader.region and shader.region.span == regions[mention].span]
        file = self._paths.remember((host, mention), lambda: self._file_named(host, mention))
        return list(self.shaders_in(file).shaders) if file else []

    def _file_named(self, host: str, path: str) -> str:
        """Beside the host, or else the only file of the project that ends so: we do not know where the host runs."""
        if not has_glsl_suffix(path):
            return ""
        beside = os.path.normpath(os.path.join(os.path.dirname(host), path.lstrip("/")))
        if beside in self._by_name.get(os.path.basename(beside), ()):
            return beside
        parts = [part for part in path.split("/") if part not in ("", ".", "..", "@", "~")]
        found = [file for file in self._by_name.get(parts[-1], ()) if file.endswith(os.sep + os.path.join(*parts))]
        return found[0] if len(found) == 1 else ""

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in self.project_files():
            files.setdefault(os.path.basename(file), []).append(file)
        return files
