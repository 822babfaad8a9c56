from tests.glsl.support import analyse, check


def test_qualifiers():
    check(
        """
        #version 330
        in flat int late;  // error: invalid-qualifier "must come before"
        in int interpolated;  // error: invalid-qualifier "flat"
        flat out vec4 color;  // error: invalid-qualifier "fragment output"
        uniform in float both;  // error: invalid-qualifier
        in bool flag;  // error: invalid-declaration
        const float unset;  // error: invalid-declaration
        sampler2D loose;  // error: invalid-declaration "uniform"
        uniform float gl_mine;  // error: reserved-name
        uniform float class;  // error: reserved-name
        uniform float sample, buffer;
        struct S { const float x; };  // error: invalid-qualifier
        void main() { uniform float local; }  // error: invalid-qualifier
        """,
        lint=False,
    )


def test_precision():
    check(
        """
        #version 300 es
        in vec2 uv;  // error: missing-precision
        in vec2 told_once;
        uniform sampler2D flat_picture;
        uniform sampler3D volume;  // error: missing-precision "precision highp sampler3D;"
        uniform highp bool flag;  // error: invalid-qualifier
        precision highp vec2;  // error: invalid-qualifier
        """,
        lint=False,
    )


def test_layouts():
    check(
        """
        #version 450
        layout(location = 0) in mat3 basis;
        layout(location = 2) in vec2 uv;  // error: overlapping-layout "'basis'"
        layout(location = 3) in vec2 low;
        layout(location = 3, component = 2) in vec2 high;
        layout(location = 4, component = 2) in vec3 wide;  // error: invalid-layout
        layout(locaton = 5) in float slip;  // error: invalid-layout "did you mean 'location'"
        layout(binding = 0) uniform float plain;  // error: invalid-layout
        layout(binding = 0, offset = 4) uniform atomic_uint first;
        layout(binding = 0, offset = 4) uniform atomic_uint second;  // error: overlapping-layout
        layout(r32i) uniform image2D picture;  // error: invalid-layout
        layout(std140) uniform Block {
            vec4 a;
            layout(offset = 8) float b;  // error: overlapping-layout
            layout(offset = 36) vec4 c;  // error: invalid-layout "multiple of 16"
        };
        layout(local_size_x = 8) in;  // error: invalid-layout "compute"
        """,
        lint=False,
    )


def test_vulkan():
    check(
        """
        #version 450
        #extension GL_EXT_buffer_reference : require
        uniform float time;  // error: invalid-declaration "loose"
        in vec2 uv;  // error: invalid-layout "location"
        layout(constant_id = 0) const int COUNT = 4;
        layout(constant_id = 0) const int OTHER = 4;  // error: overlapping-layout
        layout(binding = 0) uniform texture2D picture;
        layout(binding = 1) uniform sampler nearest;
        layout(buffer_reference) buffer Link { Link next; float value; };
        layout(push_constant) uniform Push { Link head; };
        layout(binding = 2) readonly buffer Data { float rest[]; };
        void main() {
            float sized[COUNT * 2];
            head.next.value = texture(sampler2D(picture, nearest), uv).x + rest[rest.length() - 1];
            rest[0] = 1.0;  // error: not-assignable "readonly"
            sampler2D(nearest, picture);  // error: invalid-constructor
        }
        """,
        target="vulkan",
        lint=False,
    )


def test_array_sizes():
    check(
        """
        #version 150
        layout(triangles) in;
        in vec3 normal[];
        in vec2 uv[2];  // error: invalid-array "triangles"
        in float single;  // error: invalid-array
        float grows[];
        void use(int i) {
            grows[4] = normal[i].x + float(gl_in.length());
            grows[i];  // error: invalid-index
            normal[3];  // error: invalid-index
        }
        float grows[4];  // error: invalid-array "too small"
        uniform int n;
        float variable[n];  // error: not-constant
        """,
        stage="geom",
        lint=False,
    )


def test_redeclared_built_ins():
    check(
        """
        #version 420
        layout(origin_upper_left) in vec4 gl_FragCoord;
        void early() { gl_FragDepth = 0.0; }
        layout(depth_less) out float gl_FragDepth;  // error: redeclaration "before its first use"
        in bool gl_FrontFacing;  // error: reserved-name, error: invalid-declaration
        """,
        lint=False,
    )


def test_a_partial_text_gets_only_findings_that_hold_anywhere():
    check(
        """
        Light pick(Scene scene) {
            vec3 wrong = vec2(1.0);  // error: type-mismatch
            return nearest(scene.lights, gl_FragCoord.xy * injected);
        }
        """,
        stage=None,
        partial=True,
    )


def test_the_fix_adds_the_extension_line():
    source = "#version 450\r\nuniform int64_t ticks;\r\n"
    ((edit,),) = [fix.edits for diagnostic in analyse(source).diagnostics() for fix in diagnostic.fixes]
    mended = source[: edit.span.start] + edit.text + source[edit.span.end :]
    assert edit.text.endswith("\r\n")
    assert not analyse(mended).diagnostics()


def test_without_a_version_nothing_rests_on_a_guess_at_it():
    check(
        """
        #ifndef NEW_GLSL
        #define in varying
        #endif
        float packed(in float x) { return x; }
        float class; // error: reserved-name "it is a reserved word"
        """,
        lint=False,
    )
