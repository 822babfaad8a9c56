"""Studies one string of a JSCoP, Polly's description of a loop nest. Dependences are from the original order."""

import json
import os
from functools import lru_cache

from polyshade.isl.analysis import IslOptions, analyse
from polyshade.isl.document import Beside, Document
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.meaning.schedules import Schedule
from polyshade.isl.nodes import Object
from polyshade.isl.study.records import Mention, Nest, Study
from polyshade.polyhedra.dataflow import memory_dependences, padded_schedule
from polyshade.polyhedra.dependences import Dependences
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class _Statement(NamedTuple):
    domain: str
    schedule: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    spaces: frozenset[str]


class _Scop(NamedTuple):
    context: str
    statements: tuple[_Statement, ...]

    def schedule(self) -> str | None:
        domains = tuple(statement.domain for statement in self.statements)
        return padded_schedule(domains, tuple(statement.schedule for statement in self.statements))


def _object(text: str, reader: str) -> Object:
    """Raises `ValueError`, since isl must not be given what our reader refuses."""
    document = analyse("", text, IslOptions(reader)) if isinstance(text, str) else None
    if document is None or not is_sound(document) or not isinstance(document.roots[0], Object):
        raise ValueError(text)
    return document.roots[0]


@lru_cache(maxsize=8)
def _read(text: str) -> _Scop | None:
    try:
        whole, statements = json.loads(text), []
        for each in whole["statements"]:
            accesses = [
                (access["kind"], _object(access["relation"], "Map").text) for access in each.get("accesses") or ()
            ]
            reads = tuple(relation for kind, relation in accesses if kind == "read")
            writes = tuple(relation for kind, relation in accesses if kind != "read")
            domain = _object(each["domain"], "Set")
            spaces = frozenset(part.space for piece in domain.pieces for part in piece.tuples)
            statements.append(_Statement(domain.text, _object(each["schedule"], "Map").text, reads, writes, spaces))
        return _Scop(_object(whole["context"], "Set").text, tuple(statements))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def study_scop(document: Document, beside: Beside) -> Study:
    """The context stands for the whole nest, and each schedule for its own statement."""
    root, scop, original = document.roots[0], _read(beside.host), _read(beside.text)
    if scop is None or not isinstance(root, Object):
        return Study()
    owners = [each for each in scop.statements if root.text in (each.schedule, *each.reads, *each.writes)]
    used = [piece.tuples[0] for piece in root.pieces if piece.tuples]
    mentions = tuple(
        Mention(part.span, part.space, each.spaces, "its statement's domain") for each in owners for part in used
    )
    is_context = root.text == scop.context
    if not is_context and not any(root.text == each.schedule for each in owners):
        return Study((), mentions)
    if original is None:
        return Study((), mentions, unjudged=f"'{os.path.basename(beside.file)}' has errors" * is_context)
    before, after = original.schedule(), scop.schedule()
    reads = tuple(relation for each in original.statements for relation in each.reads)
    writes = tuple(relation for each in original.statements for relation in each.writes)
    pairs = memory_dependences(before, reads, writes) if before else None
    if after is None or pairs is None:
        return Study((), mentions)
    sources = (Span(beside.file, 0, 0),) if beside.file != document.file else ()
    names = () if is_context else [part.name for part in used]
    schedule, dependences = Schedule(after, False, scop.context), Dependences((pairs,), context=scop.context)
    return Study((Nest(schedule, dependences, root.span, sources, None, names),), mentions)
