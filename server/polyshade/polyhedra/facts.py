"""What there is to say about a set, a map or a function. All text is isl's notation."""

from __future__ import annotations

from typing import Any

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.counting import only
from polyshade.polyhedra.reading import body_of, is_rational, maps_of, read, sets_of, simplified
from polyshade.source.records import NamedTuple

_MOST_SPACES = 4
_MOST_DIMENSIONS = 12


class SetFacts(NamedTuple):
    empty: bool
    bounded: bool
    """Once the parameters have values."""
    parameters: str
    """The values for which it has points; "" for all."""
    ranges: tuple[tuple[str, tuple[str, ...]], ...]
    """For each of the first spaces, its tuple and the range of each dimension."""
    sample: str


class MapFacts(NamedTuple):
    domain: str
    range: str
    single_valued: bool
    injective: bool
    distances: str
    """Of the pairs within one space; "" if there are none."""


def dimension_names(points: isl.Set | isl.Map, kind: isl.dim_type, letter: str, taken: list[str]) -> list[str]:
    """As isl prints them: made up where there is none, primed where it is taken. They are added to `taken`."""
    for position in range(count := points.dim(kind)):
        name = points.get_dim_name(kind, position) or f"{letter}{position}"
        while name in taken:
            name += "'"
        taken.append(name)
    return taken[len(taken) - count :]


def parameter_names(value: isl.Set | isl.Map) -> list[str]:
    return dimension_names(value, isl.dim_type.param, "p", [])


def _constraints(points: isl.Set) -> str:
    """Of a set of at most one dimension, as a formula."""
    formulas = []
    for piece in body_of(simplified(points)).removeprefix("rat: ").split("; "):
        element, _, formula = piece.removeprefix("rat: ").partition(":")
        fixed = [element.strip()[1:-1]] if "=" in element else []
        formulas.append(" and ".join(filter(None, [*fixed, formula.strip()])))
    return " or ".join(formulas) if len(formulas) == 1 else " or ".join(f"({formula})" for formula in formulas)


def _range(points: isl.Set, position: int, name: str) -> str:
    line = only(points.flatten(), [position]).reset_tuple_id().set_dim_name(isl.dim_type.set, 0, name)
    if not is_rational(line) and not line.involves_dims(isl.dim_type.param, 0, line.dim(isl.dim_type.param)):
        # With a stride, the bounds as written need not be values.
        low, high = line.dim_min_val(0), line.dim_max_val(0)
        line = line.lower_bound_val(isl.dim_type.set, 0, low) if low.is_int() else line
        line = line.upper_bound_val(isl.dim_type.set, 0, high) if high.is_int() else line
    line = simplified(line).gist_params(simplified(points.params()))
    return _constraints(line) or f"{name}: any {'number' if is_rational(points) else 'integer'}"


def _sample(points: isl.Set, is_pair: bool) -> str:
    natural = points
    for position in range(points.dim(isl.dim_type.param)):
        tried = natural.lower_bound_val(isl.dim_type.param, position, isl.Val(1))
        natural = natural if tried.is_empty() else tried
    point = natural.sample_point()
    values = [
        f"{name} = {point.get_coordinate_val(isl.dim_type.param, position)}"
        for position, name in enumerate(parameter_names(points))
    ]
    where = "" if points.is_params() else body_of(point)[1:-1] if is_pair else body_of(point)
    return " for ".join(filter(None, [where, ", ".join(values)]))


def _parts(value: Any) -> list[tuple[isl.Set, list[str]]]:
    """Each space's points, a map's wrapped, with the names of the dimensions."""
    if isinstance(value, isl.Set | isl.UnionSet):
        sets = [value] if isinstance(value, isl.Set) else sets_of(value)
        return [(part, dimension_names(part, isl.dim_type.set, "i", parameter_names(part))) for part in sets]
    parts = []
    for part in [value] if isinstance(value, isl.Map) else maps_of(value):
        taken = parameter_names(part)
        inputs = dimension_names(part, isl.dim_type.in_, "i", taken)
        parts.append((part.wrap(), inputs + dimension_names(part, isl.dim_type.out, "o", taken)))
    return parts


@query
def set_facts(reader: str, text: str) -> SetFacts:
    """Of a set or of a map's pairs, or a union of them."""
    value = read(reader, text)
    parts = [(part, names) for part, names in _parts(value) if not part.is_empty()]
    if not parts:
        return SetFacts(True, True, "", (), "")
    ranges = tuple(
        (
            body_of(part.get_space().unwrap() if "Map" in reader else part.get_space()),
            tuple(_range(part, position, name) for position, name in enumerate(names[:_MOST_DIMENSIONS])),
        )
        for part, names in parts[:_MOST_SPACES]
    )
    bounded = all(part.is_bounded() for part, _ in parts)
    parameters = _constraints(parts[0][0].params() if len(parts) == 1 else value.params())
    return SetFacts(
        False, bounded, parameters, ranges, "" if is_rational(value) else _sample(parts[0][0], "Map" in reader)
    )


@query
def map_facts(reader: str, text: str) -> MapFacts:
    value = read(reader, text)
    pairs: isl.UnionMap = isl.UnionMap.from_map(value) if reader == "Map" else value
    distances = pairs.deltas()
    return MapFacts(
        str(simplified(pairs.domain())),
        str(simplified(pairs.range())),
        pairs.is_single_valued(),
        pairs.is_injective(),
        "" if distances.is_empty() else str(simplified(distances)),
    )


@query
def is_injective(reader: str, text: str) -> bool:
    return bool(read(reader, text).is_injective())


@query
def function_domain(reader: str, text: str) -> str:
    """For a polynomial, where it is not zero; "" if that is all of one space."""
    value = read(reader, text)
    if "Pw" not in reader:
        return ""
    domain = value.domain()
    return "" if isinstance(domain, isl.Set) and domain.complement().is_empty() else str(simplified(domain))


@query
def variable_range(text: str, is_parameter: bool, position: int, name: str, parameters: int) -> str:
    """In a set or a map, whose dimensions count inputs first. The range is in terms of the first `parameters`."""
    points: isl.Set = read("Map", text).wrap().flatten()
    if points.is_empty():
        return "false"
    if is_parameter:
        points = points.move_dims(isl.dim_type.set, 0, isl.dim_type.param, position, 1)
    extra = points.dim(isl.dim_type.param) - parameters
    return _range(points.project_out(isl.dim_type.param, parameters, extra), 0 if is_parameter else position, name)
