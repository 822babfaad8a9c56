"""Qualifier keywords: where each exists, and which may stand together and in what order."""

from functools import cache

from polyshade.glsl import gates
from polyshade.glsl.check import names
from polyshade.glsl.check.context import Context, Syntax, Where, kind
from polyshade.glsl.check.layouts import read_layout
from polyshade.glsl.check.precision import PRECISIONS
from polyshade.glsl.symbols import Qualifiers
from polyshade.glsl.types import Precision
from polyshade.source.records import NamedTuple

_QUALIFIER, _LAYOUT, _SUBROUTINE = kind("qualifier"), kind("layout"), kind("subroutine")


class Word(NamedTuple):
    group: str
    gate: str = ""


_MEMORY = f"{gates.IMAGES} {gates.STORAGE_BUFFERS}"
_SCOPED_MEMORY = "GL_KHR_memory_scope_semantics"
_RAY_STAGES = {
    "rayPayload": "rgen rchit rmiss",
    "rayPayloadIn": "rahit rchit rmiss",
    "hitAttribute": "rint rahit rchit",
    "callableData": "rgen rchit rmiss rcall",
    "callableDataIn": "rcall",
}
WORDS = {
    **dict.fromkeys(("const", "in", "out", "inout", "uniform"), Word("storage")),
    "attribute": Word("storage", "vert 110-410 compatibility es100-100"),
    "varying": Word("storage", "110-410 compatibility es100-100"),
    "buffer": Word("storage", gates.STORAGE_BUFFERS),
    "shared": Word("storage", f"comp mesh task {gates.WORKGROUPS}"),
    **{
        f"{word}EXT": Word("storage", f"{stages} GL_EXT_ray_tracing GL_NV_ray_tracing")
        for word, stages in _RAY_STAGES.items()
    },
    **{f"{word}NV": Word("storage", f"{stages} GL_NV_ray_tracing") for word, stages in _RAY_STAGES.items()},
    "hitObjectAttributeNV": Word("storage", "rgen rchit rmiss GL_NV_shader_invocation_reorder"),
    "hitObjectAttributeEXT": Word("storage", "rgen rchit rmiss GL_EXT_shader_invocation_reorder"),
    **dict.fromkeys(("resourceheap", "samplerheap"), Word("storage", gates.STRUCTURED_HEAPS)),
    "taskPayloadSharedEXT": Word("storage", "mesh task GL_EXT_mesh_shader"),
    "tileImageEXT": Word("storage", "frag GL_EXT_shader_tile_image"),
    **{f"__pixel_local{way}EXT": Word("storage", "GL_EXT_shader_pixel_local_storage") for way in ("", "_in", "_out")},
    "centroid": Word("auxiliary", "120 es300 GL_EXT_gpu_shader4"),
    "sample": Word("auxiliary", "400 es320 GL_ARB_gpu_shader5 GL_OES_shader_multisample_interpolation"),
    "patch": Word("auxiliary", "tesc tese"),
    "flat": Word("interpolation", gates.INTEGER_OPERATORS),
    "smooth": Word("interpolation", "130 es300"),
    "noperspective": Word("interpolation", "130 GL_EXT_gpu_shader4 GL_NV_shader_noperspective_interpolation"),
    "__explicitInterpAMD": Word("interpolation", "GL_AMD_shader_explicit_vertex_parameter"),
    "pervertexEXT": Word("interface", "frag GL_EXT_fragment_shader_barycentric"),
    "pervertexNV": Word("interface", "frag GL_NV_fragment_shader_barycentric"),
    "perprimitiveEXT": Word("interface", "frag mesh GL_EXT_mesh_shader"),
    "perprimitiveNV": Word("interface", "frag mesh GL_NV_mesh_shader"),
    "perviewNV": Word("interface", "mesh GL_NV_mesh_shader"),
    "taskNV": Word("interface", "mesh task GL_NV_mesh_shader"),
    "invariant": Word("invariant", "120 es100"),
    "precise": Word("precise", gates.GPU_SHADER_5),
    **dict.fromkeys(("lowp", "mediump", "highp"), Word("precision", "130 es100")),
    **dict.fromkeys(("coherent", "volatile", "restrict", "readonly", "writeonly"), Word("memory", _MEMORY)),
    **{
        f"{scope}coherent": Word("memory", _SCOPED_MEMORY)
        for scope in ("device", "queuefamily", "workgroup", "subgroup")
    },
    "nonprivate": Word("memory", _SCOPED_MEMORY),
    "shadercallcoherent": Word("memory", "GL_EXT_ray_tracing"),
    "nontemporal": Word("memory", "GL_EXT_nontemporal_keyword"),
    "nonuniformEXT": Word("other", "GL_EXT_nonuniform_qualifier"),
    "subroutine": Word("other", gates.SUBROUTINES),
    **dict.fromkeys(("spirv_by_reference", "spirv_literal", "spirv"), Word("other", "GL_EXT_spirv_intrinsics")),
    "layout": Word("layout"),
}
_ANY_ORDER = f"{gates.ANY_QUALIFIER_ORDER} GL_EXT_gpu_shader4"
_ONE_EACH = ("storage", "auxiliary", "interpolation", "precision")
_OLD_ORDER = {"precise": 0, "invariant": 1, "interpolation": 2, "auxiliary": 3, "storage": 4, "precision": 5}


def in_group(qualifiers: Qualifiers, *groups: str) -> list[str]:
    return sorted(qualifiers.words & _words_of(groups))


@cache
def _words_of(groups: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for word in WORDS if WORDS[word].group in groups)


def forbid(c: Context, where: Where, qualifiers: Qualifiers, what: str, *groups: str) -> None:
    if words := qualifiers.words & _words_of(groups):
        c.error(where, "invalid-qualifier", f"{what} cannot have the qualifier '{min(words)}'")


def read_qualifiers(c: Context, syntax: Syntax, parameter: bool) -> Qualifiers:
    words: list[str] = []
    layout: dict[str, int | None] = {}
    for part in syntax.children:
        which = part.kind_id
        if which == _QUALIFIER:
            word = c.text_of(part)
        elif which == _LAYOUT:
            word = "layout"
            read_layout(c, part, layout)
        elif which == _SUBROUTINE:
            word = "subroutine"
            for name in part.named_children:
                if c.find_global(f"#subroutine {c.text_of(name)}") is None:
                    names.report_unknown(c, name, "type")
        else:
            word = "spirv"
        if word not in WORDS:
            continue
        if gate := WORDS[word].gate:
            c.require(part, f"'{word}'", gate)
        if words and (problem := _clash(c, words, word, parameter)):
            c.error(part, "invalid-qualifier", problem)
        words.append(word)
    storages = [word for word in words if WORDS[word].group == "storage"]
    if "varying" in storages and len(storages) > 1:
        storages.remove("varying")
    directions = [word for word in storages if word != "const"] if parameter else storages
    storage = "inout" if parameter and {"in", "out"} <= set(directions) else directions[0] if directions else ""
    precision: Precision = next((PRECISIONS[word] for word in words if word in PRECISIONS), "")
    return Qualifiers(storage, precision, frozenset(words), layout)


def _clash(c: Context, earlier: list[str], word: str, parameter: bool) -> str | None:
    group = WORDS[word].group
    any_order = c.dialect.has(_ANY_ORDER)
    if word in earlier and word != "spirv":
        if word != "layout":
            return f"'{word}' is given twice"
        return None if any_order else f"{c.dialect.name} allows one layout(...) in a declaration"
    for other in earlier:
        other_group = WORDS[other].group
        pair = {word, other}
        if parameter and pair in ({"const", "in"}, {"in", "out"}):
            if word == "const" and not any_order:
                return f"in {c.dialect.name} 'const' must come before 'in'"
        elif pair in ({"varying", "in"}, {"varying", "out"}) and c.dialect.open_world:
            continue  # as GL_EXT_gpu_shader4 and GL_EXT_geometry_shader4 write it
        elif group == other_group and (group in _ONE_EACH or all(each.endswith("coherent") for each in pair)):
            return f"'{word}' and '{other}' cannot stand together: a declaration has one {group} qualifier"
        elif not any_order and _OLD_ORDER.get(group, 9) < _OLD_ORDER.get(other_group, -1):
            return f"in {c.dialect.name} '{word}' must come before '{other}'"
    return None
