"""The directives of one text, and the branches into which they cut it."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from polyshade.glsl import lexing
from polyshade.source.cache import Cache
from polyshade.source.span import Span
from polyshade.workspace.builds.build import WHOLE_FILE, Build, Place

OPENERS = ("if", "ifdef", "ifndef")
_KEPT_CHARACTERS = 8_000_000
_LINE_END = re.compile(r"[\r\n]")
# Headers that GLSL shares with C, C++, HLSL or Metal keep those languages in branches of their own.
_OTHER_LANGUAGE = (
    r"(?m)^[ \t]*+(?:typedef|namespace|template|using|extern|enum|class|cbuffer|static[ \t]+(?:inline|const))\b"
    r"|^[ \t]*+\[[a-z]\w++[(\]]|\w::\w|:\s*+(?:SV_\w|register\s*\()"
)
_REFUSING_SIGNS = (
    *("error", "typedef", "namespace", "template", "using", "extern", "enum", "class", "cbuffer", "static"),
    *("::", "SV_", "register", "include <", "include<"),
)
_SYSTEM_HEADER = r"<(?:std\w+\.h|math\.h|string\.h|float\.h|limits\.h|assert\.h|c(?:std\w+|math)|metal_\w+|simd/.*)>"


class Branch:
    def __init__(self, line: lexing.DirectiveLine | None, parent: Branch | None, before: Branch | None) -> None:
        self.line = line
        """`None` for the whole text."""
        self.offset = line.start if line else WHOLE_FILE
        self.parent = parent
        self.before = before
        """The branch before it in its conditional."""
        self.pieces: list[tuple[int, int]] = []
        """Its text between directives, without that of inner branches."""
        self.directives: list[lexing.DirectiveLine] = []
        """Those directly in it, but for conditionals."""

    def and_outer(self) -> list[Branch]:
        """Innermost first."""
        chain = [self]
        while chain[-1].parent:
            chain.append(chain[-1].parent)
        return chain

    def tested(self) -> set[str]:
        """The words of the conditions that decide whether it is taken."""
        words: set[str] = set()
        for outer in self.and_outer():
            branch: Branch | None = outer
            while branch and branch.line:
                words.update(lexing.words(branch.line.rest))
                branch = branch.before
        return words


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = list(lexing.directives(text))
        current = Branch(None, None, None)
        self.branches = {WHOLE_FILE: current}
        self._starts, self._owners = [0], [current]
        done = 0
        for line in self.lines:
            current.pieces.append((done, line.start))
            done = line.end
            if line.word in OPENERS:
                current = self.branches[line.start] = Branch(line, current, None)
            elif line.word in ("elif", "else", "endif") and current.parent:
                self._starts.append(line.start)
                self._owners.append(current.parent)
                if line.word == "endif":
                    current = current.parent
                else:
                    current = self.branches[line.start] = Branch(line, current.parent, current)
            else:
                current.directives.append(line)
            self._starts.append(line.end)
            self._owners.append(current)
        current.pieces.append((done, len(text)))

    def branch_at(self, offset: int) -> Branch:
        """A conditional's own lines belong to the branch around it."""
        return self._owners[max(bisect_right(self._starts, offset - 1) - 1, 0)]

    @cached_property
    def code(self) -> str:
        return lexing.code_of(self.text).replace("\ufeff", " ")

    def code_in(self, branch: Branch) -> list[tuple[int, int]]:
        """Its pieces that hold code, without the white space around it."""
        found = [(start, end, self.code[start:end]) for start, end in branch.pieces]
        return [(end - len(code.lstrip()), start + len(code.rstrip())) for start, end, code in found if code.strip()]

    @cached_property
    def refused(self) -> frozenset[int]:
        """The branches that are not meant to be compiled as GLSL: they hold `#error` or another language."""
        branches = [branch for branch in self.branches.values() if branch.line]
        if not branches:
            return frozenset()
        found = {self.branch_at(match.end()).offset for match in re.finditer(_OTHER_LANGUAGE, self.code)}
        for branch in branches:
            for line in branch.directives:
                if line.word == "error" or (line.word == "include" and re.match(_SYSTEM_HEADER, line.rest)):
                    found.add(branch.offset)
        return frozenset(found - {WHOLE_FILE})


_known: Cache[str, Outline] = Cache(_KEPT_CHARACTERS, lambda text, _: len(text) + 1)


def outline_of(text: str) -> Outline:
    return _known.remember(text, lambda: Outline(text))


def may_refuse(text: str) -> bool:
    """A quick look for what `Outline.refused` finds."""
    return any(sign in text for sign in _REFUSING_SIGNS)


def text_at(build: Build, span: Span) -> str | None:
    """The text of a build in which a span lies. Sections and blocks of one file are blank where they are not."""
    texts = build.includes.texts_of(span.file)
    return next((text for text in texts if line_around(text, span.start)[1].strip()), None)


def line_around(text: str, offset: int) -> tuple[int, str]:
    """With its start."""
    start = max(text.rfind("\n", 0, offset), text.rfind("\r", max(offset - 1000, 0), offset)) + 1
    end = _LINE_END.search(text, start)
    return start, text[start : end.start() if end else None]


def place_of(build: Build, span: Span) -> Place:
    text = text_at(build, span)
    return span.file, outline_of(text).branch_at(span.start).offset if text else WHOLE_FILE
