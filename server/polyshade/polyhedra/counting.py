"""Exact numbers of points. isl's `count_val` is wrong on unbounded and parametric sets, and slow on large ones."""

from __future__ import annotations

from math import prod

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.reading import effort, integer, is_rational, read, sets_of

_MOST_ROWS = 200_000
_LOOP_OPERATIONS = 40_000


def extent(points: isl.Set, position: int) -> tuple[int | None, int | None]:
    return integer(points.dim_min_val(position)), integer(points.dim_max_val(position))


def only(points: isl.Set, kept: list[int]) -> isl.Set:
    """The shadow of a set on some of its dimensions."""
    for position in reversed(range(points.dim(isl.dim_type.set))):
        if position not in kept:
            points = points.project_out(isl.dim_type.set, position, 1)
    return points


def without_parameters(points: isl.Set) -> isl.Set | None:
    """The same set, if it is the same for all values of the parameters that leave it a point."""
    plain = points.project_out(isl.dim_type.param, 0, points.dim(isl.dim_type.param))
    return plain if plain.intersect_params(points.params()).is_subset(points) else None


def count(points: isl.Set) -> int | None:
    """Of a bounded set without parameters. A dimension that does not depend on the others is counted on its own."""
    if points.is_empty():
        return 0
    points = points.flatten().reset_tuple_id()
    positions = list(range(points.dim(isl.dim_type.set)))
    sizes = [(high or 0) - (low or 0) + 1 for low, high in (extent(points, position) for position in positions)]
    for position in positions if len(positions) > 1 else ():
        line, rest = only(points, [position]), only(points, [other for other in positions if other != position])
        freed = rest.insert_dims(isl.dim_type.set, position, 1)
        lines = line.insert_dims(isl.dim_type.set, 0, position).add_dims(isl.dim_type.set, positions[-1] - position)
        if freed.intersect(lines).is_subset(points):
            length, others = count(line), count(rest)
            return None if length is None or others is None else length * others
    return integer(points.count_val()) if prod(sizes[:-1]) <= _MOST_ROWS else None


@query
def number_of_points(reader: str, text: str) -> int | str | None:
    """Of a set or map, or a union of them. With islpy-barvinok it may be a formula in the parameters."""
    value = read(reader, text)
    union = value.wrap() if "Map" in reader else value
    parts = sets_of(union) if "Union" in reader else [union]
    if is_rational(value) or any(part.is_params() or not part.is_bounded() for part in parts):
        return None
    plain = [without_parameters(part) for part in parts]
    together = all(part.params().is_equal(parts[0].params()) for part in parts)
    counts = [None if part is None or not together else count(part) for part in plain]
    if None not in counts:
        return sum(filter(None, counts))
    return str(union.card()) if hasattr(union, "card") else None


@query
def trips_and_total(outer: str, domain: str) -> tuple[int | None, int | None]:
    """
    `domain` has one dimension more than `outer`, where the loop is entered, and steps evenly along it.
    Either number is None unless it is the same for all values of the parameters.
    """
    with effort(_LOOP_OPERATIONS):
        return _trips_and_total(read("Set", outer), read("Set", domain))


def _trips_and_total(entries: isl.Set, points: isl.Set) -> tuple[int | None, int | None]:
    if not points.is_bounded():
        return None, None
    depth = entries.dim(isl.dim_type.set)
    runs = isl.Map.from_range(points).move_dims(isl.dim_type.in_, 0, isl.dim_type.out, 0, depth)
    trips = 0 if points.is_empty() else None
    if trips is None and entries.is_subset(runs.domain()):
        offsets = runs.sum(runs.lexmin().neg())
        alike = without_parameters(offsets.range())
        if alike is not None and offsets.is_equal(isl.Map.from_domain_and_range(entries, alike)):
            trips = count(alike)
    counted = points if trips is None else entries
    plain = without_parameters(counted) if counted.params().complement().is_empty() else None
    number = None if plain is None or not plain.is_bounded() else count(plain)
    return trips, 0 if trips == 0 else number and number * (trips or 1)
