"""The comments that turn the formatter off and on."""

import re
from bisect import bisect_right

from polyshade.glsl.lexing import comments

_SWITCH = re.compile(r"/[/*]\s*(?:polyshade:\s*format-|clang-format\s+)(off|on)(?![\w-])")


class Switches:
    def __init__(self, text: str) -> None:
        self._edges: list[int] = []
        """Where formatting goes off, on, off and so on."""
        for comment in comments(text) if "format" in text else ():
            is_off = len(self._edges) % 2 == 1
            if (switch := _SWITCH.match(comment[0])) and (switch[1] == "on") == is_off:
                self._edges.append(comment.end() - 1 if is_off else comment.start() + 1)

    def allow(self, start: int, end: int) -> bool:
        """Whether the white space from `start` to `end` may change."""
        return bisect_right(self._edges, start) % 2 == 0 and bisect_right(self._edges, end) % 2 == 0
