"""Studies a text of any kind."""

import os
from collections.abc import Iterator

from polyshade.isl.analysis import analyse
from polyshade.isl.document import Beside, Document
from polyshade.isl.meaning.accesses import ACCESS_KEYS, accesses_in, order_in
from polyshade.isl.meaning.loops import WITH_LOOPS, generate, is_bare_map, is_sound, schedule_of, tree_nodes
from polyshade.isl.meaning.schedules import Schedule, loops_of
from polyshade.isl.nodes import Object, Record, Tuple
from polyshade.isl.study.records import Mention, Nest, Study
from polyshade.isl.study.scops import study_scop
from polyshade.isl.study.scripts import study_script
from polyshade.polyhedra import Answer
from polyshade.polyhedra.dataflow import flow_of
from polyshade.polyhedra.dependences import Dependences
from polyshade.polyhedra.program import Statement
from polyshade.source.span import Span

_TAGGED = ("condition", "conditional_validity")
_RELATIONS = ("validity", "coincidence", "proximity", *_TAGGED)


def study(document: Document) -> Study:
    if document.kind == "iscc":
        return study_script(document)
    if not is_sound(document):
        return Study()
    if document.beside and document.beside.host is not None:
        return study_scop(document, document.beside)
    root = document.roots[0]
    if not isinstance(root, Record):
        return Study()
    if document.kind == "schedule_constraints":
        return _of_constraints(document, root)
    if document.kind == "access_info":
        return _of_accesses(document, root)
    return _of_tree(root, document.beside) if document.kind == "schedule" and document.beside else Study()


def is_scop(document: Document) -> bool:
    """Whether it is the string that stands for a whole JSCoP."""
    return bool(document.beside and document.beside.host) and any(not nest.statements for nest in study(document).nests)


def schedules_among(documents: list[Document]) -> list[Document]:
    """Those to generate loops for. A bare map counts only where there is nothing better."""
    stated = [document for document in documents if document.kind in (*WITH_LOOPS, "access_info") or is_scop(document)]
    return stated or [document for document in documents if is_bare_map(document) and not document.beside]


def program_of(document: Document, is_annotated: bool = True) -> tuple[Answer[Statement], Nest | None]:
    """For a sound document that has loops. Where dependences are known, each loop tells what it carries."""
    if document.kind == "access_info":
        accesses = accesses_in(document)
        flow = flow_of(accesses) if is_annotated else None
        return loops_of(Schedule(*accesses[-2:]), Dependences((flow.possible,)) if flow else None), None
    nest = next(iter(study(document).nests), None)
    return loops_of(nest.schedule, nest.dependences if is_annotated else None) if nest else generate(document), nest


def dependences_in(constraints: Record) -> Dependences:
    def texts(*keys: str) -> tuple[str, ...]:
        return tuple(found.text for key in keys if (found := constraints.object(key)))

    context, instances = (*texts("context"), "{ : }")[0], texts("domain")[0]
    validity, coincidence, conditional = texts("validity"), texts("coincidence"), texts("conditional_validity")
    return Dependences(validity, coincidence, conditional, texts("condition"), context, instances)


def _sources(record: Record, *keys: str) -> tuple[Span, ...]:
    return tuple(entry.key_span for key in keys if (entry := record.entry(key)))


def _tuples(found: Object | None, side: slice = slice(2)) -> Iterator[Tuple]:
    return (part for piece in (found.pieces if found else ()) for part in piece.tuples[side])


def _statements(tree: Record) -> set[str]:
    """Those of the domain, and those that an expansion or an extension adds."""
    nodes = (node for node in tree_nodes(tree) if node.kind in ("domain", "expansion", "extension"))
    return {part.space for node in nodes for part in _tuples(node.object(node.kind), slice(-1, None))}


def _of_constraints(document: Document, root: Record) -> Study:
    known = {part.space for part in _tuples(root.object("domain"))}
    mentions = []
    for key in _RELATIONS:
        for part in _tuples(root.object(key)):
            statement = part.nested[0] if key in _TAGGED and part.nested and part.space not in known else part
            mentions.append(Mention(statement.span, statement.space, known, "the domain"))
    schedule, sources = schedule_of(document).value, _sources(root, "validity", "coincidence", "conditional_validity")
    return Study((Nest(schedule, dependences_in(root), root.span, sources),) if schedule else (), tuple(mentions))


def _of_accesses(document: Document, root: Record) -> Study:
    order, accesses = order_in(root), accesses_in(document)
    tree = order if isinstance(order, Record) else None
    known = _statements(order) if isinstance(order, Record) else {part.space for part in _tuples(order, slice(1))}
    used = (part for key in ACCESS_KEYS for part in _tuples(root.object(key), slice(1)))
    mentions = tuple(Mention(part.span, part.space, known, "the schedule") for part in used)
    flow = flow_of(accesses) if tree else None
    if flow is None:
        return Study((), mentions)
    nest = Nest(Schedule(order.text, True), Dependences((flow.possible,)), order.span, _sources(root, "sink"), tree)
    return Study((nest,), mentions)


def _of_tree(root: Record, beside: Beside) -> Study:
    other, name = analyse(beside.file, beside.text), os.path.basename(beside.file)
    if other.kind != "schedule_constraints":
        return Study()
    constraints = other.roots[0] if is_sound(other) else None
    if not isinstance(constraints, Record):
        return Study(unjudged=f"'{name}' has errors")
    known, place = _statements(root), root.entries[0].key_span
    own = {part.space for part in _tuples(constraints.object("domain"))}
    spaces = dict.fromkeys(part.space for part in _tuples(constraints.object("validity")) if part.space in own)
    mentions = tuple(Mention(place, space, known, f"this domain, unlike that of '{name}',") for space in spaces)
    sources = _sources(constraints, "validity", "coincidence", "conditional_validity")
    return Study((Nest(Schedule(root.text, True), dependences_in(constraints), root.span, sources, root),), mentions)
