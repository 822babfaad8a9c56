"""From text to a checked document."""

from collections.abc import Sequence

from polyshade.isl.document import Document, IslOptions
from polyshade.isl.gaps import Gap
from polyshade.isl.lexing import Lexer
from polyshade.isl.read.forms import read_document
from polyshade.isl.read.stream import Reading, Stream
from polyshade.source.limits import LimitExceeded

__all__ = ["IslOptions", "analyse", "read"]

_DEFAULTS = IslOptions()


def analyse(file: str, text: str, options: IslOptions = _DEFAULTS, earlier: Document | None = None) -> Document:
    """Text past a limit gives an empty document with that one diagnostic."""
    try:
        return read(Document(file, text, options), earlier).document
    except LimitExceeded as exceeded:
        refused = Document(file, text, options)
        refused.diagnostics.append(exceeded.diagnostic)
        return refused


def read(document: Document, earlier: Document | None, gaps: Sequence[Gap] = ()) -> Reading:
    """Fills the document with all but the gaps."""
    lexer = Lexer(document.file, document.text, document.options.holes, gaps)
    tokens, document.comments, document.parsed = lexer.lex(0, len(document.text), earlier.parsed if earlier else None)
    reading = Reading(document, lexer, gaps)
    read_document(Stream(reading, tokens, len(document.text)))
    document.tokens = [part for token in tokens for part in reading.quoted.get(token, (token,))]
    if reading.quoted:
        lexer.place(document.tokens)
    document.comments.sort()
    document.diagnostics.sort(key=lambda diagnostic: diagnostic.span)
    return reading
