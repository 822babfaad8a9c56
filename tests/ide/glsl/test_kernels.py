"""The lens on a kernel's `main`, and the hovers on its shared memory."""

from polyshade.ide.glsl.features import GlslFeatures
from tests.glsl.support import analyse

SOURCE = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float v[]; };
layout(push_constant) uniform Push { uint n; };
shared float tile[128];
float get(uint at) { return tile[at]; }
void main() {
    uint t = gl_LocalInvocationID.x;
    tile[2u * t] = v[t];
    barrier();
    v[t] = get(%s);
}
"""


def features(index):
    return GlslFeatures(analyse(SOURCE % index, "comp", "vulkan"))


def test_the_lens_gives_the_verdicts():
    (lens,) = features("126u - 2u * t").lenses()
    assert lens.title == "no races, 2 of 2 indexes in range"
    assert SOURCE[lens.span.start : lens.span.end] == "main"


def test_the_lens_says_what_is_unknown_and_why():
    (lens,) = features("n").lenses()
    assert lens.title.startswith("no races, 1 of 2 indexes in range (line 6: this index is not proven below 128")


def test_other_stages_have_no_lens():
    assert not GlslFeatures(analyse("#version 450\nvoid main() {}")).lenses()


def test_hovers():
    def hovered(text):
        return features("2u * t").hover(SOURCE.index(text)).markdown

    assert "Takes 512 bytes; the kernel uses 512 bytes of shared memory, of the 16,384" in hovered("tile[128]")
    assert "2-way bank conflict" in hovered("[2u * t]") and "i + i / 32" in hovered("[2u * t]")
    assert "Proven in range for all that `main` passes" in hovered("[at]")
    assert "orders nothing" in hovered("barrier")
