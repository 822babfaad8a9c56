"""Finds where things stand in a TOML text, since tomllib keeps no positions."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from polyshade.workspace.files.sources import Source


class NotToml(Exception):
    def __init__(self, message: str, offset: int) -> None:
        self.message = message
        self.offset = offset


def parsed(source: Source) -> dict[str, Any]:
    try:
        return tomllib.loads(source.text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        place = re.search(r" \(at line (\d+), column (\d+)\)$", str(error))
        offset = source.lines.offset(int(place[1]) - 1, int(place[2]) - 1) if place else len(source.text)
        raise NotToml(f"this is not valid TOML: {str(error).partition(' (at ')[0]}", offset) from None


def place_of(text: str, key: str, word: object = None, start: int = 0) -> tuple[int, int]:
    """The first use of a key from `start` on, or of the word after it."""
    text = re.sub(r"(?m)^[ \t]*#.*", lambda comment: " " * len(comment[0]), text)
    found = re.compile(rf"""(?<![\w-]){re.escape(key)}(?=["']?\s*[=.\]])""").search(text, start)
    if found and word is not None:
        found = re.compile(rf"(?<![\w-]){re.escape(str(word))}(?![\w-])").search(text, found.end()) or found
    return found.span() if found else (start, start)
