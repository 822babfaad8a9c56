"""Races and divergent barriers, on small kernels."""

import pytest

from tests.glsl.support import analyse, check, diagnostics
from tests.marks import assert_marks


def kernel(body, functions="", size="local_size_x = 64"):
    source = f"""#version 450
    #extension GL_KHR_shader_subgroup_basic : enable
    layout({size}) in;
    layout(std430, binding = 0) buffer Data {{ uint flag; float v[]; }};
    layout(binding = 1) uniform Problem {{ uint n; }};
    struct Pair {{ float a; vec2 b; }};
    shared float tile[64]; shared float grid[8][8]; shared Pair pairs[64]; shared uint count;
    {functions}
    void main() {{
    uint t = gl_LocalInvocationIndex; uvec3 id = gl_LocalInvocationID;
    {body}
    }}"""
    unit = analyse(source, stage="comp", target="vulkan")
    assert_marks(source, [each for each in diagnostics(unit) if each.severity != "hint"])
    return unit


def test_a_race_names_both_invocations_and_both_places():
    kernel("""
    tile[t] = v[t];
    v[t] = tile[63u - t]; // warning: shared-memory-race "invocation 0 reads tile[63] and invocation 63 writes tile[63]"
    """)


@pytest.mark.parametrize(
    "body",
    [
        "tile[t] = v[t]; memoryBarrierShared(); v[t] = tile[t ^ 1u];",
        "tile[t / 2u] = v[t];",
        "count += 1u;",
        "uint old = count; count = old + 1u;",
        "float own = v[t]; own *= 2.0; tile[0] = own;",
        "if (t == 0u) count = 0u; atomicAdd(count, 1u);",
        "atomicAdd(count, 1u); flag = count;",
        "pairs[t].b = vec2(v[t]); v[t] = pairs[63u - t].b.y;",
        "for (uint s = 32u; s > 0u; s >>= 1) if (t < s) tile[t] += tile[t + s];",
        "for (uint i = 0u; i < n; i++) { tile[t] = v[i * 64u + t]; barrier(); v[t] += tile[63u - t]; }",
        "if (gl_WorkGroupID.x / n >= n) return; tile[t] = v[t]; v[t] = tile[63u - t];",
        "if (gl_GlobalInvocationID.x < n) { tile[t] = v[t]; v[t] = tile[63u - t]; }",
    ],
)
def test_race(body):
    kernel(f"{body} // warning: shared-memory-race")


@pytest.mark.parametrize(
    "body",
    [
        "tile[t] = v[t]; barrier(); v[t] = tile[63u - t];",
        "tile[t] = v[t]; v[t] = tile[t];",
        "count = 0u; barrier(); atomicAdd(count, 1u); atomicMax(count, t); barrier(); flag = count;",
        "count = n; barrier();",
        "uint first = gl_WorkGroupID.x * n; count = first; flag = count;",
        "tile[t] = v[t]; barrier(); float sum = 0.0; for (int i = 0; i < 64; i++) sum += tile[i]; grid[0][0] = sum;",
        "if (v[t] > 0.0) count = 1u;",
        "if (flag == t) count = t;",
        "pairs[t].b.x = 0.0; barrier(); pairs[t].a = v[t]; v[t] = pairs[63u - t].b.x;",
        "pairs[t].b.y = 0.0; barrier(); pairs[t].b.x = v[t]; v[t] = pairs[63u - t].b.y;",
        "tile[t] = v[t]; subgroupBarrier(); v[t] = tile[t ^ 1u];",
        "if (subgroupElect()) tile[gl_SubgroupID] = v[t];",
        "tile[uint(v[t])] = v[t];",
        "if (gl_WorkGroupID.x >= n) return; barrier();",
        "if (n > 4u) barrier();",
        "for (uint i = t; i < 128u; i += 64u) barrier();",
        "if (t < 64u) barrier();",
    ],
)
def test_quiet(body):
    kernel(body)


def test_groups_of_two_and_three_dimensions():
    body = 'grid[id.y][id.x] = v[t]; v[t] = grid[id.x][id.y]; // warning: shared-memory-race "invocation (1, 0) reads"'
    kernel(body, size="local_size_x = 8, local_size_y = 8")
    body = 'grid[id.y][id.x] = v[t]; // warning: shared-memory-race "invocation (0, 0, 1) writes grid[0][0]"'
    kernel(body, size="local_size_x = 4, local_size_y = 4, local_size_z = 2")


def test_a_cooperative_store_does_not_write_the_whole_array():
    source = """
    #version 450
    #extension GL_KHR_memory_scope_semantics : enable
    #extension GL_KHR_cooperative_matrix : enable
    layout(local_size_x = 64) in;
    shared float tile[256];
    void main() {
        coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> sums;
        coopMatLoad(sums, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
        coopMatStore(sums, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    }
    """
    check(source, stage="comp", target="vulkan")


def test_a_trial_value_is_named_only_where_the_finding_rests_on_it():
    for guarded, end in (
        ("if (t < n) tile[t] = v[t];", "with n = 131)"),
        ("if (t < n) v[t]++; tile[t] = v[t];", "between"),
    ):
        unit = kernel(f"{guarded}\nv[t] = tile[63u - t]; // warning: shared-memory-race")
        assert next(each for each in diagnostics(unit) if each.severity == "warning").message.endswith(end)


def test_helper_functions():
    functions = """
    void put(uint at, float x) { tile[at] = x; }
    void wait() { barrier(); }
    float get(uint at) { return tile[at]; } %s
    """
    kernel("put(t, v[t]); wait(); v[t] = get(63u - t);", functions % "")
    kernel("put(t, v[t]); v[t] = get(63u - t);", functions % "// warning: shared-memory-race")
    kernel("v[t] = get(t + 1u);", functions % '// warning: index-out-of-bounds "is 64 when invocation 63 runs it"')


@pytest.mark.parametrize(
    "body",
    [
        "if (t < 32u) barrier();",
        "if (t == 5u) return; barrier();",
        "for (uint i = t; i < 100u; i += 64u) barrier();",
        "if (gl_GlobalInvocationID.x >= n) return; tile[t] = v[t]; barrier();",
    ],
)
def test_divergent_barrier(body):
    kernel(f'{body} // warning: divergent-barrier "only some invocations"')
