import pytest

from polyshade.ide.records import Refused
from tests.ide.glsl.support import Project, shader


def assert_renames(source):
    """`OLD` marks the names that must change, and `old` their namesakes that must not."""
    project = Project(source.replace("OLD", "old"))
    assert project.text(project.ask("prepare_rename")) == "old"
    assert project.edited(project.ask("rename", "fresh")) == Project(source.replace("OLD", "fresh")).texts


@pytest.mark.parametrize(
    "source",
    [
        shader("float $0OLD; OLD++; { int old; old++; } // old", "uniform int old;"),
        shader("$0OLD(1); OLD(1.0);", "void OLD(int a); void OLD(int a) {} void OLD(float a) {}"),
        shader("S s; T t; s.$0OLD = t.old;", "struct S { int OLD; }; struct T { int old; };"),
        shader("$0OLD s = OLD(1);", "struct OLD { int m; }; OLD f(OLD a) { return a; }"),
        shader("$0OLD;", "uniform B { int OLD; };"),
        shader("", "int f(int OLD) { return $0OLD; } int g(int old) { return old; }"),
        shader("T; SQ($0OLD);", "uniform float OLD;\n#define T (OLD * 2.0)\n#define SQ(old) old * old"),
        shader("int $0OLD; BUMP;", "#define BUMP OLD++\nvoid f() { int OLD; BUMP; }\nvoid g() { int old; }"),
        shader("#ifdef DEBUG\nOLD; s.old;\n#endif", "uniform float $0OLD;\n#define UNUSED OLD"),
        shader("$0OLD;", "#ifndef OLD\n#define OLD 1\n#endif\n#define M (OLD + 1)"),
        shader("int old; F(old);", "#define F($0OLD) (OLD + 1)"),
        "#version 450\nvoid main() {\n  float $0OLD = 1.0;\n  float b = OLD *",
        """//- a.frag
#version 450
uniform float $0OLD;
#include "lib.glsl"
//- b.vert
#version 450
uniform float OLD;
#include "lib.glsl"
//- c.vert
#version 450
uniform float old;
//- lib.glsl
float now() { return OLD; }
""",
    ],
)
def test_rename(source):
    assert_renames(source)


@pytest.mark.parametrize(
    ("source", "name", "reason"),
    [
        (shader("$0sin(1.0);"), "b", "built in"),
        (shader("$0gl_FragCoord;"), "b", "built in"),
        (shader("$0vec2 a;"), "b", "built-in type"),
        (shader("$0__VERSION__;"), "b", "built-in macro"),
        ("#version 450\nvoid $0main() {}", "b", "entry point"),
        (shader("int $0a;"), "2b", "not a name"),
        (shader("int $0a;"), "while", "keyword"),
        (shader("int $0a;"), "vec3", "keyword"),
        (shader("int $0a;"), "gl_a", "reserved"),
        (shader("int $0a; int b;"), "b", "clash on line 4"),
        (shader("int $0a; b++;", "int b;"), "b", "'b' on line 4 of main.frag would then mean something else"),
        (shader("{ int b; a++; }", "int $0a;"), "b", "would then mean something else"),
        (shader("", "struct S { int $0a; int b; };"), "b", "clash"),
        (shader("", "void $0a(int x) {}\nvoid b() {}"), "b", "declaration on line 3"),
        (shader("", "void $0a() {}"), "mix", "built-in function"),
        (shader("int $0a;", "#define b 1"), "b", "macro defined on line 2"),
        (shader("GET(a);", "int $0a_x;\n#define GET(n) n##_x"), "b", "pastes it together"),
        (shader("", "#define BOTH(n) int n; int n##_x;\nBOTH($0a)"), "b", "pastes it into the name 'a_x'"),
        (shader("GET($0a);", "int a_x;\n#define GET(n) n##_x"), "b", "pastes"),
        (shader("", "#define F($0a) (a + b)"), "b", "already uses"),
    ],
)
def test_refusals(source, name, reason):
    with pytest.raises(Refused, match=reason):
        Project(source).ask("rename", name)


def test_a_local_may_hide_a_global_that_it_does_not_cover():
    assert len(Project(shader("int $0a; a++;", "int b;")).ask("rename", "b")) == 2


def test_a_prelude_is_not_edited():
    project = Project(shader("$0iTime;"), preludes=(("engine.glsl", "uniform float iTime;\n"),))
    with pytest.raises(Refused, match="prelude"):
        project.ask("prepare_rename")
