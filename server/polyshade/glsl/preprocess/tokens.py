"""Preprocessing tokens, and the macros that are lists of them.

Tokens are plain tuples because macros make them by the million.
"""

import re
from collections.abc import Sequence
from typing import TypeAlias

from polyshade.glsl.lexing import STRING, WORD_CHARACTERS
from polyshade.source.records import NamedTuple

Token: TypeAlias = "tuple[str, bool, int, Call | None]"
"""Text, whether white space precedes it, offset, and the call whose macro body it comes from.

The offset counts from that macro's `#`, or without a call from the start of the use that is being expanded.
"""
Call: TypeAlias = "tuple[Macro, Token, Token]"
"""A macro, and the first and last token of one use of it."""

MADE = -1
"""The offset of a token that stands nowhere: it was pasted together, or is the value of `__LINE__`."""

TOKEN = re.compile(
    r"(\s*+)([A-Za-z_]\w*|0[xX]\w*|\.?\d(?:[eE][+-]\d|[\w.])*"
    rf"|<<=|>>=|[-+*/%<>=!&|^]=|\+\+|--|<<|>>|&&|\|\||\^\^|##|\.\.\.|{STRING}|\S)",
    re.ASCII,
)
_OPERATOR_STARTS = frozenset(
    ["++", "--", "<<", ">>", "&&", "||", "^^", "//", "/*", *(first + "=" for first in "-+*/%<>=!&|^")]
)

PREDEFINED = -1
FROM_SETTINGS = -2
PINNED = -3


class Macro(NamedTuple):
    """Holds no position, so that work which used it stays true when its definition moves."""

    name: str
    serial: int
    """How many `#define` lines of this name came before; or PREDEFINED, FROM_SETTINGS or PINNED."""
    parameters: tuple[str, ...] | None
    body: list[Token]
    pastes: bool = False
    guessed: bool = False
    """Unseen text might have switched off its definition."""
    name_offset: int = 0
    size: int = 0
    refused: bool = False
    """Its `##` was reported at the definition."""

    @property
    def body_text(self) -> str:
        return "".join(spelled(self.body))


def tokenize(text: str, start: int, end: int, base: int = 0) -> list[Token]:
    """The tokens from `start` to `end`, with offsets that count from `base`."""
    tokens: list[Token] = []
    offset = start - base
    for space, word in TOKEN.findall(text[start:end].rstrip()):
        offset += len(space)
        tokens.append((word, space != "", offset, None))
        offset += len(word)
    return tokens


def would_fuse(left: str, right: str) -> bool:
    """Whether two tokens, written without a space, could be read differently."""
    last, first = left[-1:], right[:1]
    if first in WORD_CHARACTERS:
        return last in WORD_CHARACTERS or (last == "." and (first.isdigit() or left[0].isdigit()))
    if first == ".":
        return left[:1].isdigit() or (last in WORD_CHARACTERS and right[1:2].isdigit())
    return last + first in _OPERATOR_STARTS


def spelled(tokens: Sequence[Token]) -> list[str]:
    """Each token's text, after a space where it had or needs one."""
    words = []
    previous = ""
    for text, space, _, _ in tokens:
        words.append(" " + text if previous and (space or would_fuse(previous, text)) else text)
        previous = text
    return words


def written_extent(token: Token) -> tuple[int, int]:
    """The part of the use that a token stems from: itself, or the macro call written there that made it."""
    first = last = token
    while first[3] is not None:
        _, first, last = first[3]
    if last[3] is not None or last[2] < first[2]:
        last = first
    return first[2], last[2] + len(last[0])
