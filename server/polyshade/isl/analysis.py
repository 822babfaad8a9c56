"""From text to a checked document."""

from polyshade.isl.document import Document, IslOptions
from polyshade.isl.lexing import Lexer
from polyshade.isl.read.forms import read_document
from polyshade.isl.read.stream import Reading, Stream
from polyshade.source.limits import LimitExceeded

__all__ = ["IslOptions", "analyse"]

_DEFAULTS = IslOptions()


def analyse(file: str, text: str, options: IslOptions = _DEFAULTS, earlier: Document | None = None) -> Document:
    """Text past a limit gives an empty document with that one diagnostic."""
    try:
        return _analyse(Document(file, text, options), earlier)
    except LimitExceeded as exceeded:
        refused = Document(file, text, options)
        refused.diagnostics.append(exceeded.diagnostic)
        return refused


def _analyse(document: Document, earlier: Document | None) -> Document:
    lexer = Lexer(document.file, document.text, document.options.holes)
    tokens, document.comments, document.parsed = lexer.lex(0, len(document.text), earlier.parsed if earlier else None)
    reading = Reading(document, lexer)
    read_document(Stream(reading, tokens, len(document.text)))
    document.tokens = [part for token in tokens for part in reading.quoted.get(token, (token,))]
    if reading.quoted:
        lexer.place(document.tokens)
    document.comments.sort()
    document.diagnostics.sort(key=lambda diagnostic: diagnostic.span)
    return document
