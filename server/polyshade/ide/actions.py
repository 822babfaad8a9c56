"""Code actions: the fixes that findings offer, and comments that suppress them."""

import re
from collections.abc import Iterable, Iterator

from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit, Span
from polyshade.workspace.engine import FAILURES, Analysis
from polyshade.workspace.files.languages import suffix_of

_ABOUT_SUPPRESSIONS = ("invalid-suppression", "unused-suppression")
_OPENERS = {"glsl": "//", "isl": "#"}
_HOST_OPENERS = {".py": "#", ".pyw": "#", **dict.fromkeys([".htm", ".html", ".xhtml", ".jscop", ".transformed"])}
_CODE_LIST = re.compile(r"polyshade:[ \t]*ignore[ \t]*\[[^\]]*[^\]\s,](?=[\s,]*\])")
_LINE_END = re.compile(r"\r\n|\r|\n")


class Action(NamedTuple):
    diagnostic: Diagnostic
    fix: Fix
    preferred: bool = False


def actions(analysis: Analysis, findings: Iterable[Diagnostic], start: int, end: int) -> list[Action]:
    """For the findings that touch a stretch of the analysed file; fixes come before suppressions."""
    here = [
        one for one in findings if one.span.file == analysis.file and one.span.start <= end and start <= one.span.end
    ]
    found = [Action(one, fix, fix is one.fixes[0]) for one in here for fix in one.fixes]
    found += [Action(one, fix) for one in here for fix in _suppressions(analysis, one)]
    unique: dict[Fix, Action] = {}
    for action in found:
        unique.setdefault(action.fix, action)
    return list(unique.values())


def safe_edits(file: str, findings: Iterable[Diagnostic]) -> list[Edit]:
    """The safe fixes within one file, but for those that touch an earlier one."""
    fixes = [next((fix.edits for fix in one.fixes if fix.safe), ()) for one in findings]
    taken: list[Edit] = []
    for edits in sorted(sorted(edits) for edits in fixes if edits):
        if all(edit.span.file == file for edit in edits) and (not taken or taken[-1].span.end < edits[0].span.start):
            taken += edits
    return taken


def _suppressions(analysis: Analysis, diagnostic: Diagnostic) -> Iterator[Fix]:
    code = diagnostic.code
    if code in FAILURES or code in _ABOUT_SUPPRESSIONS:
        return
    if edit := _for_line(analysis, diagnostic.span.start, code):
        yield Fix(f"Suppress '{code}' on this line", (edit,))
    if analysis.language != "host":
        yield Fix(f"Suppress '{code}' in this file", (_for_file(analysis, code),))


def _for_line(analysis: Analysis, offset: int, code: str) -> Edit | None:
    lines = analysis.source.lines
    line = lines.line_of(offset)
    start, content = lines.starts[line], lines.line_text(line)

    def insertion(column: int, text: str) -> Edit:
        return Edit(Span(analysis.file, start + column, start + column), text)

    if listed := _CODE_LIST.search(content):
        return insertion(listed.end(), f", {code}")
    if content.endswith("\\"):
        # A line comment would swallow the continued line.
        comment = f"/* polyshade: ignore[{code}] */ "
        return insertion(len(content) - 1, comment) if analysis.language == "glsl" else None
    opener = _opener_at(analysis, start + len(content))
    return insertion(len(content), f" {opener} polyshade: ignore[{code}]") if opener else None


def _opener_at(analysis: Analysis, offset: int) -> str | None:
    if analysis.language != "host":
        return _OPENERS[analysis.language]
    for region, _ in analysis.regions:
        if region.from_host(offset) is not None:
            return _OPENERS[region.language]
    return _HOST_OPENERS.get(suffix_of(analysis.file), "//")


def _for_file(analysis: Analysis, code: str) -> Edit:
    """At the top, but after `#version`, which GLSL ES wants on the first line."""
    text, comment = analysis.source.text, f"{_OPENERS[analysis.language]} polyshade: ignore-file[{code}]"
    version = analysis.units[0].expansion.version_span if analysis.units else None
    after = version.end if version and version.file == analysis.file else None
    line_end = _LINE_END.search(text, after or 0)
    newline = line_end[0] if line_end else "\n"
    if after is None:
        return Edit(Span(analysis.file, 0, 0), comment + newline)
    offset = line_end.start() if line_end else len(text)
    return Edit(Span(analysis.file, offset, offset), newline + comment)
