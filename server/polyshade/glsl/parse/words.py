"""The tokens of a broken item."""

import re
from collections.abc import Sequence

from polyshade.glsl.lexing import NAME
from polyshade.glsl.parse.eliding import without
from polyshade.glsl.preprocess.tokens import TOKEN
from polyshade.source.records import NamedTuple

STATEMENT_KEYWORDS = frozenset(
    ["if", "else", "for", "while", "do", "switch", "case", "default", "return", "break", "continue", "discard"]
)
KEYWORDS = STATEMENT_KEYWORDS | {"struct", "true", "false", "const", "in", "out", "inout", "uniform"}
_REACH = 20_000
CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Word(NamedTuple):
    text: str
    start: int
    end: int
    starts_line: bool

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier() and self.text not in KEYWORDS


def words_of(text: str, skipped: Sequence[tuple[int, int]] = ()) -> list[Word]:
    return [
        Word(match[2], match.start(2), match.end(), "\n" in match[1])
        for start, end in without(text, skipped)
        for match in TOKEN.finditer(text, start, end)
    ]


def names_at_the_ends(text: str, start: int, end: int) -> list[re.Match[str]]:
    """All the names of a short stretch. The middle of a very long one is a list of values, which declares none."""
    if end - start <= 2 * _REACH or text.find(";", start + _REACH, end - _REACH) >= 0:
        return [*NAME.finditer(text, start, end)]
    return [*NAME.finditer(text, start, start + _REACH), *NAME.finditer(text, end - _REACH, end)]


def open_brackets(texts: list[str], closers: dict[str, str] = CLOSERS) -> list[str]:
    """The closers that these tokens still lack, innermost first."""
    wanted: list[str] = []
    for text in texts:
        if text in closers:
            wanted.append(closers[text])
        elif wanted and text == wanted[-1]:
            wanted.pop()
    return wanted[::-1]


def shown(text: str) -> str:
    """A token as a message quotes it."""
    return "'{'" if text.startswith("{") else f"'{text[:40]}'"
