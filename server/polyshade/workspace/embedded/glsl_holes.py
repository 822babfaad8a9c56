"""Fills the holes of a shader with text that reads well, and says where the reading is a guess."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from polyshade.glsl.lexing import code_of, directives
from polyshade.workspace.embedded.parts import HOLE, Part, text_of

_LINE_OF_HOLES = re.compile(rf"(?:\A|(?<=[;{{}}]))\s*+(?:{HOLE}[ \t]*+(?:(?=[{HOLE}}}])|[\r\n]\s*+|\Z))++")
_GOES_ON = re.compile(r"(?:else|while|case|default)\b|[^\w}]")
_FILLER = "interpolated"
_WORD = re.compile(rf"(?<![\w.])[\w.]*{_FILLER}[\w.]*")
_MEMBERS = re.compile(r"\b(?:struct|uniform|buffer|in|out)\s+\w+\s*\{[^{}]*\}")


def hides_members(code: str) -> bool:
    return any(HOLE in match[0] for match in _MEMBERS.finditer(code))


def filled(parts: list[Part]) -> tuple[list[Part], str, list[tuple[int, int]]]:
    """
    A hole becomes an unknown name, which keeps the rules from judging its function. Where it stands for statements a
    `;` follows, and where it stands for global declarations it is only a space.
    """
    text = text_of(parts)
    if HOLE not in text:
        return parts, text, []
    code = code_of(text)
    alone: set[int] = set()
    for match in _LINE_OF_HOLES.finditer(code):
        if not _GOES_ON.match(code, match.end()):
            alone.update(range(*match.span()))
    result, offset, depth = [], 0, 0
    for number, part in enumerate(parts):
        filler = f"{_FILLER}{number}"
        if offset in alone:
            filler = f" {filler};" if depth > 0 else " "
        result.append(part._replace(text=filler) if part.kind == "hole" else part)
        end = offset + len(part.text)
        offset, depth = end, depth + code.count("{", offset, end) - code.count("}", offset, end)
    text = _WORD.sub(_one_name, text_of(result))
    text = re.sub(rf"#[ \t]*version\b.*{_FILLER}.*", lambda line: " " * len(line[0]), text)
    return result, text, _unsure(text)


def _one_name(word: re.Match[str]) -> str:
    """`${n}.0` and `0.${n}` are one token."""
    return re.sub(r"^\d|\.", "x", word[0])


def _unsure(text: str) -> list[tuple[int, int]]:
    """The directives and statements that hold a hole, or a macro that is made from one."""
    macros: set[str] = set()

    def guesses(stretch: str) -> Iterator[int]:
        return (word.start() for word in re.finditer(r"\w+", stretch) if _FILLER in word[0] or word[0] in macros)

    ranges = []
    for word, rest, start, end in directives(text):
        if list(guesses(f"{word} {rest}")):
            ranges.append((start, end))
            macros.update(re.findall(r"^\w+", rest) if word == "define" else ())
    code = code_of(text)
    ends = [-1, *(match.start() for match in re.finditer(r"[;{}]", code)), len(code)]
    for index in {bisect_left(ends, offset) for offset in guesses(code)}:
        statement = code[ends[index - 1] + 1 : ends[index]]
        ranges.append((ends[index] - len(statement.lstrip()), ends[index] + 1))
    return sorted(ranges)
