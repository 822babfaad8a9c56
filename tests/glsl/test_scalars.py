import math

import pytest

from polyshade.glsl.scalars import limits, nearest, operation
from tests.glsl.support import analyse


def folded(expression):
    unit = analyse(f"#version 450\nvoid main() {{ {expression}; }}")
    assert not unit.diagnostics()
    return unit.bodies()[0].body.node.items[-1].items[0].value


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("round(vec2(2.5, -2.5))", (3, -2)),
        ("roundEven(2.5)", (2,)),
        ("int(0.6 / 0.2)", (2,)),
        ("0.1 + 0.2 == 0.3", (False,)),
        ("0.1", (nearest(0.1, "float"),)),
        ("int(float(16777217))", (16777217,)),
        ("double(0.1)", (0.1,)),
        ("2147483647 + 1", (-(2**31),)),
        ("0u - 1u", (2**32 - 1,)),
        ("ivec2(-7, 7) / 2", (-3, 3)),
        ("-7 % 3", (-1,)),
        ("1 << 33", (2,)),
        ("1 / 0", None),
        ("1 % 0", None),
        ("vec2(1, -1) / 0.0", (math.inf, -math.inf)),
        ("floor(1e300)", (math.inf,)),
        ("smoothstep(0.0, 2.0, 1.0) + dot(vec2(1, 2), vec2(3, 4))", (11.5,)),
        ("ldexp(0.5, 3)", (4,)),
        ("ldexp(0.5, -130)", None),
        ("determinant(mat2(1))", None),
        ("1e39", (math.inf,)),
        ("!(true ^^ false)", (False,)),
        ("mat2(1, 2, 3, 4) * vec2(1, 10)", (31, 42)),
    ],
)
def test_constants_fold_as_in_a_compiler(expression, value):
    assert folded(expression) == value


def test_a_device_rounds_after_every_step():
    assert operation("/", "float")(nearest(0.6, "float"), nearest(0.2, "float")) == 3
    assert operation("+", "float")(16777216.0, 1.0) == 16777216
    assert operation("+", "double")(16777216.0, 1.0) == 16777217


@pytest.mark.parametrize(
    ("op", "basic", "operands"),
    [
        ("/", "int", (1, 0)),
        ("%", "int", (-7, 3)),
        ("<<", "int", (1, 32)),
        ("convert", "uint", (-1.0,)),
        ("/", "float", (1.0, 0.0)),
        ("*", "float", (3e38, 2.0)),
        ("floor", "float", (math.inf,)),
    ],
)
def test_what_a_device_leaves_undefined_has_no_value(op, basic, operands):
    assert operation(op, basic)(*operands) is None


def test_integers_wrap_at_their_width():
    low, high = limits("int8_t")
    assert operation("+", "int8_t")(high, 1) == low == -128
    assert operation("negate", "uint16_t")(1) == 65535
