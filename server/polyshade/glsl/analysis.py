"""From a text to its unit, reusing every item of earlier units whose text and surroundings are unchanged."""

from bisect import bisect_right
from collections.abc import Sequence

from polyshade.glsl.check import functions, items
from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import Config, Dialect, Version
from polyshade.glsl.nodes import Loop
from polyshade.glsl.parse import TooDeep, casts, parse_item, split
from polyshade.glsl.preprocess import Expansion, Resolver, preprocess
from polyshade.glsl.unit import Piece, Unit
from polyshade.source import pacing
from polyshade.source.limits import NESTING, LimitExceeded

_ANY_VERSION = Version(460, "compatibility")


def analyse(file: str, text: str, config: Config, resolve: Resolver, earlier: Sequence[Unit] = ()) -> Unit:
    """`earlier` are units whose work may be reused. Raises `LimitExceeded`."""
    expansion = preprocess(file, text, config, resolve, [unit.expansion for unit in earlier])
    dialects = _dialects(config, expansion)
    previous = next((unit for unit in earlier if unit.file == file), None)
    try:
        # Shaders that start with the same header share its items.
        similar = previous or (earlier[0] if earlier and expansion.includes else None)
        parts = split(expansion.text, similar.split if similar else None, expansion.headers)
    except TooDeep as error:
        raise _too_deep(expansion, error.offset) from None
    unit = Unit(file, text, config, dialects[-1], expansion, parts)
    changes = [offset for offset, _ in expansion.extension_changes]
    known: dict[str, Piece] = {}
    for other in reversed(earlier):
        known.update(other.pieces)
    if previous and len(previous.split.texts) != len(parts.texts):
        previous = None
    unrolled = [
        pragma.offset for pragma in expansion.pragmas if pragma.text.split()[:1] in (["unroll"], ["unroll_loop_start"])
    ]
    repeats: dict[str, int] = {}
    # While all so far has declared just what it did before the edit, an unchanged item holds without a look.
    former = list(previous.pieces.values()) if previous else []
    in_step = bool(former)
    globals, pieces, placed = unit.globals, unit.pieces, unit.items
    for index, (start, item_text) in enumerate(zip(parts.starts, parts.texts, strict=True)):
        end = start + len(item_text)
        dialect = dialects[-1] if end > changes[-1] else dialects[bisect_right(changes, end - 1) - 1]
        key = marked = casts.mark_casts(item_text) if casts.EXTENSION in dialect.extensions else item_text
        marks = [offset - start for offset in unrolled if start <= offset < end] if unrolled else None
        if marks:
            key += f"\0{marks}"
        if key in pieces:
            # Each place needs items of its own, since an item's origin says where it is.
            repeats[key] = repeats.get(key, 0) + 1
            key += f"\0{repeats[key]}"
        piece = known.get(key)
        is_unchanged = in_step and piece is former[index] and piece.items[0].dialect == dialect
        done: list[Checked] = []
        for item in piece.items if piece else ():
            if not (is_unchanged or item.holds_in(dialect, globals)):
                break
            globals.update(item.writes)
            done.append(item)
        if piece is None or len(done) < len(piece.items):
            pacing.step(len(item_text))
            edited = previous.pieces.get(previous.split.texts[index]) if previous else None
            try:
                piece = _check(item_text, marked, piece, edited, done, dialect, unit, earlier)
            except TooDeep as error:
                raise _too_deep(expansion, start + error.offset) from None
            for mark in marks or ():
                _mark_unrolled(piece, mark)
        if in_step and not is_unchanged:
            in_step = [item.writes for item in piece.items] == [item.writes for item in former[index].items]
        pieces[key] = piece
        for item in piece.items:
            placed.append((start, item))
        if piece.header:
            unit.headers[piece.header] = piece.items[0]
    return unit


def _dialects(config: Config, expansion: Expansion) -> list[Dialect]:
    """One for each entry of `extension_changes`."""
    number, profile = expansion.version or _ANY_VERSION
    open_world = config.partial or expansion.open_world
    return [
        Dialect(number, profile, config.stage, config.target, extensions, expansion.version is None, open_world)
        for _, extensions in expansion.extension_changes
    ]


def _too_deep(expansion: Expansion, offset: int) -> LimitExceeded:
    return LimitExceeded(f"this is nested more than {NESTING} deep", expansion.locate(offset, offset + 1).span)


def _check(
    text: str,
    marked: str,
    stale: Piece | None,
    edited: Piece | None,
    done: list[Checked],
    dialect: Dialect,
    unit: Unit,
    earlier: Sequence[Unit],
) -> Piece:
    """`stale` has the same text, and its items in `done` still hold; `edited` is what this text was before an edit."""
    parsed = stale.parsed if stale else parse_item(marked, edited.parsed if edited else None)
    steps = items.steps(parsed)
    header = ""
    if steps[0][0] is functions.check_header:
        body_start = steps[0][1].children[-1].start_byte
        if all(finding.start >= body_start for finding in parsed.findings):
            header = text[:body_start]
    for number, (step, syntax) in enumerate(steps[len(done) :], len(done)):
        item = _earlier_header(header, dialect, unit, earlier) if number == 0 and header else None
        if item is None:
            item = items.check(header if number == 0 and header else text, parsed, step, syntax, dialect, unit.globals)
            if number == len(steps) - 1:
                item.findings += parsed.findings
            unit.checked_afresh.append(item)
        unit.globals.update(item.writes)
        done.append(item)
    return Piece(parsed, tuple(done), header)


def _earlier_header(header: str, dialect: Dialect, unit: Unit, earlier: Sequence[Unit]) -> Checked | None:
    for other in earlier:
        item = other.headers.get(header)
        if item and header not in unit.headers and item.holds_in(dialect, unit.globals):
            return item
    return None


def _mark_unrolled(piece: Piece, offset: int) -> None:
    loops: list[Loop] = [loop for item in piece.items if item.body for loop in item.body.loops]
    following = next((loop for loop in loops if loop.start >= offset), None)
    if following and not piece.items[-1].text[offset : following.start].strip():
        following.unroll = True
