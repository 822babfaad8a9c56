"""What proofs about shaders ask of isl. The sets are bounded and have no parameters."""

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.steps import effort

_OPERATIONS = 300_000
_MODEST = 2100


def _coordinates(points: "isl.Set") -> tuple[int, ...]:
    point = points.sample_point()
    count = points.dim(isl.dim_type.set)
    return tuple(point.get_coordinate_val(isl.dim_type.set, at).to_python() for at in range(count))


@query
def first_point(text: str) -> tuple[int, ...] | None:
    """In lexicographic order; `None` if the set is empty."""
    points = isl.Set(text)
    return None if points.is_empty() else _coordinates(points.lexmin())


@query
def first_range(text: str) -> tuple[int, int]:
    """The least and the greatest value of the first dimension; `(1, 0)` if the set is empty."""
    points = isl.Set(text)
    if points.is_empty():
        return 1, 0
    return points.dim_min_val(0).to_python(), points.dim_max_val(0).to_python()


@query
def modest_point(text: str) -> tuple[int, ...] | None:
    """Some point, near the origin if there is one; `None` if the set is empty."""
    with effort(_OPERATIONS):
        points = isl.Set(text)
        if points.is_empty():
            return None
        names = ", ".join(f"x{at}" for at in range(points.dim(isl.dim_type.set)))
        near = points & isl.Set(f"{{ [{names}] : -{_MODEST} <= {names} <= {_MODEST} }}")
        return _coordinates(points if near.is_empty() else near)
