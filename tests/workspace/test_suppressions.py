import pytest

HALF = "gl_FragDepth = 1 / 2 * gl_FragCoord.z;"
IGNORE = "// polyshade: ignore[integer-division]"


def shader(body):
    return f"#version 450\nvoid main() {{\n{body}\n}}\n"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (shader(f"{HALF} {IGNORE} on purpose\n{HALF}"), ["4 integer-division"]),
        (shader(f"{IGNORE}\n// why\n\n{HALF}\n{HALF}"), ["7 integer-division"]),
        (shader(f"/* polyshade: ignore[integer-division] */ {HALF}"), []),
        (shader(f"float x; {HALF} // polyshade: ignore[unused-variable, integer-division]"), []),
        (shader(f"{HALF}\n{HALF}\n// polyshade: ignore-file[integer-division]"), []),
        (f"// A title.\n{IGNORE}\n" + shader(f"{HALF}\n{HALF}"), []),
        (shader("int x = 0.5; // polyshade: ignore[type-mismatch]"), []),
        (shader(f"discard; {IGNORE}"), ["3 unused-suppression"]),
        (shader(f"discard; {IGNORE[:-1]}, unused-suppression]"), []),
        (shader(f"#if 0\n{HALF} {IGNORE}\n#endif"), []),
        (shader(f"wrong; {HALF} {IGNORE}"), ["3 unknown-name"]),
        (shader(f"{HALF} // polyshade: ignore"), ["3 integer-division", "3 invalid-suppression"]),
        (shader("discard; // polyshade: ignore[nonsense]"), ["3 invalid-suppression"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_suppressions(project, text, found, line_end):
    files = project({"a.frag": text.replace("\n", line_end).encode()})
    assert files.found("a.frag", hints=True) == [f"a.frag:{line}" for line in found]


def test_one_for_a_rule_that_is_off_is_not_unused(project):
    assert project({"a.frag": shader(f"discard; {IGNORE}")}, ignore=("integer-division",)).diagnostics("a.frag") == []


@pytest.mark.parametrize(
    ("body", "fixed"),
    [
        (f"discard;  {IGNORE} why", "discard;"),
        (f"    {IGNORE}\ndiscard;", "discard;"),
        (f"{HALF} {IGNORE[:-1]}, unused-variable]", f"{HALF} {IGNORE}"),
        (f"{HALF} // polyshade: ignore[unused-variable, integer-division]", f"{HALF} {IGNORE}"),
    ],
)
def test_the_fix_removes_what_is_unused(project, body, fixed):
    text = shader(body)
    (found,) = project({"a.frag": text}).diagnostics("a.frag")
    (edit,) = found.fixes[0].edits
    assert text[: edit.span.start] + edit.text + text[edit.span.end :] == shader(fixed)


def test_in_a_header(project):
    header = f"void f() {{ {HALF} }} {IGNORE}\nvoid g() {{}} {IGNORE}\n"
    files = project({"a.frag": '#version 450\n#include "a.glsl"\nvoid main() {}\n', "a.glsl": header})
    assert files.found("a.frag", hints=True) == []
    assert files.found("a.glsl", hints=True) == ["a.glsl:2 unused-suppression"]


def test_in_isl(project):
    text = "[n, m] -> { [i] : 0 <= i < n }"
    files = project({"a.isl": text, "b.isl": text + " # polyshade: ignore[unused-parameter]"})
    assert "a.isl:1 unused-parameter" in files.found("a.isl", hints=True)
    assert "b.isl:1 unused-parameter" not in files.found("b.isl", hints=True)


def test_in_a_host(project):
    text = (
        "const a = glsl`\nint x = 0.5; // polyshade: ignore[type-mismatch]\nint y = 0.5;\n`; \n// polyshade: ignore\n"
    )
    assert project({"a.js": text}).found("a.js", hints=True) == ["a.js:3 type-mismatch"]
