"""Words whose use gives away a shader's stage or its target."""

from polyshade.glsl.dialect import Stage


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STAGE_WORDS: tuple[tuple[str, tuple[Stage, ...]], ...] = (
    (
        "gl_FragCoord gl_FragColor gl_FragData gl_FragDepth gl_FrontFacing gl_PointCoord gl_SampleID discard "
        "early_fragment_tests subpassLoad dFdx dFdy fwidth mainImage",
        ("frag",),
    ),
    ("gl_VertexID gl_VertexIndex gl_InstanceIndex gl_Vertex gl_MultiTexCoord0 ftransform attribute", ("vert",)),
    ("EmitVertex EmitStreamVertex EndPrimitive", ("geom",)),
    ("vertices", ("tesc",)),
    ("gl_TessCoord equal_spacing fractional_even_spacing fractional_odd_spacing", ("tese",)),
    ("SetMeshOutputsEXT gl_MeshVerticesEXT gl_MeshVerticesNV max_primitives", ("mesh",)),
    ("EmitMeshTasksEXT gl_TaskCountNV", ("task",)),
    ("reportIntersectionEXT reportIntersectionNV", ("rint",)),
    ("ignoreIntersectionEXT terminateRayEXT ignoreIntersectionNV terminateRayNV", ("rahit",)),
    ("callableDataInEXT callableDataInNV", ("rcall",)),
    ("gl_TessLevelOuter gl_TessLevelInner", ("tesc", "tese")),
    ("gl_Position gl_PointSize", ("vert", "geom", "tesc", "tese", "mesh")),
    (
        "local_size_x local_size_x_id gl_GlobalInvocationID gl_LocalInvocationID gl_WorkGroupID",
        ("comp", "mesh", "task"),
    ),
    ("hitAttributeEXT hitAttributeNV gl_HitTEXT gl_ObjectToWorldEXT", ("rchit", "rahit", "rint")),
    ("rayPayloadInEXT rayPayloadInNV", ("rchit", "rahit", "rmiss")),
    ("rayPayloadEXT rayPayloadNV traceRayEXT traceNV", ("rgen", "rchit", "rmiss")),
)
"""Each row's words exist only in its stages; the first is the likeliest."""

VULKAN_WORDS = {
    "set": "layout(set = ...)",
    "sampler": "the type 'sampler'",
    "texture2D": "the type 'texture2D'",
    "textureCube": "the type 'textureCube'",
} | {
    word: word
    for word in sorted(
        _word_set(
            "push_constant constant_id local_size_x_id input_attachment_index subpassInput subpassLoad "
            "gl_VertexIndex gl_InstanceIndex utexture2D itexture2D samplerShadow GL_KHR_vulkan_glsl "
            "GL_EXT_ray_tracing GL_NV_ray_tracing GL_EXT_ray_query GL_EXT_buffer_reference "
            "GL_EXT_buffer_reference2 GL_EXT_samplerless_texture_functions GL_EXT_nonuniform_qualifier "
            "GL_EXT_scalar_block_layout GL_EXT_debug_printf GL_EXT_multiview GL_EXT_mesh_shader "
            "GL_EXT_spirv_intrinsics GL_KHR_cooperative_matrix GL_KHR_memory_scope_semantics "
            "GL_EXT_shader_16bit_storage GL_EXT_shader_8bit_storage"
        ),
        reverse=True,
    )
}
"""With how a reason names each."""

SPIRV_WORDS = _word_set("constant_id local_size_x_id")
"""Those of them that SPIR-V for OpenGL has too."""
OPENGL_WORDS = _word_set("gl_VertexID gl_InstanceID atomic_uint location")
"""What Vulkan lacks; a `location` counts on a uniform."""

PHRASES = {
    "location": r"layout\s*\([^()]*?\blocation\b[^()]*\)\s*uniform\b",
    "main": r"void\s+main\s*\(",
    "mainImage": r"void\s+mainImage\s*\(\s*(?:in)?out\b",
    "set": r"layout\s*\([^()]*?\bset\s*=",
    "vertices": r"layout\s*\(\s*vertices\s*=",
    "sampler": r"uniform\s+(?:\w+p\s+)?sampler\s+\w",
    "texture2D": r"uniform\s+(?:\w+p\s+)?texture2D\s+\w",
    "textureCube": r"uniform\s+(?:\w+p\s+)?textureCube\s+\w",
    "attribute": r"(?m)^[ \t]*attribute\s+\w",
    "precision": r"precision\s+\w+p\s+float",
    "push_constant": r"layout\s*\([^()]*?\bpush_constant\b",
    "constant_id": r"layout\s*\([^()]*?\bconstant_id\b",
}
"""Words that tell something only in one construct."""

TELLING_WORDS = frozenset(
    [*" ".join(words for words, _ in STAGE_WORDS).split(), *VULKAN_WORDS, *OPENGL_WORDS, *PHRASES]
)
