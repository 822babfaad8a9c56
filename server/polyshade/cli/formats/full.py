"""Each finding with its source line, related places and fixes."""

import sys
from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from polyshade.cli.findings import Finding
from polyshade.cli.formats.concise import headline, location
from polyshade.cli.terminal import Paint, paint_for, printable
from polyshade.source.wording import counted, listed

_MOST_INCLUDERS_NAMED = 3


def render(findings: Sequence[Finding]) -> str:
    paint = paint_for(sys.stdout)
    return "".join("\n".join(_lines(finding, paint)) + "\n\n" for finding in findings)


def _lines(finding: Finding, paint: Paint) -> Iterator[str]:
    summary, *details = finding.message.split("\n")
    yield headline(finding._replace(message=summary), paint)
    number = f"{finding.place.in_cell[1] if finding.place.in_cell else finding.place.line:>4}"
    gutter = " " * len(number)
    before, inside, after = (printable(part.replace("\t", "    ")) for part in finding.place.excerpt)
    if before or inside or after:
        yield f"{paint('margin', number + ' |')} {before}{inside}{after}".rstrip()
        carets = paint(finding.severity, "^" * max(_width(inside), 1))
        yield f"{paint('margin', gutter + ' |')} {' ' * _width(before)}{carets}"
    yield from (f"{gutter}   {printable(line)}" for line in details)
    for kind, text in _notes(finding):
        yield f"{paint('margin', gutter + ' =')} {paint('bold', kind)}: {printable(text)}"


def _notes(finding: Finding) -> Iterator[tuple[str, str]]:
    for place, message in finding.related:
        yield "note", f"{location(place)}: {message}"
    includers = list(finding.included_from)
    if len(includers) > 1:
        others = includers[_MOST_INCLUDERS_NAMED:]
        named = includers[:_MOST_INCLUDERS_NAMED] + [counted(len(others), "other file")] * bool(others)
        yield "note", f"found through {listed(named, 'and')}"
    for title in finding.advice:
        yield "help", title


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)
