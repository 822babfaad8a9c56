"""Parses text with a tree-sitter grammar, so that byte offsets in the tree are character offsets in the text."""

import re
import threading
from typing import NamedTuple

from tree_sitter import Language, Parser, Tree

from polyshade.source.change import change_between

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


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
        data = (text if text.isascii() else _NOT_ASCII.sub(self._stand_in, text)).encode("ascii")
        if previous is None:
            return Parsed(text, self._parser().parse(data))
        start, old_end, new_end = change_between(previous.text, text)
        edited = previous.tree.copy()
        edited.edit(
            start,
            old_end,
            new_end,
            _point(text, start),
            _point(previous.text, old_end),
            _point(text, new_end),
        )
        return Parsed(text, self._parser().parse(data, edited))

    def _parser(self) -> Parser:
        # A Parser refuses to be used by two threads at once.
        parser: Parser | None = getattr(self._threads, "parser", None)
        if parser is None:
            parser = self._threads.parser = Parser(self.language)
        return parser


def _point(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1
