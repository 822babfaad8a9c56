"""Finds comments, strings, directives and words in GLSL as it is written. Blanking keeps all offsets."""

import re
from collections.abc import Iterator

from polyshade.source.cache import Cache
from polyshade.source.records import NamedTuple

CONTINUATION = r"\\(?:\r\n?|\n)"
BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"
COMMENT = rf"//(?:[^\\\r\n]++|{CONTINUATION}|\\)*+|{BLOCK_COMMENT}"
STRING = r'"(?<!\\")(?:[^"\\\r\n]|\\[^\r\n])*+"'
"""An escaped quote starts none, or a line full of them would be scanned once for each."""
DIRECTIVE = rf'#(?:[^\\/"\r\n]++|{CONTINUATION}|{STRING}|{COMMENT}|[^\r\n])*+'
"""From a `#` to the end of its logical line, with the comments on it."""
NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")

# Each alternative starts with a plain character, which lets the search skip to the next of these.
_ASIDE = f"{COMMENT}|{STRING}"
_ASIDE_UNCONTINUED = rf"//[^\r\n]*+|{BLOCK_COMMENT}|{STRING}"
_ASIDE_OR_DIRECTIVE = f"{COMMENT}|{STRING}|{DIRECTIVE}"
_WORDS_ONLY = bytes(point if chr(point) in WORD_CHARACTERS else ord(" ") for point in range(256))
_LINE_ENDS_ONLY = bytes(point if point in b"\r\n" else ord(" ") for point in range(256))
_LONG_LEAD = 1024
_leads: Cache[tuple[int, int], int] = Cache(1024)
"""By length and hash, so that the texts are not kept."""


class DirectiveLine(NamedTuple):
    word: str
    rest: str
    """What follows the word, on one line, without comments and outer white space."""
    start: int
    """Of the `#`."""
    end: int


def comments(text: str, start: int = 0, end: int | None = None, continued: bool = True) -> Iterator[re.Match[str]]:
    """`start` must be outside comments. Unless `continued`, a backslash does not carry `//` on to the next line."""
    pattern = re.compile(_ASIDE if continued else _ASIDE_UNCONTINUED)
    for found in pattern.finditer(text, start, len(text) if end is None else end):
        if text[found.start()] == "/":
            yield found


def is_unclosed(comment: str) -> bool:
    return comment.startswith("/*") and not comment.endswith("*/", 2)


def blank(text: str) -> str:
    """Spaces for all but the line ends."""
    return text.encode("ascii", "replace").translate(_LINE_ENDS_ONLY).decode()


def blank_lead(text: str) -> int:
    """The last line end of a long run of blank lines at the start, or else 0. A section may follow a megabyte."""
    if not (text[:1].isspace() and text[:_LONG_LEAD].isspace()):
        return 0
    return _leads.remember((len(text), hash(text)), lambda: _measured_lead(text))


def _measured_lead(text: str) -> int:
    lines = re.match(r"(?: *+\r?\n)*+", text)
    return lines.end() - 1 if lines and lines.end() else 0


def without_comments(text: str) -> str:
    """With spaces for comments; their line ends stay."""
    return _blanked(_ASIDE, text) if "/" in text else text


def code_of(text: str) -> str:
    """With spaces for comments and directives; their line ends stay."""
    return _blanked(_ASIDE_OR_DIRECTIVE, text)


def _blanked(pattern: str, text: str) -> str:
    start = _first_mark(text)
    return text[:start] + re.sub(pattern, _blank_unless_string, text[start:])


def _first_mark(text: str) -> int:
    """`find` is many times quicker than a pattern."""
    first = len(text)
    for mark in '/#"\\':
        if (found := text.find(mark, 0, first)) >= 0:
            first = found
    return first


def _blank_unless_string(found: re.Match[str]) -> str:
    return found[0] if found[0][0] == '"' else blank(found[0])


def directives(text: str) -> Iterator[DirectiveLine]:
    """Those of every branch. A `#` after code on its line starts none."""
    if "#" not in text:
        return
    starts_line, end = True, blank_lead(text)
    for found in re.compile(_ASIDE_OR_DIRECTIVE).finditer(text, _first_mark(text)):
        if between := text[end : found.start()].rstrip(" \t\v\f\ufeff"):
            starts_line = between.endswith(("\n", "\r"))
        start, end = found.span()
        if starts_line and text[start] == "#":
            line = re.sub(CONTINUATION, "", found[0][1:]) if "\\" in found[0] else found[0][1:]
            line = without_comments(line).replace("\r", " ").replace("\n", " ").strip()
            word = NAME.match(line)
            size = word.end() if word else 0
            yield DirectiveLine(line[:size], line[size:].lstrip(), start, end)
        starts_line = starts_line and text[start] == "/"


def words(text: str) -> list[str]:
    """The runs of ASCII letters, digits and underscores, in order; comments count unless they were blanked."""
    return only_words(text).split()


def only_words(text: str) -> str:
    """With a space for each character that is no part of a word."""
    return text.encode("ascii", "replace").translate(_WORDS_ONLY).decode()


def is_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()


def find_word(text: str, word: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Where the word stands outside comments and strings. `start` must be outside them."""
    end = len(text) if end is None else end
    if text.find(word, start, end) >= 0:
        for found in re.compile(rf"{COMMENT}|{STRING}|\b({re.escape(word)})\b", re.ASCII).finditer(text, start, end):
            if found[1]:
                yield found.start()
