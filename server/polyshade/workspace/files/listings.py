"""What folders hold, read once until they change."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polyshade.workspace.files.sources import Sources
    from polyshade.workspace.files.walking import Walker


def is_below(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


@lru_cache(maxsize=256)
def folders_up_to(folder: str, top: str) -> Sequence[str]:
    """Nearest first, with both ends."""
    folders = [folder]
    while is_below(folders[-1], top) and folders[-1] != top:
        folders.append(os.path.dirname(folders[-1]))
    return folders


class Listings:
    def __init__(self, sources: Sources, walker: Walker) -> None:
        self._sources = sources
        self._walker = walker
        self._walked: dict[str, tuple[list[str], list[str]]] = {}
        self._names: dict[str, frozenset[str]] = {}

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        """The files and the folders that a walk takes."""
        if folder not in self._walked:
            self._walked[folder] = self._walker.entries(folder)
        return self._walked[folder]

    def names(self, folder: str) -> frozenset[str]:
        """Of all entries. Unlike `entries`, it need not read what git ignores."""
        if folder not in self._names:
            self._sources.watch(folder)
            try:
                self._names[folder] = frozenset(os.listdir(folder))
            except (OSError, ValueError):
                self._names[folder] = frozenset()
        return self._names[folder]

    def outwards(self, folder: str, top: str) -> Iterator[str]:
        """The folders below `top`, those nearest to `folder` first."""
        done = ""
        for outer in folders_up_to(folder, top):
            pending = [outer]
            for inner in pending:
                yield inner
                pending += [below for below in self.entries(inner)[1] if below != done]
            done = outer

    def relist(self, folder: str) -> set[str]:
        """Gives the paths that came or went."""
        changed: set[str] = set()
        if old := self._walked.pop(folder, None):
            files, folders = self.entries(folder)
            changed |= {*files, *folders} ^ {*old[0], *old[1]}
        if (names := self._names.pop(folder, None)) is not None:
            changed |= {os.path.join(folder, name) for name in names ^ self.names(folder)}
        return changed

    def clear(self) -> None:
        self._walked.clear()
        self._names.clear()
