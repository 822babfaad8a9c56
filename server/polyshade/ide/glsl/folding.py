"""Folds, read from the text alone so that they also work in inactive and unfinished code."""

import re

from polyshade.glsl.lexing import COMMENT, STRING
from polyshade.ide.glsl.text import line_end, line_start, previous_line_end
from polyshade.ide.records import Fold
from polyshade.source.pacing import paced
from polyshade.source.span import Span

_NEXT_LINE = r"(?:\r\n|[\r\n])[ \t]*"
_PIECE = re.compile(
    rf"(?P<marker>(?://[ \t]*#|#[ \t]*pragma[ \t]+)(?:end)?region\b[^\r\n]*)"
    rf"|(?P<comment>//[^\r\n]*(?:{_NEXT_LINE}//(?![ \t]*#(?:end)?region)[^\r\n]*)*|{COMMENT})"
    rf"|(?P<imports>#[ \t]*include[^\r\n]*(?:{_NEXT_LINE}#[ \t]*include[^\r\n]*)*)"
    rf"|(?P<directive>#[ \t]*(?P<name>\w*)(?:\\\r\n|\\[\r\n]|[^\r\n/]|/(?![/*]))*)"
    rf"|{STRING}|(?P<opening>[{{(])|(?P<closing>[}})])"
)


def folds(file: str, text: str) -> list[Fold]:
    found: list[Fold] = []
    brackets: list[int] = []
    regions: list[int] = []
    conditionals: list[tuple[int, list[int]]] = []

    def up_to_line_of(start: int, closer: int) -> Span:
        """The line that closes a fold stays in sight."""
        closing_line = line_start(text, closer)
        return Span(file, start, previous_line_end(text, closing_line) if closing_line > start else start)

    for piece in paced(_PIECE.finditer(text)):
        kind, start = piece.lastgroup, piece.start()
        whole = Span(file, start, piece.end())
        if kind == "opening":
            brackets.append(start)
        elif kind == "closing":
            while piece[0] == "}" and brackets and text[brackets[-1]] == "(":
                brackets.pop()
            if brackets and (piece[0] == "}" or text[brackets[-1]] == "("):
                found.append(Fold(up_to_line_of(brackets.pop(), start)))
        elif kind == "comment":
            if not text[line_start(text, start) : start].strip(" \t\ufeff") or piece[0].startswith("/*"):
                found.append(Fold(whole, "comment"))
        elif kind == "imports":
            found.append(Fold(whole, "imports"))
        elif kind == "marker":
            if "endregion" not in piece[0]:
                regions.append(start)
            elif regions:
                found.append(Fold(Span(file, regions.pop(), piece.end()), "region"))
        elif kind == "directive":
            name = piece["name"]
            if name in ("elif", "else", "endif") and conditionals:
                opened, brackets_then = conditionals.pop()
                found.append(Fold(up_to_line_of(opened, start), "region"))
                if name != "endif":
                    brackets = brackets_then  # each branch may open the same block in its own way
            if name in ("if", "ifdef", "ifndef", "elif", "else"):
                conditionals.append((start, brackets.copy()))
            elif name == "define":
                found.append(Fold(whole))
    return sorted([fold for fold in found if line_end(text, fold.span.start) < fold.span.end], key=lambda f: f.span)
