import pytest

from polyshade.workspace.embedded import regions
from tests.workspace.embedded.hosts import assert_underlined

USE = "\nvoid f() { isl_set_read_from_str(ctx, DOMAIN); }\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("file", ["a.c", "a.cpp"])
@pytest.mark.parametrize(
    "marked",
    [
        '#define DOMAIN "{ [i] : i < «n» }"' + USE,
        '#define A "{ oops"\n#  define DOMAIN \\\n  "{ [i] : " /* é */ \\\n  "i < «n» }" // all\n#define B 1' + USE,
        '#define DOMAIN ("{ [i] : i < " BOUND " and i > «n» }")' + USE,
        '#define DOMAIN "{ [i] : i < " STR(N) " }"' + USE,
        '#define READ(ctx) isl_set_read_from_str(ctx, "{ [i] : i < «n» }")\nint x;',
        '#define READ(n) do { s = isl_set_read_from_str(ctx, "{ [i] : i < " #n " and i > «m» }"); } while (0)',
        '#define BEGIN { isl_set_read_from_str(ctx, "{ }"\n#define DOMAIN "{ [i] : i < «n» }"' + USE,
        '// isl\n#define D "{ [i] : i < «n» }"\n',
        '#define D "{ [i] : i < «n» }" // isl\n#define E "{ oops"\n',
        '#define FS "#version 330\\n" \\\n "out vec4 c; void main() { c = «tint»; }"\n',
        '#define HEAD "#version 330\\n" "vec4 f() { return tint; }"\n',
        '#define GLSL(source) "#version 330\\n" #source\n',
    ],
)
def test_a_string_in_a_define(file, marked, line_end):
    assert_underlined(file, marked.replace("\n", line_end))


def test_each_definition_of_a_macro_is_checked():
    assert_underlined(
        "a.c", '#if A\n#define DOMAIN "{ [«n» + 1] }"\n#else\n#define DOMAIN "{ [«m» + 1] }"\n#endif' + USE, 2
    )


@pytest.mark.parametrize(
    "text",
    [
        '/*\n#define DOMAIN "{ oops"\n*/' + USE,
        '#define DOMAIN "{ [i] :"\nvoid f() { isl_set_read_from_str(ctx, DOMAIN SUFFIX); }',
        '#define VERSION "#version 330\\n"',
        'void f() { computation c("{ oops", e); c.set_access("{ oops"); }',
        'void f() { tiramisu::computation c("name", {i, j}, e); c.add_schedule_constraint("", ""); }',
        'void f() { tiramisu::computation c("S" + std::to_string(n), {i}, e); }',
    ],
)
def test_other_strings_are_left_alone(text):
    assert regions("a.cpp", text) == []


@pytest.mark.parametrize(
    "marked",
    [
        'computation c("[N] -> { c[i] : i < «M» }", expr(0), true, p_float32, &f);',
        'tiramisu::computation c{"{ «c[i] -> [i]» }", expr(0), true, p_float32, &f};',
        'auto c = new computation("{ c[i] : i < " + size + " and i > «M» }", e, true, t, f);',
        'auto c = std::make_shared<computation>("{ c[i] : i < «M» }", e, true, t, f);',
        'c.get_update(1).set_access("{ c[i] -> buffer[2 * «j»] }");',
        'f->add_context_constraints("[N] -> { : N > «M» }");',
        'c.add_schedule_constraint("", "{ c[i] : i > «M» }");',
        'std::string s = "{ c[i] : i < «M» }";\ncomputation c(s, e, true, t, &f);',
    ],
)
def test_tiramisu(marked):
    assert_underlined("a.cpp", f"#include <tiramisu/tiramisu.h>\nvoid f() {{\n{marked}\n}}\n")
