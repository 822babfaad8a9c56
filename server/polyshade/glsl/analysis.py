"""From a text to its unit, reusing every item of earlier units whose text and surroundings are unchanged."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import compress, count
from operator import itemgetter, ne

from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import Config, Dialect, Version
from polyshade.glsl.parse import TooDeep, casts, split
from polyshade.glsl.pieces import Piece, PieceChecker, SharedPieces
from polyshade.glsl.preprocess import Expansion, Resolver, preprocess
from polyshade.glsl.unit import Unit
from polyshade.source import pacing
from polyshade.source.limits import MOST_BROKEN_ITEMS, NESTING, LimitExceeded

_ANY_VERSION = Version(460, "compatibility")
_UNROLLING = (["unroll"], ["unroll_loop_start"])


def analyse(file: str, text: str, config: Config, resolve: Resolver, earlier: Sequence[Unit] = ()) -> Unit:
    """`earlier` are units whose work may be reused, the most similar first. Raises `LimitExceeded`."""
    expansion = preprocess(file, text, config, resolve, [unit.expansion for unit in earlier])
    dialects = _dialects(config, expansion)
    previous = next((unit for unit in earlier if unit.file == file), None)
    # Shaders that start with the same header share its items.
    similar = previous or (earlier[0] if earlier and expansion.includes else None)
    parts = split(expansion.text, similar.split if similar else None, expansion.headers)
    unit = Unit(file, text, config, dialects[-1], expansion, parts, earlier[0].shared if earlier else SharedPieces())
    _Assembly(unit, earlier, previous).complete(dialects)
    return unit


def _dialects(config: Config, expansion: Expansion) -> list[Dialect]:
    """One for each entry of `extension_changes`."""
    number, profile = expansion.version or _ANY_VERSION
    open_world = config.partial or expansion.open_world
    return [
        Dialect(number, profile, config.stage, config.target, extensions, expansion.version is None, open_world)
        for _, extensions in expansion.extension_changes
    ]


class _Assembly:
    """Gives a unit its pieces, in order."""

    def __init__(self, unit: Unit, earlier: Sequence[Unit], previous: Unit | None) -> None:
        self._unit = unit
        self._earlier = earlier
        self._previous = previous
        self._former = list(previous.pieces.values()) if previous else []
        self._pieces: list[Piece] = []
        self._checker = PieceChecker(unit.globals)
        unit.checked_afresh = self._checker.checked_afresh
        self._unrolled = [one.offset for one in unit.expansion.pragmas if one.text.split()[:1] in _UNROLLING]

    def complete(self, dialects: list[Dialect]) -> None:
        unit, previous, former = self._unit, self._previous, self._former
        unit.dialects = self._dialect_of_each(dialects)
        keys = self._keys(any(casts.EXTENSION in dialect.extensions for dialect in dialects))
        first, tail = self._unchanged(keys)
        if previous:
            self._take(previous, 0, first)
            done, known = previous.before_edit if previous.before_edit[0] <= first else (0, {})
            unit.globals.update(known)
            for piece in former[done:first]:
                unit.globals.update(piece.writes)
            unit.before_edit = first, known if done == first else dict(unit.globals)
        self._go_on(keys[: len(keys) - tail])
        # While all so far has declared just what it did before the edit, the rest holds without a look.
        rest = len(former) - tail
        if previous and tail and _writes(self._pieces[first:]) == _writes(former[first:rest]):
            if len(unit.broken) + sum(index >= rest for index in previous.broken) < MOST_BROKEN_ITEMS:
                self._take(previous, rest, len(former))
                unit.globals.update(previous.globals)
        self._go_on(keys)
        unit.pieces = dict(zip(keys, self._pieces, strict=False))
        placed = zip(unit.split.starts, self._pieces, strict=False)
        unit.items = [(start, item) for start, piece in placed for item in piece.items]
        if previous:
            unit.follow(previous, keeps_order=len(keys) - first - tail <= 1)

    def _unchanged(self, keys: list[str]) -> tuple[int, int]:
        """How many pieces at the start, and how many others at the end, have their former text and dialect."""
        if self._previous is None:
            return 0, 0
        old_keys, old, new = [*self._previous.pieces], self._previous.dialects, self._unit.dialects
        first = min(_agreement(keys, old_keys), _agreement(new, old))
        if len(old_keys) < len(old):
            return first, 0
        tail = min(_agreement(keys[::-1], old_keys[::-1]), _agreement(new[::-1], old[::-1]))
        return first, min(tail, len(keys) - first, len(old_keys) - first)

    def _take(self, previous: Unit, first: int, after: int) -> None:
        shift = len(self._pieces) - first
        self._unit.broken += [index + shift for index in previous.broken if first <= index < after]
        self._pieces += self._former[first:after]

    def _go_on(self, keys: list[str]) -> None:
        for index in range(len(self._pieces), len(keys)):
            if len(self._unit.broken) >= MOST_BROKEN_ITEMS:
                return
            piece = self._piece(keys[index], index)
            self._pieces.append(piece)
            if piece.parsed.findings:
                self._unit.broken.append(index)

    def _dialect_of_each(self, dialects: list[Dialect]) -> list[Dialect]:
        """That at the piece's end."""
        parts = self._unit.split
        changes = [offset for offset, _ in self._unit.expansion.extension_changes]
        early = bisect_left(parts.starts, changes[-1])
        ends = [start + len(text) for start, text in zip(parts.starts[:early], parts.texts, strict=False)]
        return [dialects[bisect_left(changes, end) - 1] for end in ends] + dialects[-1:] * (len(parts.starts) - early)

    def _keys(self, has_casts: bool) -> list[str]:
        """Each text as it is parsed, and after a NUL all else that tells its piece from others."""
        parts = self._unit.split
        if not has_casts and not self._unrolled and len(set(parts.texts)) == len(parts.texts):
            return parts.texts
        keys = []
        seen: dict[str, int] = {}
        for start, text, dialect in zip(parts.starts, parts.texts, self._unit.dialects, strict=True):
            key = casts.mark_casts(text) if casts.EXTENSION in dialect.extensions else text
            if self._unrolled and (marks := self._marks(start, text)):
                key += f"\0{marks}"
            # Each place needs items of its own, since an item's origin says where it is.
            number = seen[key] = seen.get(key, 0) + 1
            keys.append(key if number == 1 else f"{key}\0{number}")
        return keys

    def _marks(self, start: int, text: str) -> list[int]:
        """Where a pragma asks for unrolling."""
        first, after = (bisect_left(self._unrolled, offset) for offset in (start, start + len(text)))
        return [offset - start for offset in self._unrolled[first:after]]

    def _piece(self, key: str, index: int) -> Piece:
        unit, dialect = self._unit, self._unit.dialects[index]
        candidates = [other.pieces[key] for other in self._earlier if key in other.pieces]
        best, done = self._longest_holding(candidates, dialect)
        if not (best and len(done) == len(best.items)):
            best, done = self._longest_holding([*candidates, *unit.shared.find(key)], dialect)
        for item in done:
            unit.globals.update(item.writes)
        if best and len(done) == len(best.items):
            return best
        start, text = unit.split.starts[index], unit.split.texts[index]
        pacing.step(len(text))
        edited = best or self._edited(index)
        try:
            piece = self._checker.check(text, key.partition("\0")[0], dialect, edited, done, self._marks(start, text))
        except TooDeep as error:
            span = unit.expansion.locate(start + error.offset, start + error.offset + 1).span
            raise LimitExceeded(f"this is nested more than {NESTING} deep", span) from None
        placed = unit.expansion.placed
        if placed[bisect_right(placed, start, key=itemgetter(3)) - 1].visit.file != unit.file:
            is_typed = not best and self._previous and self._previous.config == unit.config
            unit.shared.add(key, piece, edited.parsed.text if edited and is_typed else None)
        return piece

    def _longest_holding(self, candidates: list[Piece], dialect: Dialect) -> tuple[Piece | None, tuple[Checked, ...]]:
        best, most = next(iter(candidates), None), 0
        for piece in candidates:
            holding = piece.count_holding(dialect, self._unit.globals)
            if holding > most:
                best, most = piece, holding
                if holding == len(piece.items):
                    break
        return best, best.items[:most] if best else ()

    def _edited(self, index: int) -> Piece | None:
        """What a piece probably was before an edit: that at its offset, or else that as far from the end."""
        if self._previous is None:
            return None
        starts, start = self._previous.split.starts, self._unit.split.starts[index]
        at = bisect_left(starts, start)
        if starts[at : at + 1] != [start]:
            at = index + len(starts) - len(self._unit.split.starts)
        return self._former[at] if 0 <= at < len(self._former) else None


def _agreement(first: Sequence[object], second: Sequence[object]) -> int:
    """How many at the start are equal."""
    return next(compress(count(), map(ne, first, second)), min(len(first), len(second)))


def _writes(pieces: list[Piece]) -> list[dict[str, object]]:
    return [piece.writes for piece in pieces]
