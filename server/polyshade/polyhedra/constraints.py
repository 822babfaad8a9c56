"""How the constraints of one piece bear on each other. Each is given as a whole set or map, like `head`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.reading import read
from polyshade.source.records import NamedTuple


class Redundancy(NamedTuple):
    """The constraints from `first` to `last` add nothing to those in `reasons`."""

    first: int
    last: int
    reasons: tuple[int, ...]


def _all(head: isl.Map, parts: Iterable[isl.Map]) -> isl.Map:
    for part in parts:
        head = head.intersect(part)
    return head


def _needed(head: isl.Map, parts: list[isl.Map], among: list[int], within: isl.Map) -> tuple[int, ...]:
    """Some of `among` that keep `head` inside `within`, none of which can be left out."""
    before = list(accumulate((parts[index] for index in among), isl.Map.intersect, initial=head))
    kept: list[int] = []
    after = head
    for position in reversed(range(len(among))):
        if not before[position].intersect(after).is_subset(within):
            kept.insert(0, among[position])
            after = after.intersect(parts[among[position]])
    return tuple(kept)


def _relation(text: str) -> isl.Map:
    found: isl.Map = read("Map", text)
    return found


@query
def conflict(head: str, constraints: tuple[str, ...]) -> tuple[int, ...]:
    """Constraints that together leave no point of `head`; none if all of them leave some, or `head` has none."""
    space, parts = _relation(head), [_relation(text) for text in constraints]
    if not _all(space, parts).is_empty():
        return ()
    return _needed(space, parts, list(range(len(parts))), isl.Map.empty(space.get_space()))


@query
def redundancies(head: str, chains: tuple[tuple[str, ...], ...]) -> tuple[Redundancy, ...]:
    """
    What can be left out, all at once. Constraints are numbered through all chains. Part of a chain counts only where
    one other constraint implies it: people write both bounds of `i` in `0 <= i < n and 0 <= j <= i` on purpose.
    """
    space, parts = _relation(head), [_relation(text) for chain in chains for text in chain]
    if _all(space, parts).is_empty():
        return ()
    ends = list(accumulate(map(len, chains), initial=0))
    kept = list(range(len(parts)))
    found = []
    for number in reversed(range(len(chains))):
        links = range(ends[number], ends[number + 1])
        others = [index for index in kept if index not in links]
        chain = _all(space, (parts[index] for index in links))
        if _all(space, (parts[index] for index in others)).is_subset(chain):
            found.append(Redundancy(links[0], links[-1], _needed(space, parts, others, chain)))
            kept = others
    for number in reversed(range(len(chains))):
        links = range(ends[number], ends[number + 1])
        for index in (links[-1], links[0]) if len(links) > 1 and links[0] in kept else ():
            outside = (other for other in kept if other not in links)
            reason = next((other for other in outside if parts[other].is_subset(parts[index])), None)
            if reason is not None:
                found.append(Redundancy(index, index, (reason,)))
                kept.remove(index)
                break
    return tuple(sorted(found))
