"""Chooses values for the parameters and a window, and lists the points and arrows of a set or map in it."""

from __future__ import annotations

from typing import Any

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.counting import extent, near, only, with_parameters_as_dimensions
from polyshade.polyhedra.facts import dimension_names, parameter_names
from polyshade.polyhedra.reading import integer, is_rational, maps_of, read, sets_of
from polyshade.source.records import NamedTuple

Point = tuple[int, ...]

_MOST_PARTS = 4
_MOST_ARROWS = 160
_WHOLE = 33
"""The most values of a dimension for which everything is shown."""
_WHOLE_SOLID = 8
_WINDOWS = (8, 5, 4, 3, 2, 1)
_LARGEST = 10**12


class Space(NamedTuple):
    name: str
    axes: tuple[str, ...]


class Part(NamedTuple):
    """The points of one set, or the pairs of one map; a pair is its source's coordinates, then its target's."""

    source: Space
    target: Space | None
    points: tuple[Point, ...]
    beyond: tuple[Point, ...] = ()
    """A set's points just outside the window, which show where it goes on."""


class Scene(NamedTuple):
    parts: tuple[Part, ...]
    parameters: tuple[tuple[str, int], ...]
    clipped: bool
    """There are more points than these."""


class Undrawable(NamedTuple):
    reason: str


def _choose(feasible: isl.Set, names: list[str], given: dict[str, int], reach: int) -> dict[str, int] | None:
    """A little above the least value that gives a point, so that the shape shows; and not all alike."""
    values = with_parameters_as_dimensions(feasible)
    chosen = {}
    for name in sorted(names, key=lambda name: name not in given):
        position = names.index(name)
        if values.is_empty():
            return None
        low = max(extent(values, position)[0] or 0, 1)
        chosen[name] = given[name] if name in given else near(values, position, low + reach - position % 2)
        values = values.fix_val(isl.dim_type.set, position, isl.Val(str(chosen[name])))
    return None if values.is_empty() else {name: chosen[name] for name in names}


def _window(points: isl.Set, size: int) -> tuple[isl.Set, isl.Set]:
    """At most `size` values of each dimension, near the first point or near zero; and those with one more each way."""
    wider = points
    for position in range(points.dim(isl.dim_type.set)):
        low, high = extent(points, position)
        stride = integer(only(points, [position]).get_stride(0)) or 1
        reach = stride * (size - 1)
        if low is None:
            low = near(points, position, -(reach // 2) if high is None else high - reach)
        points = _between(points, position, low, low + reach)
        wider = _between(wider, position, low - stride, low + reach + stride)
    return points, wider


def _between(points: isl.Set, position: int, low: int, high: int) -> isl.Set:
    points = points.lower_bound_val(isl.dim_type.set, position, isl.Val(str(low)))
    return points.upper_bound_val(isl.dim_type.set, position, isl.Val(str(high)))


class _TooMany(Exception):
    pass


def _listed(points: isl.Set, most: int) -> list[Point] | None:
    found: list[Point] = []
    positions = range(points.dim(isl.dim_type.set))

    def add(point: isl.Point) -> None:
        if len(found) == most:
            raise _TooMany
        found.append(tuple(int(str(point.get_coordinate_val(isl.dim_type.set, at))) for at in positions))

    try:
        points.foreach_point(add)
    except (_TooMany, isl.Error):
        if len(found) < most:
            raise
        return None
    return sorted(found)


def _in_window(points: isl.Set, spaces: tuple[Space, Space | None], most: int) -> tuple[Part, bool]:
    """The part, and whether it is clipped."""
    is_solid = any(space and len(space.axes) == 3 for space in spaces)
    if (
        points.is_subset(_window(points, _WHOLE_SOLID if is_solid else _WHOLE)[0])
        and (found := _listed(points, most)) is not None
    ):
        return Part(*spaces, tuple(found)), False
    sizes = [size for size in _WINDOWS if size <= 6 or points.dim(isl.dim_type.set) <= 2]
    for size in sizes:
        window, wider = _window(points, size)
        if (found := _listed(window, most)) is not None:
            beyond = None if spaces[1] or is_solid else _listed(wider.subtract(window), most)
            return Part(*spaces, tuple(found), tuple(beyond or ())), True
    return Part(*spaces, ()), True


def _space(part: isl.Set | isl.Map, kind: isl.dim_type, letter: str) -> Space:
    name = part.get_tuple_name() if isinstance(part, isl.Set) else part.get_tuple_name(kind)
    return Space(name or "", tuple(dimension_names(part, kind, letter, [])))


def _spaces(part: isl.Set | isl.Map) -> tuple[Space, Space | None]:
    if isinstance(part, isl.Set):
        return _space(part, isl.dim_type.set, "i"), None
    return _space(part, isl.dim_type.in_, "i"), _space(part, isl.dim_type.out, "o")


def _drawable(part: isl.Set | isl.Map, may_be_a_dot: bool) -> bool:
    if part.get_space().is_params():
        return False
    size = max(len(space.axes) for space in _spaces(part) if space)
    return size <= 3 and (size > 0 or may_be_a_dot)


def _split(value: Any) -> list[Any]:
    if isinstance(value, isl.UnionSet):
        return sets_of(value)
    return maps_of(value) if isinstance(value, isl.UnionMap) else [value]


@query
def scene(
    reader: str, text: str, given: tuple[tuple[str, int], ...] = (), over: str | None = None
) -> Scene | Undrawable:
    """`reader` is that of a set, a map or a union of them. A union map may be drawn `over` a union set, cut to it."""
    value, ground = read(reader, text), read("UnionSet", over or "{ }")
    if is_rational(value):
        return Undrawable("a rational set has no points to draw")
    if over:
        value = value.intersect_domain(ground).intersect_range(ground)
        ground = ground.align_params(value.get_space())
    layers = [[part for part in _split(each) if not part.is_empty()] for each in (value, ground)]
    filled = [part for layer in layers for part in layer]
    parts = [part for layer in layers for part in [part for part in layer if _drawable(part, bool(over))][:_MOST_PARTS]]
    if not parts:
        return Undrawable("only sets and maps of one to three dimensions can be drawn" if filled else "it is empty")
    names = parameter_names(parts[0])
    if unknown := [name for name, _ in given if name not in names]:
        return Undrawable(f"it has no parameter '{unknown[0]}'")
    feasible = parts[0].params()
    for part in parts[1:]:
        both = feasible.intersect(part.params())
        feasible = feasible.union(part.params()) if given or both.is_empty() else both
    is_solid = any(space and len(space.axes) == 3 for part in parts for space in _spaces(part))
    chosen = _choose(feasible, names, dict(given), 3 if is_solid else 5)
    if chosen is None:
        return Undrawable(f"it is empty for {', '.join(f'{name} = {number}' for name, number in given)}")
    drawn, clipped = [], len(parts) < len(filled)
    for part in parts:
        points: isl.Set = (part if isinstance(part, isl.Set) else part.wrap()).flatten()
        for position, number in enumerate(chosen.values()):
            points = points.fix_val(isl.dim_type.param, position, isl.Val(str(number)))
        points = points.project_out(isl.dim_type.param, 0, len(names))
        if not points.is_empty():
            most = _WHOLE**2 if isinstance(part, isl.Set) else _MOST_ARROWS
            found, more = _in_window(points, _spaces(part), most // sum(type(each) is type(part) for each in parts))
            drawn.append(found)
            clipped = clipped or more
    if any(abs(number) >= _LARGEST for part in drawn for point in (*part.points, chosen.values()) for number in point):
        return Undrawable("its coordinates are too large to draw")
    return Scene(tuple(drawn), tuple(chosen.items()), clipped)
