"""What all the formats say about a block."""

from polyshade.cli.failure import Failure
from polyshade.glsl.interface.records import Declared, Interface, Shape

_PACKINGS = ("std140", "std430", "scalar", "shared", "packed")
_MOST_MEMBERS = 100_000


def blocks_of(interface: Interface) -> list[Declared]:
    blocks = [*interface.blocks, *interface.references]
    counts: dict[int, int] = {}
    if sum(_member_count(one.type, counts) for one in (*blocks, *interface.declared)) > _MOST_MEMBERS:
        raise Failure(f"this interface has more than {_MOST_MEMBERS:,} members, counting those of nested structs")
    return blocks


def _member_count(shape: Shape, counts: dict[int, int]) -> int:
    if id(shape.members) not in counts:
        counts[id(shape.members)] = sum(1 + _member_count(member.type, counts) for member in shape.members)
    return counts[id(shape.members)]


def kind_of(block: Declared) -> str:
    if any(name.endswith(("shaderrecordext", "shaderrecordnv")) for name in block.layout):
        return "shader_record"
    return next((name for name in ("push_constant", "buffer_reference") if name in block.layout), block.storage)


def packing_of(block: Declared) -> str | None:
    return next((name for name in _PACKINGS if name in block.layout), None)


def set_of(declared: Declared, interface: Interface) -> int | None:
    has_set = interface.target == "vulkan" and kind_of(declared) in ("uniform", "buffer")
    return declared.layout.get("set", 0) if has_set else None


def value_of(declared: Declared) -> object:
    """A number or a truth value for a scalar, and a list of them for anything else."""
    value = declared.value
    return None if value is None else value[0] if len(value) == 1 else list(value)
