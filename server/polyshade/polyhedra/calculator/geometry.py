"""The points, vertices and width of sets."""

from __future__ import annotations

from math import lcm

from polyshade.polyhedra import isl
from polyshade.polyhedra.calculator.functions import is_listable
from polyshade.polyhedra.calculator.values import Beyond, Mistaken
from polyshade.polyhedra.reading import sets_of
from polyshade.polyhedra.sums.symbols import fraction, val


def scanned(points: isl.UnionSet) -> isl.UnionSet | Mistaken:
    if not is_listable(points):
        return Mistaken("'scan' needs finitely many points, so each dimension and parameter needs bounds")
    found: list[isl.Point] = []
    points.foreach_point(found.append)
    parts = [isl.UnionSet.from_point(point) for point in found] or [isl.UnionSet.empty_space(points.get_space())]
    # Each union sorts its pieces, so one point at a time would be quadratic.
    while len(parts) > 1:
        parts = [parts[at].union(parts[at + 1]) if at + 1 < len(parts) else parts[at] for at in range(0, len(parts), 2)]
    return parts[0]


def scanned_pairs(pairs: isl.UnionMap) -> isl.UnionMap | Mistaken:
    found = scanned(pairs.wrap())
    return found if isinstance(found, Mistaken) else found.unwrap()


def _vertices(piece: isl.BasicSet) -> list[isl.Vertex]:
    found: list[isl.Vertex] = []
    piece.compute_vertices().foreach_vertex(found.append)
    return found


def vertices(points: isl.UnionSet) -> tuple[isl.PwMultiAff, ...]:
    pieces = (piece for part in sets_of(points) for piece in part.get_basic_sets())
    found = (vertex for piece in pieces for vertex in _vertices(piece))
    return tuple(isl.PwMultiAff.alloc(_on_integers(vertex.get_domain()), vertex.get_expr()) for vertex in found)


def _on_integers(domain: isl.BasicSet) -> isl.Set:
    return isl.Set(str(domain).replace("rat: ", "")).params()


def lattice_width(points: isl.UnionSet) -> isl.PwQPolynomial | Beyond:
    """The least extent of a polytope along a vector of integers."""
    pieces = [piece for part in sets_of(points) for piece in part.get_basic_sets()]
    piece = pieces[0] if len(pieces) == 1 else None
    if piece is None or piece.dim(isl.dim_type.param) or piece.dim(isl.dim_type.div) or not piece.is_bounded():
        return Beyond("the lattice width is found only for one convex, bounded set without parameters or strides")
    axes = range(piece.dim(isl.dim_type.set))
    corners = [
        [fraction(vertex.get_expr().get_at(at).get_constant_val()) for at in axes] for vertex in _vertices(piece)
    ]
    scale = lcm(*(coordinate.denominator for corner in corners for coordinate in corner))
    heights = [" + ".join(f"{scale * corner[at]}c{at}" for at in axes) for corner in corners]
    names = ", ".join(f"c{at}" for at in axes)
    between = " and ".join(f"low <= {height} <= low + width" for height in heights)
    nonzero = " or ".join(f"c{at} > 0" for at in axes)
    width = isl.Set(f"{{ [width, low, {names}] : {between} and ({nonzero}) }}").dim_min_val(0) if axes else val(0)
    space = piece.get_space().params()
    return isl.PwQPolynomial.from_qpolynomial(isl.QPolynomial.val_on_domain(space, width.div(val(scale))))
