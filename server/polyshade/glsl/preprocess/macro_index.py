"""Definitions and uses of macros, worked out when the editor asks."""

from collections.abc import Iterator
from functools import cached_property

from polyshade.glsl.preprocess.blocks import Placed
from polyshade.glsl.preprocess.macros import GONE, apply_changes
from polyshade.glsl.preprocess.reading import expansions_of
from polyshade.glsl.preprocess.records import MacroDefinition, MacroUse
from polyshade.glsl.preprocess.source_map import SourceMap
from polyshade.glsl.preprocess.tokens import Macro, written_extent
from polyshade.source.cache import Cache


class MacroIndex:
    def __init__(self, expansion: SourceMap, initial_macros: dict[str, Macro]) -> None:
        self._expansion = expansion
        self._initial = initial_macros
        self._records: Cache[tuple[str, int], MacroDefinition] = Cache(10_000)

    @cached_property
    def definitions(self) -> list[MacroDefinition]:
        """Every active `#define`, in the order read."""
        return list(dict.fromkeys(self._record(macro) for macro in self._defined()))

    @cached_property
    def uses(self) -> list[MacroUse]:
        """Every place that names a macro, apart from its `#define`."""
        return list(dict.fromkeys(use for placed in self._expansion.placed for use in self._uses_in(placed)))

    def uses_between(self, file: str, start: int, end: int) -> list[MacroUse]:
        """The uses whose names touch a range; much quicker than `uses`."""
        return [
            use
            for placed in self._expansion.placed
            if placed.visit.file == file and placed.start <= end and start <= placed.start + placed.block.size
            for use in self._uses_in(placed)
            if use.span.start <= end and start <= use.span.end
        ]

    def use_at(self, file: str, offset: int) -> MacroUse | None:
        return next(iter(self.uses_between(file, offset, offset)), None)

    def definition_at(self, file: str, offset: int) -> MacroDefinition | None:
        """The macro whose `#define` holds the offset."""
        for placed in self._expansion.placed_at(file, offset):
            for start, _, macro in placed.block.defined:
                if macro and start <= offset - placed.start <= start + macro.size:
                    return self._record(macro)
        return None

    def visible(self, file: str, offset: int) -> dict[str, MacroDefinition]:
        """The macros defined at a place, predefined ones included."""
        macros = dict(self._initial)
        here = next(iter(self._expansion.placed_at(file, offset)), None)
        for placed in self._expansion.placed:
            if placed is here:
                before = [change for change in placed.block.defined if change[0] < offset - placed.start]
                apply_changes(macros, {name: macro for _, name, macro in before})
                break
            apply_changes(macros, placed.block.changes)
        return {name: self._record(macro) for name, macro in macros.items() if not name.startswith(GONE)}

    def _defined(self) -> Iterator[Macro]:
        return (macro for placed in self._expansion.placed for _, _, macro in placed.block.defined if macro)

    @cached_property
    def _by_name(self) -> dict[str, list[Macro]]:
        found = {name: [macro] for name, macro in self._initial.items()}
        for macro in self._defined():
            found.setdefault(macro.name, []).append(macro)
        return found

    @cached_property
    def _ranks(self) -> dict[tuple[str, int], int]:
        return {(macro.name, macro.serial): rank for rank, macro in enumerate(self._defined())}

    def _record(self, macro: Macro) -> MacroDefinition:
        def record() -> MacroDefinition:
            span, extent = self._expansion.definition_span(macro), self._expansion.directive_span(macro)
            return MacroDefinition(macro.name, macro.parameters, macro.body_text, span, extent)

        return self._records.remember((macro.name, macro.serial), record)

    def _use(self, placed: Placed, start: int, end: int, macro: Macro, expansion: str | None) -> MacroUse:
        name = placed.span(start, start + len(macro.name))
        return MacroUse(name, self._record(macro), expansion, placed.span(start, end))

    def _uses_in(self, placed: Placed) -> Iterator[MacroUse]:
        block = placed.block
        for mention in block.mentions:
            yield self._use(placed, *mention)
        for segment in block.segments:
            if expanded := segment.expanded:
                texts = [expanded.text, *expansions_of(expanded.calls[1:], expanded.tokens)]
                for call, text in zip(expanded.calls, texts, strict=False):
                    start, end = written_extent(("", False, 0, call))
                    yield self._use(placed, segment.start + start, segment.start + end, call[0], text)
        for start, _, macro in block.defined:
            if macro:
                yield from self._uses_in_body(placed, start, macro)

    def _uses_in_body(self, placed: Placed, start: int, macro: Macro) -> Iterator[MacroUse]:
        for text, _, offset, _ in macro.body:
            if text in self._by_name and text != macro.name and text not in (macro.parameters or ()):
                candidates = self._by_name[text]
                rank = self._ranks[macro.name, macro.serial]
                before = [other for other in candidates if self._ranks.get((text, other.serial), -1) < rank]
                meant = before[-1] if before else candidates[0]
                yield self._use(placed, start + offset, start + offset + len(text), meant, None)
