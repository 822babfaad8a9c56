"""The `layout(...) in;` and `layout(...) out;` that a stage must have, and that its shaders must agree on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from polyshade.glsl.check.io_arrays import PRIMITIVE_VERTICES
from polyshade.glsl.dialect import Stage
from polyshade.glsl.interface.records import Declared, Interface
from polyshade.glsl.link.program import Fault, Place, Program, Weight, called

_AXES = ("local_size_x", "local_size_y", "local_size_z")
_REQUIRED: dict[Stage | None, dict[str, str]] = {
    "geom": {
        "in primitive": "layout(triangles) in;",
        "out primitive": "layout(triangle_strip) out;",
        "max_vertices": "layout(max_vertices = 3) out;",
    },
    "tesc": {"vertices": "layout(vertices = 3) out;"},
    "tese": {"in primitive": "layout(triangles) in;"},
    "comp": {"local_size": "layout(local_size_x = 64) in;"},
    "mesh": {
        "out primitive": "layout(triangles) out;",
        "max_vertices": "layout(max_vertices = 64) out;",
        "max_primitives": "layout(max_primitives = 64) out;",
    },
}
_WORDING = {"in primitive": "input primitive", "out primitive": "output primitive", "local_size": "workgroup size"}


def _stated_by(shader: Interface) -> dict[str, object]:
    """The three sizes of a workgroup count as one."""
    stated = {name: value for name, value in shader.layouts.items() if not name.startswith("local_size")}
    if len(stated) < len(shader.layouts):
        is_variable = "local_size_variable" in shader.layouts
        stated["local_size"] = "variable" if is_variable else tuple(shader.layouts.get(axis, 1) for axis in _AXES)
    return stated


def merged(shaders: Sequence[Interface]) -> dict[str, object]:
    return {name: value for shader in reversed(shaders) for name, value in _stated_by(shader).items()}


def check(program: Program, shaders: Sequence[Interface]) -> Iterator[Fault]:
    stated = merged(shaders)
    for shader in shaders:
        for name, value in _stated_by(shader).items():
            if value != stated[name]:
                other = next(one for one in shaders if name in _stated_by(one))
                what = _WORDING.get(name, name)
                message = f"this shader's {what} is {value}, but that of another of its stage is {stated[name]}"
                places = Place(shader, shader.start), Place(other, other.start)
                yield Fault("invalid-layout", message, *places, f"this shader states {stated[name]}")
        if shader.stream_call and stated.get("out primitive", "points") != "points":
            message = "vertex streams other than 0 need layout(points) out"
            yield Fault("invalid-layout", message, Place(shader, shader.stream_call))
        yield from _vertex_counts(shader, stated)
    yield from _missing(program, shaders, stated)


def _missing(program: Program, shaders: Sequence[Interface], stated: Mapping[str, object]) -> Iterator[Fault]:
    owner = next((shader for shader in shaders if shader.main), None)
    if owner is None or owner.main is None or not all(shader.is_whole and shader.version for shader in shaders):
        return
    # With these the host, or the input, gives the layout. In SPIR-V a workgroup is 1 by default.
    if any(name.endswith(("geometry_shader4", "shader_passthrough")) for name in owner.extensions):
        return
    if program.is_spirv and owner.stage == "comp":
        return
    for name, example in _REQUIRED.get(owner.stage, {}).items():
        if name not in stated:
            message = f"{called(owner)} does not state its {_WORDING.get(name, name)}, as in '{example}'"
            weight: Weight = "conditional" if "layout" in owner.inactive_words else "fatal"
            yield Fault(
                "missing-layout", message, Place(owner, owner.main), weight="presumed" if owner.undefined else weight
            )


def _vertex_counts(shader: Interface, stated: Mapping[str, object]) -> Iterator[Fault]:
    """The checker has done this for what follows a layout in the same shader."""
    arrays: Sequence[Declared] = ()
    count: object = None
    if shader.stage == "geom":
        arrays, count = shader.inputs, PRIMITIVE_VERTICES.get(str(stated.get("in primitive")))
        own = "in primitive" in shader.layouts
    elif shader.stage == "tesc":
        arrays, count, own = shader.outputs, stated.get("vertices"), "vertices" in shader.layouts
    if not isinstance(count, int) or count <= 0:
        return
    uses = [(one.name, one.span, one.use) for one in arrays if one.is_per_vertex]
    if shader.stage == "geom" and (built_in := shader.built_ins.get("gl_in")):
        uses.append(("gl_in", built_in.span, built_in.use))
    for name, span, use in uses:
        if use.largest_index >= count:
            message = f"'{name}' is used with the index {use.largest_index}, but the layout gives {count} vertices"
            yield Fault("invalid-index", message, Place(shader, span))
    for one in () if own else arrays:
        if one.is_per_vertex and 0 < one.type.array_sizes[0] != count:
            message = f"'{one.name}' has {one.type.array_sizes[0]} elements, but the stage's layout gives {count}"
            yield Fault("invalid-array", message, Place(shader, one.span))
