"""What is proven of kernels, what is refuted, and why the rest is unknown."""

import pytest

from polyshade.glsl import rules
from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.glsl.proofs.races.invariants import Invariants
from polyshade.glsl.proofs.races.report import report_of
from polyshade.glsl.rules._rule import RuleSettings
from polyshade.polyhedra import available
from tests.glsl.support import analyse

needs_isl = pytest.mark.skipif(not available(), reason="islpy is not installed")

SIZED = "layout(local_size_x = 64) in; shared uint tile[64];"
FLIP = "tile[t] = v[t]; %s sums[t] = tile[63u - t];"


def source(body, head=SIZED):
    return f"""#version 450
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_KHR_memory_scope_semantics : enable
layout(binding = 0) readonly buffer Given {{ uint v[]; }}; layout(binding = 1) buffer Sums {{ uint sums[]; }};
layout(binding = 2, r32ui) uniform uimage2D image; layout(binding = 3) uniform sampler2D hdr;
layout(push_constant) uniform Push {{ uint n, m; float scale; mat4 view; }};
shared uint count; {head}
void main() {{
    uint t = gl_LocalInvocationIndex;
    {body}
}}
"""


def examined(body, head=SIZED, severity="warning", **pipeline):
    """The first letters of the verdicts, the findings, and the reasons."""
    unit, pipelines = analyse(source(body, head), "comp", "vulkan"), (Pipeline(**pipeline),)
    found = rules.prove(unit, lambda _, default: default, RuleSettings(pipelines=pipelines), lambda: False)
    assert not [each for each in found if each.code == "internal-error"], found
    report = report_of(unit, pipelines)
    verdicts = report.races[0] + report.bounds[0] + report.barriers[0]
    return verdicts, [each for each in found if each.severity == severity], [each.message for each in report.reasons]


@needs_isl
@pytest.mark.parametrize(
    "body",
    [
        FLIP % "barrier();",
        FLIP % "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, 8);",
        "for (uint i = gl_WorkGroupID.x; i < n; i += gl_NumWorkGroups.x) { %s barrier(); }" % (FLIP % "barrier();"),
        "tile[t] = v[t]; for (uint s = 32u; s > 0u; s >>= 1) { barrier(); if (t < s) tile[t] += tile[t + s]; }",
        "tile[t] = v[t]; for (uint s = min(n, 32u); s > 0u; s /= 2u) { barrier(); if (t < s) tile[t] += tile[t + s]; }",
        "tile[t] = v[t];"
        " for (int i = 0; i < 6; i++) { barrier(); uint x = tile[t ^ 1u << i]; barrier(); tile[t] = x; }",
        "uint half_ = 0u; for (uint i = 0u; i < n; i++) { if (t < 32u) tile[half_ + t] = v[i + t]; barrier();"
        " sums[t] += tile[half_ + t / 2u]; half_ = 32u - half_; }",
        "for (uint i = 0u; i < n; i++) { if (i > 0u) barrier(); %s }" % (FLIP % "barrier();"),
        "bool again = false; for (uint i = 0u; i < n; i++) { if (again) barrier(); again = true; %s }"
        % (FLIP % "barrier();"),
        "tile[t] = 0u; barrier(); atomicAdd(tile[v[t] & 63u], 1u); barrier(); sums[t] = tile[min(v[t], 63u)];",
        "if (v[0] > 0u && scale > 0.5) { %s }" % (FLIP % "barrier();"),
        "if (t == 0u) count = v[9]; barrier(); for (uint i = 0u; i < count; i++) { %s barrier(); }"
        % (FLIP % "barrier();"),
        "for (uint i = t; i < 128u; i += 64u) barrier();",
        "for (uint i = n * m + t; i < n * n + t; i += m) barrier();",
        "tile[t / 2u] = uint(t / 2u < n ? scale : 2.0 * scale);",
        "for (uint i = 0u; i < n; i++) { for (uint j = 0u; j < 4u; j++) if (v[j] == i) return; barrier(); }",
        "count = n * 2u; tile[t / 2u] = v[t / 2u];",
        "if (subgroupElect()) tile[gl_SubgroupID] = v[t]; barrier(); sums[t] = tile[t % gl_NumSubgroups];",
        "if (t < n && subgroupElect()) tile[gl_SubgroupID] = v[t];",
        "tile[t] = v[t]; subgroupBarrier(); sums[t] = tile[t ^ 7u];",
        "if (subgroupBroadcastFirst(n) > 3u) barrier();",
        "tile[bitfieldReverse(t) >> 26] = v[t]; barrier(); sums[t] = tile[uint(sqrt(float(t)))];",
        "uint own[9]; int k = 0; for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) own[k++] = v[i + j];",
        "uint i = 0u; do { sums[t] += v[i]; if (t == 0u) tile[i] = 0u; i++; } while (i < 64u);",
    ],
)
def test_proven(body):
    assert examined(body) == ("ppp", [], [])


@needs_isl
@pytest.mark.parametrize(
    ("body", "verdicts", "code", "message"),
    [
        (FLIP % "", "rpp", "shared-memory-race", "with no barrier() between"),
        ("if (n == 1000u) { %s }" % (FLIP % ""), "rpp", "shared-memory-race", "n = 1000"),
        ("if (gl_WorkGroupID.y == 5u) { %s }" % (FLIP % ""), "rpp", "shared-memory-race", "gl_WorkGroupID.y = 5"),
        ("if (v[3] == 77u) { %s }" % (FLIP % ""), "rpp", "shared-memory-race", "v[3] = 77"),
        ("tile[t] = 0u; atomicAdd(tile[v[t] & 63u], 1u);", "rpp", "shared-memory-race", "atomically changes"),
        ("tile[t] = v[t]; subgroupBarrier(); sums[t] = tile[t ^ 8u];", "rpp", "shared-memory-race", "subgroups of 8"),
        (FLIP % "uint sum = subgroupAdd(t);", "rpp", "shared-memory-race", "invocation 63 writes"),
        (
            "count = 0u; if ((view * vec4(v[t])).z > 0.5) atomicAdd(count, 1u);",
            "rpp",
            "shared-memory-race",
            "atomically",
        ),
        (
            "tile[t] = 0u; barrier(); uint bin = 0u; if (t < n) { bin = v[t] & 63u; atomicAdd(tile[bin], 1u); }"
            " if (t < n) sums[t] = tile[bin];",
            "rpp",
            "shared-memory-race",
            "atomically",
        ),
        ("tile[t] = 0u; sums[t] = tile[v[t]];", "rup", "shared-memory-race", "no barrier() between"),
        (
            "count = 1u; barrier(); while (count > 0u) { barrier(); count = 0u; barrier(); atomicAdd(count, v[t]); }",
            "rpu",
            "shared-memory-race",
            "atomically",
        ),
        (
            "atomicExchange(tile[clamp(uint(log2(texelFetch(hdr, ivec2(t), 0).x) * 8.0), 0u, 64u)], 1u);",
            "prp",
            "index-out-of-bounds",
            "is 64 when",
        ),
        (
            "if (t == 0u) count = 0u; barrier(); for (uint i = t; i < n && count < 9u; i += 64u)"
            " { tile[t] = i; if (v[i] > 0u) { if (atomicAdd(count, 1u) > 9u) break; } } sums[t] = tile[63u - t];",
            "rpp",
            "shared-memory-race",
            "tile[",
        ),
        ("if (v[t] > 9u) count = t;", "rpp", "shared-memory-race", "at the same time"),
        ("tile[v[t] & 127u] = 1u;", "prp", "index-out-of-bounds", "'tile' has 64 elements"),
        ("if (t == 0u) tile[min(n, 64u)] = 1u;", "prp", "index-out-of-bounds", "is 64 when"),
        ("if (gl_GlobalInvocationID.x < n) tile[t + 8u] = 1u;", "prp", "index-out-of-bounds", "is 64 when"),
        ("tile[gl_SubgroupID * 10u] = 1u;", "prp", "index-out-of-bounds", "subgroups of 8"),
        ("if (v[t] > 0u) barrier();", "ppr", "divergent-barrier", "only some"),
        ("for (uint i = 0u; i < v[t]; i++) barrier();", "ppr", "divergent-barrier", "only some"),
        ("if (subgroupAny(v[t] == 0u)) barrier();", "ppr", "divergent-barrier", "subgroups of"),
        ("sums[t] = sums[t + 1u];", "ppp", "buffer-race", "reads sums[1]"),
        ("imageStore(image, ivec2(t / 2u, 0), uvec4(t));", "ppp", "buffer-race", "writes image[0, 0]"),
        ("atomicAdd(count, 1u);", "ppp", "uninitialized-shared-memory", "count, which nothing"),
        ("for (uint i = 0u; i < n; i++) tile[t] += v[i];", "ppp", "uninitialized-shared-memory", "tile[0]"),
    ],
)
def test_refuted(body, verdicts, code, message):
    found, warnings, _ = examined(body)
    assert (found, [each.code for each in warnings]) == (verdicts, [code])
    assert message in warnings[0].message


@pytest.mark.parametrize(
    ("body", "verdicts", "reason"),
    [
        ("tile[t] = 0u; barrier(); sums[t] = tile[n];", "pup", "rests on a uniform"),
        ("tile[t] = 0u; barrier(); sums[t] = tile[v[t] & 0xFFu];", "pup", "rests on data"),
        ("if (t < n) tile[t * 4u] = 1u;", "pup", "rests on a uniform"),
        ("tile[gl_GlobalInvocationID.x] = 1u;", "pup", "not proven below 64"),
        ("tile[t * n & 63u] = t;", "upp", "rests on a uniform"),
        ("tile[v[t] & 63u] = t;", "upp", "both indexes come from data"),
        ("float own[2]; own[0] = 0.0; own[1] = float(v[t]); if (own[0] > 0.5) barrier();", "ppu", "depends on data"),
        (
            "tile[t] = 0u; barrier(); if (t < 32u) tile[32u + t] = tile[v[t]];",
            "uup",
            "only large values of data",
        ),
        (
            "tile[t] = 0u; barrier(); if (t < 32u) tile[gl_WorkGroupID.x * 32u + t] = tile[63u - t];",
            "uup",
            "a later workgroup",
        ),
        (
            "tile[t] = 0u; barrier(); for (uint i = 0u; i < gl_GlobalInvocationID.x; i++) sums[t] += tile[i];",
            "pup",
            "not proven below 64",
        ),
        ("if (t < 6u) tile[t] = t; barrier(); sums[t] = tile[findLSB(v[t])];", "pup", "rests on data"),
        ("if (v[t] == n) count = t;", "upp", "only one invocation"),
        (
            "count = 0u; barrier(); uint old; do old = count; while (atomicCompSwap(count, old, old + t) != old);",
            "upp",
            "atomic",
        ),
        (
            "count = 0u; tile[0] = 0u; barrier(); while (atomicExchange(count, 1u) == 1u) {}"
            " tile[0] += t; atomicExchange(count, 0u);",
            "upp",
            "races",
        ),
        ("if (sums[0] > 0u) barrier(); if (t == 0u) sums[1] = 1u;", "ppu", "depends on data"),
        (FLIP % "wait();", "uuu", "not checked"),
        (FLIP % "if ( > ) ) barrier(;", "uuu", "not checked"),
        (FLIP % "barrier(] + ;", "uuu", "not checked"),
        ("tile[missing] = t;", "uup", "not checked"),
    ],
)
def test_unknown_is_no_warning(body, verdicts, reason):
    found, warnings, reasons = examined(body)
    assert (found, warnings) == (verdicts, [])
    assert any(reason in each for each in reasons), reasons


@pytest.mark.parametrize("address", ["uvec2(n, m)", "uint64_t(n)"])
def test_data_behind_an_address_is_played(address):
    head = f"""
#extension GL_EXT_buffer_reference_uvec2 : enable
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable
layout(buffer_reference) buffer Flags {{ float on[]; }}; {SIZED}"""
    assert examined(f"if (Flags({address}).on[gl_WorkGroupID.x] == 1.0) return; {FLIP % ''}", head)[0] == "rpp"


def test_an_error_costs_only_what_depends_on_it():
    broken = f"{SIZED} void unused() {{ nonsense(1 +); }}"
    assert examined("sums[t] = missing * 2u;" + FLIP % "barrier();", broken)[0] == "ppp"
    for slip in ("uint x = 1u; x[t] += 1u;", "uimage2D();"):
        assert examined(slip + FLIP % "", broken)[0][0] == "r"
    assert examined("uint x = missing;" + FLIP % "", broken)[0] == "rpp"


SPECIALIZED = "layout(constant_id = 0) const uint N = 64; layout(local_size_x_id = 0) in; shared uint tile[64];"
OPEN = "layout(local_size_x_id = 0) in; shared uint tile[64];"


def test_constants_take_their_defaults_or_the_settings():
    body = "tile[t] = v[t]; barrier(); sums[t] = tile[N - 1u - t];"
    assert examined(body, SPECIALIZED)[0] == "ppp"
    for name in ("N", "0"):
        assert examined(body, SPECIALIZED, constants=((name, 128),))[0] == "prp"


@needs_isl
@pytest.mark.parametrize(
    ("declaration", "body", "verdicts"),
    [
        ("bool ON = false", "if (ON) { %s }" % (FLIP % ""), "upp"),
        ("bool ON = false", "if (ON) { %s }" % (FLIP % "barrier();"), "ppp"),
        ("bool ON = true", FLIP % "if (ON) barrier();", "upp"),
        ("bool ON = false", "if (ON && t > 3u) return; barrier();", "ppu"),
        ("bool ON = false", "tile[ON ? t + 1u : t] = 0u;", "pup"),
        ("int ON = 0", "for (int i = 0; i < ON; i++) { %s }" % (FLIP % "barrier();"), "upp"),
        ("int ON = 1", "if (ON == 2) { if (t < 9u) barrier(); }", "ppu"),
        ("int ON = 1", "switch (ON) { case 1: break; default: tile[t + 1u] = 0u; }", "pup"),
        ("uint ON = 1", "const uint radix = 1u << (ON >> 4); if (radix > 1u) { %s }" % (FLIP % ""), "upp"),
        ("float ON = 1.0", "if (ON < 0.5) { %s }" % (FLIP % ""), "upp"),
        ("int ON = 1; void put(uint at) { tile[at] = at; }", "put(t); if (ON > 1) put(t + 1u);", "uup"),
    ],
)
def test_code_that_a_default_switches_off_is_proven_for_all_values_or_unknown(declaration, body, verdicts):
    found, warnings, reasons = examined(
        body, f"{SIZED} layout(constant_id = 1) const {declaration};".replace("};", "}")
    )
    assert (found, warnings) == (verdicts, [])
    assert all("other values of 'ON'" in each for each in reasons) and bool(reasons) == (verdicts != "ppp")


def test_a_stated_constant_is_no_switch():
    body, head = "if (ON) { %s }" % (FLIP % ""), f"layout(constant_id = 1) const bool ON = false; {SIZED}"
    assert [examined(body, head, constants=(("ON", value),))[0] for value in (False, True)] == ["ppp", "rpp"]


@pytest.mark.parametrize("size", ["N", "gl_WorkGroupSize.x"])
def test_code_for_a_larger_workgroup_is_unknown(size):
    body = f"if ({size} > 64u) {{ {FLIP % ''} }}"
    verdicts, _, reasons = examined(body, SPECIALIZED)
    assert verdicts == "uup" and f"not examined for other values of '{size}'" in reasons[0]
    assert examined(body, SPECIALIZED, constants=(("N", 64),))[0] == "ppp"
    assert examined(f"if (t >= {size}) {{ {FLIP % ''} }}", SPECIALIZED)[0] == "ppp"


def test_a_proof_says_what_the_host_may_choose_otherwise():
    def assumed(body, head, **pipeline):
        report = report_of(analyse(source(body, head), "comp", "vulkan"), (Pipeline(**pipeline),))
        return [each.message.partition(";")[0] for each in report.assumptions]

    assert assumed(FLIP % "barrier();", SPECIALIZED) == ["proven only for N = 64"]
    assert assumed(FLIP % "barrier();", SPECIALIZED, local_size=(64,)) == []
    for text in (FLIP % "", "barrier();", "put();"):
        found = assumed(f"\n#ifdef FAST\n{text}\n#endif\n", SIZED + "void put() { count = 1u; }")
        assert found == ["this branch is switched off and not proven"]
    assert assumed("\n#ifdef FAST\nsums[t] = 0u; // no barrier\n#endif\n", SIZED) == []


def test_a_size_that_nothing_gives_is_tried():
    verdicts, warnings, reasons = examined(FLIP % "barrier();", OPEN)
    assert (verdicts, warnings) == ("uuu", [])
    assert "proven for 64; fails for 32, 128 and 256" in reasons[0]
    assert "a local size of 64" in examined(FLIP % "", OPEN)[1][0].message
    assert examined(FLIP % "barrier();", OPEN, local_size=(64,))[0] == "ppp"


def test_the_setting_narrows_subgroup_sizes():
    body = "tile[t] = v[t]; subgroupBarrier(); sums[t] = tile[t ^ 16u];"
    assert examined(body, subgroup_sizes=(32, 64))[0] == "ppp"


@pytest.mark.parametrize(
    "body",
    [
        FLIP % "\n    ",
        "for (uint i = 0u; i < n; i++) { %s }" % (FLIP % "barrier();"),
        "tile[t] = t; if (t > 0u) { sums[t] = tile[t - 1u]; }",
    ],
)
def test_the_offered_barrier_mends_the_race(body):
    (edit,) = examined(body)[1][0].fixes[0].edits
    text = source(body)
    mended = analyse(text[: edit.span.start] + edit.text + text[edit.span.end :], "comp", "vulkan")
    report = report_of(mended, (Pipeline(),))
    assert (report.races, report.barriers) == ("proven", "proven")


def test_no_barrier_is_offered_where_it_would_diverge():
    (race,) = examined("if (t < 32u) { tile[t] = v[t]; sums[t] = tile[31u - t]; }")[1]
    assert not race.fixes


def test_one_array_gives_only_a_few_overruns():
    verdicts, warnings, _ = examined("".join(f"tile[gl_SubgroupID * 64u + t % 2u * {at}u] = 0u;" for at in range(9)))
    assert (verdicts[1], len(warnings)) == ("r", 4)


def test_an_overrun_links_to_the_declaration():
    (overrun,) = examined("tile[t + 1u] = 0u;")[1]
    span = overrun.related[0].span
    assert source("")[span.start : span.end] == "tile"


def test_hints_on_costs():
    def hints(body, head=SIZED):
        return {each.code: each.message for each in examined(body, head, "hint")[1]}

    wide = "layout(local_size_x = 64) in; shared uint rows[64][96];"
    found = hints("rows[t][0] = v[t]; barrier(); sums[t] = rows[63u - t][0];", wide)
    assert "24,576 bytes of shared memory, more than the 16,384 that Vulkan" in found["shared-memory-size"]
    assert "32-way" in found["bank-conflict"] and "rows of 'rows' 97 long" in found["bank-conflict"]
    assert set(hints("tile[t] = v[t]; barrier(); sums[t] = tile[t];")) == {"needless-barrier"}
    assert not hints("sums[t] = t; barrier(); tile[t] = sums[63u - t];")
    assert not hints(FLIP % "barrier();")


def test_long_chains_are_followed():
    total = " + ".join(["scale"] * 3000)
    chain = " else ".join(f"if (n == {at}u) x = {at}.0;" for at in range(600))
    assert examined(f"float x = {total}; {chain} if (x > 0.0) {{ {FLIP % 'barrier();'} }}")[0] == "ppp"


def test_many_accesses_to_a_buffer_stay_within_the_budget():
    body = "".join(f"sums[t + {at % 4}u] = subgroupAdd(sums[v[{at}]]);" for at in range(120))
    assert examined(body)[0] == "ppp"


def test_sums_in_a_deep_nest_of_loops_stay_cheap(monkeypatch):
    settled, settle = [], Invariants._settled
    monkeypatch.setattr(Invariants, "_settled", lambda self, loop: settled.append(loop) or settle(self, loop))
    nest = "".join(f"for (uint i{at} = 0u; i{at} < n; i{at}++) " for at in range(7))
    assert examined(f"uvec4 sum = uvec4(0u); {nest} {{ sum += v[t]; tile[t] = sum.x; }}")[0] == "ppp"
    assert 7 <= len(settled) < 200
