"""Who includes whom, read off the `#include` lines of the shaders in a tree."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from polyshade.workspace.clues import includes_in
from polyshade.workspace.files.languages import has_glsl_suffix
from polyshade.workspace.files.sources import Sources
from polyshade.workspace.files.walking import Walker

Finder = Callable[[str, str], str | None]
"""From a header's name as written and the including file to the header's path."""


def _key(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def is_below(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


class IncludeGraph:
    """Names are only resolved when asked about, so the graph outlives changes of the settings."""

    def __init__(self, sources: Sources, walker: Walker, find: Finder) -> None:
        self._sources = sources
        self._walker = walker
        self._find = find
        self._names: dict[str, tuple[str, ...]] = {}
        self._mentions: dict[str, set[str]] = {}
        self._listings: dict[str, tuple[list[str], list[str]]] = {}
        self._covered: set[str] = set()

    def cover(self, top: str) -> Iterator[None]:
        """Reads the shaders below a folder, with a pause after each folder and file."""
        pending = [top]
        seen = []
        while pending:
            folder = pending.pop()
            if folder not in self._covered:
                if folder not in self._listings:
                    files, folders = self._walker.entries(folder)
                    self._listings[folder] = [file for file in files if has_glsl_suffix(file)], folders
                    yield
                files, folders = self._listings.get(folder, ([], []))
                for file in files:
                    if file not in self._names:
                        self.update(file)
                        yield
                pending += folders
                seen.append(folder)
        if all(folder in self._listings for folder in seen):
            self._covered.update(seen)

    def has(self, file: str) -> bool:
        return file in self._names

    def update(self, file: str, names: tuple[str, ...] | None = None) -> bool:
        """Notes what a file includes now, and tells whether that is news."""
        if names is None:
            names = tuple(name for name, _ in includes_in(self._sources.get(file).text))
        old = self._names.get(file, ())
        self._names[file] = names
        if names == old:
            return False
        for name in old:
            self._mentions[_key(name)].discard(file)
        for name in names:
            self._mentions.setdefault(_key(name), set()).add(file)
        for name in names:
            header = None if has_glsl_suffix(name) else self._find(name, file)
            if header and header not in self._names:
                self.update(header)
        return True

    def relist(self, folder: str) -> bool:
        """Tells whether a shader or a folder came or went."""
        old = self._listings.get(folder)
        if old is None:
            return False
        files, folders = self._walker.entries(folder)
        new = self._listings[folder] = [file for file in files if has_glsl_suffix(file)], folders
        if new != old:
            self._covered.clear()
        return new != old

    def forget_listings(self) -> None:
        self._listings.clear()
        self._covered.clear()
        for file in [file for file in self._names if file not in self._sources.buffers]:
            self.update(file, ())
            del self._names[file]

    def includers(self, header: str) -> list[str]:
        """The files known so far that name this one in an `#include`."""
        key = os.path.basename(header)
        return sorted(
            file
            for file in self._mentions.get(key, ())
            if any(_key(name) == key and self._find(name, file) == header for name in self._names[file])
        )
