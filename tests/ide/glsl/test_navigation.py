import pytest

from tests.ide.glsl.support import Project, shader

SHARED = """//- a.frag
#version 450
#include "lib.glsl"
void main() { tint(1.0); tint(vec2(1.0)); }
//- b.vert
#version 450
#include "lib.glsl"
float twice() { return tint(2.0) + tint(3.0); }
//- c.frag
#version 450
float tint(float x) { return x; }
//- lib.glsl
float base() { return 1.0; }
float tint(float x) { return x * base(); }
vec2 tint(vec2 x) { return x; }
"""


def places(source, feature):
    project = Project(source)
    return [project.place(span) for span in project.ask(feature)]


def roles(source, feature="references"):
    project = Project(source)
    return [f"{span.file}:{project.line(span)} {role}" for span, role in project.ask(feature)]


@pytest.mark.parametrize(
    ("source", "place"),
    [
        (shader("float a;\n{ int a;\n$0a; }"), "main.frag:5:a"),
        (shader("float a;\n{ int a; }\na$0;"), "main.frag:4:a"),
        (shader("$0f();", "void f();") + "void f() {}", "main.frag:6:f"),
        (shader("S s; s.$0m;", "struct S {\nint m; };"), "main.frag:3:m"),
        (shader("$0m;", "uniform B {\nint m; };"), "main.frag:3:m"),
        (shader("$0N;", "#define N 1"), "main.frag:2:N"),
        (shader("", "#define F(x) (1 +\\\n $0x)"), "main.frag:2:x"),
        (shader("$0t;", "#define DECLARE uniform float t;\nDECLARE"), "main.frag:2:t"),
        (shader("$0t;", "#define DECLARE(n) uniform float n;\nDECLARE(t)"), "main.frag:3:t"),
        (shader("$0f(true, 1 +);", "void f() {}"), "main.frag:2:f"),
        (SHARED.replace("tint(vec2(1", "$0tint(vec2(1"), "lib.glsl:3:tint"),
        (SHARED.replace('"lib', '"l$0ib', 1), "lib.glsl:1:"),
    ],
)
def test_definition(source, place):
    assert places(source, "definition") == [place]


def test_built_ins_have_no_definition():
    assert places(shader("$0sin(1.0);"), "definition") == []


def test_type_definition():
    assert places(shader("S all[2];\n$0all;", "struct S { int m; };"), "type_definition") == ["main.frag:2:S"]
    assert places(shader("$0f();", "struct S { int m; }; S f();"), "type_definition") == ["main.frag:2:S"]


def test_highlights_tell_reads_from_writes():
    source = shader("vec2 $0a;\na.x = 1.0;\nfloat b = a.y;\nf(a);\n{ int a; }", "void f(out vec2 a) {}")
    found = roles(source, "highlights")
    assert found == ["main.frag:4 declaration", "main.frag:5 write", "main.frag:6 read", "main.frag:7 write"]


def test_a_parameter_is_one_thing_in_header_and_body():
    assert roles("#version 450\nint f(int $0x) {\nreturn x; }") == ["main.frag:2 declaration", "main.frag:3 read"]


def test_references_reach_other_includers_but_not_namesakes():
    source = SHARED.replace("tint(1.0)", "$0tint(1.0)")
    assert roles(source) == ["a.frag:3 read", "b.vert:3 read", "b.vert:3 read", "lib.glsl:2 declaration"]
    assert roles(source, "highlights") == ["a.frag:3 read"]


def test_references_to_a_macro():
    source = shader("N;\n#if 0\nN;\n#endif\n// N", "#define $0N 1\n#ifdef N\n#endif\n#define M N")
    assert roles(source) == ["main.frag:2 declaration", *[f"main.frag:{line} read" for line in (3, 5, 7, 9)]]


def test_call_hierarchy():
    project = Project(SHARED.replace("float tint(float x) { return x *", "float $0tint(float x) { return x *"))
    assert project.ask("function_at").detail == "float tint(float x)"
    callers = {calls.function.name: [project.place(site) for site in calls.sites] for calls in project.ask("callers")}
    assert callers == {"main": ["a.frag:3:tint"], "twice": ["b.vert:3:tint", "b.vert:3:tint"]}
    assert [project.place(calls.function.name_span) for calls in project.ask("callees")] == ["lib.glsl:1:base"]


def test_links():
    project = Project(SHARED)
    assert [(project.text(span), file) for span, file in project.features.links()] == [("lib.glsl", "lib.glsl")]


def test_selections_grow():
    project = Project(shader("float a = 2.0 * (1.0 + $0sin(3.0));"))
    assert [project.text(span) for span in project.ask("selections")][:7] == [
        "sin",
        "sin(3.0)",
        "1.0 + sin(3.0)",
        "(1.0 + sin(3.0))",
        "2.0 * (1.0 + sin(3.0))",
        "a = 2.0 * (1.0 + sin(3.0))",
        "float a = 2.0 * (1.0 + sin(3.0));",
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_folds(line_end):
    source = """// one
// two
#include "a.glsl"
#include "b.glsl"
#ifdef A
void main() {
#else
void main() { // {
#endif
    /* three
       four */
    if (true) { }
}
"""
    project = Project(source.replace("\n", line_end))
    folds = [
        (project.line(span), project.line(span._replace(start=span.end)), kind)
        for span, kind in project.features.folds()
    ]
    assert folds == [
        (1, 2, "comment"),
        (3, 4, "imports"),
        (5, 6, "region"),
        (7, 8, "region"),
        (8, 12, None),
        (10, 11, "comment"),
    ]
