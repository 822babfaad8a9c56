"""Asks the grammar about a few tokens at a time: whether they parse, and which is the first that cannot."""

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import LogType, Parser

from polyshade.glsl.parse.grammar import GRAMMAR
from polyshade.glsl.preprocess.tokens import TOKEN
from polyshade.syntax.parsing import Parsed

_LONG_TEXT = 4000
_SECONDS_A_CHARACTER = 1e-5
"""Many times what a text without errors takes."""


class Frame(NamedTuple):
    """What to put around some tokens to make a whole source of them, and the token that they end with."""

    before: str
    after: str
    last: str


TOP_LEVEL = Frame("", "", ";")
FUNCTION_HEADER = Frame("", "{}", "")
MEMBER = Frame("struct s{", "};", ";")
STATEMENT = Frame("void f(){", "}", ";")
LABEL = Frame("void f(){", "}", ":")
CONTROL_HEADER = Frame("void f(){", "{}}", "")
DO_TAIL = Frame("void f(){do;", "}", ";")


def parses(frame: Frame, texts: list[str]) -> bool:
    source = f"{frame.before} {' '.join(texts)} {frame.after}"
    # While one statement is typed, its neighbours are asked about again and again.
    return _parses(source) if len(source) < 500 else _parses.__wrapped__(source)


@lru_cache(maxsize=4096)
def _parses(source: str) -> bool:
    return parse_sound(source) is not None


def parse_sound(text: str, previous: Parsed | None = None) -> Parsed | None:
    """`None` if the text has a syntax error. The clock only chooses the way to that answer."""
    try:
        parsed = GRAMMAR.parse(text, previous, len(text) * _SECONDS_A_CHARACTER if len(text) > _LONG_TEXT else None)
    except TimeoutError:
        # tree-sitter's own recovery takes a time that grows with the square of the number of errors.
        texts = [token for _, token in TOKEN.findall(text.rstrip())]
        if first_offender(TOP_LEVEL, texts) < len(texts):
            return None
        parsed = GRAMMAR.parse(text, previous)
    return None if parsed.tree.root_node.has_error else parsed


def first_offender(frame: Frame, texts: list[str]) -> int:
    """The index of the first token that nothing can follow on from; `len(texts)` if they end too soon.

    A tree's error nodes show where recovery chose to resume, not where parsing failed; the parser's log shows that.
    """
    reached = 0
    failed = False

    def note(kind: LogType, message: str) -> None:
        nonlocal reached, failed
        if kind == LogType.PARSE and not failed:
            failed = message.startswith("resume version")
            if message.startswith("process version") and (row := re.search(r"row:(\d+)", message)):
                reached = max(reached, int(row[1]))

    # With a token on each line, the row after the last token taken is the index of the next.
    lines = [line.encode("ascii", "replace") + b"\n" for line in (frame.before, *map(_shortened, texts))]

    def read(_: int, point: tuple[int, int]) -> bytes:
        row, column = point
        return b"" if failed or row >= len(lines) else lines[row][column:]

    Parser(GRAMMAR.language, logger=note).parse(read)
    return min(reached, len(texts))


def _shortened(token: str) -> str:
    """The parser logs each character, and a long token parses as a short one of its kind does."""
    return token if len(token) < 200 else '""' if token[0] == '"' else token[:100]
