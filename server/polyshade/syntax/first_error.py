"""Finds the token at which parsing fails.

A tree's error nodes show where recovery chose to resume, not where parsing failed. Only the parser's log shows that,
and its wording is no promise of tree-sitter's. So this is the one file that reads it, pyproject.toml bounds the
library's version, and tests/syntax/test_first_error.py fails if the wording changes.
"""

import re
from collections.abc import Sequence

from tree_sitter import Language, LogType, Parser

_STEP = re.compile(r"process version:.*row:(\d+)")
_FAILURE = "resume version"


def lines_taken(language: Language, lines: Sequence[str], known: int = 0) -> int:
    """
    How many of the lines, each of whole tokens, the parser takes before it meets a token that cannot follow.
    The first `known` are known to be taken. The log is slow, so their nodes are made without it, and reused.
    """
    data = [line.encode("ascii", "replace") + b"\n" for line in lines]
    last_row = 0
    failed = False

    def note(kind: LogType, message: str) -> None:
        nonlocal last_row, failed
        if kind == LogType.PARSE and not failed:
            failed = message.startswith(_FAILURE)
            if step := _STEP.match(message):
                last_row = max(last_row, int(step[1]))

    def read(_: int, point: tuple[int, int]) -> bytes:
        # An empty first row keeps "nothing taken" apart from "one line taken".
        row, column = point
        return b"\n" if row == 0 else b"" if failed or row > len(data) else data[row - 1][column:]

    if known:
        start = b"\n" + b"".join(data[:known])
        tree, end = Parser(language).parse(start), (known + 1, 0)
        tree.edit(len(start), len(start), len(start) + sum(map(len, data[known:])), end, end, (len(data) + 1, 0))
        Parser(language, logger=note).parse(read, tree)
    else:
        Parser(language, logger=note).parse(read)
    return min(last_row, len(data))
