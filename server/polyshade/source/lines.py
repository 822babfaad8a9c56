"""Conversion between offsets and lines and columns, all from 0."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Literal

Encoding = Literal["utf-8", "utf-16", "utf-32"]

# Only LF, CRLF and CR end a line; str.splitlines would also break at form feeds and U+2028.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")


def _width(character: str, encoding: Encoding) -> int:
    code = ord(character)
    if encoding == "utf-8":
        return 1 + (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF)
    return 1 + (code > 0xFFFF)


class LineIndex:
    """Columns count the code units of an encoding; `utf-32` counts characters."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def starts(self) -> list[int]:
        text = self.text
        if "\r" in text:
            ended = max(text.rfind("\n"), text.rfind("\r")) + 1
            return [0, *accumulate(map(len, _LINE.findall(text, 0, ended)))]
        return [0, *accumulate([len(line) + 1 for line in text.split("\n")[:-1]])]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def line_text(self, line: int) -> str:
        """The line without its line end."""
        starts = self.starts
        end = starts[line + 1] if line + 1 < len(starts) else len(self.text)
        return self.text[starts[line] : end].rstrip("\r\n")

    def numbered(self, offset: int) -> tuple[int, int]:
        """The line and column as people count them, from 1. Unlike `position` it does not copy the line."""
        line = self.line_of(offset)
        return line + 1, offset - self.starts[line] + 1

    def position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        line = self.line_of(offset)
        before = self.text[self.starts[line] : offset]
        if encoding == "utf-32" or before.isascii():
            return line, len(before)
        return line, sum(_width(character, encoding) for character in before)

    def offset(self, line: int, column: int, encoding: Encoding = "utf-32") -> int:
        """A position past the end of its line, or of the text, means that end."""
        if line >= len(self.starts):
            return len(self.text)
        content = self.line_text(line)
        if encoding != "utf-32" and not content.isascii():
            column = bisect_right(list(accumulate(_width(character, encoding) for character in content)), column)
        return self.starts[line] + min(column, len(content))
