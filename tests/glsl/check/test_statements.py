from tests.glsl.support import analyse, check


def test_scopes_and_jumps():
    check(
        """
        #version 330
        float f(float x) {
            float x;  // error: redeclaration
            { float inner = 1.0; }
            inner;  // error: unknown-name
            for (int i = 0; i < 2; i++) { int i; }  // error: redeclaration
            break;  // error: misplaced-statement
            return;  // error: invalid-return
        }
        int g() {}  // error: invalid-return
        int again(int n) { return again(n); }  // error: recursion
        void main() {
            switch (1) {
                case 1: continue;  // error: misplaced-statement
                case 1: break;  // error: invalid-switch
                default: { case 2: break; }  // error: invalid-switch
            }
            return 1;  // error: invalid-return
        }
        """,
        lint=False,
    )


def test_calls_through_prototypes():
    check(
        """
        #version 450
        void a(); void missing();
        void b() { a(); }  // error: recursion
        void a() { b(); }
        void main() { a(); missing(); }  // error: undefined-function
        """,
        target="vulkan",
        lint=False,
    )


def test_checking_goes_on_in_a_half_typed_function():
    check(
        """
        #version 450
        void main() {
            float a = 1.0  // error: syntax-error "expected ';'"
            vec2 b = a;  // error: type-mismatch
            b.  // error: syntax-error
        }
        void later() { int c = true; }  // error: type-mismatch
        """,
        lint=False,
    )


def test_loop_index_and_unroll_flag():
    unit = analyse(
        """#version 450
        #extension GL_EXT_control_flow_attributes : enable
        uniform sampler2D layers[4];
        void main() {
            for (int i = 9; 0 < i; i -= 2) {}
            [[unroll]] for (int i = 0; i < 4; i++) {}
            #pragma unroll
            for (int i = 0; i <= 4; i = i + 3) {}
            for (int i = 0; i != 4; ++i) texture(layers[i], vec2(0));
        }"""
    )
    loops = unit.bodies()[0].body.loops
    assert [(loop.index.start.value, loop.index.comparison, loop.index.step, loop.unroll) for loop in loops] == [
        ((9,), ">", -2, False),
        ((0,), "<", 1, True),
        ((0,), "<=", 3, True),
        ((0,), "!=", 1, True),
    ]


def test_webgl_1_loops_and_indexes():
    check(
        """
        precision mediump float;
        uniform int n; uniform vec4 colors[4];
        void bump(inout int x) { x++; }
        void main() {
            for (int i = 0; i < 4; i++) gl_FragColor += colors[3 - i];
            for (int i = 0; i < n; i++) {}  // error: webgl-limit "bound"
            for (int i = 1; i < 4; i *= 2) {}  // error: webgl-limit "step"
            for (int i = 0; i < 4; i++) bump(i);  // error: webgl-limit "change its index"
            while (true) { break; }  // error: webgl-limit
            gl_FragColor = colors[n];  // error: webgl-limit "index"
            n % 2;  // error: unavailable-feature "GLSL ES 3.00"
        }
        """,
        target="webgl1",
        lint=False,
    )
