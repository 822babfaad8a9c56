"""The names of built-in types, and the words that cannot be declared, each with where that holds."""

import re
from functools import cache, lru_cache

from polyshade.glsl import gates
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.types import Type, generic, named

_EXPLICIT = "GL_EXT_shader_explicit_arithmetic_types"
_STORAGE_16 = "GL_EXT_shader_16bit_storage"
_SMALL = gates.SMALL_ARITHMETIC

# Scalar, prefix of its vectors, gate, and whether it has matrices.
_NUMERIC = (
    ("bool", "b", "", False),
    ("int", "i", "", False),
    ("float", "", "", True),
    ("uint", "u", gates.INTEGER_OPERATORS, False),
    ("double", "d", gates.DOUBLES, True),
    ("int8_t", "i8", f"{_SMALL['int8_t']} GL_EXT_shader_8bit_storage", False),
    ("uint8_t", "u8", f"{_SMALL['int8_t']} GL_EXT_shader_8bit_storage", False),
    ("int16_t", "i16", f"{_SMALL['int16_t']} {_STORAGE_16}", False),
    ("uint16_t", "u16", f"{_SMALL['int16_t']} {_STORAGE_16}", False),
    ("int32_t", "i32", f"{_EXPLICIT}_int32 {_EXPLICIT} GL_NV_gpu_shader5", False),
    ("uint32_t", "u32", f"{_EXPLICIT}_int32 {_EXPLICIT} GL_NV_gpu_shader5", False),
    ("int64_t", "i64", gates.INT64, False),
    ("uint64_t", "u64", gates.INT64, False),
    ("float16_t", "f16", f"{_SMALL['float16_t']} {_STORAGE_16}", True),
    ("float32_t", "f32", f"{_EXPLICIT}_float32 {_EXPLICIT} GL_NV_gpu_shader5", True),
    ("float64_t", "f64", f"{_EXPLICIT}_float64 {_EXPLICIT} GL_NV_gpu_shader5", True),
    ("bfloat16_t", "bf16", "GL_EXT_bfloat16", False),
    ("floate5m2_t", "fe5m2", "GL_EXT_float_e5m2", False),
    ("floate4m3_t", "fe4m3", "GL_EXT_float_e4m3", False),
)
_MULTISAMPLE = "150 GL_ARB_texture_multisample"
SHAPES = {
    "1D": "110",
    "2D": "",
    "3D": "110 es300 GL_OES_texture_3D",
    "Cube": "",
    "2DRect": "110",
    "1DArray": "130 GL_EXT_texture_array",
    "2DArray": "130 es300 GL_EXT_texture_array",
    "CubeArray": "400 es320 GL_ARB_texture_cube_map_array GL_EXT_texture_cube_map_array GL_OES_texture_cube_map_array"
    " GL_ARB_gpu_shader5",
    "Buffer": "140 es320 GL_EXT_texture_buffer GL_OES_texture_buffer",
    "2DMS": f"{_MULTISAMPLE} es310",
    "2DMSArray": f"{_MULTISAMPLE} es320 GL_OES_texture_storage_multisample_2d_array",
}
SHADOWS = {
    **{shape: SHAPES[shape] for shape in ("1D", "2DRect", "1DArray", "2DArray", "CubeArray")},
    "2D": "110 es300 GL_EXT_shadow_samplers",
    "Cube": "130 es300",
}
_PREFIXES = {"": "", "i": gates.INTEGER_OPERATORS, "u": gates.INTEGER_OPERATORS}
_RAYS = "GL_EXT_ray_tracing GL_EXT_ray_query"
_OPAQUE = {
    "void": "",
    "atomic_uint": "!vulkan 420 es310 GL_ARB_shader_atomic_counters",
    "sampler": "vulkan",
    "samplerShadow": "vulkan",
    "samplerExternalOES": "GL_OES_EGL_image_external GL_OES_EGL_image_external_essl3",
    "__samplerExternal2DY2YEXT": "GL_EXT_YUV_target",
    "yuvCscStandardEXT": "GL_EXT_YUV_target",
    "accelerationStructureEXT": f"{_RAYS} GL_NV_ray_tracing GL_NV_displacement_micromap",
    "accelerationStructureNV": "GL_NV_ray_tracing",
    "rayQueryEXT": "GL_EXT_ray_query",
    "hitObjectNV": "GL_NV_shader_invocation_reorder",
    "hitObjectEXT": "GL_EXT_shader_invocation_reorder",
    **{f"{prefix}attachmentEXT": "GL_EXT_shader_tile_image" for prefix in _PREFIXES},
    **{f"{prefix}subpassInput{many}": "vulkan frag" for prefix in _PREFIXES for many in ("", "MS")},
}
_GENERIC = {
    "coopmat": "GL_KHR_cooperative_matrix",
    "fcoopmatNV": "GL_NV_cooperative_matrix",
    "icoopmatNV": "GL_NV_integer_cooperative_matrix",
    "ucoopmatNV": "GL_NV_integer_cooperative_matrix",
    "coopvecNV": "GL_NV_cooperative_vector",
    "tensorLayoutNV": "GL_NV_cooperative_matrix2",
    "tensorViewNV": "GL_NV_cooperative_matrix2",
    "tensorARM": "GL_ARM_tensors",
    "vector": "GL_EXT_long_vector",
}
_SAME_TYPE = {"accelerationStructureNV": "accelerationStructureEXT"}


def all_of(*gate_texts: str) -> str:
    return " & ".join(dict.fromkeys(filter(None, gate_texts)))


@cache
def _type_gates() -> dict[str, str]:
    found = _OPAQUE | _GENERIC
    for scalar, prefix, gate, has_matrices in _NUMERIC:
        found[scalar] = gate
        matrices = _SMALL.get(scalar, gate)
        for n in "234":
            found[f"{prefix}vec{n}"] = gate
            if has_matrices:
                found[f"{prefix}mat{n}"] = matrices
                found |= {f"{prefix}mat{n}x{m}": matrices or "120 es300" for m in "234"}
    for shape, gate in SHAPES.items():
        for prefix, needs in _PREFIXES.items():
            found[f"{prefix}sampler{shape}"] = all_of("140" if prefix and shape == "2DRect" else gate, needs)
            found[f"{prefix}texture{shape}"] = all_of("vulkan", gate, needs)
        desktop = "110" if shape.startswith("2DMS") else ""
        for prefix, needs in _PREFIXES.items():
            found[f"{prefix}image{shape}"] = all_of(
                gates.IMAGES, desktop or (f"110 {gate}" if "CubeArray" in shape else ""), needs
            )
            if shape in ("1D", "1DArray", "2DRect", "Buffer"):
                found[f"{prefix}image{shape}"] += f" & 110 {gate if shape == 'Buffer' else ''}"
        found |= {f"{prefix}image{shape}": "GL_EXT_shader_image_int64" for prefix in ("i64", "u64")}
    for shape, gate in SHADOWS.items():
        found[f"sampler{shape}Shadow"] = gate
    return found


def builtin_type(name: str) -> tuple[Type, str] | None:
    """The type with this name in any dialect, and its gate."""
    gate = _type_gates().get(name)
    if gate is None:
        return (named("uint"), "GL_EXT_gpu_shader4") if name.split() == ["unsigned", "int"] else None
    return generic(name, ()) if name in _GENERIC else named(_SAME_TYPE.get(name, name)), gate


@lru_cache(maxsize=64)
def type_names(dialect: Dialect) -> frozenset[str]:
    return frozenset(name for name, gate in _type_gates().items() if dialect.has(gate))


_RAY_WORDS = "rayPayload{0} rayPayloadIn{0} hitAttribute{0} callableData{0} callableDataIn{0}"
_KEYWORDS_BY_GATE = {
    "": """attribute const uniform varying break continue do for while if else in out inout true false discard return
        struct""",
    "120 es300": "centroid",
    "120 es100": "invariant",
    "130 es100": "lowp mediump highp precision flat",
    "130 es300": "case smooth noperspective",
    "140 es300 GL_ARB_explicit_attrib_location GL_ARB_shading_language_420pack": "layout",
    "140 es300 GL_ARB_compute_shader": "shared",
    gates.STORAGE_BUFFERS: "buffer",
    "420 es300 GL_ARB_shader_image_load_store": "coherent restrict readonly writeonly",
    "400 es300 GL_ARB_tessellation_shader": "patch",
    "400 es300": "sample",
    "400 es300 GL_ARB_shader_subroutine": "subroutine",
    "400 es320 GL_EXT_gpu_shader5 GL_OES_gpu_shader5": "precise",
    "GL_EXT_ray_tracing": _RAY_WORDS.format("EXT") + " terminateRayEXT ignoreIntersectionEXT shadercallcoherent",
    "GL_NV_ray_tracing": _RAY_WORDS.format("NV"),
    "GL_EXT_nonuniform_qualifier": "nonuniformEXT",
    "GL_EXT_demote_to_helper_invocation": "demote",
    "GL_EXT_terminate_invocation": "terminateInvocation",
    "GL_EXT_mesh_shader": "perprimitiveEXT taskPayloadSharedEXT",
    "GL_KHR_memory_scope_semantics": "devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent nonprivate",
}
_RESERVED_BY_GATE = {
    "": """asm class union enum typedef template this goto switch default inline noinline volatile public static extern
        external interface long short double half fixed unsigned input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2
        fvec3 fvec4 sampler1D sampler3D sampler1DShadow sampler2DShadow sampler2DRect sampler3DRect sampler2DRectShadow
        sizeof cast namespace using""",
    "110-130 es100-100": "packed",
    "130 es100": "superp",
    "130 es300": "common partition active filter",
    "130-410 es300-300": "image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow",
    "420 es300": "resource atomic_uint",
}
_KEYWORDS = {word: gate for gate, words in _KEYWORDS_BY_GATE.items() for word in words.split()}
_RESERVED = {word: gate for gate, words in _RESERVED_BY_GATE.items() for word in words.split()}
_RESERVED_SHAPES = re.compile(r"[iu]?(image(?!CubeArray|2DMS)|sampler(?!CubeArray))[123BC]")


def reserved(name: str, dialect: Dialect) -> str | None:
    """Why the word cannot be a name, if it cannot. With no version stated, that must hold in every version."""
    if dialect.any_version:
        newest = dialect._replace(any_version=False)
        return reserved(name, newest) and reserved(name, newest._replace(version=110))
    type_gate = _type_gates().get(name)
    if type_gate is not None and dialect.has(type_gate):
        return f"'{name}' is a built-in type"
    if name in _KEYWORDS and dialect.has(_KEYWORDS[name]):
        return f"'{name}' is a keyword"
    future = _RESERVED.get(name)
    if future is None and type_gate is not None and _RESERVED_SHAPES.match(name):
        future = "es300" if "sampler" in name else "130 es300"
    return f"'{name}' is a reserved word" if future is not None and dialect.has(future) else None
