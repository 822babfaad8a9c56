"""Follows the statement instances down a schedule tree, to see where some are lost or doubled."""

from __future__ import annotations

from typing import Literal

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.reading import read, sets_of, simplified
from polyshade.source.records import NamedTuple

Path = tuple[int, ...]


class TreeNode(NamedTuple):
    kind: str
    text: str
    """The node's object, if it has one; of an expansion node, the expansion."""
    children: tuple[TreeNode, ...]


class Flaw(NamedTuple):
    kind: Literal["omitted", "lost", "overlap"]
    path: Path
    """From the root to the band, to the sequence or set, or to the later of two filters."""
    instances: str
    statements: tuple[str, ...]
    whole: bool
    """No instance of these statements is spared."""
    other: int = 0
    """The band's first member that omits them, or the earlier filter."""


def _flaw(
    kind: Literal["omitted", "lost", "overlap"], path: Path, hit: isl.UnionSet, reaching: isl.UnionSet, other: int = 0
) -> Flaw:
    parts = [part for part in sets_of(hit) if not part.is_empty()]
    whole = all(reaching.extract_set(part.get_space()).is_subset(part) for part in parts)
    names = tuple(dict.fromkeys(part.get_tuple_name() or "" for part in parts))
    return Flaw(kind, path, str(simplified(hit)), names, whole, other)


def _needs_prefix(node: TreeNode) -> bool:
    return node.kind in ("extension", "context", "guard") or any(map(_needs_prefix, node.children))


def _assuming(executed: isl.UnionMap, facts: isl.Set) -> isl.UnionMap:
    if facts.is_params() or facts.dim(isl.dim_type.set) == 0:
        return executed.intersect_params(facts.params())
    return executed.intersect_range(isl.UnionSet.from_set(facts))


class _Walk:
    """`executed` maps the instances that reach a node to the values of the bands above it, where a node needs them."""

    def __init__(self) -> None:
        self.flaws: list[Flaw] = []

    def visit(self, node: TreeNode, path: Path, executed: isl.UnionMap) -> None:
        if node.kind == "domain":
            executed = isl.UnionMap.from_domain(read("UnionSet", node.text))
        elif node.kind == "filter":
            executed = executed.intersect_domain(read("UnionSet", node.text))
        elif node.kind in ("context", "guard"):
            executed = _assuming(executed, read("Set", node.text))
        elif node.kind == "extension":
            added = read("UnionMap", node.text).reverse()
            executed = executed.union(added.intersect_range(executed.range()) if path else added)
        elif node.kind == "expansion":
            executed = executed.apply_domain(read("UnionMap", node.text))
        elif node.kind == "band":
            executed = self._band(node, path, executed)
        elif node.kind in ("sequence", "set") and all(child.kind == "filter" for child in node.children):
            self._filters(node, path, executed.domain())
        for number, child in enumerate(node.children):
            self.visit(child, (*path, number), executed)

    def _band(self, node: TreeNode, path: Path, executed: isl.UnionMap) -> isl.UnionMap:
        schedule: isl.MultiUnionPwAff = read("MultiUnionPwAff", node.text)
        members = schedule.dim(isl.dim_type.set)
        if members == 0:
            return executed
        reaching = executed.domain()
        for member in range(members):
            omitted = reaching.subtract(schedule.get_at(member).domain())
            if not omitted.is_empty():
                self.flaws.append(_flaw("omitted", path, omitted, reaching, member))
                break
        if not _needs_prefix(node):
            return executed.intersect_domain(schedule.domain())
        return executed.flat_range_product(isl.UnionMap.from_multi_union_pw_aff(schedule))

    def _filters(self, node: TreeNode, path: Path, reaching: isl.UnionSet) -> None:
        taken = [reaching.intersect(read("UnionSet", child.text)) for child in node.children]
        left = reaching
        for number, part in enumerate(taken):
            if not part.is_subset(left):
                earlier = next(index for index in range(number) if not taken[index].is_disjoint(part))
                self.flaws.append(_flaw("overlap", (*path, number), taken[earlier].intersect(part), reaching, earlier))
            left = left.subtract(part)
        if not left.is_empty():
            self.flaws.append(_flaw("lost", path, left, reaching))


@query
def flaws(root: TreeNode) -> tuple[Flaw, ...]:
    walk = _Walk()
    walk.visit(root, (), read("UnionMap", "{ }"))
    return tuple(walk.flaws)


@query
def is_finite(reader: Literal["UnionSet", "UnionMap"], text: str) -> bool:
    """Whether a set, or the domain of a map, is bounded once its parameters have values."""
    value = read(reader, text)
    return all(part.is_bounded() for part in sets_of(value if reader == "UnionSet" else value.domain()))
