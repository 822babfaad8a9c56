"""Parses one top-level item, mending it first if it is broken."""

from collections.abc import Sequence

from tree_sitter import Node

from polyshade.glsl.findings import Finding
from polyshade.glsl.parse.eliding import LONG, Stretch, sound_stretches, without
from polyshade.glsl.parse.nesting import check_nesting
from polyshade.glsl.parse.probing import parse_sound, parse_unless_garbled
from polyshade.source.change import change_between
from polyshade.source.records import NamedTuple
from polyshade.syntax.parsing import Parsed


class ParsedItem(NamedTuple):
    text: str
    root: Node
    """Has no error nodes, and the offsets of the item's text; tokens that a repair inserted have no width."""
    findings: list[Finding]
    dropped: list[tuple[int, int]]
    """Ranges that the tree leaves out, since no repair was found."""
    maybe_declared: list[tuple[int, str]]
    """Names that dropped or guessed text may declare, with their offsets."""
    guessed: list[tuple[int, int]]
    """Statements and headers whose repair is a guess, so that a type error in them may be a follow-on."""
    parsed: Parsed
    """The mended text and its tree, from which the next edit is parsed."""
    mended: Sequence[tuple[int, int]] = ()
    """Where text was blanked or inserted."""
    last_whole: "ParsedItem | None" = None
    """If a long stretch was dropped, an earlier version, which is a better start for the next edit."""


def parse_item(text: str, earlier: ParsedItem | None = None) -> ParsedItem:
    """Raises TooDeep. `earlier` only saves work, and never changes the result."""
    check_nesting(text)
    earlier = earlier and (earlier.last_whole or earlier)
    previous = earlier.parsed if earlier else None
    sound = _still_sound(text, earlier) if earlier and len(text) > LONG else []
    # An error shows without the sound stretches too, and tree-sitter's recovery among them is slow.
    if not sound or parse_sound(" ".join([text[start:end] for start, end in without(text, sound)])):
        parsed = parse_unless_garbled(text, previous)
        if parsed and not parsed.tree.root_node.has_error:
            return ParsedItem(text, parsed.tree.root_node, [], [], [], [], parsed)
        sound = sound_stretches(parsed.tree.root_node) if parsed else []

    from polyshade.glsl.parse.recovery import recover  # sound shaders do not pay for the import

    mending, parsed = recover(text, sound, previous)
    root = mending.in_original_offsets(parsed.tree).root_node
    is_lost = any(end - start > LONG for start, end in mending.dropped)
    doubts = mending.findings, mending.dropped, mending.maybe_declared, mending.guessed
    return ParsedItem(text, root, *doubts, parsed, mending.changes, earlier if is_lost else None)


def _still_sound(text: str, earlier: ParsedItem) -> list[Stretch]:
    """The sound stretches of the earlier text that the edit left alone, if they are much of this one."""
    start, old_end, new_end = change_between(earlier.text, text)
    stretches = sound_stretches(earlier.root, [(start, old_end), *earlier.mended])
    shift = new_end - old_end
    if sum(end - first for first, end in stretches) * 4 < len(text):
        return []
    return [(first, end) if end <= start else (first + shift, end + shift) for first, end in stretches]
