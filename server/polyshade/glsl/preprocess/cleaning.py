"""Joins continued lines and blanks comments, without changing the length of the text."""

import re
from typing import NamedTuple

from polyshade.glsl.preprocess.tokens import STRING

_COMMENT_OR_STRING = re.compile(rf"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|{STRING}")
_CONTINUATION = r"\\\r?\n"


class Cleaned(NamedTuple):
    text: str
    continuations: list[int]
    """Those outside comments, if the version has none."""
    open_comment: int | None


def with_line_feeds(text: str) -> str:
    """Turns each lone CR into LF."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def clean(text: str, has_continuations: bool) -> Cleaned:
    """A comment's line ends are blanked with it, since they do not end a directive."""
    open_comment = None

    def blank(match: re.Match[str]) -> str:
        nonlocal open_comment
        found = match[0]
        if found[0] == '"':
            return found
        if found[1] == "*" and not found.endswith("*/", 2):
            open_comment = match.start()
        return " " * len(found)

    if has_continuations and "\\" in text:
        text = _joined(text)
    if "/" in text:
        text = _COMMENT_OR_STRING.sub(blank, text)
    if has_continuations or "\\" not in text:
        return Cleaned(text, [], open_comment)
    continuations = [match.start() for match in re.finditer(_CONTINUATION, text)]
    # Joining may put the two characters that start a comment together.
    return Cleaned(_COMMENT_OR_STRING.sub(blank, _joined(text)), continuations, open_comment)


def _joined(text: str) -> str:
    text = re.sub(rf"(?<![^\s,;(){{}}\[\]])(?<!\\\n)(?<!\\\r\n)(?:{_CONTINUATION})+", _spaces, text)
    # What is left may be inside a token, so the rest of the word moves up and the gap goes after it.
    return re.sub(rf"{_CONTINUATION}(?:{_CONTINUATION}|\S)*+", _closed_up, text)


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _closed_up(match: re.Match[str]) -> str:
    return re.sub(_CONTINUATION, "", match[0]).ljust(len(match[0]))
