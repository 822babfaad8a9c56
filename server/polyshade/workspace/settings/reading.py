"""Reads `polyshade.toml` or `[tool.polyshade]`, and says what is wrong with it."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, get_args

from polyshade.glsl.dialect import Target
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span
from polyshade.source.spelling import closest
from polyshade.source.wording import listed
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Settings, catalog, pipelines, values
from polyshade.workspace.settings.places import NotToml, parsed, place_of
from polyshade.workspace.settings.project import Project, layered
from polyshade.workspace.settings.values import Wrong


def read_project(source: Source) -> Project | None:
    """`None` for a `pyproject.toml` that has no table of ours."""
    reader = _Reader(source)
    is_shared = os.path.basename(source.file) == "pyproject.toml"
    table: object = {}
    try:
        table = parsed(source)
    except NotToml as error:
        if is_shared and "tool.polyshade" not in source.text:
            return None
        reader.report(error.message, error.offset, error.offset)
    if source.problem:
        reader.report(f"cannot read the settings: {source.problem}", 0, 0)
    if is_shared and not reader.problems:
        tools = table.get("tool") if isinstance(table, dict) else None
        if not isinstance(tools, dict) or "polyshade" not in tools:
            return None
        table = tools["polyshade"]
    return reader.project(table)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._folder = os.path.dirname(source.file)
        self.problems: list[Diagnostic] = []
        self._keys: dict[str, Callable[[Any], object]] = {
            "stage": values.read_stage,
            "target": lambda value: values.one_of(value, get_args(Target)),
            "version": values.read_version,
            "include": lambda value: tuple(
                self._path(name, os.path.isdir, "folder") for name in values.read_strings(value)
            ),
            "defines": values.read_defines,
            "variants": lambda value: tuple(
                (name, values.read_defines(defines)) for name, defines in values.read_table(value).items()
            ),
            "programs": lambda value: tuple(
                tuple(self._path(name, os.path.isfile, "file") for name in files)
                for files in values.read_programs(value)
            ),
            "prelude": lambda value: self._path(value, os.path.isfile, "file"),
            "engine": values.read_engines,
            "preset": values.read_engines,
            "engine-files": lambda value: tuple(
                self._path(name, os.path.isfile, "file") for name in values.read_strings(value)
            ),
            "ignore-engines": lambda value: tuple(values.read_strings(value)),
            "suffixes": values.read_suffixes,
            "select": lambda value: values.read_codes(value, catalog.GROUPS),
            "ignore": values.ignorable,
            "severity": values.read_severities,
            "max-loop-iterations": values.read_count,
            **pipelines.KEYS,
            "indent": values.read_indent,
            "brace-style": lambda value: values.one_of(value, ("keep", "same-line", "next-line")),
        }

    def report(self, message: str, start: int, end: int) -> None:
        self.problems.append(Diagnostic("invalid-settings", "error", message, Span(self._source.file, start, end)))

    def project(self, table: object) -> Project:
        if not isinstance(table, dict):
            self._refuse("polyshade", Wrong("expected a table"))
            table = {}
        fields = self._fields(table, {"exclude": values.read_patterns, "overrides": values.read_tables})
        exclude, overrides = fields.pop("exclude", None), []
        for override in fields.pop("overrides", ()):
            changes = self._fields(override, {"files": values.read_patterns})
            if "files" in changes:
                overrides.append((changes.pop("files"), changes))
            elif "files" not in override:
                self._refuse("overrides", Wrong("""each needs the key 'files', as in files = ["web/**"]"""))
        settings = layered(Settings(self._source.file), fields)
        return Project(self._folder, settings, tuple(overrides), exclude, tuple(self.problems))

    def _fields(self, table: dict[str, Any], more: dict[str, Callable[[Any], object]]) -> dict[str, Any]:
        keys = self._keys | more
        fields = {}
        for key, value in table.items():
            if key not in keys:
                guess = closest(key, keys)
                advice = f"did you mean '{guess}'?" if guess else f"the keys are {listed(sorted(keys), 'and')}"
                self.report(f"unknown key '{key}'; {advice}", *self._place(key, None))
                continue
            try:
                fields["engine" if key == "preset" else key.replace("-", "_")] = keys[key](value)
            except Wrong as wrong:
                self._refuse(key, wrong)
        return fields

    def _refuse(self, key: str, wrong: Wrong) -> None:
        self.report(f"wrong value for '{key}': {wrong.complaint}", *self._place(key, wrong.word))

    def _place(self, key: str, word: object) -> tuple[int, int]:
        return place_of(self._source.text, key, word, max(self._source.text.find("tool.polyshade"), 0))

    def _path(self, value: object, exists: Callable[[str], bool], kind: str) -> str:
        if not isinstance(value, str):
            raise Wrong(f"expected the path of a {kind} in quotes")
        path = os.path.normpath(os.path.join(self._folder, value))
        # A folder may be made by the build, and a prelude's absence is reported when it is read.
        if os.path.lexists(path) and not exists(path):
            raise Wrong(f"'{value}' is not a {kind}", value)
        return path
