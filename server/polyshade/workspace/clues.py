"""What a GLSL text tells about itself before it is preprocessed."""

from __future__ import annotations

import re
from typing import NamedTuple

from polyshade.source.change import change_between
from polyshade.workspace.telltales import TELLTALES

_COMMENT = re.compile(r'//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"[^"\n]*"')
_DIRECTIVE = re.compile(r"\n[ \t]*#[ \t]*(version|include|pragma|if|ifdef|ifndef|elif|define)\b([^\n]*)")
_WORD = re.compile(r"\w+")
_WORDS_ONLY = {point: " " for point in range(128) if not chr(point).isalnum() and chr(point) != "_"}
_HEADER = re.compile(r'\s*(?:"([^"]+)"|<([^>]+)>|([\w./-]+\.\w+))')
# Words that tell something only in one construct.
_PHRASES = {
    "main": r"void\s+main\s*\(",
    "mainImage": r"void\s+mainImage\s*\(\s*(?:in)?out\b",
    "set": r"layout\s*\([^()]*?\bset\s*=",
    "vertices": r"layout\s*\(\s*vertices\s*=",
    "sampler": r"uniform\s+(?:\w+p\s+)?sampler\s+\w",
    "texture2D": r"uniform\s+(?:\w+p\s+)?texture2D\s+\w",
    "textureCube": r"uniform\s+(?:\w+p\s+)?textureCube\s+\w",
    "attribute": r"(?m)^[ \t]*attribute\s+\w",
    "precision": r"precision\s+\w+p\s+float",
    "push_constant": r"layout\s*\([^()]*?\bpush_constant\b",
    "constant_id": r"layout\s*\([^()]*?\bconstant_id\b",
}
_NOTED = TELLTALES | _PHRASES.keys()


class Clues(NamedTuple):
    has_version: bool
    includes: tuple[tuple[str, bool], ...]
    """Each name, and whether it is in angle brackets; in inactive text too."""
    pragma_stage: str | None
    pragmas: frozenset[str]
    """The first word of each."""
    tested: frozenset[str]
    """Macros that a conditional asks about and that the text does not define."""
    words: frozenset[str]
    """The telltale words outside comments and `#define` lines."""

    @property
    def has_entry(self) -> bool:
        return "main" in self.words or "mainImage" in self.words


def without_comments(text: str) -> str:
    text = text.removeprefix("\ufeff")  # an editor may leave it in a buffer
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "/" not in text:
        return text
    return _COMMENT.sub(lambda match: match[0] if match[0][0] == '"' else " ", text.replace("\\\n", ""))


def includes_in(text: str) -> tuple[tuple[str, bool], ...]:
    if "include" not in text:
        return ()
    lines = [rest for word, rest in _DIRECTIVE.findall("\n" + without_comments(text)) if word == "include"]
    return _headers(lines)


def _headers(lines: list[str]) -> tuple[tuple[str, bool], ...]:
    matches = filter(None, map(_HEADER.match, lines))
    return tuple(dict.fromkeys((match[1] or match[2] or match[3], bool(match[2])) for match in matches))


def clues_in(text: str) -> Clues:
    code = "\n" + without_comments(text)
    has_version, pragma_stage = False, None
    includes: list[str] = []
    pragmas: set[str] = set()
    tested: set[str] = set()
    defined: set[str] = set()
    for word, rest in _DIRECTIVE.findall(code):
        if word == "version":
            has_version = True
        elif word == "include":
            includes.append(rest)
        elif word == "pragma":
            pragmas.update(_WORD.findall(rest)[:1])
            if "shader_stage" in rest and (match := re.match(r"\s*shader_stage\s*\(\s*(\w+)", rest)):
                pragma_stage = pragma_stage or match[1]
        elif word == "define":
            defined.update(_WORD.findall(rest)[:1])
        elif "==" not in rest or "defined" in rest:
            tested.update(_WORD.findall(rest))
    if defined:
        code = _DIRECTIVE.sub(lambda match: "" if match[1] == "define" else match[0], code)
    words = _NOTED.intersection(code.translate(_WORDS_ONLY).split())
    absent = [word for word in words if word in _PHRASES and not re.search(_PHRASES[word], code)]
    asked = frozenset(tested - defined)
    return Clues(has_version, _headers(includes), pragma_stage, frozenset(pragmas), asked, words.difference(absent))


def clues_after_edit(text: str, old_text: str, old: Clues) -> Clues:
    """Reads only the lines around the edit, if they tell the same as before."""
    change = change_between(old_text, text)
    start = text.rfind("\n", 0, max(text.rfind("\n", 0, change.start), 0)) + 1
    before, after = _lines(old_text, start, change.old_end), _lines(text, start, change.new_end)
    both = before + after
    if any(mark in both for mark in ("#", "/*", "*/", "\\")) or re.search(r"\b(?:layout|set)\b", both):
        return clues_in(text)
    return old if clues_in(before) == clues_in(after) else clues_in(text)


def _lines(text: str, start: int, end: int) -> str:
    """Up to the end of the line after the one that holds `end`."""
    stop = text.find("\n", text.find("\n", end) + 1 or len(text))
    return text[start : stop if stop >= 0 else None]
