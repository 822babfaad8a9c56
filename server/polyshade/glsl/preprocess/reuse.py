"""Keeps blocks from one run for the next. A block holds wherever its text meets the same state and the same macros."""

from collections.abc import Sequence

from polyshade.glsl.preprocess.blocks import Block, Position, State
from polyshade.glsl.preprocess.context import Context
from polyshade.glsl.preprocess.cuts import cut, recut
from polyshade.glsl.preprocess.known_uses import SharedUses, new_shared_uses
from polyshade.glsl.preprocess.scanning import Scanner
from polyshade.source.cache import Cache

BlockKey = tuple[str, State, bool, Context]
"""A block's source, the state before it, whether it ends its file, and the context."""
Readings = tuple[Block, ...]
"""What one key gave under different macros, the latest first."""

_MOST_READINGS = 8
_SHARED_CHARACTERS = 4_000_000


def _weight(key: BlockKey, readings: Readings) -> int:
    # A token that a macro made takes as much memory as ten characters do.
    return sum(len(key[0]) + 200 + 10 * block.cost for block in readings)


class KnownBlocks:
    """The blocks of one run. Those of headers are also shared by all the runs that descend from each other."""

    def __init__(self, earlier: Sequence["KnownBlocks"]) -> None:
        self._blocks: dict[BlockKey, Readings] = {}
        self._cuts: dict[str, tuple[str, list[int]]] = {}
        self.too_short: set[str] = set()
        """Sources that ended inside a comment or a macro's arguments. Taking a block longer is always right."""
        self._shared: Cache[BlockKey, Readings] = earlier[0]._shared if earlier else Cache(_SHARED_CHARACTERS, _weight)
        self.uses: SharedUses = earlier[0].uses if earlier else new_shared_uses()
        self._earlier = [self, *earlier]

    def finish(self) -> None:
        """Lets go of the earlier runs."""
        self._earlier = []

    def cuts(self, file: str, text: str) -> list[int]:
        known = next((other._cuts[file] for other in self._earlier if file in other._cuts), None)
        cuts = recut(text, *known) if known else cut(text, 0, len(text))
        self._cuts[file] = (text, cuts)
        return cuts

    def was_too_short(self, source: str) -> bool:
        return any(source in other.too_short for other in self._earlier)

    def find(self, key: BlockKey, scanner: Scanner, position: Position, is_header: bool) -> Block | None:
        for other in self._earlier:
            for block in other._blocks.get(key, ()):
                if block.holds(scanner.macros, scanner.names, position):
                    if other is not self:
                        self._keep(key, block)
                    return block
        for block in (self._shared.get(key) if is_header else None) or ():
            if block.holds(scanner.macros, scanner.names, position):
                self._keep(key, block)
                return block
        return None

    def add(self, key: BlockKey, block: Block, is_header: bool) -> None:
        self._keep(key, block)
        if is_header:
            self._shared.put(key, (block, *(self._shared.peek(key) or ()))[:_MOST_READINGS])

    def _keep(self, key: BlockKey, block: Block) -> None:
        self._blocks[key] = (block, *self._blocks.get(key, ()))[:_MOST_READINGS]
