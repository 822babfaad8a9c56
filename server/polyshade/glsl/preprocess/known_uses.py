"""Keeps what uses of macros expand to, since generated shaders repeat the same few by the thousand."""

from polyshade.glsl.lexing import words
from polyshade.glsl.preprocess.blocks import Expanded
from polyshade.glsl.preprocess.context import Context
from polyshade.glsl.preprocess.tokens import Macro, Token
from polyshade.source.cache import Cache
from polyshade.source.records import NamedTuple

_KEPT_USES = 4096
_SHARED_TOKENS = 200_000
_LEAST_SHARED_COST = 16
"""One that makes fewer tokens is as quickly made again."""


class _Shared(NamedTuple):
    expanded: Expanded
    meanings: dict[str, Macro | None]
    """Of all the words that were looked up."""


SharedUses = Cache[tuple[str, Context, tuple[Token, ...]], _Shared]
"""For all the runs that descend from each other: by the text of the use, the context, and the macro's body."""


def new_shared_uses() -> SharedUses:
    return Cache(_SHARED_TOKENS, lambda key, shared: len(key[0]) + shared.expanded.cost)


class KnownUses:
    """Those of one run, whose table of macros it follows."""

    def __init__(self, macros: dict[str, Macro], context: Context, shared: SharedUses) -> None:
        self._macros = macros
        self._context = context
        self._shared = shared
        self._current: Cache[str, Expanded] = Cache(_KEPT_USES)

    def macros_changed(self) -> None:
        if self._current:
            self._current.clear()

    def find(self, written: str, macro: Macro) -> Expanded | None:
        if expanded := self._current.peek(written):
            return expanded
        shared = self._shared.peek((written, self._context, tuple(macro.body)))
        if shared and [*map(self._macros.get, shared.meanings)] == [*shared.meanings.values()]:
            return self._current.offer(written, shared.expanded)
        return None

    def add(self, written: str, macro: Macro, expanded: Expanded) -> None:
        self._current.offer(written, expanded)
        if expanded.cost >= _LEAST_SHARED_COST:
            meanings = {word: self._macros.get(word) for word in (*words(written), *expanded.asked)}
            self._shared.put((written, self._context, tuple(macro.body)), _Shared(expanded, meanings))
