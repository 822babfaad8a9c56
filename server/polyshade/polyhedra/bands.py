"""New members for a band. Each is given, and given back, as a union of affine functions."""

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.reading import body_of, read


@query
def tile_of(member: str, size: int) -> str:
    return f"{{ {body_of(read('UnionPwAff', member).scale_down_val(isl.Val(size)).floor())} }}"


@query
def skewed(member: str, other: str, factor: int) -> str:
    total = read("UnionPwAff", member).add(read("UnionPwAff", other).scale_val(isl.Val(factor)))
    return f"{{ {body_of(total)} }}"
