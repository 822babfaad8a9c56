"""Reads `polyshade.toml` or `[tool.polyshade]`, and says what is wrong with it."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, get_args

from polyshade.glsl.dialect import STAGE_NAMES, Target, Version
from polyshade.source.diagnostic import Diagnostic, Severity
from polyshade.source.span import Span
from polyshade.source.spelling import closest
from polyshade.source.wording import listed
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import FAILURES, Defines, Preset, Settings, catalog
from polyshade.workspace.settings.lookup import Project, layered
from polyshade.workspace.stages import stage_called

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class _Wrong(Exception):
    def __init__(self, complaint: str, word: object = None) -> None:
        self.complaint = complaint
        self.word = word
        """The key or value to point at."""


def read_project(source: Source) -> Project | None:
    """`None` for a `pyproject.toml` that has no table of ours."""
    reader = _Reader(source)
    is_shared = os.path.basename(source.file) == "pyproject.toml"
    table: object = {}
    try:
        table = tomllib.loads(source.text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        if is_shared and "tool.polyshade" not in source.text:
            return None
        place = re.search(r" \(at line (\d+), column (\d+)\)$", str(error))
        offset = source.lines.offset(int(place[1]) - 1, int(place[2]) - 1) if place else len(source.text)
        reader.report(f"this is not valid TOML: {str(error).partition(' (at ')[0]}", offset, offset)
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
            "stage": _stage,
            "target": lambda value: _one_of(value, get_args(Target)),
            "version": _version,
            "include": lambda value: tuple(self._path(name, os.path.isdir, "folder") for name in _strings(value)),
            "defines": _defines,
            "variants": lambda value: tuple((name, _defines(defines)) for name, defines in _table(value).items()),
            "prelude": lambda value: self._path(value, os.path.isfile, "file"),
            "preset": lambda value: _one_of(value, get_args(Preset)),
            "select": lambda value: _codes(value, catalog.GROUPS),
            "ignore": _ignorable,
            "severity": _severities,
            "max-loop-iterations": _count,
            "brace-style": lambda value: _one_of(value, ("keep", "same-line", "next-line")),
        }

    def report(self, message: str, start: int, end: int) -> None:
        self.problems.append(Diagnostic("invalid-settings", "error", message, Span(self._source.file, start, end)))

    def project(self, table: object) -> Project:
        if not isinstance(table, dict):
            self._refuse("polyshade", _Wrong("expected a table"))
            table = {}
        fields = self._fields(table, {"exclude": _patterns, "overrides": _tables})
        exclude, overrides = fields.pop("exclude", None), []
        for override in fields.pop("overrides", ()):
            changes = self._fields(override, {"files": _patterns})
            if "files" in changes:
                overrides.append((changes.pop("files"), changes))
            elif "files" not in override:
                self._refuse("overrides", _Wrong("""each needs the key 'files', as in files = ["web/**"]"""))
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
                fields[key.replace("-", "_")] = keys[key](value)
            except _Wrong as wrong:
                self._refuse(key, wrong)
        return fields

    def _refuse(self, key: str, wrong: _Wrong) -> None:
        self.report(f"wrong value for '{key}': {wrong.complaint}", *self._place(key, wrong.word))

    def _place(self, key: str, word: object) -> tuple[int, int]:
        """tomllib keeps no positions, so this looks for the key, and after it for the word."""
        text = re.sub(r"(?m)^[ \t]*#.*", lambda comment: " " * len(comment[0]), self._source.text)
        start = max(text.find("tool.polyshade"), 0)
        found = re.compile(rf"""(?<![\w-]){re.escape(key)}(?=["']?\s*[=.\]])""").search(text, start)
        if found and word is not None:
            found = re.compile(rf"(?<![\w-]){re.escape(str(word))}(?![\w-])").search(text, found.end()) or found
        return found.span() if found else (start, start)

    def _path(self, value: object, exists: Callable[[str], bool], kind: str) -> str:
        if not isinstance(value, str):
            raise _Wrong(f"expected the path of a {kind} in quotes")
        path = os.path.normpath(os.path.join(self._folder, value))
        # A folder may be made by the build, and a prelude's absence is reported when it is read.
        if os.path.lexists(path) and not exists(path):
            raise _Wrong(f"'{value}' is not a {kind}", value)
        return path


def _one_of(value: object, choices: Sequence[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    guess = closest(value, choices) if isinstance(value, str) else None
    quoted = listed([f"'{choice}'" for choice in choices])
    raise _Wrong(f"'{value}' is unknown; " + (f"did you mean '{guess}'?" if guess else f"use {quoted}"), value)


def _stage(value: object) -> str:
    meant = stage_called(value) if isinstance(value, str) else None
    if meant and meant != value:
        raise _Wrong(f"'{value}' is unknown; did you mean '{meant}'?", value)
    return _one_of(value, list(STAGE_NAMES))


def _version(value: object) -> Version:
    from polyshade.glsl.preprocess.versions import judge_version

    match = re.fullmatch(r"([0-9]{1,9})(?: +(\w+))?", str(value))
    if match is None:
        raise _Wrong('expected what follows "#version", such as 450 or "300 es"', value)
    version, complaint = judge_version(int(match[1]), match[2] or "")
    if complaint or version is None:
        raise _Wrong((complaint or "").replace("#version ", ""), value)
    return version


def _count(value: object) -> int:
    if type(value) is not int or value < 1:
        raise _Wrong("expected a whole number above 0")
    return value


def _strings(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        example = f', as in ["{value}"]' if isinstance(value, str) else ""
        raise _Wrong(f"expected a list of strings{example}")
    return value


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _Wrong("expected a table, as in { name = value }")
    return value


def _tables(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise _Wrong("expected a list of tables; start each with [[overrides]]")
    return value


def _defines(value: object) -> Defines:
    """A table, or a list in the notation of `-D`."""
    if isinstance(value, list):
        parts = [item.partition("=") for item in _strings(value)]
        value = {name: text if equals else True for name, equals, text in parts}
    defines = []
    for name, text in _table(value).items():
        if not re.fullmatch(r"[A-Za-z_]\w*(?:\([\w, ]*\))?", name, re.ASCII):
            raise _Wrong(f"'{name}' is not a macro's name", name)
        if not isinstance(text, str | int | float) or "\n" in str(text):
            raise _Wrong(f"'{name}' must be a number, true, false or a string of one line", name)
        if text is not False:
            defines.append((name, "1" if text is True else str(text)))
    return tuple(defines)


def _codes(value: object, groups: tuple[str, ...] = ()) -> tuple[str, ...]:
    for code in _strings(value):
        if complaint := catalog.complaint_about(code, groups):
            raise _Wrong(complaint, code)
    return tuple(_strings(value))


def _ignorable(value: object) -> tuple[str, ...]:
    codes = _codes(value)
    if fixed := FAILURES.intersection(codes):
        raise _Wrong(f"'{min(fixed)}' says that a file was not checked, and is always an error", min(fixed))
    return codes


def _severities(value: object) -> tuple[tuple[str, str], ...]:
    table = _table(value)
    return tuple((code, _one_of(table[code], get_args(Severity))) for code in _ignorable(list(table)))


def _patterns(value: object) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines([line.removeprefix("./") for line in _strings(value)], backend="simple")
    except ValueError as error:
        raise _Wrong(str(error)) from None
