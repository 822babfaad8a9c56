"""The nodes of a reused run, which are copied to their new offset only when someone looks at them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any, TypeVar

from polyshade.glsl.check.moving import Copies, children_first, move_nodes
from polyshade.glsl.nodes import Node
from polyshade.glsl.symbols import Declaration, Variable
from polyshade.glsl.trees import OnDemand, Trees, global_variables

Entry = TypeVar("Entry")


class Original:
    """A run as it was checked. Each later version is copied from this one, so none keeps another alive."""

    def __init__(self, trees: Trees, variables: list[object]) -> None:
        self.trees = trees
        self.variables = variables
        """The locals that its nodes may name."""
        self._verdicts: dict[tuple[int, object], bool] = {}

    @cached_property
    def all_nodes(self) -> list[Node]:
        # A fault can leave a node out of the tree.
        nodes, *listed, written, _ = self.trees
        return children_first([*nodes, *chain[Any](*listed), *map(itemgetter(1), written)])

    @cached_property
    def used(self) -> set[Declaration]:
        return set(map(itemgetter(2), self.trees.references))

    @cached_property
    def used_globals(self) -> set[Variable]:
        return global_variables(self.trees.references)

    def has(self, field: int, test: Callable[[Any], object]) -> bool:
        verdict = self._verdicts.get((field, test))
        if verdict is None:
            verdict = self._verdicts[field, test] = any(map(test, self.trees[field]))
        return verdict


class MovedTrees:
    """`variables` stand for those of the original. With `None`, it is the original itself."""

    __slots__ = ("_made", "_variables", "original", "shift")

    def __init__(self, original: Original, shift: int = 0, variables: list[object] | None = None) -> None:
        self.original = original
        self.shift = shift
        self._variables = variables or []
        self._made = [original.trees] if variables is None else []

    def made(self) -> Trees:
        if not self._made:
            # One step, so that threads agree on the nodes.
            self._made.append(self._copied())
        return self._made[0]

    def used(self) -> Iterator[Declaration]:
        used = self.original.used
        return map(self._successors().get, used, used)

    def _successors(self) -> Copies:
        return dict(zip(self.original.variables, self._variables, strict=False))

    def _copied(self) -> Trees:
        old, shift, copies = self.original.trees, self.shift, self._successors()
        move_nodes(self.original.all_nodes, shift, copies)
        copy, now = copies.__getitem__, copies.get
        for node in old.dynamic_indexes:
            copy(node).needs_clamp = True
        return Trees(
            [*map(copy, old.nodes)],
            [*map(copy, old.loops)],
            [*map(copy, old.dynamic_indexes)],
            [*map(copy, old.calls)],
            [*map(copy, old.divisions)],
            [*map(copy, old.jumps)],
            [(now(variable, variable), copy(node)) for variable, node in old.written],
            [(start + shift, end + shift, now(used, used)) for start, end, used in old.references],
        )


def joined(parts: list[MovedTrees]) -> Trees:
    return Trees(*[_Joined[Any](parts, field) for field in range(len(Trees._fields))])


class _Joined(OnDemand[Entry]):
    """One field of several trees in a row."""

    def __init__(self, parts: list[MovedTrees], field: int) -> None:
        self._parts = parts
        self._field = field

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate([len(part.original.trees[self._field]) for part in self._parts])]

    def _of(self, part: MovedTrees) -> Any:
        return part.made()[self._field] if part.original.trees[self._field] else ()

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Entry]:
        return chain.from_iterable(map(self._of, self._parts))

    def __reversed__(self) -> Iterator[Entry]:
        return chain.from_iterable(map(reversed, map(self._of, reversed(self._parts))))

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [*map(self.__getitem__, at)]
        number = bisect_right(self._starts, at) - 1
        return self._of(self._parts[number])[at - self._starts[number]]

    def matching(self, test: Callable[[Entry], object]) -> list[Entry]:
        parts = [part for part in self._parts if part.original.has(self._field, test)]
        return [*filter(test, chain.from_iterable(map(self._of, parts)))]

    def global_variables(self) -> set[Variable]:
        return set().union(*[part.original.used_globals for part in self._parts])

    def meanings(self) -> set[Declaration]:
        return set(chain.from_iterable([part.used() for part in self._parts]))
