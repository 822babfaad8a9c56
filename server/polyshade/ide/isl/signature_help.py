"""The parameters of the function whose parentheses the cursor is in."""

from itertools import pairwise

from polyshade.ide.isl.hover import signature
from polyshade.ide.isl.vocabulary import FUNCTIONS
from polyshade.ide.records import Signature, SignatureHelp
from polyshade.isl.document import Document
from polyshade.source.span import Span


def signature_help(document: Document, offset: int) -> SignatureHelp | None:
    depth = commas = 0
    for token, before in pairwise(reversed(document.tokens_in(Span(document.file, 0, offset)))):
        if token.type in ("{", "}", ";", '"'):
            break
        commas += token.type == "," and depth == 0
        depth += (token.type in (")", "]")) - (token.type in ("(", "["))
        if depth < 0 and token.type == "(" and before.type in FUNCTIONS:
            return _help(before.type, commas)
        if depth < 0:
            depth = commas = 0
    return None


def _help(name: str, commas: int) -> SignatureHelp:
    places, start = [], len(f"{name}(")
    for parameter in FUNCTIONS[name].parameters:
        places.append((start, start + len(parameter)))
        start += len(f"{parameter}, ")
    shown = Signature(signature(name), tuple(places), FUNCTIONS[name].meaning)
    return SignatureHelp((shown,), 0, min(commas, len(places) - 1))
