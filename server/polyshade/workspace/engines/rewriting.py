"""Turns an engine's own syntax into GLSL or blanks. Every character keeps its offset."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from polyshade.glsl.lexing import blank
from polyshade.source.records import NamedTuple
from polyshade.source.substrings import held_in
from polyshade.workspace.engines.matching import FIELD, Subject, compiled, conditions_hold, filled, trimmed
from polyshade.workspace.engines.model import Engine

_PLACEHOLDER_MARKS = frozenset(("@", "$", "{{", "#{", "%}", "%>", ">;", ">(", ">)", ">,", "\n[", "\r["))
"""A text with none of these is spared the search."""


class Gap(NamedTuple):
    """A place that the engine or the host fills with text which we do not see."""

    start: int
    end: int
    reason: str
    name: str = ""
    """The name that stands in for a value. With none, the place is blank, and its text may declare names."""


class Option(NamedTuple):
    """A macro that the engine lets its users set."""

    name: str
    is_on: bool
    """Whether the text defines it as it stands."""
    values: tuple[str, ...]
    """Empty for a switch."""
    offset: int


class Prepared(NamedTuple):
    file: str
    text: str
    """With the offsets and line ends of the file's own. That of a section stops where the section does."""
    gaps: tuple[Gap, ...] = ()
    options: tuple[Option, ...] = ()


def prepare(file: str, text: str, engine: Engine) -> Prepared:
    """All of a file, with its sections still in it. Placeholders are dealt with under any engine, and under none."""
    if engine.rewrites or engine.options or engine.placeholders or held_in(file, text, _PLACEHOLDER_MARKS):
        return _prepared(file, text, engine)
    return Prepared(file, text)


@lru_cache(maxsize=512)
def _prepared(file: str, text: str, engine: Engine) -> Prepared:
    from polyshade.workspace.engines import placeholders

    subject = written = Subject(text)
    options = tuple(_options(subject, engine))
    gaps = []
    for rewrite in engine.rewrites:
        if rewrite.path and not compiled(rewrite.path).search(file.replace(os.sep, "/")):
            continue
        if not conditions_hold(rewrite.when, rewrite.unless, [written.code]):
            continue
        edits = []
        for match in subject.matches(rewrite.pattern):
            start, end = trimmed(match)
            new = _laid_out(rewrite.to, match, start, subject.written[start:end])
            edits.append((start, blank(subject.written[start:end]) if new is None else new))
            if rewrite.hole or new is None:
                reason = filled(rewrite.hole, match.groupdict()) or f"{engine.title} rewrites this"
                gaps.append(Gap(start, end, reason))
        if edits:
            subject = Subject(overwritten(subject.written, edits))
    edits = []
    markers = [
        match.span() for marker in engine.sections if marker.pattern for match in subject.matches(marker.pattern)
    ]
    for place in placeholders.places(subject, engine.placeholders, markers):
        edits.append((place.start, place.text))
        gaps.append(Gap(place.start, place.start + len(place.text), place.reason, place.name))
    return Prepared(file, overwritten(subject.written, edits), tuple(sorted(gaps)), options)


def overwritten(text: str, edits: Iterable[tuple[int, str]]) -> str:
    """The edits are in order, and each covers as much as it is long."""
    pieces: list[str] = []
    done = 0
    for start, new in edits:
        pieces += text[done:start], new
        done = start + len(new)
    return "".join([*pieces, text[done:]]) if pieces else text


def _laid_out(template: str, match: re.Match[str], start: int, old: str) -> str | None:
    """Groups stay where they were if there is room, so that findings point at them. `None` if it does not fit."""
    pieces = re.split(FIELD, template)
    for keeps_places in (True, False):
        new = pieces[0]
        for group, following in zip(pieces[1::2], pieces[2::2], strict=True):
            if keeps_places and match[group]:
                # The padding goes between words, and so before a quote that opens.
                cut = new.rfind(" ") + 1
                if cut or not new:
                    new = new[:cut] + blank(old[cut : cut + max(match.start(group) - start - len(new), 0)]) + new[cut:]
            new += (match[group] or "") + following
        new += blank(old[len(new) :])
        if blank(new) == blank(old):
            return new
    return None


def _options(subject: Subject, engine: Engine) -> Iterable[Option]:
    for rule in engine.options:
        for match in subject.matches(rule.pattern):
            values = match.groupdict().get("values") or ""
            yield Option(match["name"], rule.is_on, tuple(values.split()), match.start("name"))
