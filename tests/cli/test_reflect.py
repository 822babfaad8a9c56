import json

import pytest

SHADER = """#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
layout(constant_id = 3) const int COUNT = 4;
struct Light { vec3 place; float power; vec2 type; };
layout(set = 1, binding = 2) uniform Scene {
    float time; Light lights[2]; layout(row_major) mat2x3 turn; bool on; } scene;
layout(binding = 0, scalar) buffer Points { uint count; vec3 points[]; };
layout(push_constant) uniform Push { float weights[COUNT], more[COUNT + 1], after; };
layout(buffer_reference, std430) buffer Node { Node next; float value; };
layout(binding = 4) uniform sampler2D albedo;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = uv.xyxy * scene.time; }
"""


@pytest.fixture
def reflect(project):
    project.write("a.frag", SHADER)
    return lambda *flags: project.run("reflect", "a.frag", *flags)


def numbers(member):
    return [member[key] for key in ("name", "offset", "size", "array_stride", "matrix_stride")]


def test_json_has_the_interface_with_its_offsets(reflect):
    found = json.loads(reflect("--format", "json").out)
    scene, points, push, node = found["blocks"]
    assert found["stage"] == "frag"
    assert [(one["name"], one["location"]) for one in found["inputs"] + found["outputs"]] == [("uv", 1), ("color", 0)]
    assert [(one["name"], one["set"], one["binding"], one["used"]) for one in found["uniforms"]] == [
        ("albedo", 0, 4, False)
    ]
    assert [(one["name"], one["id"], one["value"]) for one in found["constants"]] == [("COUNT", 3, 4)]
    assert [scene[key] for key in ("kind", "layout", "set", "binding", "size")] == ["uniform", "std140", 1, 2, 132]
    assert list(map(numbers, scene["members"])) == [
        ["time", 0, 4, None, None],
        ["lights", 16, 64, 32, None],
        ["turn", 80, 48, None, 16],
        ["on", 128, 4, None, None],
    ]
    assert [one["offset"] for one in scene["members"][1]["members"]] == [0, 12, 16]
    assert points["size"] == 4 and numbers(points["members"][1]) == ["points", 4, None, 12, None]
    assert (node["kind"], node["size"]) == ("buffer_reference", 12)
    # A specialized array has its constant's default; what follows a size that we do not work out is not guessed.
    assert [one["offset"] for one in push["members"]] == [0, 16, None]
    assert (push["kind"], push["set"], push["size"]) == ("push_constant", None, None)


def test_text_counts_offsets_from_the_block(reflect):
    rows = [line.split() for line in reflect().out.splitlines()]
    assert ["28", "4", "float", "power"] in rows and [
        "int",
        "COUNT",
        "constant_id",
        "3,",
        "default",
        "4,",
        "unused",
    ] in rows


@pytest.mark.parametrize(
    ("format", "lines"),
    [
        (
            "c",
            [
                "uint8_t _pad4[12];",
                "float turn[3][4];",
                "sizeof(Scene) == 132",
                "offsetof(Scene, lights) == 16",
                "Points_points_stride = 12",
            ],
        ),
        ("rust", ["pub _pad4: [u8; 12],", "pub type_: [f32; 2],", "size_of::<Light>() == 32", "pub next: u64,"]),
        (
            "typescript",
            ["_pad4: { offset: 4, size: 12 },", "view.setUint32(at + 128, value.on, true);", "Scene needs 132 bytes"],
        ),
    ],
)
def test_host_declarations_have_padding_and_assertions(reflect, format, lines):
    printed = reflect("--format", format).out
    assert [line for line in [*lines, "Push is left out"] if line not in printed] == []


def test_one_struct_in_two_layouts_is_two_host_structs(project):
    blocks = "layout(std140) buffer A { S a; }; layout(std430) buffer B { S b; }; buffer C { S c; };"
    project.write(
        "a.comp", f"#version 430\nlayout(local_size_x = 1) in; struct S {{ float x[2]; }}; {blocks} void main() {{}}"
    )
    printed = project.run("reflect", "a.comp", "--format", "c").out
    assert "sizeof(S) == 32" in printed and "sizeof(S_2) == 8" in printed and "C is left out: the driver" in printed


def test_a_shader_with_errors_is_not_reflected(project):
    project.write("a.frag", "#version 330\nuniform B { vec5 x; };\nvoid main() {}\n")
    result = project.run("reflect", "a.frag")
    assert (result.status, result.out) == (1, "") and "vec5" in result.err


def test_an_interface_too_large_to_print_is_refused(project):
    structs = "struct S0 { float x; };" + "".join(f"struct S{n + 1} {{ S{n} a, b; }};" for n in range(40))
    project.write("a.frag", f"#version 330\n{structs}\nlayout(std140) uniform B {{ S40 x; }};\nvoid main() {{}}\n")
    result = project.run("reflect", "a.frag")
    assert result.status == 2 and "more than 100,000 members" in result.err


def test_a_file_with_two_stages(project):
    stages = "#ifdef VERTEX\nvoid main() {}\n#else\nlayout(std140) uniform F { int y; };\nvoid main() {}\n#endif\n"
    project.write("a.glsl", f"#version 330\nlayout(std140) uniform B {{ int x; }};\n{stages}")
    assert project.run("reflect", "a.glsl").out.count("uniform B") == 2
    header = project.run("reflect", "a.glsl", "--format", "c").out
    assert (header.count("struct B"), header.count("struct F")) == (1, 1)
    assert "--stage" in project.run("reflect", "a.glsl", "--format", "json").err
    assert json.loads(project.run("reflect", "a.glsl", "--format", "json", "--stage", "frag").out)["stage"] == "frag"


def test_a_header_is_reflected_on_its_own_and_the_gap_is_said(project):
    project.write(
        "a.frag", '#version 450\n#include "scene.glsl"\nlayout(std140) uniform Own { int y; };\nvoid main() {}'
    )
    project.write("scene.glsl", "layout(std140, binding = 0) uniform Scene { vec3 sun; };\n")
    result = project.run("reflect", "scene.glsl", "--format", "c")
    assert "sizeof(Scene) == 12" in result.out and "Own" not in result.out and "not seen" in result.err
