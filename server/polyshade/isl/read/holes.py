"""How far a text with holes can be judged."""

import re
from collections.abc import Sequence

_OPERATOR_BEFORE = re.compile(r"(?:[-+*/%<]|(?<!:)=|(?<!-)>|\bmod)[\s(]*\w*\Z")
_OPERATOR_AFTER = re.compile(r"\w*[\s)]*(?:[+*/%<=>]|-(?!>)|!=|mod\b)")
_LOOK_BACK = 80


def first_doubt(text: str, holes: Sequence[tuple[int, int]]) -> int | None:
    """
    Where the first hole is that may hold more than an operand, counting the space before it. Such a hole can declare
    names or change the nesting, so nothing after it is certain.
    """
    nested = text.count('"') % 2 == 0 and all(text.count(pair[0]) == text.count(pair[1]) for pair in ("()", "[]", "{}"))
    for start, end in sorted(holes):
        is_operand = _OPERATOR_BEFORE.search(text, max(start - _LOOK_BACK, 0), start) or _OPERATOR_AFTER.match(
            text, end
        )
        if not (nested and is_operand):
            return len(text[:start].rstrip(" \t\r\n:"))
    return None
