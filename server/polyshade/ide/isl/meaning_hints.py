"""Inlay hints: the size of sets and maps, what the dependences say about bands, and the values of a script."""

from collections.abc import Iterator

from polyshade.ide.isl import script_values
from polyshade.ide.isl.meaning_facts import size_of
from polyshade.ide.records import InlayHint
from polyshade.isl.document import Document
from polyshade.isl.meaning.readers import reading, whole_objects
from polyshade.isl.nodes import Entry, Node, Record
from polyshade.isl.study.documents import study
from polyshade.isl.study.records import Nest
from polyshade.isl.study.wording import legality, tileability
from polyshade.source.pacing import paced
from polyshade.source.span import Span

_NOT_COUNTED = ("filter", "context", "guard", "options", "contraction")
"""What stands under these keys means something only together with the instances that reach it."""


def hints(document: Document, start: int, end: int) -> list[InlayHint]:
    found = list(script_values.hints(document, start, end) if document.kind == "iscc" else _sizes(document, start, end))
    found += {hint.span: hint for nest in study(document).nests for hint in _verdicts(nest)}.values()
    return sorted(hint for hint in found if start <= hint.span.start <= end)


def _after(span: Span, label: str) -> InlayHint:
    return InlayHint(span._replace(start=span.end), label, "value")


def _sizes(document: Document, start: int, end: int) -> Iterator[InlayHint]:
    for found, readers in paced(whole_objects(document)):
        if not start <= found.span.end <= end or not readers[0].endswith(("Set", "Map")):
            continue
        entry = _entry_of(document, found)
        if (entry is None or entry.key not in _NOT_COUNTED) and reading(found, readers).value == readers[0]:
            label = size_of(readers[0].removeprefix("Basic"), found.text)
            yield from [_after((entry or found).span, label)] if label else ()


def _entry_of(document: Document, node: Node) -> Entry | None:
    path = document.path(node.span.start) if isinstance(document.roots[0], Record) else []
    return next((each for each in reversed(path) if isinstance(each, Entry)), None)


def _verdicts(nest: Nest) -> Iterator[InlayHint]:
    judgement = nest.judgement().value if nest.tree or nest.statements == () else None
    if judgement and nest.tree is None:
        yield _after(nest.span, legality(judgement))
    for node, band in zip(nest.nodes("band"), judgement.bands if judgement else (), strict=False):
        entry, schedule = node.entry("schedule"), node.object("schedule")
        for written, member in zip(schedule.members if schedule else (), band.members, strict=False):
            yield _after(written.span, str(member.loop))
        if entry and len(band.members) > 1:
            yield _after(entry.span, tileability(band))
