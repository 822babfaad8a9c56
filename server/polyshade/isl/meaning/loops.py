"""The loops that a document stands for, and the places in it that they come from."""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning import written_ast
from polyshade.isl.meaning.readers import reading, whole_objects
from polyshade.isl.meaning.schedules import Schedule, loops_of
from polyshade.isl.nodes import Items, Object, Record
from polyshade.polyhedra import Answer, codegen
from polyshade.polyhedra.dependences import Dependences
from polyshade.polyhedra.program import For, Statement, called, depth_of
from polyshade.source.span import Span

WITH_LOOPS = ("schedule", "schedule_constraints", "codegen_input", "ast")


def is_sound(document: Document) -> bool:
    roots = document.roots
    return bool(roots) and all(isinstance(root, Object | Record | Items) and root.valid for root in roots)


def is_bare_map(document: Document) -> bool:
    """A map alone may be a schedule, or anything else, so it has loops only when they are asked for."""
    root = document.roots[0] if document.kind == "object" else None
    return isinstance(root, Object) and root.kind in ("map", "union_map")


def schedule_of(document: Document) -> Answer[Schedule]:
    """For a sound document that is a bare map, or of a kind in `WITH_LOOPS` other than an AST."""
    for found, readers in whole_objects(document):
        if (answer := reading(found, readers)).failure:
            return Answer(None, answer.failure, answer.message)
    root = document.roots[0]
    if not isinstance(root, Record):
        times, *rest = (part.text for part in document.roots if isinstance(part, Object))
        return Answer(Schedule(times, False, *rest))
    if document.kind == "schedule":
        return Answer(Schedule(root.text, True))
    tree, context = codegen.computed_schedule.ask(root.text), root.object("context")
    found_schedule = Schedule(tree.value, True, context.text if context else "{ : }") if tree.value else None
    return Answer(found_schedule, tree.failure, tree.message)


def generate(document: Document, dependences: Dependences | None = None) -> Answer[Statement]:
    """For a sound document that is a bare map, or of a kind in `WITH_LOOPS`."""
    if document.kind == "ast":
        return Answer(written_ast.statement(document.roots[0]))
    schedule = schedule_of(document)
    return loops_of(schedule.value, dependences) if schedule.value else Answer(None, schedule.failure, schedule.message)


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
