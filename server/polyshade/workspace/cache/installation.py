"""Tells one installation of polyshade from another. The version number does not change between commits."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec

from polyshade.source.installed import FOLDER
from polyshade.workspace.cache.folder import digest

_LIBRARIES = ("islpy-", "pathspec-", "tree_sitter")


def quick_mark() -> str:
    """By the sizes and times of our files, so it is new after each install."""
    statuses = [(entry.path, entry.stat()) for entry in _files(FOLDER)]
    return digest(repr((_around(), [(path, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for path, one in statuses])))


def content_mark() -> str:
    """The same after a new install of the same code, as in CI."""
    digests = []
    for entry in _files(FOLDER):
        with open(entry.path, "rb") as stream:
            digests.append((entry.path, digest(stream.read())))
    return digest(repr((_around(), digests)))


def _files(folder: str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _files(entry.path)


def _around() -> object:
    """Python, and the libraries that have a say in findings."""
    releases: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            releases.update(name for name in os.listdir(folder) if name.startswith(_LIBRARIES))
    islpy = None
    with suppress(ImportError, ValueError):
        islpy = find_spec("islpy")
    return sys.version, sorted(releases), islpy and islpy.origin
