import pytest

from polyshade.glsl.interface.gathering import interface_of
from polyshade.glsl.link.linker import link
from tests.glsl.link.support import check
from tests.glsl.support import analyse


def test_a_used_input_needs_an_output_and_the_fault_shows_both_sides():
    fault, *_ = check("""
        //- vert
        out vec2 uv; out vec3 normals; M { uv = normals.xy; }
        //- frag
        in vec2 uv; in vec4 idle;
        flat in vec3 normal; // error: missing-output "it has 'normals'"
        out vec4 c; M { c = vec4(normal, uv.x); }
    """)
    assert fault.other.shader.stage == "vert" and fault.missing_line == "flat out vec3 normal;"


def test_an_output_may_be_in_text_that_we_cannot_see():
    units = [
        analyse('#version 330\n#include "unseen.glsl"\nvoid main() {}', "vert"),
        analyse("#version 330\nin float fog; out float c; void main() { c = fog; }"),
    ]
    assert [fault.weight for fault in link([interface_of(unit) for unit in units])] == ["unseen"]


@pytest.mark.parametrize(
    ("version", "output", "input", "complaint"),
    [
        ("330", "out vec2 v;", "in vec3 v;", "is vec3 here, but vec2 in the vertex shader"),
        ("330", "out vec2 v[2];", "in vec2 v[3];", "is vec2[3] here, but vec2[2]"),
        ("330", "flat out vec2 v;", "in vec2 v;", "is smooth here, but flat"),
        ("440", "flat out vec2 v;", "in vec2 v;", None),
        ("330", "smooth out vec2 v;", "centroid in vec2 v;", None),
        ("300 es", "flat out vec2 v;", "in lowp vec2 v;", "is smooth here, but flat"),
        ("300 es", "invariant out vec2 v;", "in lowp vec2 v;", None),
        ("410", "out vec2 v; invariant v;", "in vec2 v;", "is not invariant here, but invariant"),
        ("420", "invariant out vec2 v;", "in vec2 v;", None),
        ("400", "out vec2 v;", "sample in vec2 v;", "is sample here, but not sample"),
        ("450", "layout(location = 1) out vec2 other;", "layout(location = 1) in vec2 v;", None),
        ("450", "layout(location = 1) out vec4 v;", "layout(location = 1) in vec2 v;", "is vec2 here, but vec4"),
        ("450", "layout(location = 1) out vec2 v;", "in vec2 v;", "has no location here, but location = 1"),
        ("450", "layout(location = 1) out vec2 v[2];", "layout(location = 2) in vec2 v;", "is vec2 here"),
        ("450", "struct A { float x; }; out A v;", "struct B { float x; }; in B v;", None),
        ("450", "struct A { float x; }; out A v;", "struct A { float y; }; in A v;", "'x' stands in its place"),
        ("450", "out B { vec2 a; } w;", "in B { vec2 a; } v;", None),
        ("450", "out B { vec2 a; };", "in B { vec3 a; } v;", "'a' in the input block 'B' is vec3"),
        ("450", "out B { vec2 a, b; };", "in B { vec2 a; } v;", "has 1 member here, but 2"),
        ("450", "out B { vec2 v; };", "in vec2 v;", None),
    ],
)
def test_an_input_agrees_with_its_output(version, output, input, complaint):
    mark = f'// error: varying-mismatch "{complaint}"' if complaint else ""
    check(f"//- vert\n{output} M {{}}\n//- frag\n{input} {mark}\nM {{ v; }}", version)


@pytest.mark.parametrize(
    ("output", "input", "mark"),
    [
        ("layout(location = 0) out vec4 a;", "layout(location = 0) flat in vec3 v;", ""),
        ("layout(location = 0) out vec2 a;", "layout(location = 0) in vec3 v;", "varying-mismatch"),
        ("layout(location = 0) out ivec2 a;", "layout(location = 0) in vec2 v;", "varying-mismatch"),
        ("layout(location = 0) out vec2 v;", "layout(location = 1) in vec2 v;", "missing-output"),
        ("layout(location = 0) out mat2 a;", "layout(location = 1) in vec2 v;", ""),
        ("layout(location = 0) out vec2 a;", "layout(location = 0) in mat2 v;", "varying-mismatch"),
        ("layout(location = 0) out B { vec2 a; dvec4 b; float c; };", "layout(location = 3) in float v;", ""),
        ("layout(location = 0, component = 2) out vec2 a;", "layout(location = 0) in vec2 v;", "missing-output"),
    ],
)
def test_vulkan_matches_locations_and_components(output, input, mark):
    mark = f"// error: {mark}" if mark else ""
    check(f"//- vert\n{output} M {{}}\n//- frag\n{input} {mark}\nM {{ v; }}", target="vulkan")


def test_the_array_of_vertices_is_no_part_of_the_type():
    check("""
        //- vert
        out vec2 a, b; M {}
        //- tesc
        layout(vertices = 3) out; in vec2 a[];
        in vec2 b[][2]; // error: varying-mismatch "is vec2[2] here, but vec2"
        out vec2 c[]; patch out float d; out float e[]; M { a[0]; b[0]; }
        //- tese
        layout(triangles) in; in vec2 c[]; patch in float d;
        patch in float e; // error: varying-mismatch "is patch here, but not patch"
        out vec2 f; M { c[0]; d; e; }
        //- geom
        layout(triangles) in; layout(points, max_vertices = 1) out; in vec2 f[];
        layout(stream = 1) out vec2 g; M { f[0]; }
        //- frag
        in vec2 g; // error: missing-output "stream 1"
        M { g; }
    """)


def test_an_array_without_a_size_has_that_of_its_indexes():
    check("""
        //- vert
        out float a[], b[]; M { a[2] = b[1] = 0.0; }
        //- frag
        in float a[3];
        in float b[]; // error: varying-mismatch "is float[4] here, but float[2]"
        M { a[0]; b[3]; }
    """)


def test_an_output_that_is_not_read_is_a_hint_unless_it_is_captured():
    check("""
        //- vert
        out vec2 read;
        out vec2 declared; // hint: unread-output
        out vec2 unknown; // hint: unread-output "the fragment shader does not read the output 'unknown'"
        layout(xfb_offset = 0) out vec2 captured;
        M {}
        //- frag
        in vec2 read, declared;
        M { read; }
    """)


def test_built_ins_agree_across_stages():
    source = """
        //- vert
        invariant gl_Position; M {}
        //- frag
        invariant gl_FragCoord;
        invariant gl_PointCoord; // error: varying-mismatch "gl_PointSize"
        M {}
    """
    check(source, "100")
    check("""
        //- vert
        out gl_PerVertex { vec4 gl_Position; }; M {}
        //- geom
        layout(points) in; layout(points, max_vertices = 1) out;
        M { gl_in[0].gl_Position; } // error: varying-mismatch "must do the same"
    """)


def test_a_task_payload_that_differs_is_suspect():
    check(
        """
        //- task
        #extension GL_EXT_mesh_shader : require
        struct P { uint id[32]; }; taskPayloadSharedEXT P sent; M {}
        //- mesh
        #extension GL_EXT_mesh_shader : require
        layout(points, max_vertices = 1, max_primitives = 1) out;
        struct P { uint id[64]; }; // warning: varying-mismatch "is uint[64] here"
        taskPayloadSharedEXT P taken; M { taken.id[0]; }
        """,
        target="vulkan",
    )
