"""Who includes whom, read off the `#include` lines of the shaders in a tree."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from polyshade.workspace.files.languages import has_glsl_suffix
from polyshade.workspace.files.listings import Listings


def _key(name: str) -> str:
    """What a header's path and every way to name it have in common."""
    return name.replace("\\", "/").rpartition("/")[2].rpartition(":")[2].partition(".")[0].lower()


class IncludeGraph:
    """Names are only resolved when asked about."""

    def __init__(
        self,
        listings: Listings,
        is_shader: Callable[[str], bool],
        names_in: Callable[[str], tuple[str, ...]],
        find: Callable[[str, str], str | None],
    ) -> None:
        """`find` goes from a header's name as written and the including file to the header's path."""
        self._listings = listings
        self._is_shader = is_shader
        self._names_in = names_in
        self._find = find
        self._names: dict[str, tuple[str, ...]] = {}
        self._mentions: dict[str, set[str]] = {}
        self._covered: set[str] = set()
        self._includers: dict[str, list[str]] = {}

    def cover(self, top: str) -> Iterator[None]:
        """Reads the shaders below a folder, with a pause after each folder and file."""
        pending = [top]
        seen = []
        while pending:
            folder = pending.pop()
            if folder not in self._covered:
                files, folders = self._listings.entries(folder)
                yield
                for file in files:
                    if file not in self._names and self._is_shader(file):
                        self.update(file)
                        yield
                pending += folders
                seen.append(folder)
        self._covered.update(seen)

    def has(self, file: str) -> bool:
        return file in self._names

    def update(self, file: str) -> bool:
        """Notes what a file includes now, and tells whether that is news."""
        names, old = self._names_in(file), self._names.get(file, ())
        self._names[file] = names
        if names == old:
            return False
        self._includers.clear()
        for name in old:
            self._mentions[_key(name)].discard(file)
        for name in names:
            self._mentions.setdefault(_key(name), set()).add(file)
        for name in names:
            header = None if has_glsl_suffix(name) else self._find(name, file)
            if header and header not in self._names:
                self.update(header)
        return True

    def files_changed(self) -> None:
        """For when files came or went."""
        self._covered.clear()
        self._includers.clear()

    def clear(self) -> None:
        self.files_changed()
        self._names.clear()
        self._mentions.clear()

    def includers(self, header: str) -> list[str]:
        """The files known so far that name this one in an `#include`."""
        if header not in self._includers:
            key = _key(os.path.basename(header))
            self._includers[header] = sorted(
                file
                for file in self._mentions.get(key, ())
                if any(_key(name) == key and self._find(name, file) == header for name in self._names[file])
            )
        return self._includers[header]
