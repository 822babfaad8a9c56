"""Tells an index into an array of descriptors from one into data."""

from polyshade.glsl.nodes import Binary, Symbol


def chooses_descriptor(index: Binary) -> bool:
    array = index.left
    is_resource = array.type.innermost.is_opaque or array.type.basic == "block"
    return isinstance(array, Symbol) and is_resource and array.variable.qualifiers.storage in ("uniform", "buffer")
