"""Keeps proven findings on the screen between an edit and the next proof, so that they do not flicker."""

from collections.abc import Iterable

from polyshade.source.change import change_between
from polyshade.source.diagnostic import Diagnostic, Related
from polyshade.source.span import Span


def carried_over(findings: Iterable[Diagnostic], file: str, old: str, new: str) -> list[Diagnostic]:
    """The findings at their places in the new text of a file, without those whose own text was edited."""
    start, old_end, new_end = change_between(old, new)
    growth = new_end - old_end

    def moved(span: Span) -> Span | None:
        if span.file != file or span.end <= start:
            return span
        return Span(file, span.start + growth, span.end + growth) if span.start >= old_end else None

    kept = []
    for finding in findings:
        if span := moved(finding.span):
            related = tuple(Related(place, note.message) for note in finding.related if (place := moved(note.span)))
            # A fix is worked out from the old text, and might spoil the new one.
            kept.append(finding._replace(span=span, related=related, fixes=()))
    return kept
