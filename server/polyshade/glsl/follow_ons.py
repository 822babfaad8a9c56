"""Tells the findings that an earlier slip in the text explains, so that one mistake gives one diagnostic."""

from bisect import bisect_left
from collections.abc import Sequence

from polyshade.glsl.checked import Checked
from polyshade.glsl.parse.splitting import indentation_at
from polyshade.glsl.preprocess import Expansion
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.lines import LineIndex

_GARBLING = ("invalid-character", "macro-arguments", "token-paste", "unterminated-comment")
"""After these the preprocessor hands on its guess at what was meant."""


def spilled_items(expansion: Expansion, items: Sequence[tuple[int, Checked]], broken: list[int]) -> set[Checked]:
    """The rest of each function or struct that a syntax error cut short, which was read as global declarations.

    `broken` has the offsets of the items with such errors, in order.
    """
    spilled: set[Checked] = set()
    text = expansion.text
    index = 0
    for start in broken:
        margin = min(indentation_at(text, start), indentation_at(text, items[0][0]))
        index = max(index, bisect_left(items, start + 1, key=lambda placed: placed[0]))
        end = next((end for first, end in expansion.headers if first <= start < end), len(text))
        while index < len(items) and items[index][0] < end and _is_inside(text, *items[index], margin):
            spilled.add(items[index][1])
            index += 1
    return spilled


def _is_inside(text: str, start: int, item: Checked, margin: int) -> bool:
    if item.body:
        return False
    before = text[max(start - margin - 1, 0) : start]
    starts_at_margin = "\n" in before and not before.rpartition("\n")[2].strip()
    return not starts_at_margin or text[start] in "{}"


def without_explained(expansion: Expansion, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Leaves out those on a line that the preprocessor could not make sense of, and those about lost text."""
    causes = [found for found in expansion.diagnostics if found.code in _GARBLING]
    explained: tuple[str, ...] = ()
    if any(found.code == "unterminated-comment" for found in causes):
        explained = ("syntax-error", "undefined-function")
    elif any(found.code == "syntax-error" for found in diagnostics):
        explained = ("undefined-function",)
    lines = {cause.span.file: LineIndex(expansion.sources[cause.span.file]) for cause in causes}
    garbled = {(cause.span.file, lines[cause.span.file].line_of(cause.span.start)) for cause in causes}

    def is_garbled(file: str, start: int, end: int) -> bool:
        return file in lines and any((file, lines[file].line_of(offset)) in garbled for offset in (start, end))

    return [found for found in diagnostics if found.code not in explained and not is_garbled(*found.span)]
