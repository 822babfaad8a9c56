"""Finds the file that an `#include` names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence

from polyshade.workspace.files.sources import Source

_HEADER = re.compile(r'"([^"]+)"|<([^>]+)>|([\w./-]+\.\w+)')


def header_named(rest: str) -> tuple[str, bool] | None:
    """From what follows `#include`: the name, and whether it is in angle brackets."""
    match = _HEADER.match(rest)
    return (match[1] or match[2] or match[3], bool(match[2])) if match else None


def search_folders(including_file: str, folders: Sequence[str]) -> list[str]:
    beside = [os.path.dirname(including_file)] if os.path.isabs(including_file) else []
    return list(dict.fromkeys([*beside, *folders]))


def find_header(name: str, including_file: str, folders: Sequence[str], read: Callable[[str], Source]) -> Source | None:
    """The first that can be read; else the first that exists, whose `problem` says why it cannot."""
    unreadable = None
    for path in _candidates(name, search_folders(including_file, folders), read):
        source = read(path)
        if not source.problem:
            return source
        unreadable = unreadable or (source if source.exists else None)
    return unreadable


def _candidates(name: str, folders: list[str], read: Callable[[str], Source]) -> Iterator[str]:
    name = name.replace("\\", "/")
    if "\0" in name:
        return
    for folder in folders:
        path = os.path.join(folder, name)
        yield os.path.normpath(path)
        # `..` in a folder that was reached through a link leads elsewhere than the name suggests.
        if ".." in name:
            read(path)  # so that a change of the links on the way is noticed
            yield os.path.realpath(path)
        # The names of ARB_shading_language_include start at an include folder.
        if name.startswith("/"):
            yield os.path.normpath(folder + name)


def entries(written: str, including_file: str, folders: Sequence[str]) -> list[tuple[str, bool]]:
    """The name of each entry, and whether it is a folder, of a folder as written in an `#include`."""
    found: dict[str, bool] = {}
    for folder in search_folders(including_file, folders):
        try:
            with os.scandir(os.path.join(folder, written)) as listing:
                for entry in listing:
                    if entry.name[0] != "." and entry.path != including_file:
                        found.setdefault(entry.name, os.path.isdir(entry.path))
        except (OSError, ValueError):
            continue
    return sorted(found.items())
