"""The dependences of a loop nest, and what they say about one of its loops."""

from __future__ import annotations

from polyshade.polyhedra import isl
from polyshade.polyhedra.counting import extent, near, only, with_parameters_as_dimensions
from polyshade.polyhedra.dataflow import united
from polyshade.polyhedra.facts import parameter_names
from polyshade.polyhedra.program import Carried
from polyshade.polyhedra.reading import body_of, maps_of, read, sets_of
from polyshade.source.records import NamedTuple

_MOST_DISTANCES = 4


class Dependences(NamedTuple):
    """Union maps from the instance that must run first to the one that depends on it."""

    validity: tuple[str, ...]
    coincidence: tuple[str, ...] = ()
    """These may run in any order, but not at once."""
    conditional: tuple[str, ...] = ()
    """Such a pair must be kept once the schedule parts the ends of a condition that it touches."""
    conditions: tuple[str, ...] = ()
    context: str = "{ : }"
    instances: str | None = None
    """If given, only pairs of these count."""


class Pair(NamedTuple):
    source: str
    sink: str
    parameters: str
    """`n = 2`, or nothing."""


class Pairs(NamedTuple):
    """`Dependences` inside a query: those that are not yet known to be kept, or whatever a step has made of them."""

    validity: isl.UnionMap
    exclusive: isl.UnionMap
    """Validity and coincidence."""
    conditional: isl.UnionMap
    conditions: isl.UnionMap

    @staticmethod
    def read(dependences: Dependences) -> Pairs:
        validity, coincidence = map(united, dependences[:2])
        untagged = (tagged(texts).factor_domain() for texts in (dependences.conditional, dependences.conditions))
        pairs = Pairs(validity, validity.union(coincidence), *untagged)
        context = read("Set", dependences.context).params()
        pairs = Pairs(*(part.intersect_params(context) for part in pairs))
        return pairs if dependences.instances is None else pairs.among(read("UnionSet", dependences.instances))

    def among(self, instances: isl.UnionSet) -> Pairs:
        return Pairs(*(part.intersect_domain(instances).intersect_range(instances) for part in self))

    def mapped(self, function: isl.UnionMap) -> Pairs:
        return Pairs(*(part.apply_domain(function).apply_range(function) for part in self))


def tagged(texts: tuple[str, ...]) -> isl.UnionMap:
    """As `[instance -> tag] -> [instance -> tag]`. Pairs without tags get one that they all share."""
    result = isl.UnionMap("{ }")
    for part in maps_of(united(texts)):
        with_tags = part if part.can_zip() else part.product(isl.Map("{ _[] -> _[] }"))
        result = result.union(isl.UnionMap.from_map(with_tags))
    return result


def example(pairs: isl.UnionMap) -> Pair | None:
    """One with small coordinates, that are not negative where they need not be."""
    part = next((part for part in maps_of(pairs) if not part.is_empty()), None)
    if part is None:
        return None
    points, names = with_parameters_as_dimensions(part.wrap()), parameter_names(part)
    kinds = (isl.dim_type.param, isl.dim_type.in_, isl.dim_type.out)
    places = [(kind, at) for kind in kinds for at in range(part.dim(kind))]
    values = []
    for position, (kind, at) in enumerate(places):
        values.append(value := isl.Val(str(near(points, position, 0))))
        points, part = points.fix_val(isl.dim_type.set, position, value), part.fix_val(kind, at, value)
    parameters = ", ".join(f"{name} = {value}" for name, value in zip(names, values, strict=False))
    return Pair(body_of(part.domain().sample_point()), body_of(part.range().sample_point()), parameters)


def carried_by(pairs: Pairs, schedule: isl.UnionMap) -> Carried:
    """`schedule` takes the instances that a loop runs to the iterators around it, and last its own."""
    scheduled = pairs.mapped(schedule)
    distances = _innermost_distances(scheduled.exclusive)
    if distances is not None:
        return Carried(False, distances_in_words(distances))
    return Carried(True if _innermost_distances(scheduled.conditional) is None else None, "")


def _innermost_distances(pairs: isl.UnionMap) -> isl.Set | None:
    """Those that are not zero, of the pairs in one iteration of all outer loops."""
    for part in sets_of(pairs.deltas()):
        distances = part.flatten()
        last = distances.dim(isl.dim_type.set) - 1
        for position in range(last):
            distances = distances.fix_val(isl.dim_type.set, position, isl.Val(0))
        line = only(distances, [last]).reset_tuple_id().subtract(isl.Set("{ [0] }"))
        if not line.is_empty():
            return line
    return None


def distances_in_words(line: isl.Set) -> str:
    """Of a set of one dimension, for all values of its parameters: `distance 1`, `distances 1 to 31`."""
    line = line.project_out_all_params()
    low, high = extent(line, 0)
    if low is None or high is None:
        bound = f"from {low}" if low is not None else "of any size" if high is None else f"up to {high}"
        return f"distances {bound}"
    values = [low]
    while values[-1] < high and len(values) <= _MOST_DISTANCES:
        values.append(near(line, 0, values[-1] + 1))
    if len(values) > _MOST_DISTANCES:
        return f"distances {low} to {high}"
    return f"distance{'s' * (low < high)} {', '.join(map(str, values))}"
