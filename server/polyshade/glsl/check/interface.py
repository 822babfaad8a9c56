"""What a global variable of each storage may be: inputs, outputs, uniforms and shared variables."""

from polyshade.glsl import gates
from polyshade.glsl.check import descriptor_heaps, generic_types, io_arrays, layouts, locations, specialization
from polyshade.glsl.check.context import Context, Where
from polyshade.glsl.check.qualifiers import forbid, in_group
from polyshade.glsl.findings import OTHER_TARGET
from polyshade.glsl.symbols import Qualifiers, Variable
from polyshade.glsl.types import ERROR, SCALARS, Type

_NEEDS_FLAT = frozenset(basic for basic, scalar in SCALARS.items() if scalar.family != "float" or scalar.bits == 64)
_MOST_DRAW_BUFFERS = 32
_NO_INTERFACE_STAGES = ("comp", "rgen", "rint", "rahit", "rchit", "rcall")


def direction(c: Context, storage: str) -> str:
    """`in` or `out` also for the older words; other storages as they are."""
    if storage == "varying":
        return "in" if c.stage == "frag" else "out"
    return "in" if storage == "attribute" else storage


def check_words(c: Context, where: Where, qualifiers: Qualifiers, storage: str) -> None:
    """Interpolation, auxiliary and invariance qualifiers, on a variable, a block or a member of one."""
    way = direction(c, storage)
    if way not in ("in", "out", "inout"):
        what = f"a '{storage}' variable" if storage else "a variable that is no input or output"
        forbid(c, where, qualifiers, what, "interpolation", "auxiliary", "invariant", "interface")
    elif (c.stage, way) in (("vert", "in"), ("frag", "out")):
        what = "a vertex input" if way == "in" else "a fragment output"
        forbid(c, where, qualifiers, what, "interpolation", "auxiliary", *(["invariant"] if way == "in" else []))
    elif "invariant" in qualifiers.words and way == "in" and c.is_only("420 es300"):
        c.error(where, "invalid-qualifier", f"in {c.dialect.name} only an output can be invariant")
    elif "patch" in qualifiers.words:
        if (c.stage, way) in (("tesc", "in"), ("tese", "out")):
            c.error(
                where, "invalid-qualifier", "'patch' is for control shaders' outputs and evaluation shaders' inputs"
            )
        forbid(c, where, qualifiers, "a 'patch' variable", "interpolation")


def check_memory_words(c: Context, where: Where, type: Type, qualifiers: Qualifiers, storage: str) -> None:
    if not qualifiers.words or storage == "buffer":
        return
    if "image" in type.basic or type.basic in ("reference", "error", "generic"):
        return
    # glslang takes them on these, and all code for Vulkan goes through it.
    is_local = c.scopes or not storage
    if c.is_vulkan and (is_local or (storage in ("uniform", "shared") and type.basic in ("block", *SCALARS))):
        return
    words = [word for word in in_group(qualifiers, "memory") if word not in ("nonprivate", "nontemporal")]
    if storage == "shared":
        words = [word for word in words if not word.endswith(("coherent", "volatile"))]
    if words:
        c.error(where, "invalid-qualifier", f"'{words[0]}' is for images and buffers, not for this {type}")


def check_stage_has(c: Context, where: Where, qualifiers: Qualifiers) -> bool:
    storage = qualifiers.storage
    if storage == "inout":
        fetch = "frag GL_EXT_shader_framebuffer_fetch GL_EXT_shader_framebuffer_fetch_non_coherent"
        if c.lacks(fetch):
            may_fetch = c.stage in ("frag", None)
            c.error(where, "invalid-qualifier", "'inout' is for parameters, not for globals", excusable=may_fetch)
            return False
    if storage not in ("in", "out") or "spirv" in qualifiers.words:
        return True
    closed = c.stage in _NO_INTERFACE_STAGES or (c.stage, storage) in (("mesh", "in"), ("task", "in"), ("task", "out"))
    if closed and "taskNV" not in qualifiers.words:
        c.error(where, "invalid-qualifier", f"this stage has no '{storage}' variables")
        return False
    older = "attribute" if c.stage == "vert" and storage == "in" else "varying"
    gate = "130 es300 GL_ARB_explicit_attrib_location GL_ARB_separate_shader_objects"
    return c.require(where, f"a global '{storage}' in place of '{older}'", gate)


def check_flat(c: Context, where: Where, name: str, type: Type, words: frozenset[str], way: str) -> None:
    matters = (c.stage, way) == ("frag", "in") or ((c.stage, way) == ("vert", "out") and c.is_only("es300-300"))
    exempt = {"flat", "__explicitInterpAMD", "pervertexEXT", "pervertexNV", "spirv"}
    if matters and type.leaves & _NEEDS_FLAT and not words & exempt:
        c.error(where, "invalid-qualifier", f"'{name}' must be 'flat': {type} cannot be interpolated")


def _type_problem(c: Context, type: Type, qualifiers: Qualifiers) -> str | None:
    """What an input or output cannot be."""
    way = direction(c, qualifiers.storage)
    is_struct = type.basic == "struct"
    if barred := type.leaves & {"bool", *gates.NO_ARITHMETIC}:
        return min(barred)
    if qualifiers.storage in ("attribute", "varying") and c.lacks(gates.INTEGER_OPERATORS) and type.basic != "float":
        return f"{type.name} in {c.dialect.name}: only float, vectors and matrices of float"
    if (c.stage, way) == ("vert", "in"):
        if is_struct:
            return "a struct"
        if type.element and c.lacks("150"):
            return f"an array in {c.dialect.name}"
        if type.basic == "double" and c.lacks("410 GL_ARB_vertex_attrib_64bit"):
            return f"of doubles in {c.dialect.name}"
    elif (c.stage, way) == ("frag", "out"):
        if type.is_opaque:
            return "of an opaque type"
        if is_struct or type.columns or (type.basic in SCALARS and SCALARS[type.basic].bits == 64):
            return "a struct" if is_struct else "a matrix" if type.columns else "of a 64-bit type"
    elif is_struct and c.lacks("150 es300"):
        return f"a struct in {c.dialect.name}"
    if c.es:
        one = locations.without_vertices(c, type, qualifiers)
        if len(one.array_sizes) > 1:
            return "an array of arrays in GLSL ES"
        if is_struct and one.struct and c.stage in ("vert", "frag"):
            if one.element or any(member.type.struct or member.type.element for member in one.struct.members):
                return "an array of structs, or a struct with structs or arrays in it, in GLSL ES"
    return None


def check_global(c: Context, where: Where, variable: Variable, type: Type) -> None:
    qualifiers, name = variable.qualifiers, variable.name
    storage, layout = qualifiers.storage, qualifiers.layout
    way = direction(c, storage)
    if not check_stage_has(c, where, qualifiers):
        return
    check_words(c, where, qualifiers, storage)
    check_memory_words(c, where, type, qualifiers, storage)
    if "nonuniformEXT" in qualifiers.words and storage not in ("", "in"):
        c.error(where, "invalid-qualifier", f"a '{storage}' variable cannot be nonuniformEXT")
    if storage and storage != "const" and (generic_types.is_cooperative(type) or type.name.startswith("hitObject")):
        c.error(where, "invalid-declaration", f"{type} cannot be '{storage}'")
    elif storage == "buffer":
        c.error(where, "invalid-qualifier", "a 'buffer' variable must be a member of a block: buffer Name { ... };")
    elif way in ("in", "out") and type is not ERROR:
        if problem := _type_problem(c, type, qualifiers):
            c.error(where, "invalid-declaration", f"the {way}put '{name}' cannot be {problem}")
        else:
            check_flat(c, where, name, type, qualifiers.words, way)
            io_arrays.check_declaration(c, where, name, type, qualifiers)
    elif storage == "uniform" and c.is_vulkan and not type.contains_opaque and type.basic not in ("error", "generic"):
        message = f"Vulkan has no loose uniforms: put '{name}' in a uniform block"
        c.error(where, "invalid-declaration", message, evidence=OTHER_TARGET)
    elif storage == "taskPayloadSharedEXT":
        claim_single(c, where, storage)
    if not layouts.check_placement(c, where, qualifiers, "variable", way):
        return
    specialization.check_inner_sizes(c, where, variable)
    descriptor_heaps.check_resource(c, where, variable)
    layouts.check_image_format(c, where, type, qualifiers)
    locations.check_binding(c, where, type, qualifiers)
    if type.basic == "atomic_uint" and storage == "uniform":
        locations.claim_counter(c, where, variable, layout)
    elif "location" in layout:
        locations.check_location_gate(c, where, way)
        if (location := layout["location"]) is not None:
            locations.claim_location(c, where, variable, locations.without_vertices(c, type, qualifiers), way, location)
    elif needs := [name for name in ("component", "index") if name in layout]:
        c.error(where, "invalid-layout", f"'{needs[0]}' needs a location beside it")
    elif way in ("in", "out") and not qualifiers.words & {"taskNV", "spirv"}:
        locations.report_missing(c, where, f"the {way}put '{name}'")
    elif way == "uniform" and not (c.is_vulkan or type.contains_opaque or type is ERROR):
        locations.report_missing(c, where, f"the uniform '{name}'")
    if (layout.get("index") or 0) > 1 and way == "out":
        c.error(where, "invalid-layout", "the index of a fragment output is 0 or 1")
    if (c.stage, way) == ("frag", "out"):
        _check_fragment_outputs(c, where, variable)
    if misplaced := [name for name in layout if name.startswith(("depth_", "origin_", "pixel_center"))]:
        owner = "gl_FragDepth" if misplaced[0].startswith("depth") else "gl_FragCoord"
        c.error(where, "invalid-layout", f"'{misplaced[0]}' is only for a redeclaration of {owner}")
    locations.check_feedback(c, where, layout, variable)


def _check_fragment_outputs(c: Context, where: Where, variable: Variable) -> None:
    end = (variable.qualifiers.layout.get("location") or 0) + variable.type.element_count
    if c.es and end > _MOST_DRAW_BUFFERS:
        c.error(where, "invalid-layout", f"'{variable.name}' lies past the outputs that devices have")
    first = c.find_global("#first output")
    if not isinstance(first, Variable):
        c.bind_global("#first output", variable)
    elif c.es and not all("location" in each.qualifiers.layout for each in (first, variable)):
        c.error(where, "invalid-layout", "with more than one fragment output, each needs a location", first)


def claim_single(c: Context, where: Where, what: str) -> None:
    if c.find_global(f"#single {what}"):
        c.error(where, "redeclaration", f"a shader can have only one {what} declaration")
    c.bind_global(f"#single {what}", True)


def check_storage_only_types(c: Context, where: Where, type: Type, storage: str) -> None:
    """8- and 16-bit types that only a storage extension brought may be only in buffers, and 16-bit ones in I/O."""
    if not type.struct and type.basic not in gates.SMALL_ARITHMETIC:
        return
    for basic in sorted(type.leaves & gates.SMALL_ARITHMETIC.keys()):
        stored = storage in ("uniform", "buffer") or (storage in ("in", "out") and SCALARS[basic].bits == 16)
        if not stored and not c.require(where, f"a {type} outside a buffer", gates.SMALL_ARITHMETIC[basic]):
            return
