"""What the outline, inlay hints and hover say of loops and indexes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from polyshade.ide.glsl.features import GlslFeatures
from polyshade.polyhedra import available
from tests.glsl.support import analyse

HEADER = """#version 450
layout(binding = 0) uniform Settings { int n; uint stride; float w[8]; };
layout(binding = 1) uniform sampler2D images[2];
layout(constant_id = 0) const int TAPS = 4;
layout(location = 0) out float sum;
float tap() { return texture(images[0], vec2(0)).x + texture(images[1], vec2(1)).x; }
void main() {
"""


def features(body):
    unit = analyse(f"{HEADER}{body}\n}}", target="vulkan")
    assert not unit.diagnostics()
    return GlslFeatures(unit)


@pytest.mark.skipif(not available(), reason="islpy is not installed")
def test_isl_counts_what_sums_of_polynomials_cannot():
    nest = "for (int i = 0; i < 900; i++) for (int j = 0; j < 900; j++) if (j > i) for (int k = 0; k < 2; k++) sum++;"
    assert innermost(nest).loop.total == 900 * 899
    assert "in all" in innermost("for (int i = 0; i < n; i++) for (int j = 0; j < i; j += 2) sum++;").detail


def test_threads_that_count_together_lose_nothing():
    for _ in range(10):
        shared = features("for (int i = 0; i < 8; i++) for (int j = 0; j < 4; j++) sum += tap();")
        with ThreadPoolExecutor(4) as pool:
            outlines = list(pool.map(GlslFeatures.outline, [shared] * 4))
        assert {each[-1].children[0].detail for each in outlines} == {"8 trips, 64 lookups"}


def innermost(body):
    item = features(body).outline()[-1]
    while item.children:
        item = item.children[-1]
    return item


def hovered(body, at):
    return features(body).hover(len(HEADER) + body.index(at)).markdown


@pytest.mark.parametrize(
    ("body", "detail", "trips", "total"),
    [
        ("for (int i = 0; i < 8; i++) sum += tap();", "8 trips, 16 lookups", 8, 8),
        ("for (int i = 0; i < 3; i++) for (int j = 9; j > 0; j -= 2) sum++;", "5 trips, 15 in all", 5, 15),
        ("for (int i = 0; i < 8; i++) for (int j = 0; j <= i; j++) sum++;", "i + 1 trips, 36 in all", None, 36),
        (
            "for (int i = 0; i < n; i++) for (int j = i; j < n; j++) sum++;",
            "n - i trips, (n * n + n) / 2 in all",
            None,
            None,
        ),
        ("for (int i = 0; i < TAPS; i += 2) sum++;", "(TAPS + 1) / 2 trips", None, None),
        ("for (uint i = 1u; i < 64u; i += stride) sum++;", "ceil((64u - 1u) / stride) trips", None, None),
        ("for (int i = 0; i < 64; i++) if (++sum > w[0]) break;", "at most 64 trips", None, None),
        ("for (int i = 0; i < int(stride); i++) sum++;", "stride trips", None, None),
        ("for (int i = int(stride); i < 3; i++) if (sum++ > 1.0) break;", "at most 3 - stride trips", None, None),
        ("for (uint s = 32u; s > 0u; s >>= 1) sum++;", "6 trips", 6, 6),
        ("for (float x = 0.0; x <= 1.0; x += 0.1) sum++;", "10 trips", 10, 10),
        ("int i = 0; do { i++; } while (i < 0);", "1 trip", 1, 1),
        ("if (n > 0) for (int i = 0; i < 4; i++) sum++;", "4 trips", 4, None),
        ("for (int i = 0; i < 2; i++) sum += texture(images[i], vec2(0)).x;", "2 trips, 2 lookups, unrolled", 2, 2),
        ("for (uint i = 7u; i >= 0u; i--) sum++;", "never ends", None, None),
        ("for (int i = 0; i < n; i--) sum++;", "", None, None),
        ("while (sum < w[0]) sum += w[1];", "", None, None),
    ],
)
def test_counts(body, detail, trips, total):
    item = innermost(body)
    assert (item.detail, item.loop.trips, item.loop.total) == (detail, trips, total)


@pytest.mark.parametrize(
    ("body", "domain"),
    [
        ("for (int i = 0; i < 8; i++) for (int j = 0; j <= i; j++) sum++;", "{ [i, j] : 0 <= i < 8 and 0 <= j <= i }"),
        ("for (int i = 0; i < n; i += 2) sum++;", "[n] -> { [i] : 0 <= i < n and i mod 2 = 0 }"),
        ("for (int s = 4; s > 0; s /= 2) sum++;", "{ [s] : s = 4 or s = 2 or s = 1 }"),
        ("for (int mod = 0; mod < 2; mod++) sum++;", "{ [mod_2] : 0 <= mod_2 < 2 }"),
        ("for (float x = 0.0; x < 1.0; x += 0.25) sum++;", "{ [trip] : 0 <= trip < 4 }"),
    ],
)
def test_domains(body, domain):
    assert innermost(body).loop.domain == domain


def test_inlay_hint_follows_the_header():
    header = "for (int i = 0; i < 8; i++)"
    (hint,) = [each for each in features(f"{header} sum++;").inlay_hints(0, 9999) if each.kind == "loop"]
    assert (hint.label, hint.span.start) == ("8 trips", len(HEADER + header))


def test_hover_on_a_loop():
    text = hovered("for (int i = 0; i < 8; i++) for (int j = 0; j < i; j++) sum += tap();", "for (int j")
    assert "- Trips: `i`, which is at most 7" in text
    assert "function: 28\n- Texture lookups in one call: 56" in text
    assert "```isl\n{ [i, j] : " in text
    assert ("![" in text) == available()


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("for (int i = 1; i < 4; i++) sum += w[2 * i];", "Proven in range: the index is from 2 to 6, and `w` has 8"),
        ("for (int i = 0; i <= 8; i++) sum += w[i];", "Out of range: this index is 8 when i = 8"),
        ("sum = w[stride % 9u];", "needs clamping: the index is from 0 to 8"),
        ("for (int i = 0; i < 4; i++) if (i > 4) sum += w[i];", "never reached"),
    ],
)
def test_hover_on_an_index(body, said):
    assert said in hovered(body, "[")


def test_a_function_too_large_to_follow_keeps_what_came_first():
    nest = "".join(f"for (int i{depth} = 0; i{depth} < 2; i{depth}++) " for depth in range(40))
    first, second = features(f"for (int i = 0; i < 8; i++) sum++; {nest} sum++;").outline()[-1].children
    assert (first.loop.trips, second.loop.trips, second.loop.domain) == (8, None, None)
