"""Seeded shaders that read like a renderer's: lighting, blurs, noise, ray marching, with macros and comments.

Names and numbers differ in every function, so nothing is gained by reusing the work done on equal text.
"""

import re
from random import Random

_HEAD = """\
#version 450
#define PI 3.14159265359
#define saturate(x) clamp(x, 0.0, 1.0)

struct Light { vec4 position; vec3 color; float radius; };
layout(binding = 0) uniform Scene$ {
    mat4 view;
    vec4 eye;
    Light lights[8];
    float time;
} scene;
layout(binding = 1) uniform sampler2D albedo$;
layout(location = 0) in vec2 uv$;
layout(location = 1) in vec3 normal$;
layout(location = 0) out vec4 color$;

vec3 pass0(vec3 base, vec3 n, vec2 uv) { return base * texture(albedo$, uv).rgb * ~; }
"""

# `@` is the function's number, `?` that of the one before, `$` the shader's tag, `~` a fraction and `^` a count.
_FUNCTIONS = (
    """\
// Diffuse and specular light from every lamp in reach.
vec3 pass@(vec3 base, vec3 n, vec2 uv) {
    vec3 toEye = normalize(scene.eye.xyz - vec3(uv, ~));
    vec3 sum@ = pass?(base, n, uv) * ~;
    for (int i = 0; i < ^; i++) {
        vec3 toLight = scene.lights[i].position.xyz - vec3(uv, ~);
        float dist = length(toLight);
        if (dist < scene.lights[i].radius * ~) {
            vec3 halfway = normalize(toLight / dist + toEye);
            float specular = pow(max(dot(n, halfway), 0.0), ^.0);
            sum@ += scene.lights[i].color * (base / PI + specular) / (dist * dist + ~);
        }
    }
    return sum@;
}
""",
    """\
/* A box blur, weighted by distance. */
vec3 pass@(vec3 base, vec3 n, vec2 uv) {
    vec2 texel = ~ / vec2(textureSize(albedo$, 0));
    vec3 total@ = vec3(0.0);
    float weights = ~;
    for (int y = -^; y <= ^; ++y) {
        for (int x = -^; x <= ^; ++x) {
            float weight = exp(-float(x * x + y * y) * ~);
            total@ += texture(albedo$, uv + vec2(x, y) * texel).rgb * weight;
            weights += weight;
        }
    }
    return mix(pass?(base, n, uv), total@ / weights, ~);
}
""",
    """\
// Value noise that breaks up flat areas.
vec3 pass@(vec3 base, vec3 n, vec2 uv) {
    vec2 cell = floor(uv * ^.0);
    vec2 f = fract(uv * ^.0);
    f = f * f * (3.0 - 2.0 * f);
    float a = fract(sin(dot(cell, vec2(~, ~))) * 43758.5453);
    float b = fract(sin(dot(cell + vec2(1.0, 0.0), vec2(~, ~))) * 43758.5453);
    float grain@ = mix(a, b, f.x) * ~;

    return pass?(base, n, uv) + vec3(grain@ - ~);
}
""",
    """\
vec3 pass@(vec3 base, vec3 n, vec2 uv) {
    // The Fresnel term, in view space.
    mat3 rotation = mat3(scene.view);
    vec3 facing@ = normalize(rotation * n);
    float cosine = saturate(dot(facing@, vec3(0.0, ~, ~)));
    vec3 f0 = mix(vec3(0.04), base, ~);
    vec3 fresnel = f0 + (1.0 - f0) * pow(1.0 - cosine, 5.0);

    if (cosine > ~) {
        fresnel *= ~;
    } else {
        fresnel.rg += facing@.xy * ~;
    }
    return pass?(fresnel, n, uv);
}
""",
    """\
// Marches towards a sphere, and fogs by the distance covered.
vec3 pass@(vec3 base, vec3 n, vec2 uv) {
    vec3 direction = normalize(vec3(uv * 2.0 - 1.0, ~));
    float travelled@ = ~;
    for (int step = 0; step < ^ * 8; step++) {
        vec3 p = scene.eye.xyz + direction * travelled@;
        float gap = length(p) - ~ + sin(p.y + scene.time) * ~;
        if (gap < 0.001) break;
        travelled@ += gap;
    }
    float fog = smoothstep(~, ^.0, travelled@);
    return fog > ~ ? base : pass?(base * fog, n, uv);
}
""",
    """\
// Tone mapping and gamma.
vec3 pass@(vec3 base, vec3 n, vec2 uv) {
    const float exposure@ = ~;
    vec3 hdr = pass?(base, n, uv) * exposure@;
    float luma = dot(hdr, vec3(0.2126, 0.7152, 0.0722));
    vec3 mapped = (hdr * (~ * hdr + 0.03)) / (hdr * (2.43 * hdr + ~) + 0.14);

    return pow(saturate(mix(vec3(luma), mapped, ~)), vec3(1.0 / 2.2));
}
""",
)
_MAIN_LINES = 4


def shader(lines: int, seed: int = 0) -> str:
    """A valid fragment shader of exactly this many lines, in which every function is used."""
    declarations, last = library(lines - _MAIN_LINES, seed)
    main = f"void main() {{\n    vec3 base = {last}(vec3(0.5), normalize(normal{seed}), uv{seed});\n"
    main += f"    color{seed} = vec4(base, 1.0);\n"
    padding = range(lines - _MAIN_LINES - declarations.count("\n"))
    return declarations + main + "".join(f"    color{seed}.r += 0.{seed}{line};\n" for line in padding) + "}\n"


def library(lines: int, seed: int = 0) -> tuple[str, str]:
    """Declarations of at most this many lines, and the name of the function that calls all the others."""
    random = Random(seed)

    def filled(template: str, number: int) -> str:
        fixed = {"@": number, "$": seed}
        template = template.replace("pass?", f"pass{number - 1}")

        def value(mark: re.Match[str]) -> str:
            return str(fixed.get(mark[0], random.randint(2, 8) if mark[0] == "^" else random.randint(1, 999) / 1000))

        return re.sub(r"[@$~^]", value, template)

    parts = [filled(_HEAD, 0)]
    room = lines - _HEAD.count("\n")
    while fitting := [template for template in _FUNCTIONS if template.count("\n") < room]:
        parts.append("\n" + filled(random.choice(fitting), len(parts)))
        room -= parts[-1].count("\n")
    return "".join(parts), f"pass{len(parts) - 1}"


def includers(count: int, header_lines: int) -> dict[str, str]:
    """File names and texts: one header, and small shaders that include it."""
    declarations, last = library(header_lines)
    files = {"common.glsl": declarations.removeprefix("#version 450\n")}
    for number in range(count):
        files[f"user{number}.frag"] = (
            '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "common.glsl"\n\n'
            f"void main() {{\n    color0 = vec4({last}(vec3(0.{number}), normal0, uv0), 1.0);\n}}\n"
        )
    return files


def long_function(lines: int) -> str:
    """The same code as `shader` has, inlined into one function of about this many lines, as a generator writes it."""
    declarations, _ = library(lines * 5 // 4)
    head, *functions = re.split(r"(?m)^vec3 pass(?!0)\d+\(.*\n", declarations)
    body: list[str] = []
    for number, function in enumerate(functions):
        code = re.sub(r"pass\d+\(", "pass0(", function[: function.index("\n}\n") + 1]).replace("return ", "base = ")
        for name in re.findall(r"(?m)^    (?:const )?\w+ (\w+) =", code):
            code = re.sub(rf"(?<![.\w]){name}\b", f"{name}_{number}", code)
        if len(body) < lines:
            body += code.splitlines()
    start = "void main() {\n    vec3 base = vec3(0.5), n = normalize(normal0);\n    vec2 uv = uv0;\n"
    return head + start + "\n".join(body) + "\n    color0 = vec4(base, 1.0);\n}\n"


def _matrices(count: int) -> list[str]:
    random = Random(0)
    return [f"mat4({', '.join(f'{random.gauss(0, 0.2):.8f}' for _ in range(16))})" for _ in range(count)]


def table(count: int) -> str:
    """The weights of a neural network, as one array of matrices."""
    weights = ",\n    ".join(_matrices(count))
    return (
        f"#version 450\nlayout(location = 0) in vec4 seen;\nlayout(location = 0) out vec4 color;\n"
        f"const mat4 WEIGHTS[] = mat4[](\n    {weights}\n);\n"
        "void main() {\n    color = WEIGHTS[int(gl_FragCoord.x)] * seen;\n}\n"
    )


def layers(count: int) -> str:
    """The same weights, each in a statement of its own."""
    sums = "".join(f"    color += {matrix} * texture(image, uv);\n" for matrix in _matrices(count))
    return (
        "#version 450\nlayout(binding = 0) uniform sampler2D image;\nlayout(location = 0) in vec2 uv;\n"
        f"layout(location = 0) out vec4 color;\nvoid main() {{\n    color = vec4(0.0);\n{sums}}}\n"
    )


def garbage(characters: int, seed: int = 0) -> dict[str, str]:
    """Tokens of GLSL in no order, by what holds them together."""
    random = Random(seed)
    words = ["a", "vec3", "float", "1.0", "2", "+", "*", "=", ",", ".", "if", "return", "uniform", "()", "[]", "\n"]

    def soup(more: list[str]) -> str:
        return " ".join(random.choices(words + more, k=characters // 3))[:characters]

    return {
        "one item": soup([]),
        "many items": soup([";", "{}"]),
        "one function": f"void main() {{\n{soup([';'])}\n}}\n",
    }


def macro_tokens(levels: int) -> str:
    """Macros that double a statement this many times. Each copy has six tokens."""
    macros = "".join(f"#define S{level + 1} S{level} S{level}\n" for level in range(levels))
    return f"#version 450\n#define S0 x += 1.0 * x;\n{macros}void main() {{\n    float x = 1.0;\n    S{levels}\n}}\n"
