"""Texts of files: unsaved buffers over what is on disk."""

from __future__ import annotations

import os
import stat
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections import deque
from typing import Protocol

from polyshade.source.limits import FILE_BYTES
from polyshade.source.lines import LineIndex

Stamp = tuple[int, int, int, int] | None
"""Changes when a file or folder does; `None` while there is none."""

TOO_LARGE = f"it is larger than {FILE_BYTES >> 20} MiB, which is the limit"
_KEPT_CHARACTERS = 2 * FILE_BYTES


class Source:
    """`text` has no BOM, keeps its line ends, and holds each byte that is not UTF-8 as a lone surrogate."""

    __slots__ = ("bom", "exists", "file", "lines", "problem", "text")

    def __init__(self, file: str, text: str, bom: bool = False, problem: str = "", exists: bool = True) -> None:
        self.file = file
        self.text = text
        self.bom = bom
        self.problem = problem
        """Why it cannot be read, if so; the text is then empty."""
        self.exists = exists
        self.lines = LineIndex(text)

    def encoded(self, text: str) -> bytes:
        """The bytes that store an edited text, with all that was not edited as it was."""
        return (BOM_UTF8 if self.bom else b"") + text.encode("utf-8", "surrogateescape")


def decoded(file: str, data: bytes) -> Source:
    if len(data) > FILE_BYTES:
        return Source(file, "", problem=TOO_LARGE)
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        return Source(file, "", problem="it is UTF-16 or UTF-32 text; save it as UTF-8")
    # Shaders cut out of C strings often end in one NUL, which is for the language to judge.
    if b"\0" in data.rstrip(b"\0\r\n") or data.startswith(b"\0"):
        return Source(file, "", problem="it has NUL bytes, so it is binary or UTF-16; save it as UTF-8 text")
    return Source(file, data.removeprefix(BOM_UTF8).decode("utf-8", "surrogateescape"), data.startswith(BOM_UTF8))


def stamp_of(path: str) -> Stamp:
    try:
        return _stamp(os.stat(path))
    except (OSError, ValueError):
        return None


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def read_file(file: str) -> tuple[Source, Stamp]:
    stamp = None
    try:
        status = os.stat(file)
        stamp = _stamp(status)
        # Opening a pipe would wait for a writer.
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe, a socket or a device"
            return Source(file, "", problem=f"it is {kind}, not a regular file"), stamp
        if status.st_size > FILE_BYTES:
            return Source(file, "", problem=TOO_LARGE), stamp
        with open(file, "rb") as stream:
            return decoded(file, stream.read(status.st_size)), stamp
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return Source(file, "", problem="there is no such file", exists=False), stamp
    except OSError as error:
        return Source(file, "", problem=(error.strerror or str(error)).lower()), stamp


class Witness(Protocol):
    """Is told of each look at the disk."""

    def read(self, source: Source, stamp: Stamp) -> None: ...

    def watched(self, path: str, stamp: Stamp) -> None: ...


class Sources:
    """Reads each file once, until told that it changed."""

    def __init__(self) -> None:
        self.buffers: dict[str, Source] = {}
        self.witness: Witness | None = None
        self._disk: dict[str, Source] = {}
        self._characters = 0
        self._stamps: dict[str, Stamp] = {}
        self._to_poll: deque[str] = deque()

    def get(self, file: str) -> Source:
        source = self.buffers.get(file) or self._disk.get(file)
        if source is None:
            if not os.path.isabs(file):
                return Source(file, "", problem="there is no such file", exists=False)
            source, stamp = read_file(file)
            if self.witness:
                self.witness.read(source, stamp)
            self._stamps.setdefault(file, stamp)
            self._disk[file] = source
            self._characters += len(source.text)
            while self._characters > _KEPT_CHARACTERS:
                self._characters -= len(self._disk.pop(next(iter(self._disk))).text)
        return source

    def watch(self, path: str) -> None:
        """Has `changed` look at a folder or file that is not read through here."""
        if path not in self._stamps:
            self._stamps[path] = stamp_of(path)
        if self.witness:
            self.witness.watched(path, self._stamps[path])

    def known_below(self, path: str) -> list[str]:
        prefix = os.path.join(path, "")
        return [known for known in self._stamps if known.startswith(prefix)]

    def forget(self, path: str) -> None:
        self._stamps.pop(path, None)
        if source := self._disk.pop(path, None):
            self._characters -= len(source.text)

    def changed(self, limit: int | None) -> list[str]:
        """Looks at up to `limit` paths, going on where the last call stopped."""
        if limit is None or not self._to_poll:
            self._to_poll = deque(self._stamps)
        count = len(self._to_poll) if limit is None else min(limit, len(self._to_poll))
        paths = [self._to_poll.popleft() for _ in range(count)]
        return [path for path in paths if path in self._stamps and stamp_of(path) != self._stamps[path]]
