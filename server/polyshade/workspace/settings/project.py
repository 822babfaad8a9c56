"""One settings file as it was read, and how its overrides apply."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from polyshade.glsl.dialect import STAGE_NAMES
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.workspace.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Project(NamedTuple):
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
        for suffix, kind in settings.suffixes:
            if kind in STAGE_NAMES and file.lower().endswith(suffix) and not settings.stage:
                settings = settings._replace(stage=kind)
        return settings

    def excludes(self, path: str, is_folder: bool) -> bool:
        return self.exclude is not None and self.exclude.match_file(
            os.path.relpath(path, self.folder) + ("/" if is_folder else "")
        )


def layered(settings: Settings, fields: dict[str, Any]) -> Settings:
    """Tables are merged by name, but for `variants`; folders and ignored codes add up; the rest is replaced."""
    merged = dict(fields)
    for key in fields.keys() & {"constants", "defines", "severity", "suffixes"}:
        merged[key] = tuple((dict(getattr(settings, key)) | dict(fields[key])).items())
    merged["include"] = (*fields.get("include", ()), *settings.include)
    kept = [code for code in settings.ignore if code not in fields.get("select", ())]
    merged["ignore"] = (*kept, *fields.get("ignore", ()))
    return settings._replace(**merged)
