import pytest

from polyshade.source.limits import LimitExceeded
from tests.glsl.preprocess.support import assert_expands, check, expand

EXPANSIONS = {
    "object": ("#define N 4\nN + N1 + a.N", "4 + N1 + a. 4"),
    "function": ("#define F(a, b) b - a\nF(1, (2, 3))", "(2, 3) - 1"),
    "no parameters": ("#define F() 1\nF() F", "1 F"),
    "a space makes an object macro": ("#define F (a) a\nF", "(a) a"),
    "empty arguments": ("#define F(a, b) [a|b]\nF(,) F(1,)", "[|] [1|]"),
    "arguments over several lines": ("#define F(a, b) a b\nF\n(1, // one\n2)", "1 2"),
    "bodies are expanded at the use": ("#define A B\n#define B 1\nA\n#undef B\n#define B 2\nA", "1 2"),
    "a macro does not expand itself": ("#define A A + B\n#define B A\nA", "A + A"),
    "nor later in an argument": ("#define A A x\n#define ID(a) a\nID(ID(A))", "A x"),
    "a call in its own argument": ("#define F(a) (a)\nF(F(1))", "((1))"),
    "rescanning takes in the text after": ("#define F(a) a a\n#define G F\nG(1)", "1 1"),
    "a call opened in a body": ("#define F(a) a\n#define OPEN F(\nOPEN 1)", "1"),
    "an argument is expanded first": ("#define P 1, 2\n#define F(a, b) b\n#define G(a) F(a)\nG(P)", "2"),
    "pasting": ("#define CAT(a, b) a ## b\nCAT(vec, 3) CAT(+, =) CAT(, x) CAT(y,)", "vec3 += x y"),
    "pasted operands are not expanded": ("#define N 4\n#define V(n) vec##n\n#define W(n) V(n)\nV(N) W(N)", "vecN vec4"),
    "the result of pasting is": ("#define AB 1\n#define CAT(a, b) a##b\nCAT(A, B)", "1"),
    "quoting": ('#define Q(a) #a\nQ(1  +"b")', r'"1 +\"b\""'),
    "an operand beside no ## is expanded": ("#define N 4\n#define F(a, b) a##1 b\nF(N, N)", "N1 4"),
    "a call that a body's end opens": ("#define F(a) a\n#define G(a) a F\n#define H G(1)\nH(2) H + 3", "1 2 1 F + 3"),
    "many macros": (
        "".join(f"#define M{n} {n}\n" for n in range(201)) + " ".join(f"M{n}" for n in range(201)),
        " ".join(map(str, range(201))),
    ),
    "tokens do not fuse": ("#define M -\n#define E\n-M M- -E-", "- - - - - -"),
    "suffixes are no macros": ("#define f 1\n#define e5 2\n1.0f 1.f 1.e5", "1.0f 1.f 1.e5"),
    "strings are left alone": ('#define N 4\n"N // N"', '"N // N"'),
    "a comment is a space": ("#define A 1/*\n*/2\nA a/**/b", "1 2 a b"),
    "continued lines": ("#def\\\nine A 1 + \\\n 2\nA fl\\\noat // c \\\nhidden", "1 + 2 float"),
    "predefined": ("__LINE__ __FILE__ __VERSION__ GL_core_profile GL_ES", "2 0 450 1 GL_ES"),
    "the line of the use": ("#define HERE __LINE__\nHERE\nHERE", "3 4"),
    "renumbered": ("#define N 7\n#line 10 + N 3\n__LINE__ __FILE__", "17 3"),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", EXPANSIONS)
def test_expansion(name, line_end):
    source, wanted = EXPANSIONS[name]
    assert_expands(f"#version 450\n{source}".replace("\n", line_end), wanted)


def test_macros_follow_version_and_target():
    assert_expands("#version 300 es\nGL_ES __VERSION__ GL_FRAGMENT_PRECISION_HIGH VULKAN", "1 300 1 VULKAN")
    assert_expands("#version 450\nVULKAN GL_EXT_multiview", "100 1", target="vulkan")
    assert_expands("#version 150\n#line 10\n__LINE__", "11")


def test_defines_from_the_settings():
    assert_expands("#version 450\nN TWICE(N)", "4 4 + 4", defines=(("N", "4"), ("TWICE(x)", "x + x")))


def test_faulty_definitions():
    check("""
        #version 450
        #define // error: invalid-directive "expected a macro name"
        #define 1 // error: invalid-directive "expected a macro name"
        #define F(a, a) a // error: invalid-directive "already has a parameter 'a'"
        #define G(a b) a // error: invalid-directive "expected ',' or ')'"
        #define H(...) 1 // error: invalid-directive "variable number"
        #define GL_X 1 // error: reserved-macro-name
        #undef defined // error: reserved-macro-name
        #define N 1 + 2
        #define N 1  +  2 /* the same */
        #define N 1+2 // error: macro-redefined "#undef N"
    """)


def test_faulty_uses():
    check("""
        #version 450
        #define F(a, b) a b
        #define CAT(a, b) a ## b
        #define LONE(a) ## a
        F(1) // error: macro-arguments "takes 2 arguments, not 1"
        F(1, 2, 3) // error: macro-arguments "not 3"
        CAT(+, x) // error: token-paste "pasting '+' and 'x'"
        LONE(1) // error: token-paste "a token on each side"
        F(1, 2; // error: macro-arguments "expected ')'"
    """)


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("#define A0 x x\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40)) + "A40", "2,000,000 tokens"),
        ("#define F(a) a\n" + "F(" * 300 + "1" + ")" * 300, "256 deep"),
        ("#if 1\n" * 300, "256 deep"),
        ("#if " + "(" * 300 + "1" + ")" * 300, "256 deep"),
    ],
    ids=["doubling macros", "arguments", "conditionals", "expression"],
)
def test_limits(source, limit):
    with pytest.raises(LimitExceeded, match=limit):
        expand(source)


def test_a_pinned_macro_is_not_changed_by_the_text():
    source = "#version 450\n#define A 1\n#define B 1\nA B\n#undef A\n#define A 2\nA GL_core_profile"
    pinned = (("A", "7"), ("B", None), ("GL_core_profile", None))
    assert_expands(source, "7 B 7 GL_core_profile", pinned=pinned, defines=(("B", "3"),))


def test_a_dropped_argument_is_still_judged():
    check("#version 450\n#define DROP(x)\n#define START DROP(\nDROP(START) // error: macro-arguments")
