"""The records and objects of a document. Their pieces hold most of its nodes, and are not entered."""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Node, Object, Piece, Record


def _outer_nodes(document: Document) -> Iterator[Node]:
    pending = document.roots[::-1]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(node.members if isinstance(node, Object) else node.children()))


def objects(document: Document) -> Iterator[Object]:
    return (node for node in _outer_nodes(document) if isinstance(node, Object))


def records(document: Document, *kinds: str) -> Iterator[Record]:
    return (node for node in _outer_nodes(document) if isinstance(node, Record) and node.kind in kinds)


def valid_pieces(document: Document) -> Iterator[Piece]:
    return (piece for found in objects(document) if found.valid for piece in found.pieces)


def band_size(schedule: Object) -> int:
    return sum(isinstance(member, Object) and member.kind == "union_pw_aff" for member in schedule.members)
