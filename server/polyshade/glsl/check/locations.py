"""Locations, bindings and offsets: what they need, and that no two declarations claim the same."""

from collections.abc import Mapping
from functools import lru_cache

from polyshade.glsl import gates
from polyshade.glsl.check import io_arrays, names
from polyshade.glsl.check.context import Context, Where
from polyshade.glsl.findings import Evidence
from polyshade.glsl.symbols import Qualifiers, Struct, Variable
from polyshade.glsl.types import ERROR, SCALARS, Type

_SEPARATE = "410 es310 GL_ARB_separate_shader_objects GL_EXT_separate_shader_objects"
_MOST_LOCATIONS = 4096
_MOST_COUNTER_BINDINGS = 96


def _is_wide(type: Type) -> bool:
    return type.basic in SCALARS and SCALARS[type.basic].bits == 64


@lru_cache(maxsize=256)
def _struct_locations(struct: Struct, storage: str, stage: str | None) -> int:
    """Remembered, since a struct that holds two of the one before doubles the work at each level."""
    return sum([location_count(member.type, storage, stage) for member in struct.members])


def location_count(type: Type, storage: str, stage: str | None) -> int:
    if type.struct and type.basic != "reference":
        each = _struct_locations(type.struct, storage, stage)
    elif storage == "uniform":
        each = 1
    else:
        doubled = _is_wide(type) and type.size > 2 and not (storage == "in" and stage in ("vert", None))
        each = (type.columns or 1) * (2 if doubled else 1)
    return each * type.element_count


def check_location_gate(c: Context, where: Where, storage: str) -> None:
    if storage == "uniform":
        c.require(where, "a location on a uniform", "430 es310 GL_ARB_explicit_uniform_location")
    elif storage in ("in", "out") and c.stage and (c.stage, storage) not in (("vert", "in"), ("frag", "out")):
        if not c.dialect.spirv:
            c.require(where, f"a location on this stage's '{storage}' variables", _SEPARATE)


def report_missing(c: Context, where: Where, what: str) -> None:
    """A host that completes a text may also assign its locations."""
    if c.dialect.spirv:
        message = f"in {'Vulkan' if c.is_vulkan else 'SPIR-V'} {what} needs layout(location = ...)"
        c.error(where, "invalid-layout", message, evidence=Evidence("location", lacks="target"), excusable=True)


def without_vertices(c: Context, type: Type, qualifiers: Qualifiers) -> Type:
    """The type of one vertex's value."""
    inner = type.element if type.element and io_arrays.is_per_vertex(c, qualifiers) else type
    return inner.element if inner.element and "perviewNV" in qualifiers.words else inner


def claim_location(c: Context, where: Where, variable: Variable, type: Type, storage: str, location: int) -> None:
    layout = variable.qualifiers.layout
    first = layout.get("component") or 0
    width = type.size * (2 if _is_wide(type) else 1) if type.innermost.family and not type.columns else 4
    if "component" in layout and type is not ERROR:
        if type.columns or not type.innermost.family:
            c.error(where, "invalid-layout", f"'component' is for scalars and vectors, not for {type}")
            return
        if first + width > 4 or (_is_wide(type) and first % 2):
            c.error(where, "invalid-layout", f"{type} does not fit in a location from component {first}")
            return
    # OpenGL lets vertex inputs share a location as long as only one is used.
    if (c.stage == "vert" and storage == "in" and not c.es and not c.is_vulkan) or c.stage is None or type is ERROR:
        return
    space = storage.removesuffix("EXT").removesuffix("NV").removesuffix("In")
    if "subroutine" in variable.qualifiers.words:
        space = "subroutine"
    count = location_count(type, storage, c.stage) if storage in ("in", "out", "uniform", "tileImageEXT") else 1
    for slot in range(location, min(location + count, _MOST_LOCATIONS)):
        # A dvec3 fills one location and half of the next.
        components = ((1 << (2 if width == 6 and (slot - location) % 2 else min(width, 4))) - 1) << first
        key = f"#location {space} {slot} {layout.get('index') or 0}"
        found = c.find_global(key)
        claims: tuple[tuple[int, Variable], ...] = found if isinstance(found, tuple) else ()
        for taken, other in claims:
            if taken & components:
                c.error(where, "overlapping-layout", f"location {slot} is already used by '{other.name}'", other)
                return
            if _alias_kind(other) != _alias_kind(variable):
                message = f"'{variable.name}' shares location {slot} with '{other.name}'"
                message += ", so their basic types and interpolation must agree"
                c.error(where, "overlapping-layout", message, other)
                return
        c.bind_global(key, (*claims, (components, variable)))


def _alias_kind(variable: Variable) -> tuple[bool, bool, frozenset[str]]:
    """What variables that share a location must have in common."""
    words = variable.qualifiers.words & {"flat", "noperspective", "centroid", "sample", "patch"}
    return variable.type.innermost.family == "float", _is_wide(variable.type), words


def check_binding(c: Context, where: Where, type: Type, qualifiers: Qualifiers) -> None:
    layout = qualifiers.layout
    is_resource = type.basic == "block" or type.is_opaque or type.name.startswith("tensorARM")
    if "binding" in layout and not is_resource and type is not ERROR:
        c.error(where, "invalid-layout", f"'binding' is for blocks and opaque types, not for {type}")
    elif "sampler" in type.basic and not c.is_vulkan and (binding := layout.get("binding")):
        units = names.builtin_limit(c, "gl_MaxCombinedTextureImageUnits") or 0
        if binding + type.element_count > max(units, 192):
            c.error(where, "invalid-layout", f"binding {binding} is past the texture units that devices have")
    if "subpassInput" in type.basic and "input_attachment_index" not in layout:
        if c.lacks("GL_EXT_optional_input_attachment_index") or 0 in type.array_sizes:
            c.error(where, "invalid-layout", "a subpass input needs layout(input_attachment_index = ...)")
    elif "input_attachment_index" in layout and "subpassInput" not in type.basic and type is not ERROR:
        if "tile_attachmentqcom" not in layout:
            c.error(where, "invalid-layout", f"'input_attachment_index' is for subpass inputs, not for {type}")
    if "offset" in layout and type.basic not in ("atomic_uint", "error"):
        c.error(where, "invalid-layout", "'offset' is for atomic counters and members of blocks")


def claim_counter(c: Context, where: Where, variable: Variable | None, layout: Mapping[str, int | None]) -> None:
    """Without a variable, the declaration only sets the next offset of its binding."""
    if "binding" not in layout:
        c.error(where, "invalid-layout", "an atomic counter needs layout(binding = ...)")
        return
    if "location" in layout:
        c.error(where, "invalid-layout", "an atomic counter cannot have a location")
    binding, offset = layout["binding"], layout.get("offset")
    if binding and binding >= _MOST_COUNTER_BINDINGS:
        c.error(where, "invalid-layout", f"binding {binding} is past the atomic counter bindings that devices have")
    offset = (c.number(f"#counter {binding}") or 0) if offset is None else offset
    if offset % 4:
        c.error(where, "invalid-layout", f"an atomic counter's offset must be a multiple of 4, but this is {offset}")
    if variable and 0 in variable.type.array_sizes:
        c.error(where, "invalid-array", "an array of atomic counters needs a size")
    end = offset + (4 * variable.type.element_count if variable else 0)
    if variable:
        _claim_range(c, where, f"#counters {binding}", offset, end, variable)
    c.bind_global(f"#counter {binding}", end)


def _claim_range(c: Context, where: Where, key: str, start: int, end: int, variable: Variable) -> None:
    found = c.find_global(key)
    claims: tuple[tuple[int, int, Variable], ...] = found if isinstance(found, tuple) else ()
    for other_start, other_end, other in claims:
        if start < other_end and other_start < end:
            c.error(
                where,
                "overlapping-layout",
                f"offset {max(start, other_start)} is already used by '{other.name}'",
                other,
            )
            return
    c.bind_global(key, (*claims, (start, end, variable)))


def captured_size(type: Type) -> tuple[int, int]:
    """The bytes that transform feedback writes for a value, and their alignment."""
    if type.struct:
        size, alignment = 0, 1
        for member in type.struct.members:
            inner_size, inner_alignment = captured_size(member.type)
            size = -(-size // inner_alignment) * inner_alignment + inner_size
            alignment = max(alignment, inner_alignment)
        return -(-size // alignment) * alignment * type.element_count, alignment
    width = SCALARS[type.basic].bits // 8 if type.basic in SCALARS else 4
    return type.components * width, width


def check_feedback(
    c: Context, where: Where, layout: Mapping[str, int | None], variable: Variable | None, of_block: int | None = None
) -> None:
    buffer = layout.get("xfb_buffer", c.number("#layout xfb_buffer") if of_block is None else of_block) or 0
    stride, offset = layout.get("xfb_stride"), layout.get("xfb_offset")
    if "xfb_buffer" in layout and buffer >= (names.builtin_limit(c, "gl_MaxTransformFeedbackBuffers") or 4):
        c.error(where, "invalid-layout", f"there is no transform feedback buffer {buffer}")
    if stride is not None:
        most = 4 * (names.builtin_limit(c, "gl_MaxTransformFeedbackInterleavedComponents") or 0)
        if 0 < most < stride:
            c.error(where, "invalid-layout", f"xfb_stride can be at most {most}, but this is {stride}")
        earlier = c.number(f"#stride {buffer}")
        if earlier not in (None, stride):
            c.error(where, "invalid-layout", f"buffer {buffer} already has xfb_stride = {earlier}")
        c.bind_global(f"#stride {buffer}", stride)
    if offset is None or variable is None or c.lacks(gates.ENHANCED_LAYOUTS):
        return
    size, alignment = captured_size(variable.type)
    if 0 in variable.type.array_sizes:
        c.error(where, "invalid-layout", f"'{variable.name}' needs a size to be captured with xfb_offset")
    elif offset % alignment:
        c.error(where, "invalid-layout", f"xfb_offset must be a multiple of {alignment} for {variable.type}")
    else:
        _claim_range(c, where, f"#feedback {buffer}", offset, offset + size, variable)
