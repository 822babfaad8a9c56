"""Declaring again a built-in variable, or an array that had no size."""

from polyshade.glsl import gates
from polyshade.glsl.builtins import PER_VERTEX_OUTPUTS
from polyshade.glsl.check import layouts, names
from polyshade.glsl.check.access import BUILT_IN_ARRAY_LIMITS
from polyshade.glsl.check.context import Context, Syntax
from polyshade.glsl.check.conversions import same_type
from polyshade.glsl.check.interface import direction
from polyshade.glsl.check.qualifiers import in_group
from polyshade.glsl.symbols import Qualifiers, Variable
from polyshade.glsl.types import ERROR, UNSIZED, Type

_COLORS = [f"gl_{side}{rank}Color" for side in ("", "Front", "Back") for rank in ("", "Secondary")]
_SEPARATE = "130-140+GL_ARB_separate_shader_objects GL_EXT_separate_shader_objects"
_REDECLARABLE = {
    "gl_FragCoord": "140 es310 GL_ARB_fragment_coord_conventions",
    "gl_FragDepth": "420 es310 GL_ARB_conservative_depth GL_AMD_conservative_depth GL_EXT_conservative_depth",
    "gl_Layer": f"GL_NV_viewport_array2 GL_NV_stereo_view_rendering stage:frag {gates.MESH}",
    "gl_FragDepthEXT": "GL_EXT_conservative_depth",
    **dict.fromkeys(_COLORS, "130"),
    **dict.fromkeys(("gl_Position", "gl_PointSize", "gl_ClipVertex", "gl_FogFragCoord"), _SEPARATE),
    **dict.fromkeys(("gl_TexCoord", "gl_ClipDistance", "gl_CullDistance", "gl_SampleMask", "gl_SampleMaskIn"), ""),
    **dict.fromkeys(("gl_FragStencilRefARB", "gl_LastFragData", "gl_PrimitiveShadingRateEXT"), ""),
    **dict.fromkeys(("gl_ShadingRateEXT", "gl_PrimitiveIndicesNV", "gl_ViewportIndex", "gl_PrimitiveID"), ""),
    **dict.fromkeys(("gl_EnableOpacityMicromapEXT", "gl_LastFragColorARM", "gl_LastFragDepthARM"), ""),
    **{f"gl_Primitive{shape}IndicesEXT": "" for shape in ("Point", "Line", "Triangle")},
}
_BEFORE_USE = ("gl_FragCoord", "gl_FragDepth")


def check_growth(c: Context, where: Syntax, name: str, type: Type) -> None:
    size = type.array_sizes[0] if type.element else UNSIZED
    largest = c.number(f"#largest index {name}")
    limit = names.builtin_limit(c, BUILT_IN_ARRAY_LIMITS[name]) if name in BUILT_IN_ARRAY_LIMITS else None
    if largest is not None and 0 < size <= largest:
        c.error(where, "invalid-array", f"'{name}' was already used with the index {largest}, so {size} is too small")
    elif limit and size > limit:
        c.error(where, "invalid-array", f"'{name}' can have at most {limit} elements")


def gives_size(c: Context, where: Syntax, variable: Variable) -> bool:
    """Whether the variable gives a size to an array of this scope that had none; if so, it takes its place."""
    earlier, type = c.find_here(variable.name), variable.type
    if not (isinstance(earlier, Variable) and earlier.type.element and type.element and earlier.block is None):
        return False
    if earlier.type.array_sizes[0] != UNSIZED or not same_type(earlier.type.element, type.element):
        return False
    check_growth(c, where, variable.name, type)
    variable.first = earlier.first or earlier
    c.item.declarations.append(variable)
    c.bind(variable.name, variable)
    return True


def redeclares_builtin(c: Context, where: Syntax, type: Type, qualifiers: Qualifiers) -> Variable | None:
    name = c.text_of(where)
    built_in = names.builtin_variable(name, c.dialect)
    if built_in is None or c.scopes or "spirv" in qualifiers.words:
        return None
    if name not in _REDECLARABLE or c.lacks(_REDECLARABLE[name]):
        return None
    earlier = c.find_global(name)
    if name in PER_VERTEX_OUTPUTS and c.find_global("#block out gl_PerVertex"):
        c.error(where, "redeclaration", f"'{name}' is a member of gl_PerVertex, which is already redeclared")
        earlier = None
    storage = built_in.qualifiers.storage
    if built_in.type.element and type.element:
        fits = same_type(built_in.type.element, type.element)
        check_growth(c, where, name, type)
        if isinstance(earlier, Variable) and earlier.type.array_sizes[:1] not in ((UNSIZED,), type.array_sizes[:1]):
            c.error(where, "redeclaration", f"'{name}' already has a size", earlier)
    else:
        fits = same_type(built_in.type, type)
    if not fits:
        c.error(where, "redeclaration", f"'{name}' is {built_in.type}, and a redeclaration cannot change that")
    elif direction(c, qualifiers.storage) != storage and not name.startswith("gl_Last") and c.stage:
        message = f"'{name}' is an '{storage}' variable, and must be redeclared as one"
        c.error(where, "redeclaration", message, excusable=bool(type.element) and not qualifiers.storage)
    elif name in _BEFORE_USE:
        _check_fragment_layout(c, where, qualifiers, earlier)
    elif name in PER_VERTEX_OUTPUTS or name in _COLORS:
        _check_added_words(c, where, qualifiers)
    layouts.check_placement(c, where, qualifiers, "variable", "" if name.startswith("gl_Last") else storage)
    new_type = (type if fits else ERROR).qualified(storage, qualifiers.precision or built_in.type.precision)
    variable = Variable(name, new_type, "builtin", qualifiers._replace(storage=storage), c.place(where))
    variable.first = built_in
    c.item.declarations.append(variable)
    c.bind(name, variable)
    return variable


def _check_added_words(c: Context, where: Syntax, qualifiers: Qualifiers) -> None:
    """Only colors and texture coordinates may choose how they are interpolated."""
    name = c.text_of(where)
    groups = ("memory",) if name in (*_COLORS, "gl_TexCoord") else ("memory", "auxiliary", "interpolation")
    added = [word for word in (*in_group(qualifiers, *groups), *qualifiers.layout) if word != "smooth"]
    if barred := [word for word in added if not word.startswith("xfb_")]:
        c.error(where, "redeclaration", f"'{name}' cannot be redeclared with '{barred[0]}'")


def _check_fragment_layout(c: Context, where: Syntax, qualifiers: Qualifiers, earlier: object) -> None:
    name = c.text_of(where)
    allowed = ("origin_", "pixel_center") if name == "gl_FragCoord" else ("depth_",)
    others = [word for word in qualifiers.layout if not word.startswith(allowed)]
    if others := others or in_group(qualifiers, "interpolation", "auxiliary", "memory"):
        c.error(where, "redeclaration", f"'{name}' cannot be redeclared with '{others[0]}'")
    elif isinstance(earlier, Variable):
        if earlier.qualifiers.layout != qualifiers.layout:
            c.error(where, "redeclaration", f"all redeclarations of '{name}' must have the same layout", earlier)
    elif c.find_global(f"#used {name}"):
        c.error(where, "redeclaration", f"'{name}' must be redeclared before its first use")
