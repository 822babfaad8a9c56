"""Tells the findings that an error of the preprocessor explains."""

from polyshade.glsl.preprocess import Expansion
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.lines import LineIndex

_GARBLING = ("invalid-character", "macro-arguments", "token-paste", "unterminated-comment")
"""After these the preprocessor hands on its guess at what was meant."""


def without_explained(expansion: Expansion, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Leaves out those on a line that the preprocessor could not make sense of, and those about lost text."""
    causes = [found for found in expansion.diagnostics if found.code in _GARBLING]
    explained: tuple[str, ...] = ()
    if any(found.code == "unterminated-comment" for found in causes):
        explained = ("syntax-error", "undefined-function")
    lines = {cause.span.file: LineIndex(expansion.sources[cause.span.file]) for cause in causes}
    garbled = {(cause.span.file, lines[cause.span.file].line_of(cause.span.start)) for cause in causes}

    def is_garbled(file: str, start: int, end: int) -> bool:
        return file in lines and any((file, lines[file].line_of(offset)) in garbled for offset in (start, end))

    return [found for found in diagnostics if found.code not in explained and not is_garbled(*found.span)]
