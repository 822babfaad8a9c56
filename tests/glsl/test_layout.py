import pytest

from polyshade.glsl.layout import measure, member_layouts
from polyshade.glsl.symbols import Qualifiers, Struct, Variable
from polyshade.glsl.types import FLOAT, UNSIZED, named


def struct(*types, basic="struct", layouts=(), **layout):
    own = dict(layouts)
    members = [
        Variable(
            f"m{index}", named(type) if isinstance(type, str) else type, "member", Qualifiers(layout=own.get(index, {}))
        )
        for index, type in enumerate(types)
    ]
    return Struct("S", members, basic, Qualifiers(layout=layout))


def offsets(block, packing):
    return [one.offset for one in member_layouts(block, packing)]


@pytest.mark.parametrize(
    ("type", "std140", "std430", "scalar"),
    [
        (named("bool"), (4, 4), (4, 4), (4, 4)),
        (named("vec3"), (12, 16), (12, 16), (12, 4)),
        (named("dvec3"), (24, 32), (24, 32), (24, 8)),
        (named("u8vec2"), (2, 2), (2, 2), (2, 1)),
        (FLOAT.array(3), (48, 16), (12, 4), (12, 4)),
        (FLOAT.array(2).array(3), (96, 16), (24, 4), (24, 4)),
        (named("vec3").array(2), (32, 16), (32, 16), (24, 4)),
        (named("mat2"), (32, 16), (16, 8), (16, 4)),
        (named("mat2x3"), (32, 16), (32, 16), (24, 4)),
        (struct("vec2", "float").type, (16, 16), (16, 8), (12, 4)),
        (FLOAT.array(UNSIZED), (0, 16), (0, 4), (0, 4)),
        (struct("vec4", basic="reference").type, (8, 8), (8, 8), (8, 8)),
    ],
)
def test_size_and_alignment(type, std140, std430, scalar):
    assert [measure(type, packing) for packing in ("std140", "std430", "scalar")] == [std140, std430, scalar]


def test_a_scalar_fills_the_gap_after_a_vec3():
    placed = member_layouts(struct("float", "vec3", "float", "vec2"), "std140")
    assert [(one.offset, one.padding) for one in placed] == [(0, 12), (16, 0), (28, 0), (32, 8)]


def test_matrix_order_is_inherited_and_overridden():
    block = struct("mat2x4", "mat2x4", "float", basic="block", layouts={1: {"column_major": None}}, row_major=None)
    assert offsets(block, "std140") == [0, 64, 96]


def test_offset_and_align():
    block = struct("float", "float", "float", basic="block", layouts={1: {"offset": 20}, 2: {"align": 64}}, align=8)
    assert offsets(block, "std430") == [0, 24, 64]
