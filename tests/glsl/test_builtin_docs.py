import pytest

from polyshade.glsl import builtins
from polyshade.glsl.builtins.docs import describe
from polyshade.glsl.dialect import Dialect

STAGES = ("vert", "tesc", "tese", "geom", "frag", "comp")


@pytest.mark.parametrize(
    ("version", "profile", "target"),
    [(460, "compatibility", "opengl"), (460, "core", "vulkan"), (320, "es", "opengl"), (100, "es", "webgl1")],
)
def test_every_core_builtin_has_a_doc(version, profile, target):
    dialects = [Dialect(version, profile, stage, target) for stage in STAGES]
    names = {name for one in dialects for name in (*builtins.function_names(one), *builtins.variable_names(one))}
    assert "gl_FragCoord" in names
    assert sorted(name for name in names if describe(name) is None) == []


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("mix", "gl4/html/mix.xhtml"),
        ("dFdyFine", "gl4/html/dFdx.xhtml"),
        ("gl_BoundingBox", "es3/html/gl_BoundingBox.xhtml"),
        ("gl_MaxGeometryImageUniforms", "GLSLangSpec.4.60.html#built-in-constants"),
    ],
)
def test_a_doc_links_to_the_page_that_covers_the_name(name, page):
    assert describe(name).url.endswith(page)
