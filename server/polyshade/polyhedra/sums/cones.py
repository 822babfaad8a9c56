"""
Counts a parametric polytope from the cones at its vertices (the theorems of Brion and Barvinok).

The work grows with the digits of the coefficients, not with their size. The cones that are decomposed are the duals,
spanned by the normals of the constraints, because there the cones of lower dimension add nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from math import factorial, lcm, prod
from random import Random

from polyshade.polyhedra import isl
from polyshade.polyhedra.sums.lattices import Cone, dot, triangulated, unimodular
from polyshade.polyhedra.sums.polynomials import ONE, Linear, Polynomial, bernoulli, combined, negated
from polyshade.polyhedra.sums.symbols import Reader, TooHard
from polyshade.polyhedra.sums.systems import System

Vertex = tuple[list[Linear], int]
"""The numerators of its coordinates, and their denominator."""


def counted(system: System, most_cones: int) -> Iterator[tuple[isl.Set, Polynomial]]:
    """Disjoint pieces of the count of a tidy, bounded system. Its weight is left out. Raises `TooHard`."""
    symbols, variables = system.symbols, system.variables
    rows = [row for row in system.rows if symbols.variables(row)]
    fixed = sorted({symbol for row in rows for symbol in row} - {ONE, *variables})
    reader = Reader(symbols, fixed)
    vertices: dict[int, Vertex] = {}
    chambers: list[tuple[list[Linear], list[int]]] = []

    def add_chamber(cell: isl.Cell) -> None:
        found: list[isl.Vertex] = []
        cell.foreach_vertex(found.append)
        for vertex in found:
            if vertex.get_id() not in vertices:
                vertices[vertex.get_id()] = _vertex(reader, vertex.get_expr())
        chambers.append((reader.rows(cell.get_domain()), [vertex.get_id() for vertex in found]))

    _polytope(rows, fixed, variables).compute_vertices().foreach_cell(add_chamber)
    cones: dict[int, list[tuple[int, Cone]]] = {number: [] for number in vertices}
    for number, vertex in vertices.items():
        for simple in triangulated(_normals(rows, variables, vertex)):
            for signed in unimodular(simple):
                cones[number].append(signed)
                if (most_cones := most_cones - 1) < 0:
                    raise TooHard
    direction = _direction([cone for signed in cones.values() for _, cone in signed], len(variables))
    shares = {
        number: _in_pairs([_share(system, vertices[number], *signed, direction) for signed in cones[number]])
        for number in vertices
    }
    left = symbols.domain(row for row in system.rows if not symbols.variables(row))
    for constraints, numbers in chambers:
        chamber = symbols.domain(constraints)
        yield left.intersect(chamber), _in_pairs([shares[number] for number in numbers])
        left = left.subtract(chamber)


def _polytope(rows: list[Linear], fixed: list[int], variables: list[int]) -> isl.BasicSet:
    def names(symbols: list[int]) -> str:
        return ", ".join(f"s{symbol}" for symbol in symbols)

    sums = (
        " + ".join(f"{factor}{'' if symbol == ONE else f's{symbol}'}" for symbol, factor in row.items()) for row in rows
    )
    formula = " and ".join(f"{each} >= 0" for each in sums)
    return isl.BasicSet(f"[{names(fixed)}] -> {{ rat: [{names(variables)}] : {formula} }}")


def _vertex(reader: Reader, place: isl.MultiAff) -> Vertex:
    quotients = [reader.quotient(place.get_at(at)) for at in range(place.dim(isl.dim_type.out))]
    common = lcm(*(divisor for _, divisor in quotients))
    return [combined((common // divisor, form)) for form, divisor in quotients], common


def _normals(rows: list[Linear], variables: list[int], vertex: Vertex) -> list[tuple[int, ...]]:
    """Of the constraints that pass through a vertex."""
    coordinates, divisor = vertex
    normals = []
    for row in rows:
        normal = tuple(row.get(variable, 0) for variable in variables)
        rest = {symbol: factor for symbol, factor in row.items() if symbol not in variables}
        if not combined((divisor, rest), *zip(normal, coordinates, strict=True)):
            normals.append(normal)
    return normals


def _direction(cones: list[Cone], size: int) -> tuple[int, ...]:
    """One that lies in no face of any cone. The result does not depend on which."""
    generator = Random(0)
    candidates = (tuple(generator.randrange(-(4**bits), 4**bits) for _ in range(size)) for bits in count(1))
    return next(vector for vector in candidates if all(all(cone.coordinates(vector)) for cone in cones))


def _share(system: System, vertex: Vertex, sign: int, cone: Cone, direction: tuple[int, ...]) -> Polynomial:
    """The constant term of e^(t apex) / product(1 - e^(t slope)), its generating function along the direction."""
    coordinates, divisor = vertex
    slopes = cone.coordinates(direction)
    size = len(slopes)
    heights = (combined(*zip(ray, coordinates, strict=True)) for ray in cone.rays)
    ceilings = (negated(system.symbols.floor(negated(height), divisor)) for height in heights)
    apex = Polynomial.of(combined(*zip(slopes, ceilings, strict=True)))
    scale = factorial(size) * factorial(size + 1)
    todd = [int(scale * bernoulli(power) / factorial(power)) for power in range(size + 1)]
    series = [1] + [0] * size
    for slope in slopes:
        factor = [coefficient * slope**power for power, coefficient in enumerate(todd)]
        series = [dot(series[: power + 1], factor[power::-1]) for power in range(size + 1)]
    total = Polynomial()
    for power in reversed(range(size + 1)):
        total = total * apex + Polynomial.constant(series[size - power] * (factorial(size) // factorial(power)))
    return total * Polynomial.constant(Fraction(sign * (-1) ** size, prod(slopes) * scale**size * factorial(size)))


def _in_pairs(terms: list[Polynomial]) -> Polynomial:
    """Their sum. The denominators grow as they are added, so most additions are kept small."""
    while len(terms) > 1:
        terms = [sum(terms[at : at + 2], Polynomial()) for at in range(0, len(terms), 2)]
    return terms[0]
