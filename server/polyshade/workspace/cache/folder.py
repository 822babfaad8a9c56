"""Where the cache lies, and its files: checksummed JSON, written in one step, and bounded."""

from __future__ import annotations

import json
import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from polyshade.workspace.files.listings import is_below

NAME = ".polyshade_cache"
MOST_FILES = 64
MOST_BYTES = 128 << 20
_LARGEST_FILE = 32 << 20
_PROJECT_SIGNS = ("polyshade.toml", "pyproject.toml", ".git")
_OWN_FILE = r"[0-9a-f]{32}\.findings(?:\.[0-9a-f]+)?"
_SEAL = ".polyshade_seal"
_LABELS = {
    _SEAL: "",
    ".gitignore": "# Made by polyshade.\n*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n",
}


def digest(data: str | bytes) -> str:
    return blake2b(data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data, digest_size=16).hexdigest()


def folder_for(roots: Sequence[str], paths: Sequence[str]) -> Folder | None:
    """At the top of the first path's project, or else in the first root. A lone file outside projects gets none."""
    top = _project_around(paths[0])
    if not top and roots and (len(paths) > 1 or os.path.isdir(paths[0])):
        top = roots[0]
    if stated := os.environ.get("POLYSHADE_CACHE_DIR"):
        path = os.path.abspath(stated)
        return Folder(path, any(is_below(os.path.join(path, ""), one) for one in (top, *roots) if one))
    # A link could come with the project, and lead anywhere.
    return Folder(os.path.join(top, NAME), True) if top and not os.path.islink(os.path.join(top, NAME)) else None


def _project_around(path: str) -> str | None:
    while not any(os.path.exists(os.path.join(path, sign)) for sign in _PROJECT_SIGNS):
        path, name = os.path.split(path)
        if not name:
            return None
    return path


class Folder:
    """Nothing here raises: a cache that cannot be read or written costs only time."""

    def __init__(self, path: str, is_in_project: bool) -> None:
        self.path = path
        self._is_in_project = is_in_project

    def load(self, key: str) -> Any:
        with suppress(OSError, ValueError, RecursionError):
            file = self._file(key)
            status = os.lstat(file)
            if stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_FILE:
                with open(file, "rb") as stream:
                    checksum, _, data = stream.read().partition(b"\n")
                if checksum == _checksum(file, data):
                    with suppress(OSError):
                        os.utime(file)
                    return json.loads(data)
        return None

    def save(self, key: str, content: object) -> None:
        data = json.dumps(content, separators=(",", ":")).encode()
        with suppress(OSError, ValueError):
            self._make()
            file = self._file(key)
            if len(data) < _LARGEST_FILE:
                _replace(file, _checksum(file, data) + b"\n" + data)
            else:
                os.remove(file)
            self._prune()

    def _file(self, key: str) -> str:
        # What lies in a project may have been committed, by anyone. No clone or copy has this inode and change time.
        if self._is_in_project:
            status = os.lstat(os.path.join(self.path, _SEAL))
            key += f" {status.st_ino} {status.st_ctime_ns}"
        return os.path.join(self.path, f"{digest(key)}.findings")

    def _make(self) -> None:
        os.makedirs(self.path, exist_ok=True)
        # The user may name a folder that holds other things, which git and backups must go on seeing.
        is_ours = all(name in _LABELS or re.fullmatch(_OWN_FILE, name) for name in os.listdir(self.path))
        for name in _LABELS if is_ours else [_SEAL]:
            with suppress(FileExistsError), open(os.path.join(self.path, name), "x", encoding="utf-8") as stream:
                stream.write(_LABELS[name])

    def _prune(self) -> None:
        with os.scandir(self.path) as entries:
            own = [(one.stat(follow_symlinks=False), one.path) for one in entries if re.fullmatch(_OWN_FILE, one.name)]
        total = 0
        for count, (status, file) in enumerate(sorted(own, key=lambda pair: -pair[0].st_mtime_ns)):
            total += status.st_size
            if count >= MOST_FILES or total > MOST_BYTES:
                with suppress(OSError):
                    os.remove(file)


def _checksum(file: str, data: bytes) -> bytes:
    """With the name, so that one file cannot stand in for another."""
    return digest(os.path.basename(file).encode() + data).encode()


def _replace(file: str, data: bytes) -> None:
    temporary = f"{file}.{os.urandom(6).hex()}"
    try:
        with open(temporary, "xb") as stream:
            stream.write(data)
        os.replace(temporary, file)
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary)
