"""Reads `layout(...)`, and checks that each qualifier suits what it stands on."""

from collections.abc import Mapping

from polyshade.glsl import gates
from polyshade.glsl.check import io_arrays, names
from polyshade.glsl.check.context import Context, Syntax, Where, kind
from polyshade.glsl.check.layout_names import LAYOUTS, Layout
from polyshade.glsl.dialect import STAGE_NAMES
from polyshade.glsl.findings import Evidence
from polyshade.glsl.symbols import Qualifiers
from polyshade.glsl.types import ERROR, Type
from polyshade.source.spelling import closest
from polyshade.source.wording import listed

_NUMBER = kind("number")
_HOLDERS = {
    "variable": "a variable",
    "block": "a block",
    "member": "a member of a block",
    "default": "a declaration without a type",
}
_POSITIVE = ("vertices", "invocations", "local_size_x", "local_size_y", "local_size_z", "num_views")
_POWERS_OF_TWO = ("align", "buffer_reference_align", "descriptor_stride")
# Past these a value does not fit SPIR-V's or any driver's tables.
_LARGEST = {"location": 4094, "component": 3, "index": 1, "set": 62, "binding": 65534, "invocations": 1022}
HEAPS = ("resourceheap", "samplerheap")
_MAY_CHANGE = ("xfb_buffer", "stream", "packing", "matrices")


def read_layout(c: Context, syntax: Syntax, layout: dict[str, int | None]) -> None:
    for item in syntax.named_children:
        identifier, *rest = item.named_children
        written = c.text_of(identifier)
        name = written.lower()
        value = _value(c, name, rest[0]) if rest else None
        row = LAYOUTS.get(name)
        if row is None:
            if name:
                message, evidence = f"unknown layout qualifier '{written}'", Evidence(written, "layout")
                names.report_with_guess(
                    c, identifier, "invalid-layout", message, closest(name, LAYOUTS), evidence, True
                )
        elif row.takes_value != bool(rest):
            how = f"needs a value: {written} = 0" if row.takes_value else "takes no value"
            c.error(item, "invalid-layout", f"the layout qualifier '{written}' {how}")
        elif name == "set" and value and not c.require(identifier, "a descriptor set", "vulkan"):
            pass
        elif c.require(identifier, f"the layout qualifier '{written}'", row.gate):
            for other in [other for other in layout if row.group and LAYOUTS[other].group == row.group]:
                if row.group in ("derivatives", "primitive") and other != name:
                    c.error(identifier, "invalid-layout", f"'{written}' and '{other}' cannot stand together")
                del layout[other]
            layout[name] = value


def _value(c: Context, name: str, syntax: Syntax) -> int | None:
    node = c.expression(syntax)
    type = node.type
    if type is ERROR or name not in LAYOUTS or (name == "heap_offset" and type.is_integer):
        return None
    if not (type.is_integer and type.is_scalar and type.is_const):
        c.error(node, "invalid-layout", f"'{name}' needs a constant integer, but this is {type.description}")
        return None
    if syntax.kind_id != _NUMBER and not c.dialect.spirv:
        c.require(node, "an expression as a layout's value", gates.ENHANCED_LAYOUTS)
    if node.value is None:
        return None
    value = int(node.value[0])
    least = 1 if name in _POSITIVE else 0
    if value < least and name != "secondary_view_offset":
        c.error(node, "invalid-layout", f"'{name}' must be at least {least}, but this is {value}")
    elif value > _LARGEST.get(name, value) and not (name == "index" and c.dialect.has(gates.SUBROUTINES)):
        c.error(node, "invalid-layout", f"'{name}' can be at most {_LARGEST[name]}, but this is {value}")
    elif name in _POWERS_OF_TWO and value.bit_count() != 1:
        c.error(node, "invalid-layout", f"'{name}' must be a power of two, but this is {value}")
    else:
        return value
    return None


def _suits(c: Context, row: Layout, storage: str) -> bool:
    if storage.startswith(("rayPayload", "callableData", "hitObjectAttribute", "tileImage")):
        storage = "ray"
    for entry in row.storages.split():
        stage, _, word = entry.rpartition(":")
        if word in (storage, "any") and (not stage or c.stage in (stage, None)):
            return True
    return storage.startswith("__pixel_local") or storage in HEAPS or (storage == "inout" and _suits(c, row, "out"))


def check_placement(c: Context, where: Where, qualifiers: Qualifiers, holder: str, storage: str) -> bool:
    """`holder` is one of `Layout.holders`."""
    for name in qualifiers.layout:
        row = LAYOUTS[name]
        if name == "index" and "subroutine" in qualifiers.words:
            continue
        if not _suits(c, row, storage) and "spirv" not in qualifiers.words:
            uses = listed([_describe_use(entry) for entry in row.storages.split()])
            suits_a_stage = any(entry.endswith(f":{storage}") for entry in row.storages.split())
            message = f"the layout qualifier '{name}' goes only with {uses}"
            c.error(where, "invalid-layout", message, evidence=Evidence(lacks="stage" if suits_a_stage else ""))
            return False
        if holder not in row.holders:
            places = listed([_HOLDERS[each] for each in row.holders.split()])
            c.error(where, "invalid-layout", f"'{name}' can stand on {places}, but not on {_HOLDERS[holder]}")
            return False
    return True


def _describe_use(entry: str) -> str:
    stage, _, word = entry.rpartition(":")
    stages = [name for key, name in STAGE_NAMES.items() if key == stage]
    return "ray data" if word == "ray" else f"'{word}'" + "".join(f" in a {name} shader" for name in stages)


def in_group(layout: Mapping[str, int | None], group: str) -> str | None:
    return next((name for name in layout if LAYOUTS[name].group == group), None)


def with_defaults(c: Context, qualifiers: Qualifiers) -> Qualifiers:
    """A block's qualifiers with the packing and matrix order that are in force."""
    layout = dict(qualifiers.layout)
    storage = qualifiers.storage
    if storage in ("uniform", "buffer", "shared"):
        tight = storage != "uniform" or "push_constant" in layout
        fallbacks = {
            "packing": ("std430" if tight else "std140") if c.dialect.spirv else "shared",
            "matrices": "column_major",
        }
        for group, fallback in fallbacks.items():
            if not in_group(layout, group):
                stated = None if "push_constant" in layout else c.find_global(f"#layout {storage} {group}")
                layout[str(stated or fallback)] = None
    return qualifiers._replace(layout=layout)


def declare_defaults(c: Context, where: Where, qualifiers: Qualifiers) -> None:
    """`layout(...) in;` and its like."""
    storage = qualifiers.storage
    if storage not in ("uniform", "buffer", "in", "out", "shared") and "primitive_culling" not in qualifiers.layout:
        if "spirv" not in qualifiers.words:
            c.error(where, "invalid-layout", "a declaration without a type must be 'in', 'out', 'uniform' or 'buffer'")
        return
    if not check_placement(c, where, qualifiers, "default", storage):
        return
    if storage == "uniform" and "std430" in qualifiers.layout:
        c.require(where, "std430 for uniform blocks", "GL_EXT_scalar_block_layout")
    for name, value in qualifiers.layout.items():
        row = LAYOUTS[name]
        key, setting = (f"#layout {storage} {row.group}", name) if row.group else (f"#layout {name}", value)
        if not row.group and value is None:
            setting = -1 if row.takes_value else True
        earlier = c.find_global(key)
        if earlier not in (None, setting, -1) and (row.group or name) not in (*_MAY_CHANGE, "xfb_stride"):
            stated = f"'{earlier}'" if row.group else f"{name} = {earlier}"
            c.error(where, "invalid-layout", f"this contradicts the earlier layout {stated}")
            continue
        if name.endswith("_id") and earlier is None and c.find_global("#used gl_WorkGroupSize"):
            c.error(where, "invalid-layout", f"'{name}' must come before the first use of gl_WorkGroupSize")
        c.bind_global(key, setting)
        if name == "vertices" and value:
            io_arrays.check_layout(c, where, "out", value)
        elif c.stage == "geom" and storage == "in" and name in io_arrays.PRIMITIVE_VERTICES:
            io_arrays.check_layout(c, where, "in", io_arrays.PRIMITIVE_VERTICES[name])
        _check_stage_limit(c, where, name, value or 0)
    if any(name.startswith("local_size") for name in qualifiers.layout):
        if c.find_global("#layout local_size_variable") and any(c.number(f"#layout local_size_{a}") for a in "xyz"):
            c.error(where, "invalid-layout", "a workgroup's size is either fixed or variable")
        _fix_workgroup_size(c)


def _check_stage_limit(c: Context, where: Where, name: str, value: int) -> None:
    """Only limits that no device in use goes past."""
    limits = {"local_size_x": 2048, "local_size_y": 2048, "local_size_z": 1024, "vertices": 32}
    limit = 1024 if name == "max_vertices" and c.stage == "geom" else limits.get(name)
    if name in ("max_vertices", "max_primitives") and c.stage == "mesh":
        limit = 512
    if limit and value > limit:
        c.error(where, "invalid-layout", f"{name} = {value} is more than devices allow ({limit})")


def local_size(settings: Mapping[str, object]) -> tuple[int | None, int | None, int | None]:
    """`None` for a dimension that is specialized or not known."""

    def dimension(axis: str) -> int | None:
        size = settings.get(f"#layout local_size_{axis}") or 1
        is_open = settings.get(f"#layout local_size_{axis}_id") is not None or settings.get(
            "#layout local_size_variable"
        )
        return size if isinstance(size, int) and size > 0 and not is_open else None

    return dimension("x"), dimension("y"), dimension("z")


def _fix_workgroup_size(c: Context) -> None:
    keys = [f"#layout {name}" for name in LAYOUTS if name.startswith("local_size")]
    c.bind_global("#local size", local_size({key: c.find_global(key) for key in keys}))


def check_image_format(c: Context, where: Where, type: Type, qualifiers: Qualifiers) -> None:
    format = in_group(qualifiers.layout, "format")
    if "image" not in type.basic:
        if format and type is not ERROR and not qualifiers.storage.startswith("__pixel"):
            c.error(where, "invalid-layout", f"the format '{format}' is for images, not for {type}")
    elif format is None:
        if qualifiers.storage == "uniform" and "writeonly" not in qualifiers.words and c.lacks(gates.BINDLESS):
            gate = "GL_EXT_shader_image_load_formatted GL_QCOM_tile_shading GL_EXT_descriptor_heap"
            c.require(where, "an image that is not writeonly and has no format, such as layout(rgba8),", gate)
    elif not format.startswith("size"):
        wanted = "u" if format.endswith("ui") else "i" if format.endswith("i") else ""
        prefix = type.basic[: type.basic.index("image")]
        if prefix != wanted + "64" * ("64" in format):
            c.error(where, "invalid-layout", f"the format '{format}' does not suit {type.name}")
        elif c.es and not format.startswith("r32") and not qualifiers.words & {"readonly", "writeonly"}:
            c.error(where, "invalid-layout", f"in GLSL ES an image of the format '{format}' is readonly or writeonly")
