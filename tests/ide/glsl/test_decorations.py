from polyshade.ide.records import FormatOptions
from tests.ide.glsl.support import Project, shader


def test_semantic_tokens():
    declarations = "#define SQ(x) x * x\nstruct S { float m; };\nuniform S u;\n#if 0\nint off;\n#endif"
    project = Project(shader("float a; /* u */ a = sin(SQ(u.m));", declarations))
    tokens = project.features.semantic_tokens(0, 1000)
    assert [" ".join([project.text(span).strip(), type, *modifiers]) for span, type, modifiers in tokens] == [
        "SQ macro declaration",
        "S struct declaration",
        "m property declaration",
        "S struct",
        "u variable declaration readonly",
        "int off; comment inactive",
        "main function declaration",
        "a variable declaration",
        "a variable modification",
        "sin function defaultLibrary",
        "SQ macro",
        "u variable readonly",
        "m property",
    ]


def test_semantic_tokens_of_a_range():
    project = Project(shader("int a;\n$0int b;"))
    tokens = project.features.semantic_tokens(project.offset, project.offset + 6)
    assert [project.text(token.span) for token in tokens] == ["b"]


def hinted(source):
    project = Project(source)
    hints = project.features.inlay_hints(0, len(source))
    return project.edited([(hint.span, f"<{hint.label}>") for hint in hints])["main.frag"]


def test_parameter_hints():
    declarations = "#define HALF 0.5\n#define CALL f(1.0, 1.0, r)\nvoid f(float gain, float bias, out float sum);"
    text = hinted(shader("float r, bias; f((1.0 + r) * HALF, bias, r); f(HALF, -r, r); CALL; sin(1.0);", declarations))
    assert (
        "f(<gain:>(1.0 + r) * HALF, bias, <out sum:>r); f(<gain:>HALF, <bias:>-r, <out sum:>r); CALL; sin(1.0)" in text
    )
    assert "CALL f(1.0, 1.0, r)" in text


def test_loop_hints():
    assert "i += 2)<4" in hinted(shader("for (int i = 0; i < 8; i += 2) {}"))


def test_format():
    project = Project("void main(){\nint a=1;\n}\n")
    edits = project.features.format(FormatOptions(indent="\t"), 0, len(project.texts["main.frag"]))
    assert project.edited(edits)["main.frag"] == "void main() {\n\tint a = 1;\n}\n"
