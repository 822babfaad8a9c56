"""Where the features of the language itself exist, in the notation of `dialect.Gate`."""

_EXPLICIT = "GL_EXT_shader_explicit_arithmetic_types"

ARRAY_VALUES = "120 es300 GL_3DL_array_objects"
ARRAYS_OF_ARRAYS = "430 es310 GL_ARB_arrays_of_arrays"
INTEGER_OPERATORS = "130 es300 GL_EXT_gpu_shader4"
PACK_420 = "420 GL_ARB_shading_language_420pack"
ANY_QUALIFIER_ORDER = "420 es310 GL_ARB_shading_language_420pack"
ENHANCED_LAYOUTS = "440 GL_ARB_enhanced_layouts"
GPU_SHADER_5 = "400 es320 GL_ARB_gpu_shader5 GL_NV_gpu_shader5 GL_EXT_gpu_shader5 GL_OES_gpu_shader5"
STORAGE_BUFFERS = "430 es310 GL_ARB_shader_storage_buffer_object"
IMAGES = "420 es310 GL_ARB_shader_image_load_store GL_EXT_shader_image_load_store"
IO_BLOCKS = "150 es320 GL_EXT_shader_io_blocks GL_OES_shader_io_blocks GL_ARB_separate_shader_objects"
SUBROUTINES = "!spirv 400 GL_ARB_shader_subroutine"
BINDLESS = "GL_ARB_bindless_texture"
STRUCTURED_HEAPS = "GL_EXT_structured_descriptor_heap"
MESH = "GL_EXT_mesh_shader GL_NV_mesh_shader"

WORKGROUPS = f"430 es310 GL_ARB_compute_shader {MESH}"

IMPLICIT_CONVERSIONS = f"120 GL_EXT_shader_implicit_conversions {_EXPLICIT}"
INT_TO_UINT = (
    "400 GL_ARB_gpu_shader5 GL_NV_gpu_shader5 GL_EXT_shader_implicit_conversions GL_MESA_shader_integer_functions"
)
EXPLICIT_TYPES = " ".join(
    [_EXPLICIT, "GL_NV_gpu_shader5"]
    + [f"{_EXPLICIT}_{name}" for name in ("int8", "int16", "int32", "int64", "float16", "float32", "float64")]
)
RANKED_OVERLOADS = f"{INT_TO_UINT} GL_ARB_gpu_shader_fp64 {EXPLICIT_TYPES}"

_INT8 = f"{_EXPLICIT}_int8 {_EXPLICIT} GL_NV_gpu_shader5"
_INT16 = f"{_EXPLICIT}_int16 {_EXPLICIT} GL_AMD_gpu_shader_int16 GL_NV_gpu_shader5"
SMALL_ARITHMETIC = {
    "int8_t": _INT8,
    "uint8_t": _INT8,
    "int16_t": _INT16,
    "uint16_t": _INT16,
    "float16_t": f"{_EXPLICIT}_float16 {_EXPLICIT} GL_AMD_gpu_shader_half_float GL_NV_gpu_shader5",
}
"""The storage extensions bring these types too, but only to load, store and convert them."""
NO_ARITHMETIC = frozenset({"bfloat16_t", "floate5m2_t", "floate4m3_t"})
"""These types are only stored, converted and used in cooperative matrices."""
INT64 = f"{_EXPLICIT}_int64 {_EXPLICIT} GL_ARB_gpu_shader_int64 GL_NV_gpu_shader5 GL_AMD_gpu_shader_int64"
DOUBLES = f"400 GL_ARB_gpu_shader_fp64 GL_ARB_vertex_attrib_64bit {_EXPLICIT}_float64 {_EXPLICIT}"

STAGES = {
    "geom": "150 es310 GL_ARB_geometry_shader4 GL_EXT_geometry_shader4",
    **dict.fromkeys(("tesc", "tese"), "150 es310 GL_ARB_tessellation_shader"),
    "comp": "420 es310 GL_ARB_compute_shader",
}
"""The oldest versions in which a compiler takes a stage at all; its built-ins have gates of their own."""
