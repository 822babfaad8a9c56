"""Writes a cone as a signed sum of cones whose rays are a basis of the integers, up to cones of lower dimension."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from operator import mul

from polyshade.source.records import NamedTuple

Vector = tuple[int, ...]


def dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(map(mul, left, right))


class Cone(NamedTuple):
    """It has as many rays as dimensions."""

    rays: tuple[Vector, ...]
    volume: int
    inverse: tuple[Vector, ...]
    """Of the matrix whose rows are the rays, times the volume."""

    def coordinates(self, vector: Vector) -> Vector:
        """In terms of the rays, times the volume."""
        return tuple(dot(vector, column) for column in zip(*self.inverse, strict=True))

    def exchanged(self, position: int, ray: Vector) -> Cone:
        shares = self.coordinates(ray)
        pivot = shares[position]
        sign = 1 if pivot > 0 else -1
        inverse = tuple(
            tuple(
                sign * (entry if at == position else (entry * pivot - share * row[position]) // self.volume)
                for at, (entry, share) in enumerate(zip(row, shares, strict=True))
            )
            for row in self.inverse
        )
        return Cone((*self.rays[:position], ray, *self.rays[position + 1 :]), abs(pivot), inverse)


def triangulated(rays: Sequence[Vector]) -> list[Cone]:
    """The rays span the whole space. Each in turn is joined to the outer faces that it sees."""
    size = len(rays[0])
    units = tuple(tuple(int(row == column) for column in range(size)) for row in range(size))
    first, free, later = Cone(units, 1, units), set(range(size)), []
    for ray in rays:
        shares = first.coordinates(ray)
        position = next((at for at in free if shares[at]), None)
        if position is None:
            later.append(ray)
        else:
            first = first.exchanged(position, ray)
            free.remove(position)
    assert not free
    cones: list[Cone] = []
    outer: dict[frozenset[Vector], tuple[Cone, int]] = {}

    def add(cone: Cone) -> None:
        cones.append(cone)
        for position, ray in enumerate(cone.rays):
            face = frozenset(cone.rays) - {ray}
            if outer.pop(face, None) is None:
                outer[face] = cone, position

    add(first)
    for ray in later:
        for cone, position in list(outer.values()):
            if dot(ray, [row[position] for row in cone.inverse]) < 0:
                add(cone.exchanged(position, ray))
    return cones


def unimodular(whole: Cone) -> Iterator[tuple[int, Cone]]:
    """Barvinok's decomposition: a short vector takes the place of each ray in turn, and at least halves the volume."""
    pending = [(1, whole)]
    while pending:
        sign, cone = pending.pop()
        if cone.volume == 1:
            yield sign, cone
            continue
        shares = _short_vector(cone)
        ray = tuple(dot(shares, column) // cone.volume for column in zip(*cone.rays, strict=True))
        pending += [(sign if share > 0 else -sign, cone.exchanged(at, ray)) for at, share in enumerate(shares) if share]


def _short_vector(cone: Cone) -> Vector:
    """The coordinates of an integer vector, none above half the volume, and not all negative."""
    half = cone.volume // 2
    basis = _reduced(cone.inverse)
    sums = [
        tuple(a + sign * b for a, b in zip(*pair, strict=True)) for pair in permutations(basis, 2) for sign in (1, -1)
    ]
    candidates = (tuple((entry + half) % cone.volume - half for entry in vector) for vector in (*basis, *sums))
    shares = min(filter(any, candidates), key=lambda vector: sum(abs(entry).bit_length() for entry in vector))
    return shares if max(shares) > 0 else tuple(-share for share in shares)


def _reduced(vectors: Sequence[Vector]) -> list[Vector]:
    """A basis of the same lattice, in which no vector can shorten another."""
    basis, is_shorter = list(vectors), True
    while is_shorter:
        is_shorter = False
        for target, source in permutations(range(len(basis)), 2):
            overlap, length = dot(basis[target], basis[source]), dot(basis[source], basis[source])
            if 2 * abs(overlap) > length:
                factor = (2 * overlap + length) // (2 * length)
                basis[target] = tuple(a - factor * b for a, b in zip(basis[target], basis[source], strict=True))
                is_shorter = True
    return basis
