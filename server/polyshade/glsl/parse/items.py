"""Parses one top-level item, mending it first if it is broken."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from polyshade.glsl.findings import Finding
from polyshade.glsl.parse.nesting import check_nesting
from polyshade.glsl.parse.probing import parse_unless_garbled
from polyshade.syntax.parsing import Parsed


class ParsedItem(NamedTuple):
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


def parse_item(text: str, earlier: ParsedItem | None = None) -> ParsedItem:
    """Raises TooDeep. `earlier` only saves work, and never changes the result."""
    check_nesting(text)
    previous = earlier.parsed if earlier else None
    parsed = parse_unless_garbled(text, previous)
    if parsed and not parsed.tree.root_node.has_error:
        return ParsedItem(parsed.tree.root_node, [], [], [], [], parsed)

    from polyshade.glsl.parse.recovery import recover  # sound shaders do not pay for the import

    mending, parsed = recover(text, parsed, previous)
    root = mending.in_original_offsets(parsed.tree).root_node
    return ParsedItem(
        root, mending.findings, mending.dropped, mending.maybe_declared, mending.guessed, parsed, mending.changes
    )
