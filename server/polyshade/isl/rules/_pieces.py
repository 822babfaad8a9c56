"""The pieces whose constraints are worth asking isl about."""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning.pieces import Conjunct, Frame, conjuncts
from polyshade.isl.nodes import Constant, Object, Piece
from polyshade.isl.rules._chains import is_misread


def constrained(document: Document, whole: Object) -> Iterator[tuple[Object, Piece, Frame, list[Conjunct]]]:
    """Not those with `false`, which is there on purpose, nor those with a slip that another rule reports."""
    for found in (whole, *whole.members):
        for piece in found.pieces if isinstance(found, Object) else ():
            assert isinstance(found, Object)
            parts = conjuncts(piece.formula) if piece.formula else []
            denied = any(isinstance(part.node, Constant) and part.node.text == "false" for part in parts)
            if parts and not denied and not is_misread(document, piece):
                yield found, piece, Frame(document, found, piece), parts


def quoted(text: str) -> str:
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"
