"""Diagnostics as the command line reports them: placed by line and column, merged and ordered."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from polyshade.source.diagnostic import Diagnostic, Severity
from polyshade.source.installed import is_installed
from polyshade.source.lines import LineIndex
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit, Span

if TYPE_CHECKING:
    from polyshade.workspace.cache.result import Result
    from polyshade.workspace.coverage import Coverage
    from polyshade.workspace.embedded.notebook import Places

_EXCERPT_REACH = 120


class Place(NamedTuple):
    """Lines and columns start at 1, and the end is the first character after the place."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    excerpt: tuple[str, str, str]
    """What the first line holds before, in and after the place; a long line is cut."""
    in_cell: tuple[int, int, int] | None = None
    """In a notebook, the cell, line and column that people see."""


class Finding(NamedTuple):
    place: Place
    severity: Severity
    code: str
    message: str
    related: tuple[tuple[Place, str], ...] = ()
    advice: tuple[str, ...] = ()
    """The titles of its fixes."""
    safe_edits: tuple[Edit, ...] = ()
    included_from: tuple[str, ...] = ()


class Outcome(NamedTuple):
    findings: list[Finding]
    with_holes: dict[str, Coverage]
    """The files that were not checked whole."""


def shown_path(file: str) -> str:
    """Relative to the current folder where the file is inside it."""
    folder = os.path.join(os.getcwd(), "")
    return file.removeprefix(folder)


class Placer:
    """Turns offsets into lines and columns."""

    def __init__(self, lines_of: Callable[[str], LineIndex]) -> None:
        self._lines_of = lines_of
        self._notebooks: dict[str, Places] = {}

    def place(self, span: Span) -> Place:
        index = self._lines_of(span.file)
        line, column = index.numbered(span.start)
        if span.file.lower().endswith(".ipynb") and (in_cell := self._in_cell(span, index.text)):
            return Place(shown_path(span.file), line, column, *index.numbered(span.end), *in_cell)
        excerpt = _excerpt(index.text, span.start - column + 1, span.start, span.end)
        return Place(shown_path(span.file), line, column, *index.numbered(span.end), excerpt)

    def _in_cell(self, span: Span, text: str) -> tuple[tuple[str, str, str], tuple[int, int, int]] | None:
        from polyshade.workspace.embedded.notebook import Places

        if span.file not in self._notebooks:
            self._notebooks[span.file] = Places(text)
        places = self._notebooks[span.file]
        first, last = places.of(span.start), places.of(span.end)
        if first is None:
            return None
        content = places.line_text(first)
        end = last.column - 1 if last and last[:2] == first[:2] else len(content)
        return _excerpt(content, 0, first.column - 1, end), first

    def finding(self, diagnostic: Diagnostic, checked_file: str) -> Finding:
        is_included = diagnostic.span.file != checked_file and diagnostic.code != "invalid-settings"
        return Finding(
            self.place(diagnostic.span),
            diagnostic.severity,
            diagnostic.code,
            diagnostic.message,
            tuple((self.place(span), message) for span, message in diagnostic.related if not is_installed(span.file)),
            tuple(fix.title for fix in diagnostic.fixes),
            next((fix.edits for fix in diagnostic.fixes if fix.safe), ()),
            (shown_path(checked_file),) if is_included else (),
        )


def outcome_of(results: Mapping[str, Result], lines_of: Callable[[str], LineIndex]) -> Outcome:
    placer = Placer(lines_of)
    findings = merged(placer.finding(one, file) for file, result in results.items() for one in result.diagnostics)
    once = next((finding for finding in findings if finding.code == "islpy-missing"), None)
    return Outcome(
        [one for one in findings if one.code != "islpy-missing" or one is once],
        {file: result.coverage for file, result in results.items() if result.coverage},
    )


def _excerpt(text: str, line_start: int, start: int, end: int) -> tuple[str, str, str]:
    first = max(line_start, start - _EXCERPT_REACH)
    before = "..." * (first > line_start) + text[first:start]
    rest = text[start : start + _EXCERPT_REACH + 1].partition("\n")[0].partition("\r")[0]
    shown = rest[:_EXCERPT_REACH]
    return before, shown[: end - start], shown[end - start :] + "..." * (len(rest) > len(shown))


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """In the order of files and places. What several includers find in one header is one finding."""
    groups: dict[tuple[Place, str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.place, finding.code, finding.message), []).append(finding)
    return [_joined(groups[key]) for key in sorted(groups)]


def _joined(group: list[Finding]) -> Finding:
    if len(group) == 1:
        return group[0]
    first = min(group, key=lambda finding: (finding.severity != "error", finding.included_from))
    includers = {file for finding in group for file in finding.included_from}
    agreed = all(finding.safe_edits == first.safe_edits for finding in group)
    return first._replace(included_from=tuple(sorted(includers)), safe_edits=first.safe_edits if agreed else ())


def applicable(findings: list[Finding], files: list[str]) -> list[tuple[Edit, ...]]:
    """The safe fixes that stay within one of the files and touch no other fix."""
    allowed = set(files)
    ends: dict[str, int] = {}
    chosen = []
    for fix in sorted(tuple(sorted(finding.safe_edits)) for finding in findings if finding.safe_edits):
        first, last = fix[0].span, fix[-1].span
        if first.file == last.file and first.file in allowed and first.start > ends.get(first.file, -1):
            ends[first.file] = last.end
            chosen.append(fix)
    return chosen
