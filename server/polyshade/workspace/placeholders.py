"""Syntax errors that a macro from unseen text would explain, as in `uniform PRECISION float x;`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.clues import without_comments

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_CAPITALS = r"\b(_*[A-Z][A-Z0-9_]+)\b"
# Where no value can stand: before a word or a brace, or as all of a line.
_PLACES = (
    rf"{_CAPITALS}(?=(?:\([^;{{}}]*\))?\s*[A-Za-z_{{])",
    rf"(?m)^[ \t]*{_CAPITALS}(?=[ \t]*(?:\(.*)?$)",
)


def is_explained(error: Diagnostic, unit: Unit) -> bool:
    if error.code != "syntax-error":
        return False
    text = unit.expansion.sources.get(error.span.file, "")
    before = without_comments(text[max(error.span.start - 400, 0) : error.span.start])
    after = without_comments(text[error.span.start : error.span.start + 400])
    # From the start of the statement, or of the line, to the end of the line.
    start = min(max(before.rfind(mark) for mark in ";{}"), before.rstrip().rfind("\n")) + 1
    around = before[start:] + after.partition("\n")[0]
    names = {name for place in _PLACES for name in re.findall(place, around)}
    if names:
        names -= set(re.findall(r"\bstruct\s+(\w+)", unit.expansion.text))
    # A macro that is defined has left the expanded text.
    return any(re.search(rf"\b{name}\b", unit.expansion.text) for name in names)
