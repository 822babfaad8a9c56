"""What a GLSL text tells about itself before it is preprocessed, whichever branches are taken."""

from __future__ import annotations

import re

from polyshade.glsl import lexing
from polyshade.source.cache import Cache
from polyshade.source.change import change_between
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.telling_words import PHRASES, TELLING_WORDS
from polyshade.workspace.files.includes import header_named

_KEPT_CHARACTERS = 8_000_000
_OVERHEAD = 1000
PLACEHOLDER_LINE = r"(?m)^(?:[ \t]*(?=%))?(%\w+%|%[s\d]|\{[a-zA-Z_]\w*\})(?=[ \t]*$)"


class Signs(NamedTuple):
    has_version: bool
    includes: tuple[tuple[str, bool], ...]
    """Each name, and whether it is in angle brackets."""
    pragma_stage: str | None
    has_own_syntax: bool
    """It has a directive that GLSL lacks or would refuse, or a line such as `%name%`."""
    own_directives: frozenset[str]
    """Those that GLSL lacks, each with its `#`."""
    tested: frozenset[str]
    """The names in its conditions."""
    switches: frozenset[str]
    """Those of them that it neither defines nor compares."""
    asked: frozenset[str]
    """Those of them after `#ifdef` or `#ifndef`."""
    defined: frozenset[str]
    words: frozenset[str]
    """The telling words outside comments and `#define` lines."""
    mains: int

    @property
    def is_shader(self) -> bool:
        return self.has_version or "main" in self.words or "mainImage" in self.words


_by_text: Cache[str, Signs] = Cache(_KEPT_CHARACTERS, lambda text, _: len(text) + _OVERHEAD)
_latest: Cache[str, tuple[str, Signs]] = Cache(_KEPT_CHARACTERS, lambda _, known: len(known[0]) + _OVERHEAD)


def signs_of(file: str, text: str) -> Signs:
    text = text[lexing.blank_lead(text) :]
    signs = _by_text.peek(text)
    if signs is None:
        known = _latest.get(file)
        signs = _by_text.put(text, signs_after_edit(text, *known) if known else signs_in(text))
        _latest.put(file, (text, signs))
    return signs


def signs_in(text: str) -> Signs:
    text = text.lstrip()
    has_version, pragma_stage = False, None
    includes = []
    lines = text.replace("\r", "\n")
    has_own_syntax = bool(("%" in text or re.search(r"\n\{\w", lines)) and re.search(PLACEHOLDER_LINE, lines))
    tested: set[str] = set()
    switches: set[str] = set()
    asked: set[str] = set()
    defined: set[str] = set()
    extensions, own_directives = [], []
    for word, rest, _, _ in lexing.directives(text):
        if word == "version":
            has_version = True
            has_own_syntax |= not rest[:1].isdigit()
        elif word == "include":
            includes.append(header_named(rest))
            has_own_syntax |= includes[-1] is None
        elif word == "extension":
            extensions.append(rest)
        elif word == "pragma":
            has_own_syntax |= rest.startswith(("include", "import"))
            if "shader_stage" in rest and (match := re.match(r"shader_stage\s*\(\s*(\w+)", rest)):
                pragma_stage = pragma_stage or match[1]
        elif word == "define":
            defined.update(lexing.words(rest)[:1])
        elif word in ("if", "ifdef", "ifndef", "elif"):
            names = {name for name in lexing.words(rest) if name != "defined" and not name[0].isdigit()}
            tested |= names
            asked |= names if "def" in word else set()
            if "==" not in rest or "defined" in rest:
                switches |= names
        elif word not in ("", "else", "endif", "undef", "error", "line"):
            own_directives.append(f"#{word}")
    code = "\n".join([lexing.code_of(text.removeprefix("\ufeff")).replace("\r", "\n"), *extensions])
    words = TELLING_WORDS.intersection(lexing.words(code))
    absent = [word for word in words if word in PHRASES and not re.search(PHRASES[word], code)]
    return Signs(
        has_version,
        tuple(dict.fromkeys(filter(None, includes))),
        pragma_stage,
        has_own_syntax or bool(own_directives),
        frozenset(own_directives),
        frozenset(tested),
        frozenset(switches - defined),
        frozenset(asked),
        frozenset(defined),
        words.difference(absent),
        len(re.findall(PHRASES["main"], code)) if "main" in words else 0,
    )


def signs_after_edit(text: str, old_text: str, old: Signs) -> Signs:
    """Reads only the lines around the edit, if they tell the same as before."""
    change = change_between(old_text, text)
    start = text.rfind("\n", 0, max(text.rfind("\n", 0, change.start), 0)) + 1
    before, after = _lines(old_text, start, change.old_end), _lines(text, start, change.new_end)
    both = before + after
    if any(mark in both for mark in ("#", "/*", "*/", "\\")) or re.search(r"\b(?:layout|set)\b", both):
        return signs_in(text)
    return old if signs_in(before) == signs_in(after) else signs_in(text)


def _lines(text: str, start: int, end: int) -> str:
    """Up to the end of the line after the one that holds `end`."""
    stop = text.find("\n", text.find("\n", end) + 1 or len(text))
    return text[start : stop if stop >= 0 else None]
