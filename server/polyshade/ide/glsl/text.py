"""Reads source text as it stands, for what the checked tree cannot tell: comments, directives, unfinished code."""

import re

from polyshade.glsl.lexing import code_of, comments, is_unclosed, without_comments
from polyshade.source.records import NamedTuple

_WORD_REST = re.compile(r"\w*", re.ASCII)
_LINE_REST = re.compile(r"[^\r\n]*")
_DIRECTIVE = re.compile(r"[\s\ufeff]*#[ \t]*(\w*)")
_LOOK_BACK = 4000


class Directive(NamedTuple):
    name: str
    start: int
    name_end: int
    end: int


def word_at(text: str, offset: int) -> tuple[int, int]:
    """The run of letters, digits and underscores that the offset is in or touches; it may be empty."""
    start = offset
    while start and text[start - 1].isascii() and (text[start - 1].isalnum() or text[start - 1] == "_"):
        start -= 1
    rest = _WORD_REST.match(text, offset)
    return start, rest.end() if rest else offset


def line_start(text: str, offset: int) -> int:
    after_feed = text.rfind("\n", 0, offset) + 1
    return max(after_feed, text.rfind("\r", after_feed, offset) + 1)


def line_end(text: str, offset: int) -> int:
    rest = _LINE_REST.match(text, offset)
    return rest.end() if rest else offset


def previous_line_end(text: str, start: int) -> int:
    """Given the start of a line other than the first."""
    return start - 2 if text.endswith("\r\n", 0, start) else start - 1


def _logical_line_start(text: str, offset: int) -> int:
    start = line_start(text, offset)
    while start and text.endswith("\\", 0, previous_line_end(text, start)):
        start = line_start(text, previous_line_end(text, start))
    return start


def _start_outside_comments(text: str, offset: int) -> int:
    """The start of this line, or of an earlier one where a block comment may reach into it."""
    start = _logical_line_start(text, offset)
    while (opening := text.rfind("/*", 0, start)) >= 0 and text.find("*/", opening + 2, start) < 0:
        start = _logical_line_start(text, opening)
    return start


def in_comment(text: str, offset: int) -> bool:
    found = [*comments(text, _start_outside_comments(text, offset), offset)]
    return bool(found) and found[-1].end() == offset and (found[-1][0].startswith("//") or is_unclosed(found[-1][0]))


def directive_at(text: str, offset: int) -> Directive | None:
    start = _logical_line_start(text, offset)
    end = line_end(text, offset)
    found = _DIRECTIVE.match(text, start, end)
    return Directive(found[1], start, found.end(), end) if found else None


def code_before(text: str, offset: int) -> str:
    """The last stretch before the offset, with comments and earlier directives blank, so that offsets still fit."""
    own = directive_at(text, offset)
    start = own.start if own else _start_outside_comments(text, max(offset - _LOOK_BACK, 0))
    return without_comments(text[start:offset]) if own else code_of(text[start:offset])


def open_bracket(code: str, end: int) -> int:
    """The innermost bracket before `end` that is not closed before it, or -1."""
    depth = 0
    for position in range(end - 1, -1, -1):
        character = code[position]
        if character in ")]}":
            depth += 1
        elif character in "([{":
            if not depth:
                return position
            depth -= 1
    return -1


def split_arguments(code: str) -> list[str]:
    """The arguments in the text after a `(`, up to its `)` or the end of the statement."""
    arguments: list[str] = []
    depth = start = 0
    for position, character in enumerate(code):
        depth += (character in "([") - (character in ")]")
        if depth < 0 or character in ";{}":
            return [*arguments, code[start:position]]
        if character == "," and not depth:
            arguments.append(code[start:position])
            start = position + 1
    return [*arguments, code[start:]]


def operand_before(code: str, end: int) -> str:
    """The postfix expression that ends at `end`: `lights[i].color` in `a + lights[i].color`."""
    position = end
    while True:
        position = len(code[:position].rstrip())
        if code.endswith((")", "]"), 0, position):
            opening = open_bracket(code, position - 1)
            if opening < 0:
                return ""
            before = code[:opening].rstrip()
            called = code[word_at(code, len(before))[0] : len(before)]
            if code[opening] == "(" and not before.endswith("]") and called in ("", "return", "else", "do", "case"):
                return code[opening:end]
            position = opening
            continue
        position = word_at(code, position)[0]
        before = code[:position].rstrip()
        if not before.endswith("."):
            return code[position:end].strip()
        position = len(before) - 1
