"""Inputs and outputs that are arrays with an element for each vertex, and the layouts that give their sizes."""

from polyshade.glsl.check.context import Context, Where
from polyshade.glsl.check.names import builtin_limit
from polyshade.glsl.nodes import Symbol
from polyshade.glsl.symbols import Qualifiers
from polyshade.glsl.types import UNKNOWN_SIZE, UNSIZED, Type

PRIMITIVE_VERTICES = {"points": 1, "lines": 2, "triangles": 3, "lines_adjacency": 4, "triangles_adjacency": 6}
_BUILT_IN = frozenset({"gl_in", "gl_out"})


def is_per_vertex(c: Context, qualifiers: Qualifiers) -> bool:
    """Whether a declaration with these qualifiers must be an array."""
    storage, words = qualifiers.storage, qualifiers.words
    if "patch" in words or "taskNV" in words:
        return False
    if storage == "in":
        return c.stage in ("geom", "tesc", "tese") or "pervertexEXT" in words or "pervertexNV" in words
    return storage == "out" and c.stage in ("tesc", "mesh")


def _expected_size(c: Context, qualifiers: Qualifiers) -> tuple[int | None, str]:
    """The size, if the shader has stated it yet, and what states it."""
    if c.stage == "geom":
        primitive = c.find_global("#layout in primitive")
        return PRIMITIVE_VERTICES.get(str(primitive)), f"the input primitive '{primitive}'"
    if c.stage == "mesh":
        name = "max_primitives" if any(word.startswith("perprimitive") for word in qualifiers.words) else "max_vertices"
        return c.number(f"#layout {name}"), f"'{name}'"
    if c.stage == "frag":
        return UNKNOWN_SIZE, ""
    if qualifiers.storage == "out":
        return c.number("#layout vertices"), "'vertices'"
    return builtin_limit(c, "gl_MaxPatchVertices") or 32, "gl_MaxPatchVertices"


def check_declaration(c: Context, where: Where, name: str, type: Type, qualifiers: Qualifiers) -> None:
    if not is_per_vertex(c, qualifiers):
        return
    if not type.element:
        if "passthrough" not in qualifiers.layout:
            message = f"'{name}' has a value for each vertex, so it must be an array: {name}[]"
            c.error(where, "invalid-array", message)
        return
    size = type.array_sizes[0]
    expected, source = _expected_size(c, qualifiers)
    if size <= 0:
        return
    if expected is None and c.stage != "mesh":
        expected, source = c.number(f"#array {qualifiers.storage}"), "an earlier array"
        c.bind_global(f"#array {qualifiers.storage}", expected or size)
    if expected and expected > 0 and size != expected:
        c.error(where, "invalid-array", f"'{name}' has {size} elements, but {source} gives {expected}")


def check_layout(c: Context, where: Where, storage: str, size: int) -> None:
    """A layout that comes after the arrays must agree with them."""
    declared = c.number(f"#array {storage}")
    if declared and declared != size:
        c.error(where, "invalid-layout", f"this layout gives {size} vertices, but an earlier array has {declared}")
    elif (used := c.number(f"#largest vertex {storage}") or 0) >= size:
        c.error(where, "invalid-layout", f"this layout gives {size} vertices, but the index {used} was already used")


def note_index(c: Context, array: Symbol, position: int) -> None:
    """Of an array that has no size yet."""
    if is_per_vertex(c, array.variable.qualifiers):
        key = f"#largest vertex {array.type.qualifier}"
        c.bind_global(key, max(position, c.number(key) or 0))


def size_use(c: Context, node: Symbol) -> None:
    """Gives a use of an array declared with `[]` the size that the layouts so far imply."""
    variable, type = node.variable, node.type
    if type.array_sizes[0] != UNSIZED or type.element is None or type.qualifier not in ("in", "out"):
        return
    built_in = variable.name.startswith("gl_")
    size: int | None = UNSIZED
    if c.stage is None or (built_in and c.stage == "mesh"):
        size = UNKNOWN_SIZE
    elif is_per_vertex(c, variable.qualifiers) and (not built_in or variable.name in _BUILT_IN):
        size = _expected_size(c, variable.qualifiers)[0]
        if size is None and (c.dialect.open_world or c.stage == "mesh"):
            size = UNKNOWN_SIZE
    if size:
        node.type = type.element.array(size).qualified(type.qualifier, type.precision)
