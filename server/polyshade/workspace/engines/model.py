"""An engine file as records. docs/engines.md says what each field means."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, Literal

from polyshade.glsl.dialect import Stage, Target, Version
from polyshade.source.records import NamedTuple
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Defines

SHIPPED = os.path.join(os.path.dirname(os.path.abspath(__file__)), "data", "")

SectionKind = Literal["shader", "block", "other"]
Scope = Literal["file", "section", "headers"]
Read = Callable[[str], Source]
"""The only way to users' files, so that the caller learns what a result depends on."""


class Pattern(NamedTuple):
    """It is compiled on first use."""

    regex: str
    sees_comments: bool


class Sign(NamedTuple):
    """All that is given must hold."""

    says: str
    pattern: Pattern | None = None
    lacks: str | None = None
    path: str | None = None
    manifest: str | None = None
    manifest_holds: str | None = None
    is_loose: bool = False


class Rewrite(NamedTuple):
    pattern: Pattern
    to: str = ""
    hole: str = ""
    when: str | None = None
    unless: str | None = None
    path: str | None = None


class Marker(NamedTuple):
    """Starts a section. With no pattern, the section is the whole file."""

    pattern: Pattern | None = None
    kind: SectionKind = "shader"
    stage: Stage | None = None
    defines: Defines = ()


class Prelude(NamedTuple):
    file: Source
    stages: tuple[Stage, ...] = ()
    when: str | None = None
    unless: str | None = None


class Declaration(NamedTuple):
    pattern: Pattern
    gives: str = ""
    within: str | None = None
    scope: Scope = "file"
    stages: tuple[Stage, ...] = ()


class IncludeRule(NamedTuple):
    name: str
    paths: tuple[str, ...] = ()
    hole: str = ""


class OptionRule(NamedTuple):
    pattern: Pattern
    is_on: bool = True


class Engine(NamedTuple):
    name: str = ""
    title: str = ""
    is_addition: bool = False
    is_loose: bool = False
    """It was recognised by a sign that other hosts share, which may add names and use another GLSL."""
    suffixes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    manifests: tuple[str, ...] = ()
    signs: tuple[Sign, ...] = ()
    stage: Stage | None = None
    target: Target | None = None
    version: Version | None = None
    version_when: str = ""
    entry: str = ""
    defines: Defines = ()
    open_macros: tuple[str, ...] = ()
    unseen_names: tuple[str, ...] = ()
    include_roots: tuple[str, ...] = ()
    includes: tuple[IncludeRule, ...] = ()
    includes_once: bool = False
    placeholders: tuple[str, ...] = ()
    rewrites: tuple[Rewrite, ...] = ()
    sections: tuple[Marker, ...] = ()
    shared_head: bool = False
    joins_sections: bool = False
    sections_span_includes: bool = False
    preludes: tuple[Prelude, ...] = ()
    declarations: tuple[Declaration, ...] = ()
    companion: str = ""
    programs: tuple[str, ...] = ()
    renumbers_bindings: bool = False
    never_links: bool = False
    options: tuple[OptionRule, ...] = ()


NO_ENGINE = Engine()


def combined(engines: Sequence[Engine]) -> Engine:
    """Lists add up; of the rest, the first that is given holds."""
    if len(engines) < 2:
        return engines[0] if engines else NO_ENGINE
    fields: dict[str, Any] = {}
    for name, values in zip(Engine._fields, zip(*engines, strict=True), strict=True):
        is_list = Engine._field_defaults[name] == ()
        fields[name] = sum(values, ()) if is_list else next(filter(None, values), values[0])
    return Engine(**fields)._replace(title=" with ".join(engine.title for engine in engines))
