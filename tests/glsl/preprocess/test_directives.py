import pytest

from polyshade.glsl.dialect import Version
from tests.glsl.preprocess.support import assert_expands, check, expand, tokens


@pytest.mark.parametrize(
    "condition",
    [
        "1 + 2 * 3 == 7",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "(1 << 4 | 3) == 19 && (6 & 3 ^ 1) == 3",
        "~0 == -1 && !0 && !!5 == 1",
        "0x10 == 020 && 16u == 16",
        "2147483647 + 1 < 0",
        "1 || 1 / 0",
        "1 << 32 == 0 && 8 >> -1 == 0 && -8 >> 40 == -1",
        "(-2147483647 - 1) / -1 == 0",
        "defined N && defined(N) && !defined M",
        "N == 4 && TWICE(N) == 8",
        "M == 0",
    ],
)
def test_true_conditions(condition):
    head = "#version 450\n#define N 4\n#define TWICE(x) (2 * x)\n"
    assert_expands(f"{head}#if {condition}\na\n#endif\n#if !({condition})\nb\n#endif", "a")


def test_one_branch_is_taken():
    assert_expands("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif\n# ifndef X\ne\n  #  endif\n#\n", "b e")


def test_inactive_text_is_not_judged():
    source = "#version 450\n#if 0\n#bogus\n#error no\n#if (\n$ it's\n#else\n#endif\n#endif\nint a;"
    assert_expands(source, "int a;")
    [span] = expand(source).inactive
    assert source[span.start : span.end] == "#bogus\n#error no\n#if (\n$ it's\n#else\n#endif\n"


def test_faulty_conditionals():
    check("""
        #version 450
        #endif // error: unbalanced-conditional "no '#if'"
        #if 1.5 // error: invalid-directive "only with integers"
        #elif 1 / 0 // error: invalid-directive "divides by zero"
        #elif (1 // error: invalid-directive "expected ')'"
        #elif // error: invalid-directive "expected an integer expression"
        #else
        #else // error: unbalanced-conditional "cannot follow '#else'"
        #endif junk // error: invalid-directive "unexpected 'junk'"
        #ifdef A // error: unbalanced-conditional "no '#endif'"
    """)


def test_es_has_no_default_for_an_undefined_name():
    check("""
        #version 300 es
        #if defined(LEVEL) && LEVEL > 1
        #elif LEVEL > 0 // error: undefined-macro "'LEVEL'"
        #endif
    """)


def test_an_error_line_counts_unless_an_includer_could_avoid_it():
    check('#version 450\n#ifndef N\n#error give N // error: error-directive "give N"\n#endif')
    check("#ifndef N\n#error give N\n#endif")


def test_a_misspelt_directive_has_a_fix():
    [found] = check("#version 450\n#defin N 1 // error: invalid-directive \"did you mean '#define'\"").diagnostics
    assert found.fixes[0].edits[0].text == "define"


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("#version 100", Version(100, "es")),
        ("\ufeff#version 310 es", Version(310, "es")),
        ("/* a */ // b\n  # version 120 // c", Version(120, "compatibility")),
        ("#version /* a */ 450 compatibility", Version(450, "compatibility")),
    ],
)
def test_versions(line, version):
    assert check(line).version == version


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("#version 300", "opengl", "write '#version 300 es'"),
        ("#version 451", "opengl", "no GLSL version 451"),
        ("#version 120 core", "opengl", "takes no profile"),
        ("#version", "opengl", "expected a version number"),
        ("int a;\n#version 450", "opengl", "must come before"),
        ("// a\n#version 300 es", "opengl", "very first line"),
        ("#version 450\n#version 450", "opengl", "only one"),
        ("#version 300 es", "webgl1", "WebGL 1 takes only"),
        ("#version 120", "vulkan", "Vulkan needs at least"),
    ],
)
def test_faulty_versions(source, target, message):
    check(f'{source} // error: invalid-version "{message}"', target=target)


def test_extensions_hold_from_their_line_on():
    name = "GL_EXT_control_flow_attributes"
    expansion = check(f"#version 450\na\n#extension {name} : enable\nb\n#extension all : disable\nc")
    changes = [(tokens(expansion.text[offset:])[0], name in enabled) for offset, enabled in expansion.extension_changes]
    assert changes == [("a", False), ("b", True), ("c", False)]


def test_faulty_extensions():
    expansion = check("""
        #version 450
        #extension GL_EXT_multiview // error: invalid-directive "expected ':'"
        #extension all : enable // error: invalid-directive "'warn' or 'disable'"
        #extension GL_EXT_multivew : require // warning: unknown-extension "did you mean 'GL_EXT_multiview'"
    """)
    assert expansion.open_world


def test_pragmas_are_kept_and_not_expanded():
    expansion = check("#version 450\n#define off on\n#pragma optimize(off)\n")
    assert [pragma.text for pragma in expansion.pragmas] == ["optimize(off)"]


def test_characters_and_comments():
    check("""
        #version 330
        // caf\u00e9 $ @ \U0001f600
        int a = 1 \u2212 2; // error: invalid-character "U+2212 (minus sign)"
        int $b; // error: invalid-character "'$'"
        int c; # define D // error: invalid-character "beginning of a line"
        /* never closed // error: unterminated-comment
    """)


def test_continued_lines_need_a_version_that_has_them():
    [found] = expand("#version 330\n#define A 1 \\\n + \\\n 2\n").diagnostics
    assert found.code == "line-continuation"
    assert_expands("#version 330\n#extension GL_ARB_shading_language_420pack : enable\n#define A \\\n1\nA", "1")
    assert_expands("#version 330\n// a comment ends here \\\nint a;", "int a;")


@pytest.mark.parametrize("source", ["/\\\n/ a", "/\u00d7 a \u00d7/", "'\"' // a \""])
def test_mending_characters_leaves_no_comment_for_the_parser(source):
    expansion = expand(f"#version 120\n{source}")
    assert expansion.diagnostics
    assert "//" not in expansion.text and "/*" not in expansion.text
