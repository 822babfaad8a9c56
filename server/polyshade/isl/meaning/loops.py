"""The loops that a document stands for, and the places in it that they come from."""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning import written_ast
from polyshade.isl.meaning.readers import reading, whole_objects
from polyshade.isl.nodes import Items, Object, Record
from polyshade.polyhedra import Answer, codegen, failure_reason
from polyshade.polyhedra.program import For, Statement, called, depth_of
from polyshade.source.span import Span

WITH_LOOPS = ("schedule", "schedule_constraints", "codegen_input", "ast")


def is_sound(document: Document) -> bool:
    roots = document.roots
    return bool(roots) and all(isinstance(root, Object | Record | Items) and root.valid for root in roots)


def generate(document: Document) -> Answer[Statement]:
    """For a sound document of a kind in `WITH_LOOPS`."""
    root = document.roots[0]
    if document.kind == "ast":
        return Answer(written_ast.statement(root))
    for found, readers in whole_objects(document):
        if (answer := reading(found, readers)).failure:
            return Answer(None, answer.failure, answer.message)
    if isinstance(root, Record):
        return (codegen.from_tree if document.kind == "schedule" else codegen.from_constraints).ask(root.text)
    return codegen.from_map.ask(*(part.text for part in document.roots if isinstance(part, Object)))


def why_not(answer: Answer[Statement]) -> str:
    if "unbounded optimum" in answer.message:
        return "a loop would have no first iteration; a bound is missing"
    return failure_reason(answer)


def tree_nodes(root: Record) -> Iterator[Record]:
    """Without the branches of a repeated `child` key, which isl drops."""
    yield root
    for branch in root.branches():
        yield from tree_nodes(branch)


class Places:
    def __init__(self, document: Document) -> None:
        self._document = document
        root = document.roots[0]
        nodes = tree_nodes(root) if document.kind == "schedule" and isinstance(root, Record) else ()
        self.bands = [node for node in nodes if node.kind == "band"]

    def of(self, loop: For) -> tuple[Span, Span] | None:
        """The node that a loop comes from, and the part of it that gives the iterator its values."""
        root = self._document.roots[0]
        if loop.span:
            return loop.span, loop.span._replace(end=self._document.tokens_in(loop.span)[0].end)
        if loop.origin and loop.origin.band < len(self.bands):
            band = self.bands[loop.origin.band]
            schedule = band.object("schedule")
            return (band.span, schedule.members[loop.origin.member].span) if schedule else None
        if not isinstance(root, Object):
            return None
        names, depth = called(loop), depth_of(loop)
        for piece in root.pieces:
            if len(piece.tuples) == 2 and piece.tuples[0].name in names and depth < len(piece.tuples[1].elements):
                return root.span, piece.tuples[1].elements[depth].span
        return None
