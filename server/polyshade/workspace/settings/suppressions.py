"""`polyshade: ignore[code]` comments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from polyshade.glsl.lexing import COMMENT
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.lines import LineIndex
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit, Span
from polyshade.workspace.settings import Settings
from polyshade.workspace.settings.catalog import codes, complaint_about

_COMMENT = re.compile(r"(//|/\*|#)[ \t]*polyshade:[ \t]*ignore(-file)?\b(?:[ \t]*\[([^\]\r\n]*)\])?")
_ONLY_COMMENTS = re.compile(rf"(?:\s++|{COMMENT}|#(?![ \t]*(?:version|define|include|if)).*+)*+")


class Suppression(NamedTuple):
    comment: Span
    codes: tuple[tuple[str, Span], ...]
    start: int
    end: int
    """It covers the diagnostics that start from `start` up to here."""


def suppressions_in(file: str, text: str) -> list[Suppression]:
    lines = LineIndex(text)
    found = []
    for match in _COMMENT.finditer(text):
        names = re.finditer(r"[^\s,]+", match[3] or "")
        named = tuple(
            (name[0], Span(file, match.start(3) + name.start(), match.start(3) + name.end())) for name in names
        )
        line = lines.line_of(match.start())
        alone = not text[lines.starts[line] : match.start()].strip()
        if match[2] or (alone and line < 100 and _ONLY_COMMENTS.fullmatch(text[: match.start()].replace("\r", "\n"))):
            start, end = 0, len(text) + 1
        else:
            if alone and not (match[1] == "/*" and lines.line_text(line).partition("*/")[2].strip()):
                line = _next_code_line(lines, line, "#" if match[1] == "#" else "//")
            start, end = lines.starts[line], lines.starts[line + 1] if line + 1 < len(lines.starts) else len(text) + 1
        found.append(Suppression(Span(file, *match.span()), named, start, end))
    return found


def _next_code_line(lines: LineIndex, line: int, opener: str) -> int:
    for later in range(line + 1, min(line + 100, len(lines.starts))):
        content = lines.line_text(later).strip()
        if content and not content.startswith(opener):
            return later
    return line


def silencer(suppressions: list[Suppression], diagnostic: Diagnostic) -> int | None:
    """The offset of the comment that covers a diagnostic; one for a line goes before one for the file."""
    covering = [
        (suppression.end - suppression.start, suppression.comment.start)
        for suppression in suppressions
        if suppression.start <= diagnostic.span.start < suppression.end
        and any(code == diagnostic.code for code, _ in suppression.codes)
    ]
    return min(covering)[1] if covering else None


def unused(
    file: str, text: str, settings: Settings, silenced: set[tuple[str, int, str]], was_checked: Callable[[Span], bool]
) -> Iterator[Diagnostic]:
    """`was_checked` tells whether the absence of a finding at a comment proves anything."""
    for comment, named, _, _ in suppressions_in(file, text):
        if not named:
            message = "name the codes to ignore, as in 'polyshade: ignore[unused-variable]'"
            yield Diagnostic("invalid-suppression", "warning", message, comment)
        for code, span in named:
            if complaint := complaint_about(code):
                yield Diagnostic("invalid-suppression", "warning", complaint, span)
            elif (file, comment.start, code) not in silenced and settings.wants(code, codes()[code]):
                if was_checked(comment):
                    removal = _comment_extent(text, comment) if len(named) == 1 else _code_extent(named, span)
                    fix = Fix("Remove the suppression", (Edit(removal, ""),))
                    message = f"there is no '{code}' here to ignore"
                    yield Diagnostic("unused-suppression", "hint", message, span, (), (fix,), faded=True)


def _code_extent(named: tuple[tuple[str, Span], ...], span: Span) -> Span:
    """The code with one of the commas beside it."""
    spans = [other for _, other in named]
    index = spans.index(span)
    return span._replace(start=spans[index - 1].end) if index else span._replace(end=spans[1].start)


def _comment_extent(text: str, comment: Span) -> Span:
    """The comment with its explanation, and its line if nothing else is there."""
    rest = r"(?s).*?\*/" if text.startswith("/*", comment.start) else r"[^\r\n]*"
    match = re.compile(rest).match(text, comment.end)
    start, end = comment.start, match.end() if match else comment.end
    while start and text[start - 1] in " \t":
        start -= 1
    if not start or text[start - 1] in "\r\n":
        end += 2 if text.startswith("\r\n", end) else text.startswith(("\r", "\n"), end)
    return Span(comment.file, start, end)
