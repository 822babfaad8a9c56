"""The layout qualifiers. A new one is a row here."""

from polyshade.glsl import gates
from polyshade.source.records import NamedTuple


class Layout(NamedTuple):
    gate: str
    storages: str
    """The storage qualifiers that it goes with; `geom:in` limits one to a stage, and `ray` is those of ray tracing."""
    holders: str
    """What it may stand on: a `variable`, `block`, `member`, or a `default` declaration such as `layout(...) in;`."""
    takes_value: bool = False
    group: str = ""
    """Of the qualifiers of one group, a shader states only one."""


def _rows(names: str, row: Layout) -> dict[str, Layout]:
    return dict.fromkeys(names.split(), row)


_UNIFORM_BLOCKS = "140 es300 GL_ARB_uniform_buffer_object"
_LOCATIONS = "330 es300 GL_ARB_explicit_attrib_location GL_ARB_separate_shader_objects GL_EXT_separate_shader_objects"
_BINDINGS = f"420 GL_ARB_shading_language_420pack GL_ARB_shader_atomic_counters {gates.STORAGE_BUFFERS}"
_COORDINATES = "150 GL_ARB_fragment_coord_conventions"
_WORKGROUP = "comp:in mesh:in task:in"
_INTERLOCK = "GL_ARB_fragment_shader_interlock GL_NV_fragment_shader_interlock"
_BLEND_MODES = (
    "multiply screen overlay darken lighten colordodge colorburn hardlight softlight difference exclusion hsl_hue"
    " hsl_saturation hsl_color hsl_luminosity all_equations"
)
_ES_FORMATS = "rgba32f rgba16f r32f rgba8 rgba8_snorm rgba32i rgba16i rgba8i r32i rgba32ui rgba16ui rgba8ui r32ui"
_DESKTOP_FORMATS = (
    "rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm"
    " r8_snorm rg32i rg16i rg8i r16i r8i rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui"
)
_FORMAT = Layout(gates.IMAGES, "uniform in out", "variable member", group="format")
_PACKING = Layout(_UNIFORM_BLOCKS, "uniform buffer shared mesh:in task:out", "block default", group="packing")

LAYOUTS = {
    "location": Layout(
        f"{_LOCATIONS} GL_ARB_explicit_uniform_location", "in out uniform ray", "variable block member", True
    ),
    "component": Layout(gates.ENHANCED_LAYOUTS, "in out", "variable member", True),
    "index": Layout(
        f"{_LOCATIONS} GL_EXT_blend_func_extended GL_ARB_blend_func_extended GL_ARB_shader_subroutine",
        "frag:out",
        "variable",
        True,
    ),
    "binding": Layout(_BINDINGS, "uniform buffer", "variable block", True),
    "set": Layout("", "uniform buffer", "variable block", True),
    "offset": Layout(
        f"{_BINDINGS} GL_ARB_enhanced_layouts", "uniform buffer shared mesh:in task:out", "variable member", True
    ),
    "align": Layout(f"{gates.ENHANCED_LAYOUTS} es310", "uniform buffer shared", "block member", True),
    **_rows("shared packed", _PACKING._replace(gate=f"!spirv {_UNIFORM_BLOCKS}")),
    "std140": _PACKING,
    "std430": _PACKING._replace(gate=f"{gates.STORAGE_BUFFERS} GL_EXT_scalar_block_layout"),
    "scalar": _PACKING._replace(gate="GL_EXT_scalar_block_layout"),
    **_rows("row_major column_major", _PACKING._replace(holders="block member default", group="matrices")),
    "push_constant": Layout("vulkan", "uniform", "block"),
    "input_attachment_index": Layout("vulkan frag", "uniform", "variable", True),
    "constant_id": Layout("spirv", "const", "variable", True),
    "buffer_reference": Layout("vulkan GL_EXT_buffer_reference", "buffer", "block"),
    "buffer_reference_align": Layout("GL_EXT_buffer_reference", "buffer", "block", True),
    "descriptor_heap": Layout("vulkan GL_EXT_descriptor_heap", "uniform buffer", "variable block member"),
    "descriptor_stride": Layout("GL_EXT_descriptor_heap", "uniform buffer", "variable block", True),
    "buffer_type": Layout(gates.STRUCTURED_HEAPS, "buffer", "block"),
    "heap_offset": Layout(gates.STRUCTURED_HEAPS, "any", "block member", True),
    "shaderrecordext": Layout("GL_EXT_ray_tracing", "buffer", "block"),
    "shaderrecordnv": Layout("GL_NV_ray_tracing", "buffer", "block"),
    "hitobjectshaderrecordnv": Layout("GL_NV_shader_invocation_reorder", "buffer", "block"),
    "hitobjectshaderrecordext": Layout("GL_EXT_shader_invocation_reorder", "buffer", "block"),
    **_rows(_ES_FORMATS, _FORMAT),
    **_rows(_DESKTOP_FORMATS, _FORMAT._replace(gate="420 GL_ARB_shader_image_load_store GL_NV_image_formats")),
    **_rows("r64i r64ui", _FORMAT._replace(gate="GL_EXT_shader_image_int64")),
    **_rows("size1x8 size1x16 size1x32 size2x32 size4x32", _FORMAT._replace(gate="420 GL_EXT_shader_image_load_store")),
    **_rows(
        "bindless_sampler bindless_image bound_sampler bound_image",
        Layout(gates.BINDLESS, "uniform buffer in out", "variable member block default"),
    ),
    "xfb_buffer": Layout(f"vert geom tesc tese {gates.ENHANCED_LAYOUTS}", "out", "variable block member default", True),
    "xfb_stride": Layout(f"vert geom tesc tese {gates.ENHANCED_LAYOUTS}", "out", "variable block member default", True),
    "xfb_offset": Layout(f"vert geom tesc tese {gates.ENHANCED_LAYOUTS}", "out", "variable block member", True),
    "stream": Layout("150", "geom:out", "variable block member default", True),
    "num_views": Layout("GL_OVR_multiview GL_OVR_multiview2", "vert:in", "default", True),
    "points": Layout("", "geom:in geom:out mesh:out", "default", group="primitive"),
    "lines": Layout("", "geom:in mesh:out", "default", group="primitive"),
    "triangles": Layout("", "geom:in tese:in mesh:out", "default", group="primitive"),
    **_rows("lines_adjacency triangles_adjacency", Layout("", "geom:in", "default", group="primitive")),
    **_rows("line_strip triangle_strip", Layout("", "geom:out", "default", group="primitive")),
    **_rows("quads isolines", Layout("", "tese:in", "default", group="primitive")),
    **_rows(
        "equal_spacing fractional_even_spacing fractional_odd_spacing",
        Layout("", "tese:in", "default", group="spacing"),
    ),
    **_rows("cw ccw", Layout("", "tese:in", "default", group="winding")),
    "point_mode": Layout("", "tese:in", "default"),
    "vertices": Layout("", "tesc:out", "default", True),
    "invocations": Layout("400 es310 GL_ARB_gpu_shader5", "geom:in", "default", True),
    "max_vertices": Layout("", "geom:out mesh:out", "default", True),
    "max_primitives": Layout(gates.MESH, "mesh:out", "default", True),
    **_rows(
        "local_size_x local_size_y local_size_z",
        Layout(gates.WORKGROUPS, _WORKGROUP, "default", True),
    ),
    **_rows("local_size_x_id local_size_y_id local_size_z_id", Layout("spirv", _WORKGROUP, "default", True)),
    "local_size_variable": Layout("GL_ARB_compute_variable_group_size", "comp:in", "default"),
    **_rows(
        "derivative_group_quadsnv derivative_group_linearnv",
        Layout("GL_NV_compute_shader_derivatives", "comp:in", "default", group="derivatives"),
    ),
    **_rows(
        "derivative_group_quadskhr derivative_group_linearkhr",
        Layout("GL_KHR_compute_shader_derivatives", _WORKGROUP, "default", group="derivatives"),
    ),
    **_rows("origin_upper_left pixel_center_integer", Layout(_COORDINATES, "frag:in", "variable")),
    "early_fragment_tests": Layout(gates.IMAGES, "frag:in", "default"),
    "early_and_late_fragment_tests_amd": Layout("GL_AMD_shader_early_and_late_fragment_tests", "frag:in", "default"),
    **{
        f"stencil_ref_{change}_{face}_amd": Layout(
            "GL_AMD_shader_early_and_late_fragment_tests", "frag:out", "variable"
        )
        for change in ("unchanged", "greater", "less")
        for face in ("front", "back")
    },
    "post_depth_coverage": Layout("GL_ARB_post_depth_coverage GL_EXT_post_depth_coverage", "frag:in", "default"),
    **_rows(
        "depth_any depth_greater depth_less depth_unchanged",
        Layout(
            "420 GL_ARB_conservative_depth GL_AMD_conservative_depth GL_EXT_conservative_depth",
            "frag:out",
            "variable",
            group="depth",
        ),
    ),
    **{
        f"{unit}_interlock_{order}": Layout(gate, "frag:in", "default", group="interlock")
        for unit, gate in (("pixel", _INTERLOCK), ("sample", _INTERLOCK), ("shading_rate", "GL_NV_shading_rate_image"))
        for order in ("ordered", "unordered")
    },
    **{
        f"blend_support_{mode}": Layout("es320 GL_KHR_blend_equation_advanced", "frag:out", "default")
        for mode in _BLEND_MODES.split()
    },
    **{
        f"non_coherent_{part}_attachment_readext": Layout("GL_EXT_shader_tile_image", "frag:in", "default")
        for part in ("color", "depth", "stencil")
    },
    "non_coherent_attachment_readqcom": Layout("GL_QCOM_tile_shading", "frag:in", "default"),
    "tile_attachmentqcom": Layout("GL_QCOM_tile_shading", "uniform", "variable"),
    **{f"shading_rate_{axis}qcom": Layout("GL_QCOM_tile_shading", "comp:in", "default", True) for axis in "xyz"},
    "noncoherent": Layout("GL_EXT_shader_framebuffer_fetch_non_coherent", "frag:inout frag:", "variable"),
    "yuv": Layout("GL_EXT_YUV_target", "frag:out", "variable"),
    "override_coverage": Layout("GL_NV_sample_mask_override_coverage", "frag:out", "variable"),
    "passthrough": Layout("GL_NV_geometry_shader_passthrough", "geom:in", "variable block member"),
    "viewport_relative": Layout("GL_NV_viewport_array2", "out", "variable member"),
    "secondary_view_offset": Layout("GL_NV_stereo_view_rendering", "out", "variable member", True),
    "primitive_culling": Layout("GL_EXT_ray_flags_primitive_culling", "any", "default"),
    "quad_derivatives": Layout("GL_EXT_shader_quad_control", "in", "default"),
    "full_quads": Layout("GL_EXT_shader_quad_control", "frag:in", "default"),
}
