"""The words of a command, and the variables that they come from."""

from __future__ import annotations

import re
from collections.abc import Iterable

from polyshade.source.records import NamedTuple

UNKNOWN = "\0"
"""It stands on both sides of the name of a variable whose value is not known."""

_MOST_WORDS = 2000
_LONGEST_WORD = 1000


class Word(NamedTuple):
    text: str
    is_sure: bool = True
    """False if it is there only under some condition."""


class Command(NamedTuple):
    words: list[Word]
    offset: int


def unknown(name: str) -> Word:
    return Word(f"{UNKNOWN}{name}{UNKNOWN}")


class Variables:
    """Each holds a list of words. Sizes are capped, since a few lines can double a value over and over."""

    def __init__(self, reference: str) -> None:
        """The last group that `reference` matches is a variable's name."""
        self._reference = re.compile(reference)
        self._values: dict[str, list[Word]] = {}
        self.conditions = 0
        """How many `if` blocks are open."""

    def get(self, name: str) -> list[Word]:
        return self._values.get(name, [unknown(name)])

    def bind(self, name: str, words: Iterable[Word]) -> None:
        self._values[name] = list(words)[:_MOST_WORDS]

    def assign(self, name: str, words: Iterable[Word], adds: bool = False) -> None:
        old, new = self._values.get(name, []), list(words)
        if self.conditions:
            old = old if adds else [Word(word.text, word.is_sure and word in new) for word in old]
            new = [Word(word.text, False) for word in new if adds or word not in old]
        self.bind(name, old + new if adds or self.conditions else new)

    def expanded(self, text: str) -> list[Word]:
        """A list within a word gives a word for each of its items."""
        words, done = [Word("")], 0
        for match in self._reference.finditer(text):
            before, done = text[done : match.start()], match.end()
            values = self.get(match[match.lastindex or 0])[: _MOST_WORDS // len(words)] or [Word("")]
            words = [
                Word((word.text + before + value.text)[:_LONGEST_WORD], word.is_sure and value.is_sure)
                for word in words
                for value in values
            ]
        return [Word(word.text + text[done:], word.is_sure) for word in words if word.text or text[done:]]
