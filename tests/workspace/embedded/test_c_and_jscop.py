import pytest

from polyshade.workspace.embedded import regions
from tests.workspace.embedded.hosts import assert_underlined


@pytest.mark.parametrize("file", ["a.c", "a.cpp"])
@pytest.mark.parametrize(
    "marked",
    [
        'isl_set_read_from_str(ctx, "{ [i] : i < «n» }");',
        'isl_union_map *m = isl_union_map_read_from_str(get(a, b), "{ «A[i]» }");',
        'isl_set_read_from_str(ctx, "{ [i] : " /* é */\n "i > 0 /\\\\ \\\n i < «n» }");',
        'str = "{ [i] : i < «n» }";\n s = isl_set_read_from_str(ctx, str);',
        'const char *str = "{ [i] : i < «n» }";\n s = isl_set_read_from_str(ctx, str);',
        'isl_set_read_from_str(ctx, "{ [i] : i < " BOUND " and i > 0 }");',
        'isl_set_read_from_str(ctx, "{ [i] }\\0 junk");',
        'use(/* isl */ "{ [i] : i < «n» }");',
        '// isl\nconst char *d = "{ [i] : i < «n» }";',
    ],
)
def test_c(file, marked):
    assert_underlined(file, f"void f() {{\n{marked}\n}}\n")


@pytest.mark.parametrize(
    "marked",
    [
        'auto s = isl::set(ctx, "{ «[i] -> [j]» }");',
        'isl::union_set s(ctx, "{ A[i] : i < «n» }");',
        'isl::checked::map m{ctx, u8"{ [i] -> [j] : j < «n» }"};',
        'auto t = isl::schedule{ctx, R"x(\ndomain: "{ A[i] : i < «n» }"\n)x"};',
        'isl::set(ctx, "{ [i] : i < " + std::to_string(n) + " and i > «m» }");',
        'std::string s = "{ [i] : i < «n» }";\nisl::set a(ctx, s);',
        'isl_set_read_from_str(ctx, std::format("{{ [i] : i > {} and i < «n» }}", 1).c_str());',
    ],
)
def test_cpp(marked):
    assert_underlined("a.cc", f"void f() {{\n{marked}\n}}\n")


def test_literals_that_a_conditional_splits_cause_no_error():
    text = 'void f() { isl_set_read_from_str(ctx, "{ [i] : "\n#if A\n"i > 0"\n#else\n"i < 0"\n#endif\n" }"); }'
    assert_underlined("a.c", text, len(regions("a.c", text)))


@pytest.mark.parametrize(
    "text",
    [
        "isl_set *isl_set_read_from_str(isl_ctx *ctx, const char *str);",
        'void f() { isl_set_read_from_str(ctx, "{ [i] : i < " STR(N) " }"); }',
        '// isl::set(ctx, "{ oops")',
        'auto name = isl::id(ctx, "a b", data);',
        'void f() { s = "{ [i]"; s += " }"; isl::set(ctx, s); }',
        'void f() { a.s = "{ oops"; isl::set(ctx, s); }',
    ],
)
def test_other_strings_are_left_alone(text):
    assert regions("a.cpp", text) == []


def test_jscop():
    marked = """\ufeff{
      "context": "[n] -> {  : n >= 0 }", "name": "%for.cond---%for.end",
      "statements": [{
        "name": "Stmt", "domain": "[n] -> { Stmt[i] : i < «m» }",
        "schedule": "[n] -> { Stmt[i] -> [i] : i > 0 \\/\\\\ i < «k» }",
        "accesses": [{ "kind": "write", "relation": "{ Stmt[i] -> MemRef_A[2 * «j»] }" }]
      }]
    }"""
    assert_underlined("f.jscop", marked, 4)
