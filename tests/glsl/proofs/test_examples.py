"""The shaders in examples/glsl are quiet, and each bug planted in them is found."""

from pathlib import Path

import pytest

from tests.glsl.support import analyse, diagnostics

EXAMPLES = Path(__file__).parents[3] / "examples" / "glsl"
BUGS = {
    "blur.comp": {"index-out-of-bounds"},
    "reduction.comp": {"divergent-barrier"},
    "scan.comp": {"shared-memory-race"},
    "tiled_multiply.comp": {"shared-memory-race"},
}


def findings(path):
    return {(each.severity, each.code) for each in diagnostics(analyse(path.read_text(), path.suffix[1:]))}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.*")), ids=lambda path: path.name)
def test_right(path):
    assert not findings(path)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("bugs/*")), ids=lambda path: path.name)
def test_bug(path):
    assert findings(path) == {("warning", code) for code in BUGS[path.name]}
