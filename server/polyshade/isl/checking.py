"""The quick findings of a text, at a cost that follows the edit and not the size of the text."""

from typing import Any

from polyshade.isl import rules
from polyshade.isl.abridging import Review
from polyshade.isl.analysis import analyse, read
from polyshade.isl.document import Document, IslOptions, Reusable
from polyshade.isl.gaps import after_change
from polyshade.source.cache import derived
from polyshade.source.change import change_between
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import LimitExceeded
from polyshade.source.records import NamedTuple

_ATTEMPTS = 3


class Checked(NamedTuple):
    document: Document
    findings: list[Diagnostic]
    """The document's errors, then what the quick rules found."""


def check(file: str, text: str, options: IslOptions, wanted: rules.Wanted, earlier: Document | None = None) -> Checked:
    """Leaves out what had no finding in `earlier` and was not edited, as far as a review finds that this is right."""
    if options.holes or options.implicit_parameters:
        # There one piece can change how all after it are read.
        document = analyse(file, text, options, earlier)
        return Checked(document, [*document.diagnostics, *rules.lint(document, wanted)])
    codes = frozenset(code for code, rule in rules.rules().items() if wanted(code, rule.default))
    change, gaps = None, []
    if earlier and earlier.reusable and earlier.reusable.codes == codes and earlier.options == options:
        change = change_between(earlier.text, text)
        gaps = list(after_change(earlier.reusable.gaps, change))
    attempts = 0
    while True:
        try:
            reading = read(Document(file, text, options), earlier, gaps)
        except LimitExceeded:
            document = analyse(file, text, options)
            return Checked(document, list(document.diagnostics))
        findings = [*reading.document.diagnostics, *rules.lint(reading.document, wanted)]
        review = Review(reading, findings)
        corrected = review.corrected()
        if corrected is None:
            document = _Postponed(reading.document) if gaps else reading.document
            document.reusable = Reusable(review.next_gaps(change), codes)
            return Checked(document, findings)
        attempts += 1
        gaps = corrected if attempts < _ATTEMPTS else []


def around(document: Document, offset: int, space: str | None = None) -> Document:
    """
    A reading that keeps the gaps of the last keystroke, except at this place and for the pieces of this space.
    It answers only questions about the piece at that place.
    """
    if not isinstance(document, _Postponed) or document.reusable is None:
        return document
    gaps = [part for gap in document.reusable.gaps for part in gap.apart_from(offset, space)]
    return read(Document(document.file, document.text, document.options), document, gaps).document


class _Postponed(Document):
    """Has its errors from a reading with gaps, and reads the whole text when first asked for tokens or nodes."""

    __slots__ = ()

    def __init__(self, abridged: Document) -> None:
        for name in ("file", "text", "options", "kind", "diagnostics", "trailing", "parsed", "memo"):
            setattr(self, name, getattr(abridged, name))
        self.memo.clear()

    def __getattr__(self, name: str) -> Any:
        return getattr(_whole(self), name)


@derived
def _whole(document: Document) -> Document:
    return analyse(document.file, document.text, document.options)
