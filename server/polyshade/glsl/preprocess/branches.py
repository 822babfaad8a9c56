"""The conditionals of one run as a tree: what each branch tests, and whether it was taken."""

from __future__ import annotations

import re

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.blocks import Placed, Visit
from polyshade.glsl.preprocess.conditionals import OPENERS
from polyshade.glsl.preprocess.tokens import Macro, Token
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span

_LINE_END = re.compile(r"\r\n?|\n|\Z")


class Tested(NamedTuple):
    """A name that a condition depends on."""

    name: str
    span: Span | None
    """In the condition; `None` if it stands in the body of a macro that the condition uses."""
    macro: Macro | None
    """What it was defined as at that line."""


class Branch:
    """One directive of a conditional, with the lines up to the next."""

    def __init__(self, word: str, directive: Span, visit: Visit, parent: Branch | None, group: list[Branch]) -> None:
        self.word = word
        """`if`, `ifdef`, `ifndef`, `elif` or `else`."""
        self.directive = directive
        self.body = directive
        self.visit = visit
        self.parent = parent
        """The branch around it; for the outermost ones of a header, the one around the `#include`."""
        self.group = group
        """The branches of its conditional, in order, with itself."""
        self.tested: tuple[Tested, ...] = ()
        self.taken = False
        self.reached = parent is None or parent.taken
        """The text around its conditional is active."""


def branches_of(blocks: list[Placed], sources: dict[str, str]) -> list[Branch]:
    found: list[Branch] = []
    innermost: dict[Visit | None, Branch | None] = {None: None}
    for placed in blocks:
        visit = placed.visit
        text = sources[visit.file]
        current = innermost[visit if visit in innermost else visit.parent]
        for line in placed.block.branches:
            span = placed.span(line.start, line.end)
            group: list[Branch] = []
            if line.word not in OPENERS and current:
                start = current.body.start
                current.body = Span(visit.file, start, start + len(text[start : span.start].rstrip(" \t")))
                group, current = current.group, current.parent
            if line.word != "endif":
                current = Branch(line.word, span, visit, current, group)
                line_end = _LINE_END.search(text, span.end)
                current.body = Span(visit.file, line_end.end() if line_end else len(text), len(text))
                current.taken = line.active
                current.tested = _tested(span, line.tokens, line.macros)
                group.append(current)
                found.append(current)
        innermost[visit] = current
    return found


def _tested(directive: Span, tokens: tuple[Token, ...], macros: dict[str, Macro | None]) -> tuple[Tested, ...]:
    written = {
        text: Span(directive.file, directive.start + offset, directive.start + offset + len(text))
        for text, _, offset, _ in reversed(tokens)
        if is_name(text)
    }
    return tuple(Tested(name, written.get(name), macro) for name, macro in macros.items())
