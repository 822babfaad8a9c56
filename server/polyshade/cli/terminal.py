"""Colour, the progress bar, and text that is safe to show."""

import os
import sys
import time
from collections.abc import Callable
from typing import TextIO

Paint = Callable[[str, str], str]
"""Takes a style and a text."""

_STYLES = {"error": "1;31", "warning": "1;33", "hint": "1;36", "bold": "1", "margin": "34"}
_QUIET_SECONDS = 0.3
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def paint_for(stream: TextIO) -> Paint:
    if is_terminal(stream) and not os.environ.get("NO_COLOR"):
        return lambda style, text: f"\x1b[{_STYLES[style]}m{text}\x1b[0m"
    return lambda style, text: text


def printable(text: str) -> str:
    """One character for each: control characters and undecodable bytes from a file must not reach a terminal."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else " " if each.isspace() else "\ufffd" for each in text)


def encodable(text: str) -> str:
    """Without the lone surrogates that stand for undecodable bytes, which strict readers of JSON refuse."""
    return text.encode("utf-8", "replace").decode()


class Progress:
    """A bar on standard error, if that is a terminal and the work is long enough to want one."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._next_drawing = time.monotonic() + _QUIET_SECONDS if is_terminal(sys.stderr) else float("inf")
        self._is_drawn = False

    def __enter__(self) -> "Progress":
        return self

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() >= self._next_drawing:
            self._next_drawing = time.monotonic() + _REDRAW_SECONDS
            self._is_drawn = True
            bar = "#" * (_BAR_WIDTH * self._done // self._total)
            print(f"\r[{bar:-<{_BAR_WIDTH}}] {self._done}/{self._total} files", end="", file=sys.stderr, flush=True)

    def __exit__(self, *_: object) -> None:
        if self._is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
