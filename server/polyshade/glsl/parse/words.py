"""The tokens of a broken item."""

from collections.abc import Sequence
from typing import NamedTuple

from polyshade.glsl.parse.eliding import without
from polyshade.glsl.preprocess.tokens import TOKEN

STATEMENT_KEYWORDS = frozenset(
    ["if", "else", "for", "while", "do", "switch", "case", "default", "return", "break", "continue", "discard"]
)
KEYWORDS = STATEMENT_KEYWORDS | {"struct", "true", "false", "const", "in", "out", "inout", "uniform"}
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
