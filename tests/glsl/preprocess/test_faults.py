"""Each compile-time error of the preprocessor, beside a neighbour that is in order."""

import pytest

from polyshade.glsl.dialect import Config, Version
from polyshade.glsl.preprocess import IncludeError, IncludeTooLarge, driver, preprocess
from polyshade.source.limits import LimitExceeded
from tests.glsl.preprocess.support import assert_expands, check, expand

LONG = "a" * 1025
FAULTS = [
    # The version and target, a faulty text, the code and message of its error, and a text without one.
    ("450", "#if defined()", "invalid-directive", "a macro name after 'defined'", "#if defined(A)"),
    ("450", "#if defined(A", "invalid-directive", "expected ')' after 'defined(A'", "#if defined A"),
    ("450", "#if 1 + *", "invalid-directive", "expected an integer or a macro name", "#if 1 + -1"),
    ("450", "#if 4294967296", "invalid-directive", "32 bits", "#if 4294967295"),
    ("450", "#ifdef 1", "invalid-directive", "a macro name after '#ifdef'", "#ifdef A1"),
    ("450", "#define F(a) a\n#if F(1, 2)", "macro-arguments", "not 2", "#define F(a) a\n#if F(1)"),
    ("300 es", "#define D defined(A)\n#if D", "invalid-directive", "cannot come from a macro", "#if defined(A)"),
    ("450", "#undef 1", "invalid-directive", "a macro name after '#undef'", "#undef A"),
    ("300 es", "#undef __LINE__", "reserved-macro-name", "predefined", "#undef __LINES__"),
    ("450", "#define F(1)", "invalid-directive", "a parameter name, not '1'", "#define F (1)"),
    ("450", "#define F(a", "invalid-directive", "and then ')'", "#define F(a)"),
    ("450", f"#define A {LONG}", "token-too-long", "1025 characters", f"#define A {LONG[1:]}"),
    ("450", f"int {LONG};", "token-too-long", "1025 characters", f"int {LONG[1:]};"),
    ("300 es", "#define A b ## c\nA", "token-paste", "has no '##'", "#define A b c"),
    ("300 es webgl2", "#define A b ## c\nA", "token-paste", "lacks", "#define A b ## c"),
    ("120", "#define A b ## c\nA", "token-paste", "lacks", "#define A b ## c"),
    ("300 es", "#define F(a) #a\nF(1)", "invalid-directive", "no '#' operator", "#define F(a) a"),
    ("450", "#define F(a) #b\nF(1)", "invalid-directive", "a parameter's name after '#'", "#define F(a) #a"),
    ("450", "#define A #undef B\nA", "invalid-character", "cannot make a directive", "#define A #undef B"),
    ("450", "#define A $\nA", "invalid-character", "'$'", '#define A "$"\nA'),
    ("450", "a \\ b", "invalid-character", "not even a space", "a \\\nb"),
    ("450", 'a "b', "invalid-character", "no closing", 'a "b"'),
    ("450", "a \udce9", "invalid-character", "the byte 0xE9", "// \udce9"),
    ("450", "#line", "invalid-directive", "a line number", "#line 1"),
    ("450", "#define F(a) a\n#line F(", "macro-arguments", "expected ')'", "#define F(a) a\n#line F(1)"),
    ("300 es", "#line A", "invalid-directive", "'A' is no macro", "#define A 1\n#line A"),
    ("450", '#line 1 "a"', "invalid-directive", "cpp_style_line_directive", "#line 1 2"),
    ("450 vulkan", '#line 1 "a" 2', "invalid-directive", "unexpected '2'", '#line 1 "a"'),
    ("450", "#extension : enable", "invalid-directive", "an extension's name", "#extension all : warn"),
    ("450", "#extension all : warn x", "invalid-directive", "'x'", "#extension GL_EXT_multiview : disable"),
    ("300 es webgl2", "a\n#extension all : warn", "invalid-directive", "move it up", "#extension all : warn\na"),
    (
        "100 webgl1",
        "#extension GL_EXT_multiview : require",
        "unsupported-extension",
        "WebGL 1",
        "#extension a : disable",
    ),
    ("300 es", "#pragma STDGL invariant (all)", "invalid-directive", "vertex shader", "#pragma STDGL"),
]


@pytest.mark.parametrize(("version", "bad", "code", "message", "good"), FAULTS, ids=[row[1][:30] for row in FAULTS])
def test_a_fault_and_its_neighbour(version, bad, code, message, good):
    number, _, last = version.rpartition(" ")
    version, target = (number, last) if last.startswith(("webgl", "vulkan")) else (version, "opengl")

    def found(text):
        closing = "\n#endif" * text.count("#if")
        return expand(f"#version {version}\n{text}{closing}\n", target=target).diagnostics

    assert [(one.code, one.severity, message in one.message) for one in found(bad)] == [(code, "error", True)]
    assert found(good) == []


@pytest.mark.parametrize(
    ("line", "target", "message"),
    [
        ("450 core x", "opengl", "unexpected 'x'"),
        ("450 fast", "opengl", "not a profile"),
        ("450 es", "opengl", "no GLSL ES 450"),
        ("310 es", "webgl2", "WebGL 2 takes only"),
        ("450 compatibility", "vulkan", "no compatibility profile"),
        ("150", "opengl-spirv", "'#version 330' or later"),
        ("310 es", "opengl-spirv", "the core profile"),
    ],
)
def test_versions_that_do_not_fit(line, target, message):
    [found] = expand(f"#version {line}", target=target).diagnostics
    assert message in found.message


def test_spir_v_for_opengl_has_its_macro():
    assert_expands("#version 450\nGL_SPIRV VULKAN", "100 VULKAN", target="opengl-spirv")


def test_what_only_some_contexts_refuse_is_a_warning():
    check(f"#version 100\nint {'a' * 257}; // warning: token-too-long", target="webgl1")
    check("#version 100\n#extension GL_EXT_multiview : enable // warning: unsupported-extension", target="webgl1")
    [found] = expand("#version 450\n#extension GL_EXT_ray_query9 : enable").diagnostics
    assert "not checked" in found.message


def test_unseen_text_may_decide_a_condition():
    source = (
        "#if HAS(x)\n#endif\n#ifndef NEW\n#define in varying\n#define A 1\n#endif\n#define A 2\n#include PATH\nin A"
    )
    assert_expands(source, "in 2", version=Version(330, "core"), partial=True)
    assert_expands("#version 330\n#ifndef NEW\n#version 450\n#endif", "", partial=True)


def test_a_define_that_is_none_is_ignored():
    assert_expands("#version 450\nA", "A", defines=(("A(", "1"),), pinned=(("1", "2"),))


@pytest.mark.parametrize("error", [IncludeError, IncludeTooLarge])
def test_a_header_that_cannot_be_read(error):
    def resolve(name, including_file, angled):
        raise error("the reason")

    try:
        [found] = preprocess("main.glsl", '#version 450\n#include "a.h"', Config(), resolve).diagnostics
    except LimitExceeded as excess:
        found = excess.diagnostic
    assert (found.code, found.message) == (
        "limit-exceeded" if error is IncludeTooLarge else "include-not-found",
        "the reason",
    )


@pytest.mark.parametrize(
    ("limit", "message"), [("_MOST_INCLUDES", "more than 3 times"), ("_MOST_CHARACTERS", "larger")]
)
def test_limits_on_included_text(limit, message, monkeypatch):
    monkeypatch.setattr(driver, limit, 3)
    with pytest.raises(LimitExceeded, match=message):
        expand('#include "a.h"\n' * 5, {"a.h": "x"})


@pytest.mark.parametrize("body", ["{0} {0}", "{0}() {0}()", "PASS({0}) {0} PASS((x)) {0}"])
def test_macros_that_double_are_refused_early(body):
    head = "#define A{}() " if "()" in body else "#define A{} "
    lines = [head.format(level + 1) + body.format(f"A{level}") for level in range(60)]
    with pytest.raises(LimitExceeded, match="tokens"):
        expand("\n".join(["#define PASS(a) a ## 1", head.format(0) + "x", *lines, "A60()"]))


def test_many_tokens_from_macros_that_name_themselves_are_in_order():
    lines = [f"#define A{level + 1} A{level} A{level}" for level in range(14)]
    assert expand("\n".join(["#define A0 A14", *lines, "A14"])).text.split() == ["A14"] * 2**14
