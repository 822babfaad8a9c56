"""Features for a text that is read several ways: for each section, stage, variant, includer or branch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from polyshade.ide.features import Features
from polyshade.ide.records import (
    Calls,
    Completions,
    Fold,
    FormatOptions,
    Hover,
    InlayHint,
    Lens,
    Link,
    Occurrence,
    OutlineItem,
    SemanticToken,
    SignatureHelp,
)
from polyshade.source.diagnostic import Fix
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit, Span


class Reading(NamedTuple):
    features: Features
    inactive: Sequence[Span]
    outside: Sequence[Span] = ()
    """What belongs to the file's other sections."""


class Readings(Features):
    """Each place is answered for by the first reading that has it, and in which no `#if` switches it off."""

    def __init__(self, file: str, readings: Sequence[Reading], greyed: Callable[[], Iterable[Reading]] = tuple) -> None:
        """`greyed` makes readings of what is inactive in all these; only a question about such a place calls it."""
        distinct: dict[tuple[Span, ...], Features] = {}
        for features, inactive, outside in readings:
            distinct.setdefault(tuple(span for span in (*inactive, *outside) if span.file == file), features)
        self._file = file
        self._readings = distinct
        self._inactive = [span for reading in readings for span in reading.inactive if span.file == file]
        self._first = readings[0].features
        self._greyed = greyed

    def _active_at(self, offset: int) -> Features:
        return next((one for lacking, one in self._readings.items() if not self._covers(lacking, offset)), self._first)

    def _at(self, offset: int) -> Features:
        for features, inactive, outside in self._greyed() if self._is_dimmed(offset) else ():
            if not self._covers([*inactive, *outside], offset):
                return features
        return self._active_at(offset)

    def _is_dimmed(self, offset: int) -> bool:
        return all(self._covers(spans, offset) for spans in (self._inactive, *self._readings))

    def _covers(self, spans: Sequence[Span], offset: int) -> bool:
        return any(span.start <= offset < span.end and span.file == self._file for span in spans)

    def prepare(self) -> None:
        self._first.prepare()

    def hover(self, offset: int) -> Hover | None:
        return self._at(offset).hover(offset)

    def outline(self) -> Sequence[OutlineItem]:
        return self._joined([(features, features.outline()) for features in self._readings.values()])

    def symbols(self) -> Sequence[OutlineItem]:
        return self._joined([(features, features.symbols()) for features in self._readings.values()])

    def _joined(self, outlines: list[tuple[Features, Sequence[OutlineItem]]]) -> list[OutlineItem]:
        items = [
            item for features, items in outlines for item in items if self._active_at(item.name_span.start) is features
        ]
        return sorted(items, key=lambda item: item.name_span.start)

    def definition(self, offset: int) -> Sequence[Span]:
        return self._at(offset).definition(offset)

    def type_definition(self, offset: int) -> Sequence[Span]:
        return self._at(offset).type_definition(offset)

    def highlights(self, offset: int) -> Sequence[Occurrence]:
        return self._at(offset).highlights(offset)

    def references(self, offset: int) -> Sequence[Occurrence]:
        return self._at(offset).references(offset)

    def prepare_rename(self, offset: int) -> Span | None:
        return self._at(offset).prepare_rename(offset)

    def rename(self, offset: int, name: str) -> Sequence[Edit]:
        return self._at(offset).rename(offset, name)

    def function_at(self, offset: int) -> OutlineItem | None:
        return self._at(offset).function_at(offset)

    def callers(self, offset: int) -> Sequence[Calls]:
        return self._at(offset).callers(offset)

    def callees(self, offset: int) -> Sequence[Calls]:
        return self._at(offset).callees(offset)

    def completions(self, offset: int) -> Completions:
        return self._at(offset).completions(offset)

    def signature_help(self, offset: int) -> SignatureHelp | None:
        return self._at(offset).signature_help(offset)

    def links(self) -> Sequence[Link]:
        return sorted({link for features in self._readings.values() for link in features.links()})

    def folds(self) -> Sequence[Fold]:
        return self._first.folds()

    def selections(self, offset: int) -> Sequence[Span]:
        return self._at(offset).selections(offset)

    def semantic_tokens(self, start: int, end: int) -> Sequence[SemanticToken]:
        if len(self._readings) == 1:
            return self._first.semantic_tokens(start, end)
        names = [
            token
            for features in self._readings.values()
            for token in features.semantic_tokens(start, end)
            if "inactive" not in token.modifiers and self._active_at(token.span.start) is features
        ]
        dimmed = [span for span in self._inactive_in_all() if span.start <= end and start <= span.end]
        return [*names, *(SemanticToken(span, "comment", ("inactive",)) for span in dimmed)]

    def _inactive_in_all(self) -> Iterator[Span]:
        spans = [span for inactive in self._readings for span in inactive]
        edges = sorted({edge for span in spans for edge in (span.start, span.end)})
        for start, end in pairwise(edges):
            if self._is_dimmed(start):
                yield Span(spans[0].file, start, end)

    def inlay_hints(self, start: int, end: int) -> Sequence[InlayHint]:
        return [
            hint
            for features in self._readings.values()
            for hint in features.inlay_hints(start, end)
            if self._active_at(hint.span.start) is features
        ]

    def lenses(self) -> Sequence[Lens]:
        readings = self._readings.values()
        return [
            lens for features in readings for lens in features.lenses() if self._active_at(lens.span.start) is features
        ]

    def rewrites(self, start: int, end: int) -> Sequence[Fix]:
        return self._at(start).rewrites(start, end)

    def format(self, options: FormatOptions, start: int, end: int) -> Sequence[Edit]:
        return self._first.format(options, start, end)
