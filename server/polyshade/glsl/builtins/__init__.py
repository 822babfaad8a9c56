"""The built-in functions and variables. They are rows of `data/`, expanded by name on first use."""

import re
from functools import cache, lru_cache

from polyshade.glsl.builtins import rows, textures
from polyshade.glsl.builtins.signatures import overloads, read_struct, read_variable
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.symbols import Function, Struct, Variable
from polyshade.glsl.types import Type

PER_VERTEX_OUTPUTS = frozenset({
    "gl_Position", "gl_PointSize", "gl_ClipDistance", "gl_CullDistance", "gl_ClipVertex", "gl_TexCoord",
    "gl_FogFragCoord", "gl_FrontColor", "gl_BackColor", "gl_FrontSecondaryColor", "gl_BackSecondaryColor",
})  # fmt: skip
"""The outputs that are members of the block `gl_PerVertex`, though used as plain variables."""


@lru_cache(maxsize=4096)
def functions(name: str) -> tuple[Function, ...]:
    """Every overload in any dialect; each has its gate."""
    return tuple(function for row in _rows(name) for function in overloads(name, row))


@lru_cache(maxsize=4096)
def _rows(name: str) -> tuple[rows.Row, ...]:
    return (*textures.rows(name), *rows.naming("functions", name))


def functions_in(name: str, dialect: Dialect, first: Type | None = None) -> tuple[Function, ...]:
    """Given the `first` argument's type, it may leave out overloads for other samplers and images, which are many."""
    resource = re.search(r"(sampler|image|texture)[123BC]\w+", first.name) if first and first.is_opaque else None
    found = [row for row in _rows(name) if (not resource or f"{resource[0]} " in row.text) and dialect.has(row.gate)]
    return tuple(function for row in found for function in overloads(name, row, dialect) if dialect.has(function.gate))


@cache
def _variables(name: str) -> tuple[Variable, ...]:
    return tuple(read_variable(name, row) for row in rows.naming("variables", name))


def variables(name: str) -> tuple[Variable, ...]:
    """Of those whose gate holds, the first is meant."""
    return _variables(name) if name.startswith(("gl_", "itu_")) and rows.naming("variables", name) else ()


def struct(name: str) -> tuple[Struct, str] | None:
    found = rows.naming("structs", name)
    return (read_struct(name), found[0].gate) if found and found[0].text.startswith("struct") else None


@lru_cache(maxsize=64)
def function_names(dialect: Dialect) -> frozenset[str]:
    return frozenset(name for name, row in (*rows.every("functions"), *textures.every()) if dialect.has(row.gate))


@lru_cache(maxsize=64)
def variable_names(dialect: Dialect) -> frozenset[str]:
    return frozenset(name for name, row in rows.every("variables") if dialect.has(row.gate))
