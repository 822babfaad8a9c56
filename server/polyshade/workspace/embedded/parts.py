"""The value of a host's string expression, piece by piece, each with its place in the host."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from polyshade.source.records import NamedTuple
from polyshade.workspace.embedded.region import Quoting, Run

HOLE = "\ufffc"
"""Stands for interpolated text until a language gives each hole a filler of its own."""

PERCENT_FIELDS = re.compile(r"%%|%(?:\([^()]*\))?[-+ #0]*(?:\d+|\*)?(?:\.(?:\d+|\*))?[hlLz]*[a-zA-Z]")
BRACE_FIELDS = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}")

_LETTER_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}


class Part(NamedTuple):
    kind: Literal["verbatim", "escape", "hole", "added"]
    text: str
    start: int
    end: int
    quoting: Quoting


def hole(start: int, end: int) -> Part:
    return Part("hole", HOLE, start, end, {})


def verbatim(host: str, start: int, end: int, quoting: Quoting) -> Part:
    return Part("verbatim", host[start:end], start, end, quoting)


def escaping(quote: str, multiline: bool = False) -> dict[str, str | None]:
    """The quoting of a literal in which a backslash escapes."""
    line_ends = {} if multiline else {"\n": "\\n", "\r": "\\r"}
    return {"\\": "\\\\", quote: "\\" + quote, **line_ends}


def unescaped(sequence: str) -> str:
    """What a backslash sequence means in C, Python, JavaScript and JSON; each host's pattern picks those it has."""
    body = sequence[1:]
    if body[0] in "\r\n":
        return ""
    if body[0] in "01234567":
        return chr(int(body, 8))
    if body[0] in "xuU" and body[1:]:
        code = int(body[1:].strip("{}"), 16)
        return chr(code) if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"
    return _LETTER_ESCAPES.get(body, body)


def text_of(parts: Iterable[Part]) -> str:
    return "".join(part.text for part in parts)


def sliced(parts: list[Part], start: int, end: int) -> list[Part]:
    """The parts that give the value's characters from `start` to `end`."""
    kept, offset = [], 0
    for part in parts:
        first, last = max(start - offset, 0), min(end - offset, len(part.text))
        if first < last:
            kept.append(_cut(part, first, last))
        offset += len(part.text)
    return kept


def _cut(part: Part, first: int, last: int) -> Part:
    if part.kind != "verbatim":
        return part
    return part._replace(text=part.text[first:last], start=part.start + first, end=part.start + last)


def substituted(parts: list[Part], pattern: re.Pattern[str], meaning: Callable[[str], str]) -> list[Part]:
    """Each match in the value becomes an escape with that meaning, or a hole where the meaning is `HOLE`."""
    matches = pattern.finditer(text_of(parts))
    match = next(matches, None)
    result: list[Part] = []
    offset = opened = 0
    for part in parts:
        done, size = 0, len(part.text)
        while match and match.start() < offset + size:
            if match.start() >= offset + done:
                first = match.start() - offset
                if part.kind == "verbatim":
                    result.append(_cut(part, done, first))
                opened = _cut(part, first, size).start
            if match.end() > offset + size:
                done = size
                break
            done, value = match.end() - offset, meaning(match[0])
            closed = _cut(part, 0, done).end
            result.append(Part("hole" if value == HOLE else "escape", value, opened, closed, part.quoting))
            match = next(matches, None)
        else:
            if (done == 0 or part.kind == "verbatim") and not (match and match.start() < offset):
                result.append(_cut(part, done, size))
        offset += size
    return result


def formatted(parts: list[Part], fields: re.Pattern[str]) -> list[Part]:
    """The value after `%` or `format`: a field is a hole, and a doubled `%` or brace is a single one."""
    doubled = ["%"] if fields is PERCENT_FIELDS else ["{", "}"]
    parts = [part._replace(quoting={**part.quoting, **{sign: sign * 2 for sign in doubled}}) for part in parts]
    return substituted(parts, fields, lambda field: field[0] if field in ("%%", "{{", "}}") else HOLE)


def wrapped(before: str, parts: list[Part], after: str) -> list[Part]:
    start, end = parts[0].start, parts[-1].end
    return [Part("added", before, start, start, {}), *parts, Part("added", after, end, end, {})]


def runs_of(parts: list[Part]) -> tuple[Run, ...]:
    return tuple(_runs(parts))


def _runs(parts: list[Part]) -> Iterator[Run]:
    offset = 0
    for part in parts:
        yield Run(offset, offset + len(part.text), part.start, part.end, part.kind, part.quoting)
        offset += len(part.text)
