"""What a host replaces is a hole, and the text around it is still checked."""

import pytest

SHADER = """#version 430
{outside}
out vec4 paint;
void main() {{
    float level = 1.0;
    {inside}
    paint = vec2(level);
}}
"""


@pytest.mark.parametrize(
    ("outside", "inside"),
    [
        ("uniform vec3 lights[@count];", "for (int i = 0; i < @count; ++i) level += lights[i].x;"),
        ("", "level = ${gain} * ${count}.0 + 0.{{ digits }} + @LEVEL@;"),
        ("", "level = ${a.b + 1}.x;"),
        ("uniform float gain@index;", "level = gain@index;"),
        ("uniform ${precision} float gain;", "level = gain;"),
        ("precision ${precision} float;", ""),
        ("${type} twice(${type} x) { return x * 2.0; }", "${type} other = twice(level);"),
        ('@link "lib/a.glsl" if @useA\n@foreach i @list\nuniform float gain@i;\n@endforeach', "level = gain0;"),
        ("${declarations}\n{{> more}}", "${statements}"),
        ("#extension ${name} : enable\n#define GAIN @gain", "level = GAIN;"),
        ("", "{{#if fog}} level = 2.0; {{/if}}"),
        ("", "level = max(level,\n${least});"),
        ("", "${target} = level;"),
        ("", "\n#if @fog && @count > 1\nlevel = 2.0;\n#endif"),
        ("uniform float gain#{id}, all[#{last#{group}} + 1];", "level = gain#{id} * $scale + $(bias) + $FAR$;"),
        ("", "level = <transform.forward(level)> + ease_<kind>(level); <clipping>;"),
        ("{% if fog %}\nuniform float fog;\n{% endif %}", "level = <%= gain %>;"),
        ('#include "lib/$material"', ""),
        ("uniform float gain;\n[break]\nuniform float gain;", "level = gain;"),
        ("layout(location = 1) $in vec2 place;\nflat $in int side;", "level = place.x;"),
        ("{filter}\n%1\nconst float A = 1.0, B[1] =\n{A}\n;", ""),
        ("// me@example.com ${x}", "float grid[1][1] = {{level}}; level = grid[0][0];"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_slip_beside_a_placeholder_is_the_only_finding(project, outside, inside, line_end):
    text = SHADER.format(outside=outside, inside=inside)
    files = project({"a.frag": text.replace("\n", line_end).encode()})
    assert files.found("a.frag") == [f"a.frag:{text.count(chr(10)) - 1} type-mismatch"]


@pytest.mark.parametrize("inside", ["bool b = level <level> level;", "float all[2]; level = all\n[nowhere]\n;"])
def test_operators_are_no_placeholders(project, inside):
    assert len(project({"a.frag": SHADER.format(outside="", inside=inside)}).found("a.frag")) == 2


def test_a_value_does_not_hide_unknown_names(project):
    text = "#version 330\nout vec4 paint;\nvoid main() { paint = vec4(@gain, nowhere, 0.0, 1.0); }"
    assert project({"a.frag": text}).found("a.frag") == ["a.frag:3 unknown-name"]
