"""The short paths for common code give the very nodes that the general ones do."""

import random

import pytest

from polyshade.glsl.check import calls, functions
from polyshade.glsl.printing import dump
from polyshade.glsl.scalars import unrounded
from polyshade.glsl.traversal import walk
from tests.glsl.support import analyse

NUMBERS = ["0.1", "-0.0", "-2.5e-3", "1e5", "3.", "1e39", "-1e-50", "007.5", "0.123456789012"]
NOT_PLAIN = ["1", "- 1.0", "--1.0", "+1.0", "1.0f", ".5", "1.0e", "x", "1.0 - 2.0", "1.0 2.0", ""]


def outcome(source):
    unit = analyse(source)
    nodes = [node for _, item in unit.items for node in item.nodes]
    values = [getattr(part, "value", None) or () for node in nodes for part in walk(node)]
    return [*map(dump, nodes)], [repr(unrounded(number)) for value in values for number in value], unit.diagnostics()


@pytest.mark.parametrize("seed", range(30))
def test_lists_of_floats(seed, monkeypatch):
    chance = random.Random(seed)
    numbers = chance.choices(NUMBERS, k=chance.choice([4, 4, 5]))
    if seed < len(NOT_PLAIN):
        numbers[chance.randrange(4)] = NOT_PLAIN[seed]
    listed = ",".join(chance.choice(["", " ", "\r\n\t"]) + number + chance.choice(["", " "]) for number in numbers)
    source = f"#version 450\nconst float x = 2.0;\nconst mat2 m = mat2({listed}) * 3.0;"
    source += f"\nvec4 v = vec4({listed});"
    quick = outcome(source)
    monkeypatch.setattr(calls, "plain_floats", lambda c, listing: None)
    monkeypatch.setattr(calls, "plain_matrix", lambda c, syntax, type, listing: None)
    assert quick == outcome(source)


def test_calls_of_built_in_functions(monkeypatch):
    source = """#version 310 es
        precision mediump float;
        uniform lowp sampler2D picture; uniform highp vec2 uv; in lowp float fade; buffer B { writeonly float sink; };
        void main() {
            float whole;
            texture(picture, uv); textureSize(picture, 0); mix(uv, uv, fade); isnan(uv); floatBitsToInt(fade);
            sin(1.0); sin(sink); modf(fade, whole); modf(fade, fade); textureOffset(picture, uv, ivec2(uv)); sin(1);
        }
    """
    quick = outcome(source)
    monkeypatch.setattr(calls, "_plain_call", lambda name, types, dialect: None)
    assert quick == outcome(source)


@pytest.mark.parametrize("version", ["110", "450", "300 es"])
def test_parameters(version, monkeypatch):
    listed = [
        "vec3 a, float b",
        "void a",
        "int gl_a, bool if2, mat2 class",
        "float a, int a",
        "vec2 a[2], vec2  b",
        "float",
    ]
    source = f"#version {version}\n" + "".join(f"void f{n}({one}) {{ a; }}\n" for n, one in enumerate(listed))
    quick = outcome(source)
    monkeypatch.setattr(functions, "_plain_parameter", lambda c, syntax: None)
    assert quick == outcome(source)
