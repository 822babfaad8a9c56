"""Parses text with a tree-sitter grammar, so that byte offsets in the tree are character offsets in the text."""

import re
import threading
import time
from typing import Any

from tree_sitter import Language, Parser, Tree

from polyshade.source import shortfalls
from polyshade.source.change import replacements
from polyshade.source.records import NamedTuple

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CHUNK = 4096
_PATIENCE = 0.02
_SECONDS_A_SOUND_CHARACTER = 1e-6


class Garbled(Exception):
    """The text has syntax errors, and a tree of it is not worth the wait."""


class Parsed(NamedTuple):
    """Read a node's text as `text[node.start_byte : node.end_byte]`; `Node.text` and points are not kept right."""

    text: str
    tree: Tree


class Grammar:
    def __init__(self, capsule: object, stand_in: str = "\x7f") -> None:
        """`stand_in` is the one byte that the parser sees for each character outside ASCII."""
        self.language = Language(capsule)
        self._stand_in = stand_in
        self._threads = threading.local()

    def parse(self, text: str, previous: Parsed | None = None) -> Parsed:
        """Parse `text`, reusing what it shares with `previous`, which stays usable."""
        return Parsed(text, self._parser().parse(self._bytes(text), **_old_tree(text, previous)))

    def parse_within(self, seconds: float, text: str, previous: Parsed | None = None) -> Parsed | None:
        """`None` if it takes more processor time than that. Raises `Garbled` if errors slow it from the start."""
        parser, data = self._parser(), self._bytes(text)
        started = time.thread_time()
        spent = 0.0

        def read(offset: int, _: object) -> bytes:
            nonlocal spent
            spent = time.thread_time() - started
            return b"" if spent > seconds else data[offset : offset + _CHUNK]

        def gives_up(offset: int, has_error: bool) -> bool:
            return has_error and spent > _PATIENCE + offset * _SECONDS_A_SOUND_CHARACTER

        try:
            tree = parser.parse(read, progress_callback=gives_up, **_old_tree(text, previous))
        except ValueError:
            parser.reset()
            raise Garbled from None
        if spent > seconds:
            shortfalls.note()
        return None if spent > seconds else Parsed(text, tree)

    def _bytes(self, text: str) -> bytes:
        return (text if text.isascii() else _NOT_ASCII.sub(self._stand_in, text)).encode("ascii")

    def _parser(self) -> Parser:
        # A Parser refuses to be used by two threads at once.
        parser: Parser | None = getattr(self._threads, "parser", None)
        if parser is None:
            parser = self._threads.parser = Parser(self.language)
        return parser


def _old_tree(text: str, previous: Parsed | None) -> dict[str, Any]:
    """As keyword arguments, since `Parser.parse` does not take `None`."""
    if previous is None:
        return {}
    changes = replacements(previous.text, text)
    # Marking most of a tree as changed costs more than the rest of it saves.
    if sum(end - start for start, end, _ in changes) * 4 > len(previous.text) * 3:
        return {}
    edited = previous.tree.copy()
    for start, end, inserted in changes:
        first = _point_after((0, 0), previous.text, 0, start)
        old_end, new_end = (
            _point_after(first, previous.text, start, end),
            _point_after(first, inserted, 0, len(inserted)),
        )
        edited.edit(start, end, start + len(inserted), first, old_end, new_end)
    return {"old_tree": edited}


def _point_after(point: tuple[int, int], text: str, start: int, end: int) -> tuple[int, int]:
    rows = text.count("\n", start, end)
    return point[0] + rows, end - text.rfind("\n", start, end) - 1 if rows else point[1] + end - start
