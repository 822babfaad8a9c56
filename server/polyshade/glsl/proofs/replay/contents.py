"""What shared memory and buffers hold during a play."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.interpret import shapes
from polyshade.glsl.proofs.kernels.trace import Access
from polyshade.glsl.proofs.replay.worlds import World
from polyshade.glsl.proofs.terms.columns import is_token, token
from polyshade.glsl.scalars import operation
from polyshade.glsl.symbols import Variable

Address = tuple[Any, ...]

_ATOMICS = {"Add": "+", "Min": "min", "Max": "max", "And": "&", "Or": "|", "Xor": "^"}


class Contents:
    def __init__(self, world: World) -> None:
        self._world = world
        self._cells: dict[Variable, dict[Address, Any]] = {}
        self._lost: set[Variable] = set()

    def lose(self, memory: Variable) -> None:
        """Something that was not followed may have changed it."""
        self._cells.pop(memory, None)
        self._lost.add(memory)

    def load(self, memory: Variable, address: Address, basic: str) -> Any:
        found = self._cells.get(memory, {}).get(address)
        if found is not None:
            return found
        if is_shared(memory) or memory in self._lost or basic == shapes.BULK or tuple in map(type, address):
            return token(memory)
        return self._world.value((memory, *address), basic, False)

    def play(self, access: Access, address: Address, stored: Sequence[Any], is_sure: bool) -> list[Any]:
        """One invocation's access. Gives what it reads."""
        memory, leaves = access.memory, shapes.leaves(access.type)
        old = [] if access.kind == "write" else [self.load(memory, address + route, basic) for route, basic in leaves]
        if access.writes:
            new = stored if access.kind == "write" else [_updated(access, old[0], stored)]
            if tuple in map(type, address) or len(new) != len(leaves) or any(b == shapes.BULK for _, b in leaves):
                self.lose(memory)
            else:
                cells = self._cells.setdefault(memory, {})
                for (route, _), value in zip(leaves, new, strict=True):
                    cells[address + route] = value if is_sure else token(memory)
        return old


def _updated(access: Access, old: Any, operands: Sequence[Any]) -> Any:
    name = access.function.lower().partition("atomic")[2].capitalize()
    if name in ("Exchange", "Store"):
        return operands[0]
    if is_token(old) or tuple in map(type, operands):
        return token(access.memory)
    if name == "Compswap":
        return operands[1] if old == operands[0] else old
    compute = operation(_ATOMICS.get(name, ""), access.type.basic)
    new = compute(old, operands[0]) if compute else None
    return token(access.memory) if new is None else new
