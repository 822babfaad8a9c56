import pytest

from polyshade.glsl import builtins
from polyshade.glsl.builtins import rows, textures
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.extensions import EXTENSIONS

SMALL_TYPES = frozenset(name for name in EXTENSIONS if "arithmetic" in name or "int64" in name or "float" in name)


@pytest.mark.parametrize(
    "dialect",
    [
        Dialect(100, "es", "frag", "webgl1"),
        Dialect(
            120, "compatibility", "vert", "opengl", frozenset({"GL_EXT_gpu_shader4", "GL_ARB_shader_bit_encoding"})
        ),
        Dialect(320, "es", "comp", "vulkan", frozenset(EXTENSIONS) - SMALL_TYPES),
        Dialect(460, "core", "comp", "vulkan", frozenset(EXTENSIONS) - SMALL_TYPES),
        Dialect(460, "core", "frag", "vulkan", frozenset(EXTENSIONS)),
    ],
)
def test_skipping_what_a_dialect_lacks_loses_no_overload(dialect):
    for name in {name for name, _ in (*rows.every("functions"), *textures.every())}:
        allowed = tuple(function for function in builtins.functions(name) if dialect.has(function.gate))
        assert builtins.functions_in(name, dialect) == allowed, name
