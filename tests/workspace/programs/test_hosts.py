import pytest

from tests.workspace.programs.marked import applied, check

SHADERS = """
        //- shaders/lit.vert
        #version 330
        in vec3 position; uniform mat4 camera;
        void main() { gl_Position = camera * position.xyzz; }
        //- shaders/lit.frag
        #version 330
        struct Light { vec3 color; float power; };
        uniform Light lights[2]; uniform float exposure; uniform sampler2D albedo; uniform bool fog;
        uniform Scene { vec4 sky; };
        #ifdef SHADOWS
        uniform float bias;
        #endif
        out vec4 paint;
        void main() { float local = exposure; paint = vec4(local); }
"""


def test_names_and_setters_in_cpp(project):
    host = """
        //- main.cpp
        struct Pass {
            GLint tint;
            Pass(GLuint p) { tint = glGetUniformLocation(p, "lights[0].color"); }
            void draw() { glUniform4f(this->tint, 0, 0, 0, 1); } // warning: wrong-setter "'3f'"
            void set(GLint tint) { glUniform1i(tint, 0); }
        };
        void draw(GLuint p) {
            glUniform1f(glGetUniformLocation(p, "exposuer"), 1); // warning: undeclared-in-shader "'exposure'?"
            glGetUniformLocation(p, "gamma"); // warning: undeclared-in-shader "no shader of the project"
            glGetUniformLocation(p, "lights[1].colour"); // warning: undeclared-in-shader "no member 'colour'"
            glGetUniformLocation(p, "bias");
            glGetAttribLocation(p, "position");
            glGetUniformBlockIndex(p, "Scene");
            // glGetUniformLocation(p, "retired");
            GLint at = glGetUniformLocation(p, "albedo");
            glUniform1f(at, 0); // warning: wrong-setter "sampler2D"
            at = glGetUniformLocation(p, "camera");
            glUniformMatrix4fv(at, 1, GL_FALSE, m);
            glProgramUniformMatrix3fv(p, at, 1, GL_FALSE, m); // warning: wrong-setter "Matrix4fv"
            at = elsewhere();
            glUniform2f(at, 0, 0);
            glUniform1f(glGetUniformLocation(p, "fog"), 1);
            GLint extra = glGetUniformLocation(p, "optional");
            if (extra != -1) glUniform1f(extra, 0);
        }
    """
    check(project, SHADERS + host)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.c", 'void f() { glUniform1i(glGetUniformLocation(p, "%s"), 0); } //'),
        ("a.js", "gl.uniform1i(gl.getUniformLocation(p, '%s'), 0); //"),
        ("a.ts", "const at = gl.getUniformLocation(p, `%s`)!; gl.uniform1i(at as Location, 0); //"),
        ("a.py", 'glUniform1i(GL.glGetUniformLocation(p, b"%s"), 0) #'),
        ("a.html", "<script>gl.uniform1i(gl.getUniformLocation(p, '%s'), 0);</script> //"),
    ],
)
def test_each_language(project, name, line):
    for word, mark in (("albedo", ""), ("exposure", "wrong-setter"), ("albdeo", "undeclared-in-shader")):
        check(project, f"{SHADERS}        //- {name}\n        {line % word} {mark and 'warning: ' + mark}\n")


def test_the_fix_of_a_slip(project):
    made = check(project, SHADERS)
    made.write("a.js", "gl.getUniformLocation(p, 'lihgts[0].power');")
    (finding,) = made.diagnostics("a.js")
    assert applied(made, finding.fixes[0].edits) == {"a.js": "gl.getUniformLocation(p, 'lights[0].power');"}


@pytest.mark.parametrize(
    "host",
    [
        # Its shaders are not in the project.
        "gl.getUniformLocation(p, 'iTime'); gl.getUniformLocation(p, 'iMouse'); gl.getUniformLocation(p, 'fog');",
        "const text = 'uniform float exposuer;' + more; gl.uniform2f(gl.getUniformLocation(p, 'exposuer'), 0, 0);",
        "const text = 'uniform float u_' + name + ';'; ['fog', 'camera'].map(f); gl.getUniformLocation(p, 'u_size');"
        "gl.getUniformLocation(p, 'fog'); gl.getUniformLocation(p, 'camera');",
        "settings.setFloat('exposuer', 1); settings.setInt('volume', 2);",
        "gl.bindAttribLocation(p, 1, 'normal'); gl.getAttribLocation(p, 'position'); gl.getUniformLocation(p, 'fog');",
    ],
)
def test_no_warning_without_evidence(project, host):
    check(project, f"{SHADERS}        //- a.js\n        {host}\n")


def test_a_wrapper_counts_where_its_names_are_those_of_shaders(project):
    host = """
        //- main.cpp
        void f() {
            shader.setMat4("camera", m);
            shader.setVec4("lights[0].color", c); // warning: wrong-setter
            shader.setInt("albedo", 0);
            shader.setFloat("gamma", 2); // warning: undeclared-in-shader
        }
    """
    check(project, SHADERS + host)


def test_a_call_that_names_files_states_a_program(project):
    host = """
        //- shaders/plain.frag
        #version 330
        in vec2 uv; out vec2 c;
        void main() { c = uv; }
        //- main.cpp
        void f() {
            Shader lit("shaders/lit.vert", "shaders/lit.frag");
            Shader plain("lit.vert",
                "plain.frag"); // error: missing-output
            const char *all[] = {"lit.vert", "plain.frag"};
        }
    """
    check(project, SHADERS + host)
    between = """
        //- shaders/lines.geom
        #version 330
        layout(points) in; layout(points, max_vertices = 1) out; out vec2 uv;
        void main() { gl_Position = vec4(uv = vec2(0), 0, 1); EmitVertex(); }
    """
    check(project, SHADERS + host.replace("// error", "//") + between)


def test_strings_in_one_call_are_stated_and_others_inferred(project):
    source = '''
        //- a.py
        VERTEX = """#version 330
        out vec2 uv;
        void main() { gl_Position = vec4(uv = vec2(0), 0, 1); }"""
        program = context.program(vertex_shader=VERTEX, fragment_shader="""#version 330
        in vec3 uv; // error: varying-mismatch
        out vec3 c;
        void main() { c = uv; }""")
        //- b.js
        const skyVertex = `#version 300 es
        out vec2 ray;
        void main() { gl_Position = vec4(ray = vec2(0), 0, 1); }`;
        const skyFragment = `#version 300 es
        in lowp vec3 ray; // warning: varying-mismatch
        out lowp vec3 c;
        void main() { c = ray; }`;
        const lonelyFragment = `#version 300 es
        in lowp vec4 ray; out lowp vec4 c;
        void main() { c = ray; }`;
    '''
    check(project, source)


def test_the_keys_of_a_material(project):
    source = """
        //- wave.frag
        uniform float uTime; uniform vec3 uColor;
        void main() { gl_FragColor = vec4(uColor, uTime); }
        //- material.js
        import * as THREE from 'three';
        import fragmentShader from './wave.frag?raw';
        const vertexShader = /* glsl */ `uniform float uSize; void main() { gl_Position = vec4(position, uSize); }`;
        new THREE.ShaderMaterial({
            uniforms: {
                uTmie: { value: 0 }, // warning: undeclared-in-shader "did you mean 'uTime'?"
                'uColor': { value: 0 },
                uSize,
                uGone: { value: 0 }, // warning: undeclared-in-shader
            },
            vertexShader,
            fragmentShader,
        });
        new THREE.ShaderMaterial({
            uniforms: THREE.UniformsUtils.merge([{ fogDensity: { value: 0 } }]),
            vertexShader,
            fragmentShader: /* glsl */ `
                #include <fog_pars_fragment>
                void main() { gl_FragColor = vec4(1.0); }`,
        });
    """
    check(project, source)


def test_scripts_of_a_page_and_uniforms_in_a_variable(project):
    source = """
        //- page.html
        <script id="sky" type="x-shader/x-vertex">
        varying vec2 ray; uniform float turn;
        void main() { ray = vec2(turn); gl_Position = vec4(0.0); }
        </script>
        <script id="sun" type="x-shader/x-fragment">
        varying lowp vec3 ray; // error: varying-mismatch
        void main() { gl_FragColor = ray.xyzz; }
        </script>
        <script>
        const own = { trun: { value: 0 } }; // warning: undeclared-in-shader
        const shared = { turn: { value: 0 }, forAnother: { value: 0 } };
        const vertexShader = document.getElementById('sky').textContent;
        new THREE.ShaderMaterial({ uniforms: own, vertexShader, fragmentShader: $('#sun').text });
        new THREE.ShaderMaterial({ uniforms: shared, vertexShader, fragmentShader: $('#sun').text });
        new Other({ uniforms: shared });
        </script>
    """
    check(project, source)


def test_a_host_follows_its_shaders(project):
    made = check(project, SHADERS)
    host, shader = made.path("a.js"), made.path("shaders/lit.frag")
    made.workspace.set_buffer(host, "gl.getUniformLocation(p, 'exposure');")
    assert made.found("a.js") == []
    assert host in made.workspace.set_buffer(shader, made.workspace.text(shader).replace("exposure", "exposuer"))
    assert made.found("a.js") == ["a.js:1 undeclared-in-shader"]
