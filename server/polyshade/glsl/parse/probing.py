"""Asks the grammar about a few tokens at a time: whether they parse, and which is the first that cannot."""

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import LogType, Parser

from polyshade.glsl.parse.grammar import GRAMMAR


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
    return not GRAMMAR.parse(source).tree.root_node.has_error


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
    lines = [line.encode("ascii", "replace") + b"\n" for line in (frame.before, *texts)]

    def read(_: int, point: tuple[int, int]) -> bytes:
        row, column = point
        return b"" if failed or row >= len(lines) else lines[row][column:]

    Parser(GRAMMAR.language, logger=note).parse(read)
    return min(reached, len(texts))
