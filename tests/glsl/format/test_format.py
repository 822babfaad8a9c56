import random
from pathlib import Path
from textwrap import dedent

import pytest

from polyshade.glsl.format import format_edits
from tests.glsl.preprocess.support import expand, tokens

SAMPLE = (Path(__file__).parents[2] / "ide/glsl/sample.frag").read_text()


def formatted(text, indent="    ", brace_style="keep", **range):
    for span, new in reversed(format_edits("main.frag", text, indent, brace_style, **range)):
        text = text[: span.start] + new + text[span.end :]
    return text


def check(source, wanted=None, **options):
    source = dedent(source).lstrip("\n")
    wanted = source if wanted is None else dedent(wanted).lstrip("\n")
    assert formatted(source, **options) == wanted
    assert formatted(wanted, **options) == wanted


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("layout ( location=0 )in  vec3 n [ 2 ] ;", "layout(location = 0) in vec3 n[2];"),
        ("float a=- b*( c+ ++ d )-e . x ++ ,f=g?h:! i;", "float a = -b * (c + ++d) - e.x++, f = g ? h : !i;"),
        ("int a = - -b, c = + +d;", "int a = - -b, c = + +d;"),
        ("vec2 a = 1.0.xx+1 .xx;", "vec2 a = 1.0.xx + 1 .xx;"),
        ("int a[]={ 1,2 };", "int a[] = {1, 2};"),
        ("coopmat < float,1,2 > m;", "coopmat<float, 1, 2> m;"),
        ("float f ( float x ){return(x);}", "float f(float x) { return (x); }"),
        ("int a;// why   ", "int a; // why"),
    ],
)
def test_spacing(source, wanted):
    check(source, wanted)


def test_indentation():
    check(
        """
        void main(){
        [[unroll]] for(int i=0;i<2;i++)
        if(a)
        b();
        else if(c){
        // nothing yet
        }
        switch(n){
        case 1 :
        x=f(a,
        b)+
        c;
        default:break;
        }




        for(;;){a();b();}
        }
        """,
        """
        void main() {
            [[unroll]] for (int i = 0; i < 2; i++)
                if (a)
                    b();
                else if (c) {
                    // nothing yet
                }
            switch (n) {
                case 1:
                    x = f(a,
                        b) +
                        c;
                default: break;
            }


            for (;;) {
                a();
                b();
            }
        }
        """,
    )


def test_brace_styles_and_tabs():
    same = "void f() {\n\tif (a) {\n\t\tb();\n\t} else {\n\t\tc();\n\t}\n}\n"
    following = "void f()\n{\n\tif (a)\n\t{\n\t\tb();\n\t}\n\telse\n\t{\n\t\tc();\n\t}\n}\n"
    check(same, following, indent="\t", brace_style="next-line")
    check(following, same, indent="\t", brace_style="same-line")
    check(following, indent="\t")


def test_a_brace_is_not_moved_into_a_comment_or_a_directive():
    check("void f() // why\n{\n    if (a)\n#define B\n    {\n        b();\n    }\n}\n", brace_style="same-line")


def test_directives_and_comments_keep_their_text():
    check("  #  define  F( x )  x+\\\n   1\n/* a\n     b  */\nint a;   // aligned\n")


def test_lines_stay_put_where_the_shader_counts_them():
    check("void f() {a(); b(__LINE__);}\n", "void f() { a(); b(__LINE__); }\n")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_are_kept(line_end):
    source, wanted = "\ufeffvoid f(){a();b();} \n// \u00e9\n", "\ufeffvoid f() {\n    a();\n    b();\n}\n// \u00e9\n"
    assert formatted(source.replace("\n", line_end)) == wanted.replace("\n", line_end)


def test_what_does_not_parse_is_left_alone():
    check("int a=1;\nvoid f( ) {\n  b  = ;\n}\nint c=2;\n", "int a = 1;\nvoid f( ) {\n  b  = ;\n}\nint c = 2;\n")


def test_a_stray_backslash_is_left_alone():
    check("int a;\n  \\  // why\n\nvoid main() {\n}\n")


def test_a_range_changes_only_its_lines():
    source = "void f() {\na=1;\nb=2;\nc=3;\n}\n"
    start = source.index("b")
    assert formatted(source, start=start, end=start + 5) == source.replace("b=2", "    b = 2")


@pytest.mark.parametrize("brace_style", ["keep", "same-line", "next-line"])
def test_any_white_space_formats_to_the_same_tokens_and_then_stays(brace_style):
    rng = random.Random(1)
    for _ in range(40):
        gaps = [" ", " ", " ", "\t ", "\n", "\n\n\n\n", " /* c */ ", " // c\n"]
        lines = [
            line if "#" in line else rng.choice(gaps).join(tokens(line.partition("/*")[0]))
            for line in SAMPLE.splitlines()
        ]
        source = "\n".join(lines)
        once = formatted(source, brace_style=brace_style)
        assert "".join(once.split()) == "".join(source.split())
        assert tokens(expand(once).text) == tokens(expand(source).text)
        assert formatted(once, brace_style=brace_style) == once


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        (
            "mat2 m=mat2( 1.0, -20.5,\n            -1.0,   0.0);",
            "mat2 m = mat2( 1.0, -20.5,\n              -1.0,   0.0);",
        ),
        ("mat2 m  = mat2(c,-s,\n               sine,c);", "mat2 m = mat2(c, -s,\n              sine, c);"),
        (
            "int a[]={\n  1,  20, // one\n300,   4,\n  };",
            "int a[] = {\n      1,  20, // one\n    300,   4,\n};",
        ),
        (
            "vec2 a[2]=vec2[](\nvec2( 1, 0),\nvec2(-1, 0));",
            "vec2 a[2] = vec2[](\n    vec2( 1, 0),\n    vec2(-1, 0));",
        ),
        ("int a[]={\n1,\t20,\n3000000,\t4};", "int a[] = {\n    1,\t20,\n    3000000,\t4};"),
        ("int a=f(b,   c,\nsomething,d);", "int a = f(b, c,\n    something, d);"),
        ("int a=f(\n1,2,\n3,4);", "int a = f(\n    1, 2,\n    3, 4);"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_tables_move_as_a_whole(source, wanted, line_end):
    source, wanted = source.replace("\n", line_end), wanted.replace("\n", line_end)
    assert formatted(source) == formatted(wanted) == wanted


def test_a_table_under_tabs_is_lined_up_with_spaces():
    check(
        "void f() {\nm=mat2(1, 0,\n       0, 1);\n}\n",
        "void f() {\n\tm = mat2(1, 0,\n\t         0, 1);\n}\n",
        indent="\t",
    )


@pytest.mark.parametrize(
    ("off", "on"),
    [("// polyshade: format-off", "// polyshade: format-on"), ("/* clang-format off */", "// clang-format on: why")],
)
def test_formatting_can_be_turned_off(off, on):
    kept = f"{off}  \n b  =1;{{c=2;d=3;}} \n\n\n\n  {on}"
    check(f"void f(){{\na=0;\n{kept}\ne=4;\n}}\n", f"void f() {{\n    a = 0;\n    {kept}\n    e = 4;\n}}\n")
    assert formatted(f"int a=0;\n{off}\nint b=1;  ") == f"int a = 0;\n{off}\nint b=1;  "
    assert formatted(f"{on}\n// not {off}\nint b=1;").endswith("int b = 1;")


@pytest.mark.parametrize(
    "kept",
    [
        "@vs vs",
        "@end\n@program quad  vs fs\n  @include_block  shared",
        "//!HOOK MAIN\n//!WHEN OUTPUT.w  MAIN.w / 1.200 >",
        "#pragma stage  vertex",
        "#[compute]",
        "uniform float ${name}[${ size }];",
        "float b={{ gain }};",
        "void g(){{ return; }}",
        "void g() {\n  x=@value*2.0;\n}",
    ],
)
def test_the_syntax_of_engines_is_kept(kept):
    check(f"int a=1;\n{kept}\nint c=2;\n", f"int a = 1;\n{kept}\nint c = 2;\n")
