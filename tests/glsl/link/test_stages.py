import pytest

from tests.glsl.link.support import check


def test_each_stage_has_a_main():
    check("""
        //- vert
        #version 450 // error: missing-main
        void helper() {}
        //- frag
        void mian() {} // error: missing-main "is 'mian' a slip?"
    """)


@pytest.mark.parametrize(
    ("first", "second", "links"),
    [("330", "450", True), ("100", "300 es", False), ("310 es", "320 es", False), ("330", "300 es", False)],
)
def test_only_desktop_versions_mix(first, second, links):
    mark = "" if links else "// error: mixed-versions"
    check(f"//- vert\n#version {first}\nM {{}}\n//- frag\n#version {second} {mark}\nM {{}}")


def test_stages_that_need_or_exclude_each_other():
    check("""
        //- tesc
        #version 450 // error: invalid-program "needs a vertex shader"
        layout(vertices = 3) out; M {}
        //- comp
        #version 450 // error: invalid-program "cannot be in one program"
        layout(local_size_x = 1) in; M {}
    """)
    check('//- vert\n#version 100 // error: invalid-program "needs a fragment shader"\nM {}')
    check("""
        //- vert
        #version 310 es
        M {}
        //- vert
        #version 310 es // error: invalid-program "only one shader"
        void f() {}
    """)


def test_a_ray_tracing_pipeline_has_many_shaders_of_a_stage():
    shader = "#extension GL_EXT_ray_tracing : require\nM {}\n"
    check(f"//- rgen\n{shader}//- rmiss\n{shader}//- rmiss\n{shader}", "460", "vulkan")


def test_functions_are_found_in_any_shader_of_the_stage():
    check("""
        //- vert
        float there(int); void absent(); void unused(); int other(); void round_trip();
        void twice() {}
        void back() { round_trip(); } // error: recursion
        M {
            there(1); back();
            absent(); // error: undefined-function
            other(); // error: redeclaration "defined as float()"
        }
        //- vert
        void back();
        float there(int n) { return 1.0; }
        float other() { return 1.0; }
        void round_trip() { back(); }
        void twice() {} // error: redeclaration "already defined"
    """)


def test_globals_of_one_stage_agree():
    check("""
        //- frag
        vec3 a; float b = 1.0; float c[4], d[]; in float e; layout(location = 0) out vec4 f;
        layout(origin_upper_left) in vec4 gl_FragCoord;
        M { d[5]; }
        //- frag
        vec4 a; // error: global-mismatch "is vec4 here, but vec3 in another fragment shader"
        float b = 2.0; // error: global-mismatch "initial value"
        float c[];
        float d[2]; // error: global-mismatch "float[6]"
        float e; // error: global-mismatch "a plain global"
        layout(location = 0) out vec4 g; // error: overlapping-layout
        void h() { c[3]; gl_FragCoord; } // error: global-mismatch "redeclares gl_FragCoord"
    """)


def test_a_stage_states_its_layouts_once_and_alike():
    check("""
        //- vert
        M {}
        //- geom
        layout(lines) in; layout(line_strip) out;
        M { // error: missing-layout "max_vertices"
            EmitStreamVertex(1); // error: invalid-layout "points"
        }
        //- geom
        #version 450 // error: invalid-layout "triangle_strip"
        layout(triangle_strip) out;
        in float a[3]; // error: invalid-array "gives 2"
        void f() { gl_in[2]; } // error: invalid-index
    """)
    check("//- comp\nM {} // error: missing-layout")
    check("//- comp\nM {}", target="vulkan")


def test_transform_feedback_fits_its_stride():
    check("""
        //- vert
        layout(xfb_buffer = 1, xfb_stride = 16) out;
        layout(xfb_offset = 0) out vec2 a;
        layout(xfb_offset = 8) out vec3 b; // error: invalid-layout "ends at byte 20"
        M {}
        //- vert
        layout(xfb_buffer = 1, xfb_offset = 4) out float c; // error: overlapping-layout
        layout(xfb_buffer = 0, xfb_offset = 4) out float d;
    """)


def test_clipping_built_ins():
    check("//- vert\nM { gl_ClipDistance[5] = 0.0;\ngl_CullDistance[4] = 0.0; } // error: invalid-array")
    check(
        "//- vert\nM { gl_ClipVertex = vec4(0);\ngl_ClipDistance[0] = 0.0; } // error: invalid-program",
        "450 compatibility",
    )
