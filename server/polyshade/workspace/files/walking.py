"""Lists the files below a folder, leaving out what git ignores and what the settings exclude."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from polyshade.workspace.files.sources import Sources
from polyshade.workspace.settings.lookup import Projects

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    _Ignores = tuple[tuple[str, GitIgnoreSpec], ...]

_SKIPPED = frozenset({"node_modules", "__pycache__", "site-packages", "venv"})


def repository_of(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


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
        if folder != project.folder and project.excludes(folder, True):
            project = project._replace(exclude=None)
        if ignores or project.exclude:
            files = [path for path in files if not (_ignored(ignores, path) or project.excludes(path, False))]
            folders = [path for path in folders if not (_ignored(ignores, path + "/") or project.excludes(path, True))]
        return sorted(files), sorted(folders)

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
                outer = () if _ignored(outer, folder + "/") else outer
            else:
                outer = ()
            ignores = self._ignores[folder] = (*self._read(folder, ".gitignore"), *outer)
        return ignores

    def _read(self, folder: str, name: str) -> _Ignores:
        lines = self._sources.get(os.path.join(folder, name)).text.splitlines()
        if not lines:
            return ()
        from pathspec import GitIgnoreSpec

        rules = GitIgnoreSpec([], backend="simple")
        for line in lines:
            with suppress(ValueError):  # git skips a pattern that is malformed
                rules += GitIgnoreSpec.from_lines([line], backend="simple")
        return ((os.path.join(folder, ""), rules),)


def _ignored(ignores: _Ignores, path: str) -> bool:
    for prefix, patterns in ignores:
        verdict = patterns.check_file(path[len(prefix) :]).include
        if verdict is not None:
            return verdict
    return False
