"""Joins continued lines and blanks comments, without changing the length of the text."""

import re

from polyshade.glsl.lexing import CONTINUATION, comments, is_unclosed
from polyshade.source.records import NamedTuple


class Cleaned(NamedTuple):
    text: str
    continuations: list[int]
    """Those outside comments, if the version has none."""
    open_comment: int | None


def with_line_feeds(text: str) -> str:
    """Turns each lone CR into LF."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def clean(text: str, has_continuations: bool) -> Cleaned:
    if has_continuations and "\\" in text:
        text = _joined(text)
    text, open_comment = _without_comments(text)
    if has_continuations or "\\" not in text:
        return Cleaned(text, [], open_comment)
    continuations = [match.start() for match in re.finditer(CONTINUATION, text)]
    # Joining may put the two characters that start a comment together.
    text, opened_by_joining = _without_comments(_joined(text))
    return Cleaned(text, continuations, open_comment if opened_by_joining is None else opened_by_joining)


def _without_comments(text: str) -> tuple[str, int | None]:
    """A comment's line ends are blanked with it, since they do not end a directive. Also where an open one starts."""
    parts = []
    start = end = 0
    for comment in comments(text, continued=False) if "/" in text else ():
        start = comment.start()
        parts += [text[end:start], " " * len(comment[0])]
        end = comment.end()
    return "".join([*parts, text[end:]]), start if is_unclosed(text[start:end]) else None


def _joined(text: str) -> str:
    text = re.sub(rf"(?<![^\s,;(){{}}\[\]])(?<!\\\n)(?<!\\\r\n)(?:{CONTINUATION})+", _spaces, text)
    # What is left may be inside a token, so the rest of the word moves up and the gap goes after it.
    return re.sub(rf"{CONTINUATION}(?:{CONTINUATION}|\S)*+", _closed_up, text)


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _closed_up(match: re.Match[str]) -> str:
    return re.sub(CONTINUATION, "", match[0]).ljust(len(match[0]))
