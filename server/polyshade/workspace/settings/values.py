"""Reads the value of one key of the settings, or says what is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, get_args

from polyshade.glsl.dialect import STAGE_NAMES, Version
from polyshade.source.diagnostic import Severity
from polyshade.source.spelling import closest
from polyshade.source.wording import listed
from polyshade.workspace.files.stage_names import stage_called
from polyshade.workspace.settings import FAILURES, Defines, catalog

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Wrong(Exception):
    def __init__(self, complaint: str, word: object = None) -> None:
        self.complaint = complaint
        self.word = word
        """The key or value to point at."""


def one_of(value: object, choices: Sequence[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    guess = closest(value, choices) if isinstance(value, str) else None
    quoted = listed([f"'{choice}'" for choice in choices])
    raise Wrong(f"'{value}' is unknown; " + (f"did you mean '{guess}'?" if guess else f"use {quoted}"), value)


def read_stage(value: object) -> str:
    meant = stage_called(value) if isinstance(value, str) else None
    if meant and meant != value:
        raise Wrong(f"'{value}' is unknown; did you mean '{meant}'?", value)
    return one_of(value, list(STAGE_NAMES))


def read_version(value: object) -> Version:
    from polyshade.glsl.preprocess.versions import judge_version

    match = re.fullmatch(r"([0-9]{1,9})(?: +(\w+))?", str(value))
    if match is None:
        raise Wrong('expected what follows "#version", such as 450 or "300 es"', value)
    version, complaint = judge_version(int(match[1]), match[2] or "")
    if complaint or version is None:
        raise Wrong((complaint or "").replace("#version ", ""), value)
    return version


def read_count(value: object) -> int:
    if type(value) is not int or value < 1:
        raise Wrong("expected a whole number above 0")
    return value


def read_strings(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        example = f', as in ["{value}"]' if isinstance(value, str) else ""
        raise Wrong(f"expected a list of strings{example}")
    return value


def read_programs(value: object) -> list[list[str]]:
    """A list of them, or a table that gives each a name."""
    programs = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(programs, list) or not all(files and isinstance(files, list) for files in programs):
        raise Wrong('expected a list of files for each program, as in [["sky.vert", "sky.frag"]]')
    return [read_strings(files) for files in programs]


def read_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Wrong("expected a table, as in { name = value }")
    return value


def read_tables(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Wrong("expected a list of tables; start each with [[overrides]]")
    return value


def read_defines(value: object) -> Defines:
    """A table, or a list in the notation of `-D`."""
    if isinstance(value, list):
        parts = [item.partition("=") for item in read_strings(value)]
        value = {name: text if equals else True for name, equals, text in parts}
    defines = []
    for name, text in read_table(value).items():
        if not re.fullmatch(r"[A-Za-z_]\w*(?:\([\w, ]*\))?", name, re.ASCII):
            raise Wrong(f"'{name}' is not a macro's name", name)
        if not isinstance(text, str | int | float) or "\n" in str(text):
            raise Wrong(f"'{name}' must be a number, true, false or a string of one line", name)
        if text is not False:
            defines.append((name, "1" if text is True else str(text)))
    return tuple(defines)


def read_codes(value: object, groups: tuple[str, ...] = ()) -> tuple[str, ...]:
    for code in read_strings(value):
        if complaint := catalog.complaint_about(code, groups):
            raise Wrong(complaint, code)
    return tuple(read_strings(value))


def ignorable(value: object) -> tuple[str, ...]:
    codes = read_codes(value)
    if fixed := FAILURES.intersection(codes):
        raise Wrong(f"'{min(fixed)}' says that a file was not checked, and is always an error", min(fixed))
    return codes


def read_severities(value: object) -> tuple[tuple[str, str], ...]:
    table = read_table(value)
    return tuple((code, one_of(table[code], get_args(Severity))) for code in ignorable(list(table)))


def read_patterns(value: object) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines([line.removeprefix("./") for line in read_strings(value)], backend="simple")
    except ValueError as error:
        raise Wrong(str(error)) from None


def read_indent(value: object) -> str:
    if value == "tab":
        return "\t"
    if type(value) is not int or not 1 <= value <= 8:
        raise Wrong('expected "tab" or a number of spaces from 1 to 8')
    return " " * value


def read_engines(value: object) -> tuple[str, ...]:
    """Whether the names are known is for the engines' catalog to say."""
    if value == "none":
        return ()
    return (value,) if isinstance(value, str) else tuple(read_strings(value))


def read_suffix(suffix: str) -> str:
    if not re.fullmatch(r"(?:\.[^./\\*\s]+)+", suffix):
        raise Wrong(f"'{suffix}' is no suffix; write it as in \".glsl\"", suffix)
    return suffix.lower()


def read_suffixes(value: object) -> tuple[tuple[str, str], ...]:
    kinds = ["glsl", "isl", *STAGE_NAMES]
    table = read_table(value)
    return tuple((read_suffix(key), "" if kind is False else one_of(kind, kinds)) for key, kind in table.items())
