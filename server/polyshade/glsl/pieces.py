"""Parses and checks the text of one top-level item, with whatever still holds of earlier work on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from polyshade.glsl.check import functions, items
from polyshade.glsl.check.context import Context
from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.parse import ParsedItem, parse_item
from polyshade.glsl.symbols import Function
from polyshade.source.cache import Cache
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.check.runs import Runs

LONG_ITEM = 6000
"""From this many characters on, an edit checks only the statements and elements around it."""
_SHARED_CHARACTERS = 1_000_000
_MOST_READINGS = 6


class Piece(NamedTuple):
    """What one top-level text gave."""

    parsed: ParsedItem
    items: tuple[Checked, ...]
    header: str
    """The text before the body, if it is a function definition."""
    runs: Runs | None
    writes: dict[str, object]
    """Those of all its items."""

    def count_holding(self, dialect: Dialect, globals: dict[str, object]) -> int:
        """How many of its items, from the first on, hold after these globals."""
        if not self.items[0].holds_in(dialect, globals):
            return 0
        written: dict[str, object] = {}
        for count, item in enumerate(self.items):
            if count and not _holds_after(item, written, globals):
                return count
            written |= item.writes
        return len(self.items)


def _holds_after(item: Checked, written: dict[str, object], globals: dict[str, object]) -> bool:
    hidden = {name: globals[name] for name in written if name in globals}
    globals.update(written)
    holds = item.holds_in(item.dialect, globals)
    for name in written:
        if name not in hidden:
            del globals[name]
    globals.update(hidden)
    return holds


class SharedPieces:
    """Those of headers and preludes, for all the units that descend from each other."""

    def __init__(self) -> None:
        self._readings: Cache[str, tuple[Piece, ...]] = Cache(
            _SHARED_CHARACTERS, lambda key, readings: (len(key) + 20) * len(readings)
        )

    def find(self, key: str) -> tuple[Piece, ...]:
        """What the text gave in different surroundings, the latest first."""
        return self._readings.get(key) or ()

    def add(self, key: str, piece: Piece, replaced: str | None) -> None:
        if replaced is not None:
            self._readings.discard(replaced)
        self._readings.put(key, (piece, *self.find(key))[:_MOST_READINGS])


class PieceChecker:
    """For one unit, whose globals it adds to."""

    def __init__(self, globals: dict[str, object]) -> None:
        self._globals = globals
        self.checked_afresh: list[Checked] = []

    def check(
        self,
        text: str,
        marked: str,
        dialect: Dialect,
        like: Piece | None,
        holding: Sequence[Checked],
        unrolled: list[int],
    ) -> Piece:
        """`like` had this text or a similar one, and its items in `holding` are in the globals. Raises `TooDeep`."""
        parsed = (
            like.parsed if like and like.parsed.text == marked else parse_item(marked, like.parsed if like else None)
        )
        steps = items.steps(parsed)
        header = ""
        if steps[0][0] is functions.check_header:
            body_start = steps[0][1].children[-1].start_byte
            if all(finding.start >= body_start for finding in parsed.findings):
                header = text[:body_start]
        runs = _new_runs(text) if len(text) >= LONG_ITEM and not unrolled else None
        done = [*holding]
        for number, (step, syntax) in enumerate(steps[len(done) :], len(done)):
            is_header = number == 0 and header
            item = self._earlier_header(header, dialect, like) if is_header else None
            if item is None:
                item = Checked(header if is_header else text, dialect)
                context = self._context(item, step, parsed, None if is_header else runs, like.runs if like else None)
                items.check(context, parsed, step, syntax)
                if number == len(steps) - 1:
                    item.findings += parsed.findings
                self.checked_afresh.append(item)
            self._globals.update(item.writes)
            done.append(item)
        for offset in unrolled:
            _mark_unrolled(done, offset)
        writes = {name: meaning for item in done for name, meaning in item.writes.items()}
        runs = runs and runs.best_for_next_edit(like.runs if like else None, parsed)
        return Piece(parsed, tuple(done), header, runs, writes)

    def _context(
        self, item: Checked, step: items.Step | None, parsed: ParsedItem, runs: Runs | None, earlier: Runs | None
    ) -> Context:
        if runs is None:
            return Context(item, self._globals)

        from polyshade.glsl.check.runs import ReusingContext

        context = ReusingContext(item, self._globals, parsed, runs, earlier)
        if step is functions.check_body and isinstance(function := self._globals["#defining"], Function):
            context.keep_origin(function)
        return context

    def _earlier_header(self, header: str, dialect: Dialect, like: Piece | None) -> Checked | None:
        holds = like and like.header == header and like.items[0].holds_in(dialect, self._globals)
        return like.items[0] if like and holds else None


def _new_runs(text: str) -> Runs | None:
    from polyshade.glsl.check.runs import Runs, can_reuse  # short items do not pay for the import

    return Runs(text) if can_reuse(text) else None


def _mark_unrolled(checked: list[Checked], offset: int) -> None:
    loops = [loop for item in checked if item.body for loop in item.body.loops]
    following = next((loop for loop in loops if loop.start >= offset), None)
    if following and not checked[-1].text[offset : following.start].strip():
        following.unroll = True
