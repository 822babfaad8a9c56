"""Reads an engine file, and says what is wrong with it, and where."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from typing import Any, get_args

from polyshade.glsl.dialect import Target
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.source.spelling import closest
from polyshade.source.wording import listed
from polyshade.workspace.engines import model
from polyshade.workspace.engines.matching import FIELD, compiled
from polyshade.workspace.engines.model import Engine, Pattern, Read
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import values
from polyshade.workspace.settings.places import NotToml, parsed, place_of
from polyshade.workspace.settings.values import Wrong

_Readers = dict[str, Callable[[Any], object]]
_FIELD_OF_KEY = {"addition": "is_addition", "loose": "is_loose", "on": "is_on"}


class Reading(NamedTuple):
    engine: Engine
    problems: tuple[Diagnostic, ...]


def read_engine(source: Source, read: Read, is_trusted: bool = False) -> Reading:
    """The patterns of a trusted file are not tried, since compiling them all takes longer than a small check."""
    reader = _Reader(source, read, is_trusted)
    return Reading(reader.engine(), tuple(reader.problems))


class _Reader:
    def __init__(self, source: Source, read: Read, is_trusted: bool) -> None:
        self._source = source
        self._read = read
        self._is_trusted = is_trusted
        self.problems: list[Diagnostic] = []

    def engine(self) -> Engine:
        table: dict[str, Any] = {}
        try:
            table = parsed(self._source)
        except NotToml as error:
            self._report(error.message, (error.offset, error.offset))
        rows = self._rows()
        readers: _Readers = {
            **dict.fromkeys(("title", "companion"), _string),
            **dict.fromkeys(("hints", "manifests"), _strings),
            **dict.fromkeys(("open-macros", "unseen-names", "include-roots", "placeholders"), self._regexes),
            **dict.fromkeys(("addition", "includes-once", "shared-head"), _flag),
            **dict.fromkeys(("joins-sections", "sections-span-includes", "renumbers-bindings", "never-links"), _flag),
            **dict.fromkeys(rows, values.read_tables),
            "suffixes": lambda value: tuple(map(values.read_suffix, values.read_strings(value))),
            "stage": values.read_stage,
            "target": lambda value: values.one_of(value, get_args(Target)),
            "version": values.read_version,
            **dict.fromkeys(("entry", "version-when"), self._regex),
            "programs": self._programs,
            "defines": values.read_defines,
        }
        fields = self._fields(table, readers, 0)
        for key in fields.keys() & rows:
            fields[key] = tuple(self._records(key, fields[key], *rows[key]))
        name = os.path.splitext(os.path.basename(self._source.file))[0]
        return Engine(**{"name": name, "title": name, **fields})

    def _rows(self) -> dict[str, tuple[Any, _Readers]]:
        """For each list of tables, its record and its keys."""
        pattern: _Readers = {"code": self._regexes, "text": self._regexes}
        condition: _Readers = {"when": self._regex, "unless": self._regex}
        stages: _Readers = {"stages": lambda value: tuple(map(values.read_stage, values.read_strings(value)))}
        sign: _Readers = {"says": _string, "manifest": _string, "loose": _flag}
        sign |= dict.fromkeys(("lacks", "path", "manifest-holds"), self._regex)
        section: _Readers = {"stage": values.read_stage, "defines": values.read_defines}
        section["kind"] = lambda value: values.one_of(value, get_args(model.SectionKind))
        declaration: _Readers = {"gives": _string, "within": self._regex}
        declaration["scope"] = lambda value: values.one_of(value, get_args(model.Scope))
        return {
            "signs": (model.Sign, pattern | sign),
            "rewrites": (model.Rewrite, pattern | condition | {"to": _string, "hole": _string, "path": self._regex}),
            "sections": (model.Marker, pattern | section),
            "preludes": (model.Prelude, condition | stages | {"file": self._prelude}),
            "declarations": (model.Declaration, pattern | stages | declaration),
            "includes": (model.IncludeRule, {"name": self._regex, "paths": _strings, "hole": _string}),
            "options": (model.OptionRule, pattern | {"on": _flag}),
        }

    def _records(self, key: str, tables: list[dict[str, Any]], record: Any, readers: _Readers) -> Iterator[object]:
        """A table with several patterns gives a record for each."""
        headers = [found.span() for found in re.finditer(rf"(?m)^[ \t]*\[\[ *{key} *\]\]", self._source.text)]
        for number, table in enumerate(tables):
            header = headers[number] if number < len(headers) else place_of(self._source.text, key)
            count = len(self.problems)
            fields = self._fields(table, readers, header[1])
            patterns = [Pattern(regex, kind == "text") for kind in ("code", "text") for regex in fields.pop(kind, ())]
            for row in [fields | {"pattern": pattern} for pattern in patterns] or [fields]:
                if len(self.problems) > count:
                    break
                if complaint := _lack(record, row) or (not self._is_trusted and _misfit(key, record(**row))):
                    self._report(f"this table of '{key}' {complaint}", header)
                else:
                    yield record(**row)

    def _fields(self, table: dict[str, Any], readers: _Readers, start: int) -> dict[str, Any]:
        fields = {}
        for key, value in table.items():
            try:
                if key in readers:
                    fields[_FIELD_OF_KEY.get(key, key.replace("-", "_"))] = readers[key](value)
                else:
                    guess = closest(key, readers)
                    advice = f"did you mean '{guess}'?" if guess else f"the keys are {listed(sorted(readers), 'and')}"
                    self._report(f"unknown key '{key}'; {advice}", place_of(self._source.text, key, None, start))
            except Wrong as wrong:
                place = place_of(self._source.text, key, wrong.word, start)
                self._report(f"wrong value for '{key}': {wrong.complaint}", place)
        return fields

    def _report(self, message: str, place: tuple[int, int]) -> None:
        self.problems.append(Diagnostic("invalid-settings", "error", message, Span(self._source.file, *place)))

    def _regex(self, value: object) -> str:
        regex = _string(value)
        if not self._is_trusted:
            try:
                # Patterns are also put inside others, where flags for the whole are refused.
                compiled(regex), compiled(f"(?:{regex})")
            except (re.error, RecursionError, OverflowError, ValueError) as error:
                raise Wrong(f"this is not a regular expression: {error}", regex) from None
        return regex

    def _regexes(self, value: object) -> tuple[str, ...]:
        return tuple(map(self._regex, [value] if isinstance(value, str) else values.read_strings(value)))

    def _programs(self, value: object) -> tuple[str, ...]:
        regexes = self._regexes(value)
        if not all("(?P<names>" in regex for regex in regexes):
            raise Wrong("each needs a group (?P<names>...)")
        return regexes

    def _prelude(self, value: object) -> Source:
        prelude = self._read(os.path.normpath(os.path.join(os.path.dirname(self._source.file), _string(value))))
        if prelude.problem:
            raise Wrong(f"cannot read '{value}': {prelude.problem}", value)
        return prelude


def _lack(record: Any, fields: dict[str, Any]) -> str | None:
    for name in record._fields:
        if name not in fields and name not in record._field_defaults:
            return "needs the key 'code' or 'text'" if name == "pattern" else f"needs the key '{name}'"
    return None


def _misfit(key: str, record: Any) -> str | None:
    """What is wrong with the keys of a table when they are taken together."""
    pattern = record.name if key == "includes" else getattr(getattr(record, "pattern", None), "regex", "")
    groups = compiled(pattern).groupindex
    templates = [getattr(record, name, "") for name in ("to", "hole", "gives")] + [*getattr(record, "paths", ())]
    used = [name for template in templates for name in re.findall(FIELD, template)]
    is_block = key == "sections" and record.kind == "block"
    if key == "options" or is_block or (key == "declarations" and not record.gives):
        used.append("name")
    if missing := [name for name in used if name not in groups]:
        return f"needs a group (?P<{missing[0]}>...) in its pattern"
    if key == "signs" and not (record.pattern or record.path or record.manifest):
        return "needs one of the keys 'code', 'text', 'path' and 'manifest'"
    return None


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise Wrong("expected a string")
    return value


def _strings(value: object) -> tuple[str, ...]:
    return tuple(values.read_strings(value))


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise Wrong("expected true or false")
    return value
