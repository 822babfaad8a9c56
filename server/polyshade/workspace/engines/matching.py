"""Runs an engine's regular expressions over a text, and fills templates from their matches."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from polyshade.glsl.lexing import without_comments
from polyshade.source.cache import Cache
from polyshade.workspace.engines.model import Pattern

FIELD = r"\$\{(\w+)\}"


@lru_cache(maxsize=512)
def compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.MULTILINE | re.ASCII)


@lru_cache(maxsize=512)
def _needed(regex: str) -> str:
    """The plain text at the start of a line that each match starts with. `re` would try the pattern everywhere."""
    start = re.match(r"\^(?:\[ \\t\]\*)?([\w/!#@]+)(?![?*{])", regex)
    outside = re.sub(r"\\.|\[(?:\\.|[^]])+\]", "", regex)
    while (outer := re.sub(r"\([^()]*\)", "", outside)) != outside:
        outside = outer
    return start[1] if start and "|" not in outside else ""


def _plain(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    return text.replace("\ufeff", " ")


class Subject:
    """A text as patterns see it: with its own offsets, but every line ends in a line feed."""

    def __init__(self, written: str) -> None:
        self.written = written
        self._matches: Cache[Pattern, list[re.Match[str]]] = Cache(64)

    @cached_property
    def text(self) -> str:
        return _plain(self.written)

    @cached_property
    def code(self) -> str:
        return _plain(without_comments(self.written))

    def matches(self, pattern: Pattern) -> Iterator[re.Match[str]]:
        text = self.text if pattern.sees_comments else self.code
        return compiled(pattern.regex).finditer(text) if _needed(pattern.regex) in text else iter(())

    def all_matches(self, pattern: Pattern) -> list[re.Match[str]]:
        """Kept, since each section of a file asks again."""
        return self._matches.remember(pattern, lambda: list(self.matches(pattern)))

    def has(self, pattern: Pattern) -> bool:
        return next(self.matches(pattern), None) is not None


def conditions_hold(when: str | None, unless: str | None, codes: Sequence[str]) -> bool:
    if when and not any(map(compiled(when).search, codes)):
        return False
    return not (unless and any(map(compiled(unless).search, codes)))


def filled(template: str, values: Mapping[str, str | None]) -> str:
    return re.sub(FIELD, lambda field: values.get(field[1]) or "", template)


def trimmed(match: re.Match[str]) -> tuple[int, int]:
    """The match without the white space around it, where comments may lie."""
    start = match.end() - len(match[0].lstrip())
    return start, max(start, match.start() + len(match[0].rstrip()))
