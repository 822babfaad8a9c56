"""Syntax errors that a macro from unseen text would explain, as in `uniform PRECISION float x;`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from polyshade.glsl.lexing import without_comments
from polyshade.source.diagnostic import Diagnostic

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_CAPITALS = r"\b(_*[A-Z][A-Z0-9_]+)\b"
# Where no value can stand: before a word or a brace, or as all of a line.
_PLACES = (
    rf"{_CAPITALS}(?=(?:\([^;{{}}]*\))?\s*[A-Za-z_{{])",
    rf"(?m)^[ \t]*{_CAPITALS}(?=[ \t]*(?:\(.*)?$)",
)


def macros_explaining(error: Diagnostic, unit: Unit) -> list[str]:
    """The unknown names in capitals that stand near a syntax error, where only a macro can."""
    text = unit.expansion.sources.get(error.span.file, "")
    before = without_comments(text[max(error.span.start - 400, 0) : error.span.start]).replace("\r", "\n")
    after = without_comments(text[error.span.start : error.span.start + 400]).replace("\r", "\n")
    # From the start of the statement, or of the line, to the end of the line.
    start = min(max(before.rfind(mark) for mark in ";{}"), before.rstrip().rfind("\n")) + 1
    around = before[start:] + after.partition("\n")[0]
    names = {name for place in _PLACES for name in re.findall(place, around)}
    if names:
        names -= set(re.findall(r"\bstruct\s+(\w+)", unit.expansion.text))
    # A macro that is defined has left the expanded text.
    return sorted(name for name in names if re.search(rf"\b{name}\b", unit.expansion.text))
