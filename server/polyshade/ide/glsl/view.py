"""One file of a unit: from places in its text to the checked items, and back."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from operator import itemgetter

from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.findings import Place
from polyshade.glsl.nodes import Node
from polyshade.glsl.preprocess import MacroDefinition
from polyshade.glsl.symbols import Declaration, Function, Struct
from polyshade.glsl.traversal import path_to
from polyshade.glsl.unit import Unit
from polyshade.ide.glsl.names import Name, first, names_in
from polyshade.ide.glsl.text import word_at
from polyshade.source.pacing import paced
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Spot(NamedTuple):
    """A place in an item's text."""

    item: Checked
    offset: int

    @property
    def path(self) -> list[Node]:
        """The nodes around it, outermost first."""
        return next((path for root in self.item.nodes if (path := path_to(root, self.offset))), [])


class View:
    def __init__(self, unit: Unit, file: str, length: int = 0) -> None:
        """`length` is that of the whole file, where the text of a section ends sooner."""
        self.unit = unit
        self.file = file
        self.expansion = unit.expansion
        self.text = unit.expansion.sources.get(file, "").ljust(length)

    def word(self, offset: int) -> tuple[str, Span]:
        start, end = word_at(self.text, offset)
        return self.text[start:end], Span(self.file, start, end)

    def spots(self, expanded_offset: int) -> list[Spot]:
        """In the last item that starts by this offset. A function gives two: its body, then its header."""
        items = self.unit.items
        end = bisect_right(items, expanded_offset, key=itemgetter(0))
        start = bisect_left(items, items[end - 1][0], key=itemgetter(0)) if end else 0
        return [Spot(item, expanded_offset - base) for base, item in reversed(items[start:end])]

    def spots_of(self, offset: int) -> list[Spot]:
        """Wherever a character of this file went."""
        return [spot for went in self.expansion.offsets_of(self.file, offset) for spot in self.spots(went)]

    def names_at(self, offset: int) -> Iterator[Name]:
        """A word in a macro's body or argument may become several names."""
        word, span = self.word(offset)
        for item, start in self.spots_of(span.start) if word else ():
            names = names_in(item)
            position = bisect_left(names, start, key=itemgetter(1))
            if position < len(names) and names[position].start == start:
                yield names[position]

    def name_at(self, offset: int) -> Name | None:
        return next(self.names_at(offset), None)

    def macro_at(self, offset: int) -> MacroDefinition | None:
        """The macro whose name is at the offset, in a use or in its definition."""
        if use := self.expansion.macros.use_at(self.file, offset):
            return use.definition
        defined = self.expansion.macros.definition_at(self.file, self.word(offset)[1].start)
        return defined if defined and defined.span and defined.span.touches(self.file, offset) else None

    def names_spelled(self, word: str) -> Iterator[Name]:
        """In the whole unit."""
        for _, item in self.unit.items:
            if word in item.text:
                yield from [name for name in names_in(item) if name.declaration.name == word]

    def identity(self, declaration: Declaration, with_overloads: bool = False) -> Hashable:
        """Equal for all records of one thing, such as a parameter as a function's header and its body see it."""
        declaration = first(declaration)
        if isinstance(declaration, Function) and (with_overloads or declaration.is_builtin):
            return declaration.name, declaration.is_builtin
        if isinstance(declaration, Struct) and declaration.type.basic == "reference":
            return declaration.name  # it may be declared ahead of its members
        place = declaration.place
        return (
            self.unit.offsets[place.origin] + place.start
            if place and place.origin in self.unit.offsets
            else declaration
        )

    def completed(self, struct: Struct) -> Struct:
        """The buffer reference with its members, for one that was declared ahead of them."""
        latest = self.unit.globals.get(struct.name) if struct.type.basic == "reference" else None
        return latest if isinstance(latest, Struct) else struct

    def span(self, item: Checked, start: int, end: int) -> Span:
        return self.unit.span(item.origin, start, end)

    def spelling(self, place: Place) -> Span | None:
        """Where a name is spelled out, be that in a macro's body. `None` if a macro pastes it together."""
        base = self.unit.offsets[place.origin]
        return self.expansion.spelling(base + place.start, base + place.end)

    def name_span(self, name: Name) -> Span:
        place = Place(name.item.origin, name.start, name.end)
        return self.spelling(place) or self.unit.span(*place)

    def declared_at(self, declaration: Declaration) -> Span | None:
        place = declaration.place
        return (self.spelling(place) or self.unit.span(*place)) if place else None

    def items_between(self, start: int, end: int) -> Iterator[tuple[int, Checked]]:
        """The items written, at least in part, in a range of this file, each with its offset in the expanded text."""
        near = [
            placed
            for placed in self.expansion.placed
            if placed.visit.file == self.file and placed.start <= end and start <= placed.start + placed.block.size
        ]
        if not near:
            return
        items = self.unit.items
        # Two back: an item may begin before the first block, and a function is two items.
        low = max(bisect_left(items, near[0].offset, key=itemgetter(0)) - 2, 0)
        high = bisect_right(items, near[-1].offset + len(near[-1].block.text), key=itemgetter(0))
        for base, item in paced(items[low:high]):
            span = self.expansion.locate(base, base + len(item.text.rstrip())).span
            if span.file == self.file and span.start <= end and start <= span.end:
                yield base, item

    def dialect_at(self, expanded_offset: int) -> Dialect:
        changes = self.expansion.extension_changes
        extensions = changes[max(bisect_right(changes, expanded_offset, key=itemgetter(0)) - 1, 0)][1]
        return self.unit.dialect._replace(extensions=extensions)

    def expanded_before(self, offset: int) -> int:
        """The place in the expanded text after the last code before the offset, be that in a comment or directive."""
        for placed in self.expansion.placed_at(self.file, max(offset - 1, self.text.startswith("\ufeff"))):
            segments = placed.block.segments
            position = bisect_left(segments, offset - placed.start, key=itemgetter(1)) - 1
            end = placed.offset
            if position >= 0:
                segment = segments[position]
                inner = offset - placed.start - segment.start
                if segment.expanded and inner < segment.expanded.size:
                    inner = 0
                end += segment.offset + (min(inner, segment.size) if not segment.expanded else inner and segment.size)
            while end and self.expansion.text[end - 1].isspace():
                end -= 1
            return end
        return len(self.expansion.text.rstrip()) if offset else 0
