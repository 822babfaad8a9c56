"""Finds the settings file that is nearest to a file."""

from __future__ import annotations

import os

from polyshade.workspace.files.sources import Sources
from polyshade.workspace.settings.project import Project

__all__ = ["SETTINGS_FILES", "Project", "Projects"]

SETTINGS_FILES = ("polyshade.toml", "pyproject.toml")


class Projects:
    def __init__(self, sources: Sources, isolated: bool) -> None:
        self._sources = sources
        self._names = () if isolated else SETTINGS_FILES
        self._by_folder: dict[str, Project] = {}

    def clear(self) -> None:
        self._by_folder.clear()

    def at(self, folder: str) -> Project:
        project = self._by_folder.get(folder)
        if project is None:
            parent = os.path.dirname(folder)
            project = self._stated_in(folder) or (self.at(parent) if parent != folder else Project())
            self._by_folder[folder] = project
        return project

    def _stated_in(self, folder: str) -> Project | None:
        for name in self._names:
            source = self._sources.get(os.path.join(folder, name))
            if source.exists if name == "polyshade.toml" else "polyshade" in source.text:
                from polyshade.workspace.settings.reading import read_project

                if project := read_project(source):
                    return project
        return None
