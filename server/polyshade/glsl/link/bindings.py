"""Resources that share a binding, and push constants."""

from __future__ import annotations

from collections.abc import Iterator

from polyshade.glsl.interface.records import Declared
from polyshade.glsl.link import differences
from polyshade.glsl.link.program import Fault, Program, Side, called_beside, sides
from polyshade.glsl.link.slots import element_count
from polyshade.glsl.link.uniforms import in_placement

_GUARANTEED_PUSH_BYTES = 128
_MOST_UNITS = 256
_PARTS_OF_COMBINED = {"a combined image sampler", "a sampled image", "a sampler"}


def _descriptor(declared: Declared) -> str | None:
    """What Vulkan binds there."""
    basic = declared.type.basic
    if declared.is_block:
        return "a uniform buffer" if declared.storage == "uniform" else "a storage buffer"
    if basic.endswith("Buffer"):
        return "a storage texel buffer" if "image" in basic else "a uniform texel buffer"
    if basic in ("sampler", "samplerShadow"):
        return "a sampler"
    kinds = {
        "sampler": "a combined image sampler",
        "texture": "a sampled image",
        "image": "a storage image",
        "subpassInput": "an input attachment",
        "accelerationStructure": "an acceleration structure",
    }
    return next((kind for word, kind in kinds.items() if word in basic), None)


def _keys(program: Program, declared: Declared) -> list[tuple[int | None, int]]:
    """Set and binding. In OpenGL each kind of resource counts apart, and only textures can collide."""
    binding, number = declared.layout.get("binding"), declared.layout.get("set", 0)
    if binding is None or number is None or "descriptor_heap" in declared.layout or not declared.use.is_reached:
        return []
    if program.is_vulkan:
        return [(number, binding)]
    count = min(element_count(declared.type), _MOST_UNITS) if "sampler" in declared.type.basic else 0
    return [(None, unit) for unit in range(binding, binding + count)]


def collisions(program: Program) -> Iterator[Fault]:
    users: dict[tuple[int | None, int], list[Side]] = {}
    resources = sides(
        program.shaders, lambda shader: sorted((*shader.blocks, *shader.uniforms), key=lambda one: one.span)
    )
    for side in resources:
        faults = []
        for key in _keys(program, side.declared):
            where = f"binding {key[1]}" + (f" of set {key[0]}" if key[0] is not None else "")
            faults += [fault for other in users.get(key, ()) if (fault := _sharing(program, where, side, other))]
            users.setdefault(key, []).append(side)
        yield from faults[:1]


def _sharing(program: Program, where: str, side: Side, other: Side) -> Fault | None:
    here, there = side.declared, other.declared
    mine, theirs = _descriptor(here), _descriptor(there)
    # Arrays of all kinds on one binding are how descriptor heaps are written.
    if mine is None or theirs is None or (program.is_vulkan and here.type.array_sizes and there.type.array_sizes):
        return None
    is_within = side.shader is other.shader
    elsewhere = "" if is_within else f" in {called_beside(other.shader, side.shader)}"
    if program.is_vulkan and mine != theirs:
        if {mine, theirs} <= _PARTS_OF_COMBINED:
            return None
        problem = f"is {mine} for '{here.name}', but {theirs} for '{there.name}'{elsewhere}"
    elif here.is_block:
        return None if is_within else _drift(side, other)  # two views of one buffer
    elif "sampler" not in here.type.basic:
        return None  # two views of one image
    elif here.type.basic != there.type.basic:
        if program.is_vulkan or here.name == there.name:
            return None
        problem = f"is a {here.type.name} for '{here.name}', but a {there.type.name} for '{there.name}'{elsewhere}"
    elif is_within:
        message = f"'{here.name}' and '{there.name}' both have {where}, so they are one {here.type.name}"
        return Fault("shared-binding", message, side.place, other.place, f"'{there.name}' is declared here", "suspect")
    else:
        return None
    return Fault("shared-binding", f"{where} {problem}", side.place, other.place, f"'{there.name}' is declared here")


def _drift(side: Side, other: Side) -> Fault | None:
    """Vulkan lets each stage declare the part of a block that it needs, so only members of one name are compared."""
    here, there = side.declared, other.declared
    if here.name != there.name or not (here.type.is_known and there.type.is_known):
        return None
    others = {member.name: member for member in there.type.members}
    for member in here.type.members:
        twin = others.get(member.name)
        if twin and member.use.is_reached and twin.use.is_reached and "offset" not in {**member.layout, **twin.layout}:
            if difference := in_placement(member, twin) or _in_numbers(member, twin):
                what = "push constant block" if "push_constant" in here.layout else f"{here.storage} block"
                return differences.mismatch("uniform-mismatch", what, side, other, difference)
    return None


def _in_numbers(here: Declared, there: Declared) -> differences.Difference | None:
    """Bits that one stage takes as floats and the other as integers."""
    kinds = {here.type.basic, there.type.basic}
    if "float" in kinds and kinds & {"int", "uint"}:
        return differences.Difference(here, there, f"is {here.type}", str(there.type))
    return None


def push_constants(program: Program) -> Iterator[Fault]:
    blocks = sides(program.shaders, lambda shader: [one for one in shader.blocks if "push_constant" in one.layout])
    for index, side in enumerate(blocks):
        yield from [fault for other in blocks[:index] if (fault := _drift(side, other))][:1]
        size = side.declared.type.end
        if size and size > _GUARANTEED_PUSH_BYTES:
            message = f"these push constants end at byte {size}; before 1.4, Vulkan guarantees {_GUARANTEED_PUSH_BYTES}"
            yield Fault("large-push-constants", message, side.place, weight="hint")
