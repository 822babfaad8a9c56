import random

import pytest

from polyshade.workspace.embedded import regions
from tests.workspace.embedded.hosts import assert_underlined, diagnostics

WRONG = "void main() { vec2 v = vec2(1.0); float z = v.«z»; }"
WHOLE = "#version 330\nout vec4 color;\nvoid main() { color = «colour»; }\n"


@pytest.mark.parametrize(
    ("file", "marked"),
    [
        ("a.js", f"const s = glsl`{WRONG}`;"),
        ("a.mjs", f"export default /* glsl */`\n// é😀\\n\n{WRONG}`;"),
        ("a.ts", f"const s: string = /*glsl*/ `{WRONG}` as const;"),
        ("a.tsx", f"const e = <m fragmentShader={{/* GLSL */ `{WRONG}`}} />;"),
        ("a.jsx", f"f(/* glsl */ String.raw`#define A \\\n 1\n{WRONG}`);"),
        ("a.js", f"const s = glsl`${{common}}\nuniform float u[${{n}}];\n{WRONG}`;"),
        ("a.js", "const s = glsl`vec2 v = vec2(1.0);\nif (lit) color += v.«z»;`;"),
        ("a.js", "const s = glsl`void main() { float x = «1.0» }`;"),
        ("a.js", f"const s = `{WHOLE}`; gl.shaderSource(shader, s);"),
        ("a.html", f'<p>é < 1</p><SCRIPT id="fs" type="x-shader/x-fragment">\n{WRONG}</SCRIPT>'),
        ("a.html", f"<script type=notjs>\n  {WHOLE}</script>"),
        ("a.html", f"<script>let a = 1</script><script type=module>f(glsl`{WRONG}`)</script>"),
        ("a.py", f'program(fragment_shader="""\n    {WHOLE}""")'),
        ("a.py", f'SOURCE = "#version 330\\n" "{WRONG}"'),
        ("a.py", f'# glsl\nsource = """{WRONG}"""'),
        ("a.cpp", f'const char *source = R"glsl(\n{WHOLE})glsl";'),
        ("a.c", f'const char source[] = "#version 330 core\\n"\n  "{WRONG}\\0";'),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_mistake_is_found_at_its_columns(file, marked, saved):
    assert_underlined(file, saved(marked))


@pytest.mark.parametrize(
    "shader",
    [
        "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }",
        '#include <common>\n#include "chunk"\nvoid main() { gl_FragColor = texture2D(map, vUv); }',
        "void main() { float x = ${n}.0 + 0.${m} + ${a}${b}; vec${k} v = x.${part}; }",
        "${header}\nvoid main() {\n  ${body}\n  ${more} ${rest}\n}\n${footer}",
        "precision ${p} float;\n${qualifier} vec2 uv;\n${type} f(${parameters}) { return ${value}; }",
        "#version ${version}\n#extension ${name} : enable\nvoid main() { uint u = 1u; }",
        "#define P ${precision}\n#define Q P\nQ float x;\n#if ${flag}\n#endif\nvoid main() {}",
        "struct Light {\n  vec3 color;\n  ${fields}\n};\nfloat f(Light light) { return light.range; }",
        "void main() {\n  if (a) ${then}\n  float x = 1.0;\n  ${condition}\n  else { x = 2.0; }\n}",
        "void main() {\n  ${open}\n  discard; }\n}",
        "void main() { for (int i = 0; i < ${n}; i++) { sum += ${terms.map(t => `f(${t})`).join('+')}; } }",
        "#ifdef USE_MAP\n  diffuse *= texel;\n#endif\nif (alpha < 0.5) discard;\nreturn diffuse;",
        "float f() {\n  ${body}\n}\nfloat g() {\n#include <body>\n}",
        "varying vec2 uv;\nvoid main() {",
        "vec3(1.0, 0.0, 0.0)",
        "else { break; }",
        "#endif",
        "",
    ],
)
def test_holes_fragments_and_injected_names_cause_no_error(shader):
    assert_underlined("a.js", f"export const shader = glsl`{shader}`;")


@pytest.mark.parametrize(
    "text",
    [
        's = """#version 330\nuniform float a[%d];\nvoid main() { float x = %(x)f; }"""',
        's = """#version 330\nvoid main() {{ float x = {value}; }}"""',
        's = """#version 330\n$declarations\nvoid main() { float x = ${value}; }"""',
        's = """#version 330\n{% if a %}\nvoid main() { float x = {{ value }}; }\n{% endif %}\n"""',
        's = """#version 330\n#define N %COUNT%\nfloat a[N];\nvoid main() {}"""',
        's = """#version 330\nMORE_CODE\nvoid main() { more(); }"""\ns.replace("MORE_CODE", code)',
        's = "#version 330\\nvoid main() {\\n"\ns += body',
        's = f"#version {version}\\nvoid main() {{ {body} }}"',
        's = """\n#version 300 es\nvoid main() {}"""',
    ],
)
def test_templates_cause_no_error(text):
    assert_underlined("a.py", text)


@pytest.mark.parametrize(
    ("file", "text", "stage"),
    [
        ("a.js", "m = { vertexShader: glsl`void main() {}` }", "vert"),
        ("a.js", "const BLUR_FS_SOURCE = glsl`void main() {}`", "frag"),
        ("blur.frag.js", "export default glsl`void main() {}`", "frag"),
        ("a.js", "const vertexColors = glsl`void main() {}`", None),
        ("a.js", "const fragment = glsl`float f() { return 1.0; }`", None),
        ("a.html", '<script type="x-shader/x-vertex">void main() {}</script>', "vert"),
    ],
)
def test_the_host_tells_the_stage(file, text, stage):
    assert [region.stage for region in regions(file, text)] == [stage]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.js", "const glsl = `oops`; // glsl`oops`"),
        ("a.js", "const s = 'glsl`oops`'; html`oops`"),
        ("a.js", "throw Error(`#version 300 es is needed`)"),
        ("a.html", '<!-- <script type="x-shader/x-vertex">oops</script> --><script type="text/plain">oops</script>'),
    ],
)
def test_other_text_is_left_alone(file, text):
    assert regions(file, text) == []


SEEDS = {
    "a.py": 'import islpy as isl\ns = f"{{ [i] : i < {n} }}" % x\nisl.Set(s)\nv = """#version 330\nvoid main() {}"""',
    "a.cpp": 'void f() { isl::set s(ctx, "{ [i] " X R"(})"); /* glsl */ "#version 330\\nvoid main() {}"; }',
    "a.ts": "const a = glsl`void main() { x = ${b}.0; \\u{41} }`.trim() + /* isl */ '{ [i] }';",
    "a.html": '<script type="x-shader/x-vertex">void main() {}</script><script>glsl`int a = ${b};`</script>',
    "a.jscop": '{ "context": "{ : }", "statements": [{ "domain": "{ S[i] : i \\u003c 5 }" }] }',
}


@pytest.mark.parametrize("file", SEEDS)
def test_broken_hosts_give_regions_that_lie_in_them(file):
    seeded, whole = random.Random(file), SEEDS[file]
    cuts = [sorted(seeded.sample(range(len(whole)), 2)) for _ in range(150)]
    texts = [whole[:start] + seeded.choice("\"'`\\{}\n%") + whole[min(end, start + 4) :] for start, end in cuts]
    for text in (*texts, *(whole[:length] for length in range(len(whole)))):
        found = regions(file, text)
        for region in found:
            assert region.runs[-1].end == len(region.text)
            assert all(0 <= run.host_start <= run.host_end <= len(text) for run in region.runs)
        for diagnostic in diagnostics(file, text):
            assert any(r.span.start <= diagnostic.span.start <= diagnostic.span.end <= r.span.end for r in found)
