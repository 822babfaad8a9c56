"""The pieces whose constraints are worth asking isl about."""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning.pieces import Conjunct, Frame, conjuncts
from polyshade.isl.nodes import Constant, Object
from polyshade.isl.rules._chains import is_misread
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Constrained(NamedTuple):
    owner: Object
    frame: Frame
    parts: list[Conjunct]

    @property
    def span(self) -> Span:
        return self.parts[0].node.span._replace(end=self.parts[-1].node.span.end)


def constrained(document: Document, whole: Object) -> Iterator[Constrained]:
    """Not those with `false`, which is there on purpose, nor those with a slip that another rule reports."""
    for found in (whole, *(member for member in whole.members if isinstance(member, Object))):
        for piece in found.pieces:
            parts = conjuncts(piece.formula) if piece.formula else []
            denied = any(isinstance(part.node, Constant) and part.node.text == "false" for part in parts)
            if parts and not denied and not is_misread(document, piece):
                yield Constrained(found, Frame(document, found, piece), parts)


def quoted(text: str) -> str:
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"
