"""Lists the files below a folder, leaving out what git ignores and what the settings exclude."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from polyshade.workspace.files.sources import Sources

if TYPE_CHECKING:
    from polyshade.workspace.files.ignoring import IgnoreFile

    _Ignores = tuple[IgnoreFile, ...]

_SKIPPED = frozenset({"node_modules", "__pycache__", "site-packages", "venv"})


def repository_of(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


class Project(Protocol):
    @property
    def folder(self) -> str: ...

    def excludes(self, path: str, is_folder: bool) -> bool: ...


class Projects(Protocol):
    def at(self, folder: str) -> Project: ...


class Walker:
    def __init__(self, sources: Sources, projects: Projects) -> None:
        self._sources = sources
        self._projects = projects
        self._ignores: dict[str, _Ignores] = {}

    def clear(self) -> None:
        self._ignores.clear()

    def files(self, top: str) -> Iterator[str]:
        pending = [top]
        while pending:
            files, folders = self.entries(pending.pop())
            yield from files
            pending += reversed(folders)

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        """The files and the folders in a folder, sorted. Links to folders are not followed, so no walk loops."""
        self._sources.watch(folder)
        files: list[str] = []
        folders: list[str] = []
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with suppress(OSError):  # a link that leads to itself
                    if entry.is_dir(follow_symlinks=False):
                        if entry.name[0] != "." and entry.name not in _SKIPPED:
                            folders.append(entry.path)
                    elif entry.is_file() and entry.name[0] != ".":
                        files.append(entry.path)
        ignores = self._ignores_in(folder)
        project = self._projects.at(folder)
        # An excluded folder is only walked when it was named, and then its content is wanted.
        was_named = folder != project.folder and project.excludes(folder, True)

        def kept(paths: list[str], is_folder: bool) -> list[str]:
            paths = [path for path in paths if not _ignored(ignores, path, is_folder)]
            return sorted(path for path in paths if was_named or not project.excludes(path, is_folder))

        return kept(files, False), kept(folders, True)

    def reaches(self, top: str, file: str) -> bool:
        """Whether a walk of `top` lists this file."""
        folder = top
        *folders, name = os.path.relpath(file, top).split(os.sep)
        for step in folders:
            inner = os.path.join(folder, step)
            if inner not in self.entries(folder)[1]:
                return False
            folder = inner
        return os.path.join(folder, name) in self.entries(folder)[0]

    def _ignores_in(self, folder: str) -> _Ignores:
        """The ignore files in force, innermost first."""
        ignores = self._ignores.get(folder)
        if ignores is None:
            parent = os.path.dirname(folder)
            if os.path.exists(os.path.join(folder, ".git")):
                outer = self._read(folder, os.path.join(".git", "info", "exclude"))
            elif parent in self._ignores or (parent != folder and repository_of(parent)):
                outer = self._ignores_in(parent)
                # A folder that git ignores is only walked when it was named, and then its content is wanted.
                outer = () if _ignored(outer, folder, True) else outer
            else:
                outer = ()
            ignores = self._ignores[folder] = (*self._read(folder, ".gitignore"), *outer)
        return ignores

    def _read(self, folder: str, name: str) -> _Ignores:
        text = self._sources.get(os.path.join(folder, name)).text
        if not text:
            return ()
        from polyshade.workspace.files.ignoring import IgnoreFile

        return (IgnoreFile(folder, text),)


def _ignored(ignores: _Ignores, path: str, is_folder: bool) -> bool:
    for ignore in ignores:
        if (verdict := ignore.verdict(path, is_folder)) is not None:
            return verdict
    return False
