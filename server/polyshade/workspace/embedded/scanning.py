"""Searches and parses a host file, reusing what its last version gave wherever an edit left it alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from polyshade.source.cache import Cache, Memo, new_memo
from polyshade.source.change import Change, change_between
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

    from polyshade.syntax.parsing import Grammar, Parsed
    from polyshade.workspace.embedded.statements import Extent

Found = TypeVar("Found")

_BLOCK = 16_384
_REACH = 2_048
"""How far past its block a match may go."""
_MOST_STATEMENTS = 250
_WORD = re.compile(r"[A-Za-z_$][\w$]*")


class _Block(NamedTuple):
    start: int
    end: int
    memo: Memo
    """What searches found, relative to `start`."""


class Scan:
    def __init__(self, text: str, earlier: Scan | None = None) -> None:
        self.text = text
        self._parsed: tuple[Grammar, Parsed] | None = None
        self._statements: list[Extent] = []
        self._trees = new_memo()
        if earlier is None:
            self._blocks = _cut(0, len(text))
        else:
            change = change_between(earlier.text, text)
            self._blocks, self._parsed = _blocks_after(earlier._blocks, change, len(text)), earlier._parsed
            if earlier._parsed and earlier._statements:
                from polyshade.workspace.embedded.statements import after_change

                self._statements = after_change(earlier._statements, earlier._parsed[0], earlier.text, text, change)

    def has(self, pattern: re.Pattern[str]) -> bool:
        return any(self._each(("has", pattern), lambda start, end: any(self._within(pattern, start, end))))

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        def starts(start: int, end: int) -> list[int]:
            return [match.start() - start for match in self._within(pattern, start, end)]

        for block, offsets in zip(self._blocks, self._each(("matches", pattern), starts), strict=True):
            yield from filter(None, (pattern.match(self.text, block.start + offset) for offset in offsets))

    def captures(self, word: str, patterns: tuple[re.Pattern[str], ...]) -> bool:
        """Whether the word is in the first group of some match."""

        def words(start: int, end: int) -> frozenset[str]:
            groups = [match[1] for pattern in patterns for match in self._within(pattern, start, end)]
            return frozenset(chain.from_iterable(map(_WORD.findall, groups)))

        return any(word in found for found in self._each(patterns, words))

    def root(self, grammar: Grammar) -> Node:
        root: Node = self._trees.remember(grammar, lambda: self._parse(grammar))
        return root

    def root_near(self, grammar: Grammar, offset: int) -> Node:
        """A tree with at least the statement at the offset, for a language whose long strings are JavaScript's."""
        from polyshade.workspace.embedded.statements import extent_around, parsed_alone

        if self._trees.peek(grammar) is None:
            extent = next(((start, end) for start, end in self._statements if start <= offset < end), None)
            alone: Node | None = extent and (self._trees.get(extent) or parsed_alone(grammar, self.text, extent))
            if alone:
                self._trees.put(extent, alone)
                return alone
        root = self.root(grammar)
        extent = extent_around(root.descendant_for_byte_range(offset, offset + 1))
        if extent and extent not in self._statements and len(self._statements) < _MOST_STATEMENTS:
            self._statements.append(extent)
        return root

    def _parse(self, grammar: Grammar) -> Node:
        earlier = self._parsed[1] if self._parsed and self._parsed[0] is grammar else None
        text = re.sub(r"\r(?!\n)", "\n", self.text) if "\r" in self.text else self.text
        parsed = grammar.parse("\n" + text[1:] if text.startswith("\ufeff") else text, earlier)
        self._parsed = grammar, parsed
        return parsed.tree.root_node

    def _within(self, pattern: re.Pattern[str], start: int, end: int) -> Iterator[re.Match[str]]:
        return (match for match in pattern.finditer(self.text, start, end + _REACH) if match.start() < end)

    def _each(self, key: Hashable, search: Callable[[int, int], Found]) -> Iterator[Found]:
        for start, end, memo in self._blocks:
            known: Found | None = memo.peek(key)
            yield memo.put(key, search(start, end)) if known is None else known


def _cut(start: int, end: int) -> list[_Block]:
    count = max((end - start) // _BLOCK, 1)
    edges = [start + (end - start) * index // count for index in range(count + 1)]
    return [_Block(edges[index], edges[index + 1], new_memo()) for index in range(count)]


def _blocks_after(blocks: list[_Block], change: Change, size: int) -> list[_Block]:
    shift = change.new_end - change.old_end
    before = [block for block in blocks if block.end + _REACH < change.start]
    after = [_Block(start + shift, end + shift, memo) for start, end, memo in blocks if start > change.old_end + 1]
    return [*before, *_cut(before[-1].end if before else 0, after[0].start if after else size), *after]


# A tree takes some thirty bytes for each character.
_LATEST: Cache[str, Scan] = Cache(3_000_000, lambda _, scan: len(scan.text))


def scan_of(file: str, text: str) -> Scan:
    """Only that of a long text is kept."""
    if len(text) < 2 * _BLOCK:
        return Scan(text)
    earlier = _LATEST.get(file)
    return earlier if earlier and earlier.text is text else _LATEST.put(file, Scan(text, earlier))
