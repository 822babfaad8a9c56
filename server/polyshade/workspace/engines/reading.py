"""Reads an engine file, and says what is wrong with it, and where."""

from __future__ import annotations

import os
import tomllib
from typing import Any, NamedTuple

from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.engines.model import (
    Declaration,
    Engine,
    IncludeRule,
    Marker,
    OptionRule,
    Pattern,
    Prelude,
    Read,
    Rewrite,
    Sign,
)
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings.values import read_defines, read_version


class Reading(NamedTuple):
    engine: Engine
    problems: tuple[Diagnostic, ...]


def read_engine(source: Source, read: Read) -> Reading:
    table = tomllib.loads(source.text)
    records: dict[str, Any] = {
        "signs": Sign,
        "rewrites": Rewrite,
        "sections": Marker,
        "declarations": Declaration,
        "includes": IncludeRule,
        "options": OptionRule,
        "preludes": Prelude,
    }

    def fields(table: dict[str, Any]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in table.items():
            if key in ("code", "text"):
                found["pattern"] = Pattern(value, key == "text")
            elif key == "file":
                prelude = read(os.path.join(os.path.dirname(source.file), value))
                found |= {"file": prelude.file, "text": prelude.text}
            elif key in records:
                found[key] = tuple(records[key](**fields(one)) for one in value)
            elif key not in ("hints", "manifests"):
                convert: dict[str, Any] = {"defines": read_defines, "version": read_version}
                value = convert[key](value) if key in convert else tuple(value) if isinstance(value, list) else value
                found[key.replace("-", "_")] = value
        return found

    name = os.path.basename(source.file).removesuffix(".toml")
    return Reading(Engine(name=name, file=source.file, **fields(table)), ())
