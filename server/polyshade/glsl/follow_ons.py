"""Tells the findings that a syntax error explains, so that one slip gives one error."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.keywords import builtin_type
from polyshade.glsl.lexing import NAME, words
from polyshade.glsl.parse.splitting import indentation_at
from polyshade.glsl.parse.words import names_at_the_ends
from polyshade.glsl.preprocess import Expansion
from polyshade.source.cache import derived

Found = tuple[Checked, Finding]
_LONGEST_LINE = 400
_LAYOUT_CODES = ("invalid-layout", "overlapping-layout", "invalid-array")


def without_follow_ons(
    expansion: Expansion, items: Sequence[tuple[int, Checked]], starts: dict[Checked, int], found: list[Found]
) -> list[Found]:
    damage = _Damage(expansion, items, starts)
    for item, finding in found:
        if finding.code == "syntax-error":
            damage.add(item, finding)
    # Items of the same text may share a finding.
    slips = {(item, id(finding)) for item, finding in damage.slips}
    return [
        (item, finding)
        for item, finding in found
        if ((item, id(finding)) in slips if finding.code == "syntax-error" else not damage.explains(item, finding))
    ]


class _Damage:
    """What the syntax errors so far have put in doubt. Offsets are those of the expanded text."""

    def __init__(self, expansion: Expansion, items: Sequence[tuple[int, Checked]], starts: dict[Checked, int]) -> None:
        self._text = expansion.text
        self._headers = expansion.headers
        self._items = items
        self._starts = starts
        self._misread: set[Checked] = set()
        """Broken declarations and function headers."""
        self._spilled: set[Checked] = set()
        """The rest of a function or struct that was cut short, which was read as global declarations."""
        self._doubted: set[Checked] = set()
        self._lines: set[int] = set()
        self._declared: dict[tuple[Checked | None, str], int] = {}
        """Names whose declaration may have been misread, with the function of a local; and from where that holds."""
        self._mentioned: dict[str, int] = {}
        """Names that may have been meant to be declared."""
        self._nameless: list[int] = []
        """Where a declaration may have lost its name."""
        self._layout_from = len(self._text)
        self.slips: list[Found] = []
        """The syntax errors that no other explains."""

    def add(self, item: Checked, slip: Finding) -> None:
        last = self.slips[-1] if self.slips else None
        if last and self._is_stray_after(*last, item, slip):
            self.slips.pop()
        elif item in self._spilled or self._line_of(item, slip)[0] in self._lines:
            return
        if self.slips and self.slips[-1][0] is item and not (item.body or _is_balanced(item)):
            return
        self._doubt(item, slip)
        self.slips.append((item, slip))

    def _is_stray_after(self, earlier: Checked, earlier_slip: Finding, item: Checked, slip: Finding) -> bool:
        """A stray token makes the text before it end too soon, and is the better place for the error."""
        start, end = self._starts[earlier] + earlier_slip.end, self._starts[item] + slip.start
        is_next = 0 <= end - start < _LONGEST_LINE and self._text[start:end].isspace()
        return is_next and slip.end > slip.start and not NAME.match(item.text, slip.start) and bool(earlier_slip.fixes)

    def _doubt(self, item: Checked, slip: Finding) -> None:
        start = self._starts[item]
        first = after = bisect_left(self._items, start, key=itemgetter(0))
        while after < len(self._items) and self._items[after][0] == start:
            after += 1
        line_start, line_end = self._line_of(item, slip)
        self._lines.add(line_start)
        if slip.fixes and slip.fixes[0].safe:
            pass  # only a `;` at the end of the line is missing
        elif item.body and slip.start > item.text.find("{"):
            self._doubt_statement(item, line_start, line_end)
        else:
            for _, part in self._items[first:after]:
                self._doubt_declaration(part, self._misread)
        if _lacks_name(self._text[line_start:line_end]):
            self._nameless.append(line_start)
        self._doubt_spilled(start, after)

    def explains(self, item: Checked, finding: Finding) -> bool:
        at = self._starts[item] + finding.start
        line_start, line_end = self._line_of(item, finding)
        if item in self._misread or item in self._spilled or line_start in self._lines:
            return True
        if finding.code == "undefined-function" or (finding.code in _LAYOUT_CODES and at > self._layout_from):
            return True
        if finding.code not in ("unknown-name", "unknown-member"):
            about = words(self._text[line_start : max(line_end, at + min(finding.end - finding.start, _LONGEST_LINE))])
            own = _own_names(item)
            return any(self._declared.get((item if word in own else None, word), at) < at for word in about)
        name = item.text[finding.start : finding.end]
        if finding.code == "unknown-member":
            return any(name in words(other.text) for other in self._misread | self._spilled if "{" in other.text)
        if name not in self._mentioned and self._nameless and self._nameless[0] < at:
            self._mentioned[name] = self._nameless.pop(0)
        return self._mentioned.get(name, at) < at

    def _doubt_statement(self, item: Checked, start: int, end: int) -> None:
        first, after = start - self._starts[item], end - self._starts[item]
        for declared in item.declarations:
            if (place := declared.place) and first <= place.start < after:
                self._declared.setdefault((item, declared.name), start)
        self._mention(self._text[start:end], start)

    def _doubt_declaration(self, item: Checked, among: set[Checked]) -> None:
        start = self._starts[item]
        if item in self._doubted:
            return
        self._doubted.add(item)
        if item.body:
            self._mention(item.text.partition("{")[0], start)
            return
        among.add(item)
        self._mention(item.text, start)
        for declared in item.declarations:
            self._declared.setdefault((None, declared.name), start)
        if "layout" in item.text:
            self._layout_from = min(self._layout_from, start)

    def _mention(self, text: str, start: int) -> None:
        for name in names_at_the_ends(text, 0, len(text)):
            self._mentioned.setdefault(name[0], start)

    def _doubt_spilled(self, start: int, index: int) -> None:
        text, items = self._text, self._items
        margin = min(indentation_at(text, start), indentation_at(text, items[0][0]))
        end = next((end for first, end in self._headers if first <= start < end), len(text))
        while index < len(items) and items[index][0] < end and _is_inside(text, *items[index], margin):
            self._doubt_declaration(items[index][1], self._spilled)
            index += 1

    def _line_of(self, item: Checked, finding: Finding) -> tuple[int, int]:
        at = self._starts[item] + finding.start
        start = max(self._text.rfind("\n", max(at - _LONGEST_LINE, 0), at) + 1, at - _LONGEST_LINE)
        end = self._text.find("\n", at, at + _LONGEST_LINE)
        return start, end if end >= 0 else at + _LONGEST_LINE


@derived
def _is_balanced(item: Checked) -> bool:
    text = item.text
    return text.count("{") == text.count("}") and text.count("(") == text.count(")")


@derived
def _own_names(item: Checked) -> frozenset[str]:
    return frozenset(declared.name for declared in item.declarations)


def _lacks_name(line: str) -> bool:
    """Whether a type stands where one declares something, and no name follows it."""
    head = re.sub(r"layout\s*\([^()]*\)", "", line)
    for found in re.finditer(r"\b(\w++)\s*+(?!\[\w*\]\s*[\w(])(\W|\Z)", head):
        is_constructor = found[2] == "(" and re.search(r"[^\w\s]|return", head[: found.start()])
        if (
            (found[1] == "struct" or builtin_type(found[1]))
            and not is_constructor
            and (found[1], found[2]) != ("void", ")")
        ):
            return True
    return False


def _is_inside(text: str, start: int, item: Checked, margin: int) -> bool:
    if item.body:
        return False
    before = text[max(start - margin - 1, 0) : start]
    starts_at_margin = "\n" in before and not before.rpartition("\n")[2].strip()
    return not starts_at_margin or text[start] in "{}"
