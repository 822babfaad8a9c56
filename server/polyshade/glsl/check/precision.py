"""Precision qualifiers and their defaults."""

from polyshade.glsl.check.context import Context, Where
from polyshade.glsl.symbols import Qualifiers
from polyshade.glsl.types import ERROR, Precision, Type

PRECISIONS: dict[object, Precision] = {"lowp": "lowp", "mediump": "mediump", "highp": "highp"}
_LOW_BY_DEFAULT = ("sampler2D", "samplerCube", "samplerExternalOES", "__samplerExternal2DY2YEXT")
_OPAQUE_WITH_PRECISION = ("sampler", "texture", "image", "subpass", "attachment", "atomic_uint")


def default_key(type: Type) -> str | None:
    """The type of the `precision` statement that covers this type, if it takes a precision at all."""
    if type.basic in ("float", "int"):
        return type.basic
    if type.basic == "uint":
        return "int"
    return type.basic if type.is_opaque and any(part in type.basic for part in _OPAQUE_WITH_PRECISION) else None


def precision_of(c: Context, where: Where, type: Type, qualifiers: Qualifiers) -> Precision:
    if not (c.es or qualifiers.precision):
        return ""
    key = default_key(type)
    if qualifiers.precision:
        if key is None and type is not ERROR and type.basic != "generic" and (c.es or c.is_vulkan):
            c.error(where, "invalid-qualifier", f"{type} takes no precision qualifier")
        elif key == "atomic_uint" and qualifiers.precision != "highp":
            c.error(where, "invalid-qualifier", "an atomic counter can only be highp")
        return qualifiers.precision
    if key is None:
        return ""
    if stated := PRECISIONS.get(c.find(f"#precision {key}")):
        return stated
    if key in _LOW_BY_DEFAULT:
        return "lowp"
    if key == "atomic_uint" or (key in ("float", "int") and c.stage != "frag"):
        return "highp"
    if key != "int" and key not in ("texture2D", "textureCube"):
        line = f"precision {'mediump' if key == 'float' else 'highp'} {key};"
        message = f"{key} has no default precision here; add '{line}' or qualify this declaration"
        c.error(where, "missing-precision", message, missing_line=line, excusable=True)
        if not c.dialect.open_world:
            c.bind_global(f"#precision {key}", "mediump")
    return "mediump"


def set_default(c: Context, where: Where, word: str, type: Type) -> None:
    c.require(where, "a precision statement", "130 es100")
    key = default_key(type)
    if word not in PRECISIONS:
        c.error(where, "invalid-qualifier", f"expected lowp, mediump or highp after 'precision', not '{word}'")
    elif key != str(type):
        if type is not ERROR:
            c.error(where, "invalid-qualifier", f"a default precision is for float, int or an opaque type, not {type}")
    elif key == "atomic_uint" and word != "highp":
        c.error(where, "invalid-qualifier", "an atomic counter can only be highp")
    else:
        c.bind(f"#precision {key}", word)
