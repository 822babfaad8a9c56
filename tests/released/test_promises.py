"""What a release offered keeps working. `surface.txt` is what `python -m tests.released.surface` printed for it."""

from pathlib import Path

from polyshade import api
from tests.released.surface import surface

FORMAT_1 = """
stage = "frag"
target = "webgl2"
version = "300 es"
include = ["lib"]
defines = ["GAIN=2.0", "FOG"]
prelude = "lib/prelude.glsl"
select = ["default", "long-loop"]
ignore = ["unused-uniform"]
max-loop-iterations = 4
brace-style = "next-line"
exclude = ["old"]

[variants]
low = { TAPS = 2 }
high = { TAPS = 8, SPARE = false }

[severity]
unused-variable = "warning"

[[overrides]]
files = ["toys/**"]
preset = "shadertoy"
"""
SHADER = """#include "shared.glsl"
out vec4 color;
void main() {
    float idle;
    float spare; // polyshade: ignore[unused-variable]
    for (int i = 0; i < TAPS; i++) color += vec4(GAIN * fromPrelude * fromHeader);
}
"""


def test_no_released_name_flag_or_code_is_gone():
    released = Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines()
    assert sorted(set(released) - surface()) == []


def test_settings_and_suppressions_of_format_1_hold(tmp_path):
    files = {
        "polyshade.toml": FORMAT_1,
        "lib/prelude.glsl": "precision highp float;\nuniform float fromPrelude;\n",
        "lib/shared.glsl": "uniform float fromHeader;\n",
        "a.glsl": SHADER,
        "old/broken.glsl": "void main( {",
        "toys/b.glsl": "void mainImage(out vec4 c, vec2 at) { c = vec4(iTime * GAIN); }\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    found = [(Path(one.place.file).name, one.place.line, one.severity, one.code) for one in api.check_paths(tmp_path)]
    assert found == [("a.glsl", 4, "warning", "unused-variable"), ("a.glsl", 6, "warning", "long-loop")]
