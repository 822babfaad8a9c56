"""Spares the usual shader without a partner the import of the linker."""

from polyshade.glsl.interface.records import Interface


def is_plainly_sound(shader: Interface) -> bool:
    """If so, linking it alone finds nothing. A new check of a single shader needs its condition here."""
    written = {name for name, built_in in shader.built_ins.items() if built_in.use.is_written}
    is_complete = {
        "vert": "gl_Position" in written,
        "frag": True,
        "comp": any(name.startswith("local_size") for name in shader.layouts),
    }
    bindings = [(one.layout.get("set"), one.layout["binding"]) for one in shader.declared if "binding" in one.layout]
    return (
        shader.main is not None
        and is_complete.get(shader.stage or "", False)
        and all(one.use.is_written for one in shader.outputs)
        and len({(number or 0, binding) for number, binding in bindings}) == len(bindings)
        and not any(one.type.array_sizes and "binding" in one.layout for one in shader.uniforms)
        and not any("push_constant" in one.layout for one in shader.blocks)
        and not any(name.startswith("xfb") for name in shader.layouts)
        and shader.built_ins.keys().isdisjoint(("gl_ClipVertex", "gl_CullDistance"))
    )
