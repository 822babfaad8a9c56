"""What the rules about unused names share: when an absence of uses proves nothing."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from polyshade.glsl import lexing
from polyshade.glsl.rules._items import is_sound
from polyshade.source.span import Span

if TYPE_CHECKING:
    from polyshade.glsl.checked import Checked
    from polyshade.glsl.findings import Place
    from polyshade.glsl.unit import Unit


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(lexing.words(text))


def _unresolved_words(item: Checked) -> list[str]:
    return lexing.words(item.text) if not is_sound(item) or "spirv_" in item.text else []


def is_whole_shader(unit: Unit) -> bool:
    """Not a header or a fragment, whose declarations are there for others."""
    has_entry = "main" in unit.globals or "mainImage" in unit.globals
    return has_entry and not unit.config.partial and not unit.expansion.open_world


def is_own(unit: Unit, place: Place) -> bool:
    """The name is written in the shader's own file, not in a header, a prelude or a macro."""
    span = unit.span(*place)
    return span.file == unit.file and lexing.is_name(unit.text[span.start : span.end])


class UncheckedText:
    """Text whose names the checker did not resolve, and which may use a name in another build or once mended."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit

    @cached_property
    def _inactive(self) -> list[tuple[Span, frozenset[str]]]:
        sources = self._unit.expansion.sources
        return [(span, _words(sources[span.file][span.start : span.end])) for span in self._unit.expansion.inactive]

    @cached_property
    def _in_inactive(self) -> set[str]:
        return set().union(*[words for _, words in self._inactive])

    @cached_property
    def _in_macros(self) -> set[str]:
        """In bodies; and in arguments too once any macro drops one, as a disabled assertion does."""
        expansion = self._unit.expansion
        found: set[str] = set()
        drops = False
        for macro in [macro for placed in expansion.placed for _, _, macro in placed.block.defined if macro]:
            words = {token[0] for token in macro.body}
            found |= words.difference(macro.parameters or ())
            drops = drops or not words.issuperset(macro.parameters or ())
        for placed in expansion.placed if drops else ():
            for _, start, _, expanded in placed.block.segments:
                if expanded:
                    file, start, end = placed.span(start, start + expanded.size)
                    found |= _words(expansion.sources[file][start:end]) - _words(expanded.text)
        return found

    @cached_property
    def _in_broken(self) -> set[str]:
        """The arguments of SPIR-V intrinsics are not checked either."""
        return set().union(*self._unit.gather(_unresolved_words).values())

    def may_use_global(self, name: str) -> bool:
        return name in self._in_inactive or name in self._in_macros or name in self._in_broken

    def may_use_local(self, name: str, item: Checked) -> bool:
        if name in self._in_macros:
            return True
        if name not in self._in_inactive:
            return False
        function = self._unit.span(item.origin, 0, len(item.text.rstrip()))
        return any(name in words and function.touches(span.file, span.start) for span, words in self._inactive)
