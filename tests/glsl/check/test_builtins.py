import math

import pytest

from polyshade.glsl import builtins, extensions, keywords
from polyshade.glsl.builtins import rows, textures
from polyshade.glsl.dialect import Dialect, gate
from tests.glsl.support import analyse, check

NOTHING_ENABLED = Dialect(100, "es", "vert", "opengl")


def all_gates():
    functions = {name for name, _ in (*rows.every("functions"), *textures.every())}
    found = [function.gate for name in functions for function in builtins.functions(name)]
    found += [variable.gate for name, _ in rows.every("variables") for variable in builtins.variables(name)]
    return set(found)


def test_every_row_reads_and_names_only_known_extensions():
    words = {term for text in all_gates() for word in text.split() for term in word.split("+")}
    unknown = {word for word in words if word.startswith("GL_") and word not in extensions.EXTENSIONS}
    # We know only parts of these, so they count as unknown extensions.
    assert unknown == {"GL_EXT_gpu_shader4", "GL_AMD_gpu_shader_int64", "GL_EXT_shader_image_load_store"}
    assert all(gate(word).refusal(NOTHING_ENABLED) for word in words if word.startswith("GL_"))


def test_only_the_names_of_this_version_and_stage_are_offered():
    old, compute = Dialect(100, "es", "frag", "webgl1"), Dialect(450, "core", "comp", "vulkan")
    assert builtins.function_names(old) & {"texture2D", "texture", "dFdx", "barrier"} == {"texture2D"}
    assert builtins.function_names(compute) & {"texture2D", "texture", "dFdx", "barrier"} == {"texture", "barrier"}
    assert builtins.variable_names(compute) & {"gl_FragCoord", "gl_WorkGroupID"} == {"gl_WorkGroupID"}
    assert keywords.type_names(old) & {"uint", "mat2x3", "mat2"} == {"mat2"}


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("max(3, 7)", (7,)),
        ("clamp(ivec2(-1, 9), 0, 4)", (0, 4)),
        ("length(vec2(3, 4))", (5,)),
        ("cross(vec3(1, 0, 0), vec3(0, 1, 0))", (0, 0, 1)),
        ("mix(vec2(1), vec2(3), bvec2(false, true))", (1, 3)),
        ("mod(-1.0, 4.0)", (3,)),
        ("atan(1.0)", (math.pi / 4,)),
        ("findMSB(64) + findLSB(12)", (8,)),
        ("floatBitsToUint(1.0)", (0x3F800000,)),
        ("sqrt(-1.0)", None),
    ],
)
def test_calls_on_constants_are_folded(call, value):
    unit = analyse(f"#version 450\nvoid main() {{ {call}; }}")
    node = unit.bodies()[0].body.node.items[-1].items[0]
    assert node.type.is_const
    assert node.value == (value and pytest.approx(value))


def test_texture_functions_follow_the_sampler():
    check(
        """
        #version 450
        uniform sampler2D plain; uniform usampler2DArray layers; uniform samplerCubeArrayShadow shadows;
        uniform int shift;
        void main() {
            uvec4 texel = textureLod(layers, vec3(0), 0.0);
            float lit = texture(shadows, vec4(0), 0.5);
            ivec3 size = textureSize(layers, 0);
            texture(plain, vec3(0)); // error: no-matching-overload "vec4 texture(sampler2D sampler, vec2 coord)"
            texture(plain, vec2(0), 1.0); // error: unavailable-feature "a fragment shader"
            textureOffset(plain, vec2(0), ivec2(shift)); // error: invalid-argument "constant"
            textureOffset(plain, vec2(0), ivec2(8)); // error: invalid-argument "from -8 to 7"
            textureGather(plain, vec2(0), 4); // error: invalid-argument "0, 1, 2 or 3"
        }
        """,
        stage="vert",
        lint=False,
    )


def test_what_was_removed_names_its_successor():
    check(
        """
        #version 300 es
        uniform sampler2D image;
        void main() {
            texture2D(image, vec2(0)); // error: unavailable-feature "call 'texture' instead"
            gl_FragColor = vec4(0); // error: unavailable-feature "'out vec4' variable instead"
        }
        """,
        lint=False,
    )


def test_memory_and_images():
    check(
        """
        #version 450
        #extension GL_KHR_memory_scope_semantics : enable
        layout(rgba8, binding = 0) readonly uniform image2D colors;
        layout(rgba8i, binding = 1) uniform iimage2D counts;
        shared uint total;
        void main() {
            uint local;
            atomicAdd(total, 1u);
            atomicAdd(local, 1u); // error: invalid-argument "buffer or shared"
            imageStore(colors, ivec2(0), vec4(0)); // error: invalid-argument "readonly"
            imageAtomicAdd(counts, ivec2(0), 1); // error: invalid-argument "r32i"
            atomicLoad(total, gl_ScopeDevice, 0x40, gl_SemanticsRelease); // error: invalid-argument "without release"
        }
        """,
        stage="comp",
        target="vulkan",
        lint=False,
    )


def test_an_extension_that_is_not_enabled_names_its_line():
    check(
        """
        #version 460
        #extension GL_KHR_shader_subgroup_vote : enable
        #extension GL_EXT_shader_explicit_arithmetic_types_int8 : enable
        void main() {
            subgroupElect();
            subgroupAdd(1); // error: unavailable-feature "#extension GL_KHR_shader_subgroup_arithmetic : enable"
            subgroupAllEqual(int8_t(1)); // error: unavailable-feature "GL_EXT_shader_subgroup_extended_types_int8"
            rayQueryEXT query; // error: unavailable-feature "GL_EXT_ray_query"
        }
        """,
        stage="comp",
        target="vulkan",
        lint=False,
    )


def test_a_ray_needs_a_payload_at_its_location():
    check(
        """
        #version 460
        #extension GL_EXT_ray_tracing : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 1) rayPayloadEXT vec4 color;
        void main() {
            traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 1);
            traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0); // error: invalid-argument "rayPayload"
            gl_HitKindEXT; // error: unavailable-feature "any-hit and closest-hit"
        }
        """,
        stage="rgen",
        target="vulkan",
        lint=False,
    )


def test_types_with_arguments():
    check(
        """
        #version 460
        #extension GL_KHR_cooperative_matrix : enable
        #extension GL_KHR_memory_scope_semantics : enable
        #extension GL_EXT_long_vector : enable
        layout(constant_id = 0) const int N = 8;
        void main() {
            coopmat<float, gl_ScopeSubgroup, 8, 4, gl_MatrixUseA> a;
            coopmat<float, gl_ScopeSubgroup, 4, N, gl_MatrixUseB> b;
            coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c;
            c = coopMatMulAdd(a * 2.0, b, c);
            c = coopMatMulAdd(b, a, c); // error: invalid-argument "M by K"
            a + 1.0; // error: type-mismatch
            coopmat<float, 8> d; // error: invalid-declaration "<type, scope, rows, columns, use>"
            vector<float, 5> five = max(vector<int, 5>(1), 2.0) * 2;
            vector<float, 6> six = five; // error: type-mismatch
            five[5]; // error: invalid-index
            vec3 three = vector<float, 3>(1);
        }
        """,
        stage="comp",
        target="vulkan",
        lint=False,
    )


def test_a_subroutine_has_the_shape_of_its_type():
    check(
        """
        #version 400
        subroutine float Shade(vec3 normal);
        subroutine(Shade) float flat_shade(vec3 normal) { return 1.0; }
        subroutine(Shade) float wrong(vec2 normal) { return 1.0; } // error: invalid-function "Shade(vec3 normal)"
        subroutine uniform Shade shade;
        void main() { float light = shade(vec3(0)); }
        """,
        lint=False,
    )


def test_a_redeclared_block_has_only_its_members():
    check(
        """
        #version 450
        out gl_PerVertex { vec4 gl_Position; };
        void main() {
            gl_Position = vec4(0);
            gl_PointSize = 1.0; // error: unknown-name "redeclared gl_PerVertex"
        }
        """,
        stage="vert",
        lint=False,
    )


def test_old_and_new_fragment_outputs_do_not_mix():
    check(
        """
        #version 130
        out vec4 color;
        void main() {
            color = vec4(0);
            gl_FragColor = vec4(0); // error: not-assignable "both color and gl_FragColor"
        }
        """,
        lint=False,
    )


def test_the_first_name_of_a_declaration_may_be_left_out():
    check("struct S { float x; }, s; void main() { float, a = 1.0; s.x = a; }", target="webgl1", stage="vert")


def test_webgl_1_warns_of_a_name_that_only_a_webgl_2_context_takes():
    source = f"int {'a' * 257}; // warning: token-too-long\nint {'b' * 1025}; // error: token-too-long"
    check(source, target="webgl1", lint=False)


def test_descriptor_heaps():
    check(
        """
        #version 460
        #extension GL_EXT_descriptor_heap : require
        layout(descriptor_heap) uniform texture2D textures[];
        layout(descriptor_heap, descriptor_stride = 64) buffer Data { int which; } data[];
        layout(descriptor_heap) uniform sampler one; // error: invalid-layout "must be an array"
        layout(descriptor_heap) uniform sampler2D combined[]; // error: invalid-layout "a texture and a sampler"
        layout(descriptor_stride = 64) uniform sampler other[]; // error: invalid-layout "needs 'descriptor_heap'"
        void main() { texture(sampler2D(textures[data[0].which], one), vec2(0)); }
        """,
        target="vulkan",
        lint=False,
    )


@pytest.mark.parametrize(
    ("version", "text"),
    [
        ("300 es", "layout(location = 0, noncoherent) inout lowp vec4 color; void main() { color *= 0.5; }"),
        ("100", "layout(noncoherent) lowp vec4 gl_LastFragData[]; void main() { gl_FragColor = gl_LastFragData[0]; }"),
    ],
)
def test_framebuffer_fetch(version, text):
    check(f"#version {version}\n#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require\n{text}")
