"""Finds the settings file that is nearest to a file, and applies its overrides."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple

from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.files.sources import Sources
from polyshade.workspace.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SETTINGS_FILES = ("polyshade.toml", "pyproject.toml")


class Project(NamedTuple):
    """One settings file."""

    folder: str = ""
    settings: Settings = Settings()
    overrides: tuple[tuple[GitIgnoreSpec, dict[str, Any]], ...] = ()
    """Patterns, with the fields of `Settings` that they change."""
    exclude: GitIgnoreSpec | None = None
    problems: tuple[Diagnostic, ...] = ()

    def settings_for(self, file: str) -> Settings:
        settings = self.settings
        for patterns, fields in self.overrides:
            if os.path.isabs(file) and patterns.match_file(os.path.relpath(file, self.folder)):
                settings = layered(settings, fields)
        return settings

    def excludes(self, path: str, is_folder: bool) -> bool:
        return self.exclude is not None and self.exclude.match_file(
            os.path.relpath(path, self.folder) + ("/" if is_folder else "")
        )


def layered(settings: Settings, fields: dict[str, Any]) -> Settings:
    """Defines and severities are merged by name; folders and ignored codes add up; the rest is replaced."""
    merged = dict(fields)
    for key in fields.keys() & {"defines", "severity"}:
        merged[key] = tuple((dict(getattr(settings, key)) | dict(fields[key])).items())
    merged["include"] = (*fields.get("include", ()), *settings.include)
    kept = [code for code in settings.ignore if code not in fields.get("select", ())]
    merged["ignore"] = (*kept, *fields.get("ignore", ()))
    return settings._replace(**merged)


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
