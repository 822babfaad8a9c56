"""One slip gives one message that says what to do, and checking goes on after it."""

import pytest

from polyshade.glsl.parse import probing, split
from polyshade.source.limits import LimitExceeded
from tests.glsl.support import analyse, check

STATEMENTS = {
    "float b = a": "expected ';' after this declaration",
    "a = 2.0": "expected ';' after this statement",
    "return": "expected ';'",
    "float b = ;": "expected an expression after '='",
    "float b = a + ;": "expected an expression after '+'",
    "float b = a * * a;": "unexpected '*'",
    "float b = (a + 1.0;": "expected ')' to close the '('",
    "float b = sin(a));": "this ')' has no '('",
    "float b = max(a 1.0);": "expected ',' or an operator before '1.0'",
    "float b = max(a, );": "expected an expression after ','",
    "float b = max(a; 1.0);": "expected ',' here, not ';'",
    "float b = a > 0.0 ? a;": "expected ':'",
    "float b = v[0;": "expected ']'",
    "float b = v[0);": "expected ']' here, not ')'",
    "float b = v.;": "expected a field or swizzle",
    "float b = a a;": "unexpected 'a'",
    "float b = max((float) 1, a);": "GLSL has no casts; convert with a constructor, as in 'float(x)'",
    "float b = max(a{, 1.0);": "expected ')'",
    "float in = a;": "'in' is a keyword",
    "if a > 0.0 { a = 0.0; }": "expected '(' after 'if'",
    "if (a > 0.0 { a = 0.0; }": "expected ')'",
    "if () a = 0.0;": "expected an expression",
    "if (a > 0.0) && (a < 1.0) a = 0.0;": "the whole condition must be inside the parentheses",
    "if (a > 0.0); { a = 0.0; } else a = 1.0;": "this 'else' has no 'if'",
    "for (int i = 0; i < 2) a += float(i);": "a 'for' header has three parts",
    "for (int i = 0, i < 2; i++) a += float(i);": "expected ';' here, not ','",
    "do { a--; } while (a > 0.0)": "expected ';'",
    "do { a--; }": "expected 'while (...);'",
    "switch (1) { case 1 a = 0.0; }": "expected ':' after this label",
    "switch (1) { case 1; a = 0.0; }": "expected ':' here, not ';'",
    "float inner() { return 1.0; }": "a function cannot be defined inside another",
}
DECLARATIONS = {
    "uniform float a": "expected ';' after this declaration",
    "struct S { float x; }": "expected ';' after this declaration",
    "struct S { float x float y; };": "expected ';'",
    "uniform Block { float x; } block": "expected ';'",
    "layout(location = 0 in float a;": "expected ')'",
    "layout(location = ) in float a;": "expected an expression",
    "layout(binding = 0 buffer B { int a; } data; int n = data.a;": "expected ')'",
    "void f(); { return; }": "look for a stray ';'",
    "layout() in float a;": "expected a layout qualifier",
    "uniform float a,;": "expected a name",
    "float a; a = 1.0;": "a statement can only stand inside a function",
    "float f(float x, ) { return x; }": "unexpected ','",
    "float f(float x { return x; }": "expected ')'",
    "float f(float x float y) { return x; }": "expected ','",
    "f(float x) { return x; }": "a return type",
    "void f() {}}": "this '}' has no '{'",
    "void f() { if (true) { }": "expected '}'",
}


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_slip_in_a_statement(statement):
    check(f"""
        #version 450
        uniform vec2 v;
        void main() {{
            float a = 1.0;
            {statement} // error: syntax-error "{STATEMENTS[statement]}"
            int later = a; // error: type-mismatch
        }}
    """)


@pytest.mark.parametrize("declaration", DECLARATIONS)
def test_a_slip_in_a_declaration(declaration):
    check(f"""
        #version 450
        {declaration} // error: syntax-error "{DECLARATIONS[declaration]}"
        void main() {{
            int later = 1.0; // error: type-mismatch
        }}
    """)


def test_names_of_a_broken_declaration_stay_usable():
    check("""
        #version 450
        uniform vec3 tint // error: syntax-error
        struct Light { vec3 at float power; }; // error: syntax-error
        float dim(Light light,, float by) { return light.power * by; } // error: syntax-error
        void main() {
            vec3 lit = tint * * / (; // error: syntax-error
            gl_FragDepth = dim(Light(lit, 1.0), lit.x);
        }
    """)


def test_an_unclosed_block_is_named_and_spares_the_next_function():
    check("""
        #version 450
        float first(float x) {
            if (x > 0.0) {
                x = 1.0;
            return x;
        } // error: syntax-error "the block that starts with 'if (x > 0.0) {'"
        void main() {
            int later = first(1.0); // error: type-mismatch
        }
    """)


def test_a_missing_opening_brace():
    check("""
        #version 450
        float first(float x) // error: syntax-error "expected '{'"
            x += 1.0;
            return x;
        }
        float second(float x) {
            if (x > 0.0)
                x = 1.0;
            } // error: syntax-error "ends the function too early"
            return x;
        }
        void third(int n) {
            switch (n) // error: syntax-error "expected '{'"
                case 0: break;
            }
        }
        void main() { gl_FragDepth = first(1.0) + second(1.0); }
    """)


def test_the_rest_of_a_function_with_a_broken_header_is_not_read_as_declarations():
    check("""
        #version 450
        void first // error: syntax-error
            float a = 1.0;
            a += gl_FragCoord.x;
            return;
        }
        int later = 1.0; // error: type-mismatch
    """)


def test_a_line_being_typed_gives_at_most_one_error_and_only_there():
    head = "#version 450\nuniform vec3 v;\nvoid main() {\n    float a = 1.0;\n    "
    tail = "\n    float b = a;\n    gl_FragDepth = b;\n}\n"
    for line in ("vec2 c = max(v.xy, vec2(a, 2.0)) * (a > 0.0 ? v[1] : a);", "for (int i = 0; i < 2; i++"):
        for size in range(len(line) + 1):
            found = analyse(head + line[:size] + tail).diagnostics()
            syntax = [one for one in found if one.code == "syntax-error"]
            assert len(syntax) <= 1, (line[:size], found)
            assert all(len(head) <= one.span.start <= len(head) + size for one in found), (line[:size], found)


def test_only_a_semicolon_at_the_end_of_a_line_is_a_safe_fix():
    def fix(line):
        [found] = analyse(f"#version 450\nvoid main() {{\n{line}\nreturn;\n}}").diagnostics()
        return found.fixes[0].edits[0].text, found.fixes[0].safe

    assert fix("float a = 1.0") == (";", True)
    assert fix("float a = (1.0;") == (")", False)


def test_items_end_where_their_declarations_do():
    items = ["struct S { int a; } s;", "int b[2] = {1, 2};", "void f() { if (true) { } }", "uniform B { int c; };"]
    items += ["void g(struct T { int a; } t, struct { int b; } u) {}", "int d;"]
    assert split(" ".join(items)).texts == items


@pytest.mark.parametrize("nested", ["(" * 300 + "1" + ")" * 300, "- " * 300 + "1"], ids=["brackets", "signs"])
def test_deep_nesting_is_refused(nested):
    with pytest.raises(LimitExceeded, match="256 deep"):
        analyse(f"int a = {nested};")


def test_long_flat_chains_are_fine_with_and_without_a_slip():
    body = "float a = 0.0" + " + 1.0" * 5000 + ";\n" + "if (a < 0.0) a++; else " * 1000 + "a--"
    assert analyse(f"void main() {{ {body}; }}").diagnostics() == []
    assert [found.code for found in analyse(f"void main() {{ {body} }}").diagnostics()] == ["syntax-error"]


def test_thousands_of_slips_in_one_function_give_a_bounded_number_of_errors():
    found = analyse("#version 450\nvoid main() {\n" + "gl_FragDepth = ;\n" * 20_000 + "}").diagnostics()
    assert [one.code for one in found] == ["syntax-error"] * 50


def test_a_slow_parse_of_a_long_sound_function_is_no_error(monkeypatch):
    monkeypatch.setattr(probing, "_SECONDS_A_CHARACTER", -1)
    assert analyse("#version 450\nvoid main() {\n" + "gl_FragDepth = 1.0.x;\n" * 500 + "}").diagnostics() == []


def test_a_byte_order_mark_does_not_indent_the_first_line():
    source = "void first\n return;\n}\n"
    assert [len(analyse(mark + source).diagnostics()) for mark in ("", "\ufeff")] == [1, 1]


@pytest.mark.parametrize(
    ("slip", "use"),
    [
        ("const float = 2.0;", "gl_FragDepth = lost + lost;"),
        ("uniform float lost2];", "gl_FragDepth = lost2[1];"),
        ("uniform float lost(;", "gl_FragDepth = lost;"),
        ("void lost(float a, * b) {}", "lost(1.0, 2.0);"),
        ("void () {}", "lost();"),
        ("in block\n    vec3 a;\n} lost;", "gl_FragDepth = lost.a.x;"),
        ("struct S [ {\n    float a;\n};", "S s;"),
        ("void lost()\n* {\n}", "lost();"),
        ("void lost(float a {) }", ""),
        ("void lost() {\n    bool . = true;\n    if (fine) return;\n}", ""),
    ],
)
def test_one_slip_gives_one_error_and_hides_no_other(slip, use):
    found = analyse(f"#version 450\n{slip}\nvoid main() {{\n{use}\nint a = 1.0;\nmisspelt++;\n}}").diagnostics()
    assert [one.code for one in found] == ["syntax-error", "type-mismatch", "unknown-name"]


def test_a_slip_under_thousands_of_headers_is_one_error():
    found = analyse("void main() {" + "if (true) " * 5000 + "a = ; }").diagnostics()
    assert [one.code for one in found] == ["syntax-error"]


def test_reading_stops_after_many_broken_declarations_and_says_so():
    unit = None
    for count in (99, 100, 150, 99):
        source = "#version 450\n" + "".join(f"int a{number} = ;\n" for number in range(count)) + "int last = 1.0;"
        unit = analyse(source, earlier=[unit] if unit else [])
        found = unit.diagnostics()
        assert len(found) == min(count, 100) + 1
        assert ("is not checked" in found[-1].message) == (count >= 100)


def test_structs_that_never_close_are_not_read_again_at_each_level():
    text = "#version 450\n" + "struct Light { vec3 direction; float power\n\n" * 45
    assert "syntax-error" in {one.code for one in analyse(text).diagnostics()}
