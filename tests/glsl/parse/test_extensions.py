"""Syntax that only an extension has."""

import pytest

from polyshade.glsl.parse import parse_item
from polyshade.glsl.parse.casts import mark_casts
from tests.glsl.support import check


@pytest.mark.parametrize(
    "marked",
    [
        "a = `int` -b * (c) - d",
        "a = `u8vec2``float` b",
        "a = ` vec3 `(1.0, 2.0)",
        "a = `Reference` b + `Reference`(c)",
        "if (a) `float` b",
        "if (a) (b)++",
        "return `mat2x3` m",
        "float f(float); layout(std140) uniform",
        'a = float[1](b) + f("(int) a")',
    ],
)
def test_casts_are_told_from_other_parentheses(marked):
    parts = marked.split("`")
    written = "".join(part + "()"[index % 2] for index, part in enumerate(parts))[:-1]
    assert mark_casts(written) == marked
    assert parse_item(f"void main() {{ {marked}; }}").findings == []


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("int a = `int` -b * c;", "left: (cast_expression type: (type (type_identifier)) operand: (unary_expression"),
        ("unsigned  int a;", "(declaration type: (type (type_identifier))"),
        ("uint a = unsigned int(1);", "(call_expression function: (identifier)"),
        ("resourceheap H { layout(buffer_reference) buffer { int a; } b, c[2]; } h;", "(members (inline_block (qual"),
    ],
)
def test_shapes(text, shape):
    parsed = parse_item(text)
    assert parsed.findings == []
    assert shape in str(parsed.root)


def test_every_member_has_a_name():
    check('struct Lamp {\n vec3, place; // error: syntax-error "expected a name"\n};\nfloat, fine;', lint=False)
