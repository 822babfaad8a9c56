"""All that checks saw of the disk: texts, also the missing ones, the entries of folders, and the way to them."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator

from polyshade.source.records import NamedTuple
from polyshade.workspace.cache.folder import NAME, digest
from polyshade.workspace.files.sources import Source, Stamp, read_file, stamp_of

# A key is one of these, and then a path.
TEXT, WATCHED, PLACE = "t", "w", "p"
LINK = "\1"
"""In a folder's entries, this comes between a link's name and where it leads."""
_SEPARATOR = "\0"
# File systems round times, FAT to two seconds, so a write that soon after another may leave the stamp as it is.
SETTLING_NANOSECONDS = 2_500_000_000

Look = tuple[str, str]
"""A stamp that vouches for the content, or nothing; and the content, or its digest."""


class Change(NamedTuple):
    kind: str
    path: str
    entries: frozenset[str] = frozenset()
    """Of a folder, those that came or went."""


class Ledger:
    """The witness of a workspace's `Sources`."""

    def __init__(self, looks: dict[str, Look]) -> None:
        self.looks = looks
        self.has_news = False
        self.is_torn = False
        """Something changed between two looks, so no one state of the disk explains the results."""

    def read(self, source: Source, stamp: Stamp) -> None:
        if not self._is_vouched_for(TEXT + source.file, stamp):
            self._add(TEXT + source.file, _text(source, stamp))

    def watched(self, path: str, stamp: Stamp) -> None:
        # This comes before the workspace's own look, so a change in between shows in the next run.
        if WATCHED + path not in self.looks:
            self._add(WATCHED + path, _watched(path))

    def add_places(self, paths: Iterable[str]) -> None:
        """For these paths and for the folders above all that was seen: what they are, and where they lead."""
        seen = [os.path.dirname(key[1:]) if key[0] == TEXT else key[1:] for key in self.looks if key[0] != PLACE]
        for path in {*paths, *seen}:
            while PLACE + path not in self.looks:
                self._add(PLACE + path, _place(path))
                path = os.path.dirname(path)

    def merge(self, other: Ledger) -> None:
        self.is_torn |= other.is_torn
        for key, look in other.looks.items():
            self._add(key, look)

    def catch_up(self) -> list[Change]:
        """Takes the disk as it is now."""
        changes = []
        for key, old, new in self._looked_again(list(self.looks)):
            self.looks[key], self.has_news = new, True
            if old[1] != new[1]:
                entries = frozenset(old[1].split(_SEPARATOR)[1:]).symmetric_difference(new[1].split(_SEPARATOR)[1:])
                changes.append(Change(key[0], key[1:], entries))
        return changes

    def has_changed_outside(self, folders: Iterable[str]) -> bool:
        inside = tuple(os.path.join(folder, "") for folder in folders)
        keys = [key for key in self.looks if not key.startswith(inside, 1)]
        return any(old[1] != new[1] for _, old, new in self._looked_again(keys))

    def _looked_again(self, keys: list[str]) -> Iterator[tuple[str, Look, Look]]:
        for key in keys:
            kind, path = key[0], key[1:]
            if kind == PLACE or not self._is_vouched_for(key, stamp_of(path)):
                new = _place(path) if kind == PLACE else _watched(path) if kind == WATCHED else _text(*read_file(path))
                if new != self.looks[key]:
                    yield key, self.looks[key], new

    def _is_vouched_for(self, key: str, stamp: Stamp) -> bool:
        return key in self.looks and self.looks[key][0] == str(stamp)

    def _add(self, key: str, look: Look) -> None:
        self.has_news |= key not in self.looks
        self.is_torn |= self.looks.setdefault(key, look)[1] != look[1]


def _voucher(stamp: Stamp) -> str:
    return "" if stamp and max(stamp[:2]) > time.time_ns() - SETTLING_NANOSECONDS else str(stamp)


def _text(source: Source, stamp: Stamp) -> Look:
    if not source.exists:
        return _voucher(stamp), ""
    target = os.path.realpath(source.file) if os.path.islink(source.file) else ""
    content = digest(f"{target}\0{source.problem}\0{source.bom}\0{source.text}")
    # Whether a file may be read also depends on who asks, and where a link leads on other links.
    return "" if target or source.problem else _voucher(stamp), content


def _watched(path: str) -> Look:
    stamp = stamp_of(path)
    try:
        with os.scandir(path) as listing:
            entries = _SEPARATOR.join(["folder", *sorted(_entry(one) for one in listing if one.name != NAME)])
    except (OSError, ValueError):
        return "", _voucher(stamp) or f"unsettled at {time.time_ns()}"
    return "" if LINK in entries else _voucher(stamp), entries


def _entry(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return f"{entry.name}{LINK}{os.path.realpath(entry.path)} {os.path.isfile(entry.path)}"
    return entry.name + ("/" if entry.is_dir() else "" if entry.is_file() else "/special")


def _place(path: str) -> Look:
    target = os.path.realpath(path) if os.path.islink(path) else ""
    kind = "folder" if os.path.isdir(path) else "file" if os.path.isfile(path) else os.path.lexists(path)
    return "", f"{kind} {os.path.exists(os.path.join(path, '.git'))} {target}"
