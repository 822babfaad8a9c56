"""`GL_EXT_descriptor_heap`."""

from polyshade.glsl import gates
from polyshade.glsl.check.context import Context, Where
from polyshade.glsl.symbols import Variable


def check_resource(c: Context, where: Where, variable: Variable) -> None:
    layout, type = variable.qualifiers.layout, variable.type
    if "descriptor_heap" not in layout:
        if "descriptor_stride" in layout:
            c.error(where, "invalid-layout", "'descriptor_stride' needs 'descriptor_heap' beside it")
    elif not type.element and c.lacks(gates.STRUCTURED_HEAPS):
        c.error(where, "invalid-layout", "a resource in the descriptor heap must be an array")
    elif "sampler" in type.basic and type.basic not in ("sampler", "samplerShadow"):
        c.error(where, "invalid-layout", f"the descriptor heap has no {type.name}: declare a texture and a sampler")
