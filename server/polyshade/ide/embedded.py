"""Features for a file of another language: each question goes to the region that it is about."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, cast

from polyshade.ide.features import Features
from polyshade.ide.records import (
    Calls,
    Completions,
    Hover,
    InlayHint,
    Lens,
    Link,
    Occurrence,
    OutlineItem,
    Refused,
    SignatureHelp,
)
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span
from polyshade.workspace.embedded.region import Region

_Record = TypeVar("_Record")


def _moved(record: _Record, region: Region) -> _Record:
    """The record, or list of records, with every span in it moved to the host."""
    known: dict[Span, Span] = {}

    def move(value: Any) -> Any:
        if isinstance(value, Span):
            return known.get(value) or known.setdefault(value, region.span_to_host(value))
        if isinstance(value, tuple | list):
            return getattr(value, "_make", tuple)(map(move, value))
        return value

    return cast(_Record, move(record))


def renamed_in_host(region: Region, edits: Sequence[Edit]) -> list[Edit]:
    placed = [region.edit_to_host(edit) for edit in edits]
    if None in placed:
        raise Refused("the name is split over two strings or an interpolation, or the string cannot hold it")
    return [edit for edit in placed if edit]


class HostFeatures(Features):
    """Colours, folds, selections and formatting are left to the host language's own tools."""

    def __init__(self, parts: Sequence[tuple[Region, Features]]) -> None:
        self._parts = parts

    def _around(self, offset: int) -> Iterator[tuple[Region, Features, int]]:
        for region, features in self._parts:
            if (inner := region.from_host(offset)) is not None:
                yield region, features, inner

    def _ask(self, offset: int, question: Callable[[Features, int], _Record], nothing: _Record) -> _Record:
        for region, features, inner in self._around(offset):
            return _moved(question(features, inner), region)
        return nothing

    def _written(self, offset: int, question: Callable[[Features, int], Sequence[Span]]) -> Sequence[Span]:
        for region, features, inner in self._around(offset):
            return [region.span_to_host(span) for span in question(features, inner) if region.is_written(span)]
        return ()

    def hover(self, offset: int) -> Hover | None:
        return self._ask(offset, lambda features, at: features.hover(at), None)

    def outline(self) -> Sequence[OutlineItem]:
        return self._outlines(lambda features: features.outline())

    def symbols(self) -> Sequence[OutlineItem]:
        return self._outlines(lambda features: features.symbols())

    def _outlines(self, question: Callable[[Features], Sequence[OutlineItem]]) -> list[OutlineItem]:
        def written(items: Sequence[OutlineItem], region: Region) -> Iterator[OutlineItem]:
            for item in items:
                children = tuple(written(item.children, region))
                yield from [item._replace(children=children)] if region.is_written(item.name_span) else children

        found: list[OutlineItem] = []
        for region, features in self._parts:
            items = _moved(tuple(written(question(features), region)), region)
            start = Span(region.file, region.span.start, region.span.start)
            if items and region.language == "glsl":
                found.append(OutlineItem(region.name or "shader", "node", "GLSL", region.span, start, items))
            else:
                found += items
        return found

    def definition(self, offset: int) -> Sequence[Span]:
        return self._written(offset, lambda features, at: features.definition(at))

    def type_definition(self, offset: int) -> Sequence[Span]:
        return self._written(offset, lambda features, at: features.type_definition(at))

    def highlights(self, offset: int) -> Sequence[Occurrence]:
        return self._ask(offset, lambda features, at: features.highlights(at), ())

    def references(self, offset: int) -> Sequence[Occurrence]:
        return self._ask(offset, lambda features, at: features.references(at), ())

    def prepare_rename(self, offset: int) -> Span | None:
        return self._ask(offset, lambda features, at: features.prepare_rename(at), None)

    def rename(self, offset: int, name: str) -> Sequence[Edit]:
        for region, features, inner in self._around(offset):
            return renamed_in_host(region, features.rename(inner, name))
        return ()

    def function_at(self, offset: int) -> OutlineItem | None:
        return self._ask(offset, lambda features, at: features.function_at(at), None)

    def callers(self, offset: int) -> Sequence[Calls]:
        return self._ask(offset, lambda features, at: features.callers(at), ())

    def callees(self, offset: int) -> Sequence[Calls]:
        return self._ask(offset, lambda features, at: features.callees(at), ())

    def completions(self, offset: int) -> Completions:
        return self._ask(offset, lambda features, at: features.completions(at), Completions())

    def signature_help(self, offset: int) -> SignatureHelp | None:
        for _, features, inner in self._around(offset):
            return features.signature_help(inner)
        return None

    def links(self) -> Sequence[Link]:
        return [link for region, features in self._parts for link in _moved(features.links(), region)]

    def lenses(self) -> Sequence[Lens]:
        return [
            _moved(lens, region)
            for region, features in self._parts
            for lens in features.lenses()
            if region.is_written(lens.span)
        ]

    def rewrites(self, start: int, end: int) -> Sequence[Fix]:
        found = []
        for region, features, inner in self._around(start):
            inner_end = region.from_host(end)
            for fix in features.rewrites(inner, inner if inner_end is None else inner_end):
                edits = tuple(filter(None, map(region.edit_to_host, fix.edits)))
                found += [fix._replace(edits=edits)] if len(edits) == len(fix.edits) else []
        return found

    def inlay_hints(self, start: int, end: int) -> Sequence[InlayHint]:
        return [
            hint
            for region, features in self._parts
            if region.span.start <= end and start <= region.span.end
            for hint in _moved(features.inlay_hints(0, len(region.text)), region)
            if start <= hint.span.start <= end
        ]
