from functools import partial

import pytest

from tests.glsl.link import support

check = partial(support.check, unwritten=True)


def test_an_output_that_is_read_is_written():
    check("""
        //- vert
        out vec2 set, passed, unread;
        out vec2 lost; // warning: output-never-written "the fragment shader reads it"
        out Block { float a;
            float b; // warning: output-never-written
            float c; } block;
        void fill(out vec2 v) { v = vec2(0); }
        M { gl_Position = vec4(0); set.x = 1.0; fill(passed); block.a = 1.0; }
        //- frag
        in vec2 set, passed, unread, lost;
        in Block { float a, b, c; };
        layout(location = 0) out vec2 color;
        layout(location = 1) out vec2 glow; // warning: output-never-written "undefined"
        M { color = set + passed + lost + a + b; }
    """)


def test_old_desktop_glsl_does_not_link_without_the_writes():
    source = """
        //- vert
        varying vec2 v; // error: output-never-written
        M {} // error: position-never-written
        //- frag
        varying vec2 v;
        M { gl_FragColor = v.xyxy; }
    """
    check(source, "120")


@pytest.mark.parametrize(
    ("vertex", "rest", "draws_nothing"),
    [
        ("out vec2 v;", "", True),
        ("out vec2 v;", "//- frag\nin vec2 v; M { v; }", True),
        ("layout(xfb_offset = 0) out vec2 v;", "", False),
        ("out vec2 v; void elsewhere(); void main();", "", True),
        ("buffer B { vec2 v; };", "//- frag\nM {}", False),
        ("out vec2 v;", "//- tesc\nlayout(vertices = 1) out; M {}", False),
    ],
)
def test_the_last_stage_before_the_rasteriser_writes_the_position(vertex, rest, draws_nothing):
    mark = "// warning: position-never-written" if draws_nothing else ""
    check(f"//- vert\n{vertex}\nM {{ v = vec2(0); }} {mark}\n{rest}", is_complete=False)
