"""Finds the top-level items of expanded text, so that a mistake or an edit stays within one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from polyshade.glsl.lexing import STRING
from polyshade.glsl.parse.probing import parse_sound
from polyshade.source.change import change_between
from polyshade.source.records import NamedTuple

_LOOK_AHEAD = 2000
"""How far past its end the text can decide where an item ends."""
_LOOK_BEHIND = 80
_NEAR = 5000

_SPACE = re.compile(r"\s*+")
_DELIMITER = re.compile(r'[;{}"]')
_BRACE = re.compile(r'[{}"]')
_HEADER = (
    r"(?!(?:else|return|case|do)\b)(?:\w++(?:\[\w*+\])*+\s++){1,4}(?!(?:if|for|while|switch)\b)\w++\s*+\([^(){};]*+\)"
)
_HEADER_LINE = re.compile(rf"\n([ \t]*+){_HEADER}\s*+\Z")


class Split(NamedTuple):
    text: str
    starts: list[int]
    texts: list[str]
    """Without white space at either end."""
    is_cut: bool = False
    """The end of a header ended an item, so the text alone does not explain this split."""


def split(text: str, earlier: Split | None = None, headers: Sequence[tuple[int, int]] = ()) -> Split:
    """`headers` are the stretches that come from included files, in the order of their ends."""
    parts = _split(text, earlier)
    for start, end in headers:
        index = bisect_left(parts.starts, end) - 1
        if index >= 0 and parts.starts[index] >= start and _spills(text, parts.starts[index], parts.texts[index], end):
            own = _split_from(text[:end], parts.starts[index], parts.starts[:index], parts.texts[:index], None, 0)
            parts = _split_from(text, end, own.starts, own.texts, parts, end)._replace(is_cut=True)
    return parts


def _spills(text: str, start: int, item: str, header_end: int) -> bool:
    """Whether a header left this item open by mistake. It may well open a block for its includer to close."""
    if start + len(item) <= header_end:
        return False
    if text.count("{", start, header_end) > text.count("}", start, header_end):
        return item.count("{") > item.count("}")
    return parse_sound(item) is None


def _split(text: str, earlier: Split | None) -> Split:
    if earlier is None or not earlier.starts or earlier.is_cut:
        return _split_from(text, 0, [], [], None, 0)
    if text == earlier.text:
        return earlier
    start, _, new_end = change_between(earlier.text, text)
    # One more item is read again, since the next one's header may be what ended it.
    kept = max(bisect_right(earlier.starts, start - _LOOK_AHEAD) - 2, 0)
    resume = earlier.starts[kept] if kept else 0
    return _split_from(text, resume, earlier.starts[:kept], earlier.texts[:kept], earlier, new_end + _LOOK_BEHIND)


def _split_from(text: str, end: int, starts: list[int], texts: list[str], old: Split | None, unchanged: int) -> Split:
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        if old and start > unchanged:
            shift = len(text) - len(old.text)
            index = bisect_left(old.starts, start - shift)
            if old.starts[index : index + 1] == [start - shift]:
                starts += [later + shift for later in old.starts[index:]]
                texts += old.texts[index:]
                break
        end = _item_end(text, start)
        starts.append(start)
        texts.append(text[start:end].rstrip())
    return Split(text, starts, texts)


def opens_body(head: str) -> bool:
    """Whether a `{` after this start of an item opens a function's body, not members or an initializer."""
    head = head.rstrip()
    if "struct" in head and re.search(r"\bstruct(?:\s+\w+)?\Z", head):
        return False
    unclosed = head.count("(") > head.count(")") and not head.rpartition("(")[0].rstrip().endswith("layout")
    return head.endswith((")", "]]")) or unclosed


def _item_end(text: str, start: int) -> int:
    at = start
    while match := _outside_strings(_DELIMITER, text, at):
        at = match.end()
        if match[0] == "{":
            head = max(text.rfind("}", start, at), start)
            header = _HEADER_LINE.search(text, head, at - 1)
            if header and not _continues(text[start : header.start()]):
                return header.end(1)
            is_body = opens_body(text[head : at - 1])
            at, closed = _block_end(text, at, indentation_at(text, start))
            if not closed:
                return at
            if is_body:
                return _past_surplus_brace(text, start, at)
        elif match[0] == "}":
            return at
        elif match[0] == ";":
            if text.find(")", start, at) > 0 and re.match(rf"{_HEADER}\s*\n\s*\w", text[start:at]):
                return _unmatched_brace(text, at) or at  # a body without its `{`
            return at
    return len(text)


def _outside_strings(characters: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    """A search for a set of characters is ten times quicker than one for a choice of patterns."""
    while (match := characters.search(text, at, at + _NEAR) or _far(characters, text, at)) and match[0] == '"':
        string = re.compile(STRING).match(text, match.start())
        at = string.end() if string else match.end()
    return match


def _far(characters: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    """Through a long table, `find` is many times quicker again."""
    first = len(text)
    for character in characters.pattern.strip("[]"):
        if (found := text.find(character, at, first)) >= 0:
            first = found
    return characters.match(text, first)


def _continues(before: str) -> bool:
    """Whether the lines before a function's header are its qualifiers and attributes."""
    parsed = parse_sound(before + " void f(){}")
    return parsed is not None and parsed.tree.root_node.child_count == 1


def _block_end(text: str, at: int, indentation: int) -> tuple[int, bool]:
    """The end of the block whose `{` is before `at`, and whether that is its `}` and not the next function."""
    depth = 1
    while match := _outside_strings(_BRACE, text, at):
        if match[0] == "{":
            depth += 1
            stretch = max(text.rfind(";", at, match.start()), at)
            header = _HEADER_LINE.search(text, stretch, match.start())
            if header and len(header[1]) <= indentation:
                return header.end(1), False
        elif match[0] == "}":
            depth -= 1
            if depth == 0:
                return match.end(), True
        at = match.end()
    return len(text), False


def _past_surplus_brace(text: str, start: int, end: int) -> int:
    """A body that ends at an indented `}` goes on, if an unmatched `}` follows soon."""
    if text[end - 2] not in " \t" or indentation_at(text, end - 1) <= indentation_at(text, start):
        return end
    return _unmatched_brace(text, end) or end


def _unmatched_brace(text: str, start: int) -> int | None:
    near = text[start : start + _LOOK_AHEAD]
    end, closed = _block_end(near, 0, _LOOK_BEHIND)
    return start + end if closed else None


def indentation_at(text: str, offset: int) -> int:
    line = text[max(offset - _LOOK_BEHIND, 0) : offset].rpartition("\n")[2]
    return len(line) - len(line.lstrip())
