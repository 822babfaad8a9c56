"""The extensions that polyshade knows. What each brings is gated on its name in the other tables."""

from functools import lru_cache

from polyshade.glsl.dialect import Dialect, Stage, Target, Version

_EXPLICIT = "EXT_shader_explicit_arithmetic_types"
_WIDTHS = ("int8", "int16", "int32", "int64", "float16", "float32", "float64")
_SUBGROUP = ("vote", "arithmetic", "ballot", "shuffle", "shuffle_relative", "clustered", "quad", "rotate")
_ANDROID_PACK = """KHR_blend_equation_advanced OES_sample_variables OES_shader_image_atomic
    OES_shader_multisample_interpolation OES_texture_storage_multisample_2d_array EXT_geometry_shader EXT_gpu_shader5
    EXT_primitive_bounding_box EXT_shader_io_blocks EXT_tessellation_shader EXT_texture_buffer
    EXT_texture_cube_map_array"""

# By the versions whose compilers define the extension's macro, as a gate. `>` is followed by what it implies.
_BY_VERSIONS = {
    "110": """
        3DL_array_objects ARB_bindless_texture ARB_compatibility ARB_compute_shader ARB_compute_variable_group_size
        ARB_conservative_depth ARB_cull_distance ARB_derivative_control ARB_draw_buffers ARB_draw_instanced
        ARB_enhanced_layouts ARB_explicit_attrib_location ARB_explicit_uniform_location ARB_arrays_of_arrays
        ARB_blend_func_extended ARB_fragment_coord_conventions ARB_fragment_layer_viewport
        ARB_fragment_shader_interlock ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_post_depth_coverage
        ARB_sample_shading ARB_separate_shader_objects ARB_shader_atomic_counter_ops ARB_shader_atomic_counters
        ARB_shader_ballot ARB_shader_bit_encoding ARB_shader_clock ARB_shader_draw_parameters ARB_shader_group_vote
        ARB_shader_image_load_store ARB_shader_image_size ARB_shader_precision ARB_shader_stencil_export
        ARB_shader_storage_buffer_object ARB_shader_subroutine ARB_shader_texture_image_samples ARB_shader_texture_lod
        ARB_shader_viewport_layer_array ARB_shading_language_420pack ARB_shading_language_packing ARB_sparse_texture2
        ARB_sparse_texture_clamp>ARB_sparse_texture2 ARB_tessellation_shader ARB_texture_cube_map_array
        ARB_texture_gather MESA_shader_integer_functions
        ARB_texture_multisample ARB_texture_query_levels ARB_texture_query_lod ARB_texture_rectangle
        ARB_uniform_buffer_object ARB_vertex_attrib_64bit ARB_viewport_array
        AMD_conservative_depth AMD_gcn_shader AMD_gpu_shader_half_float
        AMD_gpu_shader_int16 AMD_shader_ballot AMD_shader_early_and_late_fragment_tests
        AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask AMD_shader_image_load_store_lod
        AMD_shader_trinary_minmax AMD_texture_gather_bias_lod AMD_vertex_shader_layer AMD_vertex_shader_viewport_index
        EXT_draw_instanced EXT_texture_array EXT_shader_image_load_formatted EXT_shader_atomic_float
        EXT_shader_atomic_float2 EXT_shader_atomic_int64 EXT_shader_image_int64 EXT_shader_realtime_clock
        INTEL_shader_integer_functions2 NV_conservative_raster_underestimation NV_desktop_lowp_mediump
        NV_explicit_typecast NV_geometry_shader_passthrough
        NV_gpu_shader5>ARB_gpu_shader5,ARB_gpu_shader_fp64,ARB_vertex_attrib_64bit
        NV_sample_mask_override_coverage NV_shader_atomic_float NV_shader_atomic_fp16_vector NV_shader_atomic_int64
        NV_stereo_view_rendering NV_viewport_array2 NVX_multiview_per_view_attributes
    """,
    "es100": """
        OES_texture_3D OES_standard_derivatives OES_EGL_image_external OES_EGL_image_external_essl3 EXT_frag_depth
        EXT_draw_buffers EXT_YUV_target EXT_shader_texture_lod EXT_shadow_samplers EXT_conservative_depth
        EXT_blend_func_extended EXT_shader_implicit_conversions EXT_separate_shader_objects EXT_clip_cull_distance
        ANGLE_clip_cull_distance ANGLE_multi_draw ANGLE_base_vertex_base_instance NV_image_formats
        NV_shader_noperspective_interpolation OES_sample_variables OES_shader_image_atomic
        OES_shader_multisample_interpolation OES_texture_storage_multisample_2d_array
        EXT_shader_framebuffer_fetch EXT_shader_framebuffer_fetch_non_coherent ARM_shader_framebuffer_fetch
        ARM_shader_framebuffer_fetch_depth_stencil
    """
    + " ".join(
        f"""{vendor}_geometry_shader>{vendor}_shader_io_blocks {vendor}_tessellation_shader>{vendor}_shader_io_blocks
        {vendor}_geometry_point_size {vendor}_tessellation_point_size {vendor}_gpu_shader5 {vendor}_shader_io_blocks
        {vendor}_primitive_bounding_box {vendor}_texture_buffer {vendor}_texture_cube_map_array"""
        for vendor in ("EXT", "OES")
    )
    + f" ANDROID_extension_pack_es31a>{','.join(_ANDROID_PACK.split())}",
    "110 es100": """
        GOOGLE_cpp_style_line_directive GOOGLE_include_directive>GOOGLE_cpp_style_line_directive
        ARB_shading_language_include>GOOGLE_cpp_style_line_directive KHR_blend_equation_advanced
        EXT_shader_non_constant_global_initializers EXT_shader_integer_mix EXT_control_flow_attributes
        EXT_control_flow_attributes2>EXT_control_flow_attributes EXT_function_control_attributes
        EXT_fragment_shading_rate EXT_texture_shadow_lod EXT_terminate_invocation OVR_multiview
        OVR_multiview2>OVR_multiview
    """,
    "140 es310": f"""
        {_EXPLICIT} {" ".join(f"{_EXPLICIT}_{width}" for width in _WIDTHS)}
        {" ".join(f"EXT_shader_subgroup_extended_types_{w}>{_EXPLICIT}_{w}" for w in _WIDTHS if w[-2:] != "32")}
        KHR_shader_subgroup_basic {" ".join(f"KHR_shader_subgroup_{s}>KHR_shader_subgroup_basic" for s in _SUBGROUP)}
        KHR_compute_shader_derivatives KHR_cooperative_matrix KHR_memory_scope_semantics
        EXT_abort EXT_bfloat16 EXT_buffer_reference EXT_buffer_reference2>EXT_buffer_reference
        EXT_buffer_reference_uvec2>EXT_buffer_reference EXT_debug_printf EXT_demote_to_helper_invocation
        EXT_device_group EXT_expect_assume EXT_float_e4m3 EXT_float_e5m2 EXT_fragment_invocation_density
        EXT_fragment_shader_barycentric EXT_integer_dot_product EXT_long_vector EXT_maximal_reconvergence
        EXT_mesh_shader EXT_multiview EXT_nontemporal_keyword EXT_nonuniform_qualifier EXT_null_initializer
        EXT_opacity_micromap EXT_opacity_micromap_ray_query_mode EXT_optional_input_attachment_index
        EXT_post_depth_coverage EXT_ray_cull_mask EXT_ray_flags_primitive_culling EXT_ray_query EXT_ray_tracing
        EXT_ray_tracing_position_fetch EXT_samplerless_texture_functions EXT_scalar_block_layout
        EXT_shader_16bit_storage EXT_shader_64bit_indexing EXT_shader_8bit_storage EXT_shader_invocation_reorder
        EXT_shader_quad_control>KHR_shader_subgroup_vote EXT_shader_tile_image EXT_shared_memory_block
        EXT_spec_constant_composites EXT_spirv_intrinsics EXT_split_barrier EXT_subgroup_uniform_control_flow
        EXT_texture_offset_non_const EXT_uniform_buffer_unsized_array ARM_shader_core_builtins ARM_tensors
        ARM_tensors_bfloat16 ARM_tensors_float_e5m2 ARM_tensors_float_e4m3
        NV_cluster_acceleration_structure NV_compute_shader_derivatives NV_cooperative_matrix
        NV_cooperative_matrix2>KHR_cooperative_matrix NV_cooperative_vector NV_displacement_micromap
        NV_fragment_shader_barycentric NV_integer_cooperative_matrix>NV_cooperative_matrix NV_linear_swept_spheres
        NV_mesh_shader NV_ray_tracing NV_ray_tracing_motion_blur NV_shader_invocation_reorder NV_shader_sm_builtins
        NV_shader_subgroup_partitioned>KHR_shader_subgroup_basic NV_shader_texture_footprint NV_shading_rate_image
        QCOM_cooperative_matrix_conversion QCOM_image_processing QCOM_image_processing2 QCOM_tile_shading
        QCOM_image_processing3 QCOM_multiple_wait_queues EXT_descriptor_heap
    """,
}
_WEBGL = {
    100: "OES_standard_derivatives EXT_frag_depth EXT_draw_buffers EXT_shader_texture_lod",
    300: """OVR_multiview OVR_multiview2 ANGLE_clip_cull_distance ANGLE_base_vertex_base_instance EXT_conservative_depth
        NV_shader_noperspective_interpolation OES_sample_variables OES_shader_multisample_interpolation""",
}
_EVERY_WEBGL = ("GL_ANGLE_multi_draw", "GL_EXT_blend_func_extended")
_ROWS = [(gate, *row.partition(">")[::2]) for gate, rows in _BY_VERSIONS.items() for row in rows.split()]

EXTENSIONS = {f"GL_{name}": gate for gate, name, _ in _ROWS}
"""The gate of each extension."""
_IMPLIES = {f"GL_{name}": [f"GL_{each}" for each in others.split(",")] for _, name, others in _ROWS if others}


@lru_cache(maxsize=512)
def implied(name: str) -> frozenset[str]:
    """The extension and those that enabling it enables."""
    return frozenset({name}).union(*map(implied, _IMPLIES.get(name, ())))


def supported(name: str, version: Version | None, target: Target) -> bool:
    """Outside WebGL's closed list only the family counts: drivers offer extensions in more versions than specified."""
    if target in ("webgl1", "webgl2"):
        return name in _EVERY_WEBGL or name[3:] in _WEBGL.get(version.number if version else 100, "").split()
    return version is None or any(
        word.startswith("es") == (version.profile == "es") for word in EXTENSIONS[name].split()
    )


@lru_cache(maxsize=256)
def macros(version: Version | None, target: Target, stage: Stage | None) -> tuple[str, ...]:
    if version is None:
        return tuple(name for name, gate in EXTENSIONS.items() if gate != "es100")
    dialect = Dialect(*version, stage, target)
    held = {gate for gate in _BY_VERSIONS if dialect.has(gate)}
    names = [name for name, gate in EXTENSIONS.items() if gate in held]
    return tuple([name for name in names if supported(name, version, target)] if dialect.webgl else names)
