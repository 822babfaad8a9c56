import pytest

from polyshade.ide.document import features_for
from polyshade.ide.records import FormatOptions, Refused
from tests.workspace.programs.marked import applied, files_of

WATER = """
    //- water.vert
    #version 330
    struct Wave { float height; };
    uniform Wave wave;
    uniform Camera { mat4 view; } camera;
    out vec2 flow;
    flat out int kind;
    void main() { flow = vec2(wave.height); kind = 0; gl_Position = camera.view[0]; }
    //- water.frag
    #version 330
    struct Wave { float height; };
    uniform Wave wave;
    uniform Camera { mat4 view; } camera;
    in vec2 flow;
    out vec4 paint;
    void main() { paint = flow.xyxy * wave.height * camera.view; }
    //- sky.vert
    #version 330
    out vec2 flow;
    void main() { flow = vec2(0); gl_Position = vec4(0); }
    //- sky.frag
    #version 330
    in vec2 flow; out vec2 paint;
    void main() { paint = flow; }
"""


class Editor:
    def __init__(self, project, source):
        self.made = project(files_of(source))

    def ask(self, feature, name, text, *arguments):
        """At the start of the first such text."""
        file = self.made.path(name)
        offset = self.made.workspace.text(file).index(text)
        return getattr(features_for(self.made.workspace, file), feature)(offset, *arguments)

    def places(self, spans):
        lines = self.made.workspace.lines
        return [f"{self.made.names([span.file])[0]}:{lines(span.file).line_of(span.start) + 1}" for span in spans]

    def renamed(self, name, text, new):
        """How often each file then has the new name."""
        return {
            file: changed.count(new)
            for file, changed in applied(self.made, self.ask("rename", name, text, new)).items()
        }


def test_definition_leads_to_the_other_stage(project):
    editor = Editor(project, WATER)
    assert editor.places(editor.ask("definition", "water.frag", "flow;")) == ["water.vert:5"]
    assert editor.places(editor.ask("definition", "water.frag", "flow.")) == ["water.frag:5", "water.vert:5"]
    assert editor.places(editor.ask("definition", "water.vert", "flow;")) == ["water.frag:5"]
    assert editor.places(editor.ask("definition", "water.frag", "wave;")) == ["water.vert:3"]
    assert editor.places(editor.ask("definition", "water.frag", "wave.")) == ["water.frag:3"]


def test_references_are_those_of_the_program(project):
    editor = Editor(project, WATER)
    found = editor.ask("references", "water.vert", "flow =")
    assert editor.places(one.span for one in found) == ["water.frag:5", "water.frag:7", "water.vert:5", "water.vert:7"]


@pytest.mark.parametrize(
    ("text", "count"), [("flow", 2), ("wave;", 2), ("Wave", 2), ("height", 2), ("Camera", 1), ("view", 2)]
)
def test_rename_keeps_the_program_linking(project, text, count):
    assert Editor(project, WATER).renamed("water.frag", text, "fresh") == {"water.frag": count, "water.vert": count}


def test_rename_of_what_is_a_stage_s_own_and_refusal_from_the_other_stage(project):
    editor = Editor(project, WATER)
    assert editor.renamed("water.frag", "camera;", "eye") == {"water.frag": 2}
    with pytest.raises(Refused, match=r"water\.vert"):
        editor.ask("rename", "water.frag", "flow", "kind")


def test_locations_tie_different_names_for_navigation_only(project):
    source = """
        //- a.vert
        #version 450
        layout(location = 0) out vec2 outUv;
        void main() { outUv = vec2(gl_VertexIndex); gl_Position = vec4(0); }
        //- a.frag
        #version 450
        layout(location = 0) in vec2 inUv;
        layout(location = 0) out vec2 c;
        void main() { c = inUv; }
    """
    editor = Editor(project, source)
    assert editor.places(editor.ask("definition", "a.frag", "inUv")) == ["a.vert:2"]
    assert editor.renamed("a.frag", "inUv", "place") == {"a.frag": 2}


def test_rename_reaches_every_user_of_a_shared_vertex_shader_and_branches_that_are_off(project):
    source = """
        //- quad.vert
        #version 330
        out vec2 uv;
        void main() { uv = vec2(0); gl_Position = vec4(0); }
        //- blur.frag
        #version 330
        in vec2 uv; out vec2 c;
        void main() { c = uv; }
        //- quad.frag
        #version 330
        out vec2 c;
        #ifdef TEXTURED
        in vec2 uv;
        void main() { c = uv; }
        #else
        void main() { c = vec2(0); }
        #endif
    """
    editor = Editor(project, source)
    for start in ("blur.frag", "quad.frag", "quad.vert"):
        assert editor.renamed(start, "uv", "place") == {"blur.frag": 2, "quad.frag": 2, "quad.vert": 2}


def test_rename_reaches_strings_and_look_ups_of_the_host(project):
    source = """
        //- common.glsl
        uniform float exposure;
        //- app.js
        const vertex = `#version 300 es
        #include "common.glsl"
        out vec2 ray;
        void main() { gl_Position = vec4(ray = vec2(exposure), 0, 1); }`;
        const fragment = `#version 300 es
        in lowp vec2 ray; out lowp vec2 c;
        void main() { c = ray; }`;
        const exposure = gl.getUniformLocation(link(vertex, fragment), "exposure");
    """
    editor = Editor(project, source)
    assert editor.renamed("app.js", "ray", "beam") == {"app.js": 4}
    assert editor.renamed("common.glsl", "exposure", "gain") == {"app.js": 2, "common.glsl": 1}
    assert editor.places(editor.ask("definition", "app.js", 'exposure"')) == ["common.glsl:1"]


def test_a_look_up_that_also_serves_another_shader_keeps_its_name(project):
    shader = "#version 330\nuniform float gain; out float c;\nvoid main() { c = gain; }\n"
    editor = Editor(project, f"//- a.frag\n{shader}//- b.frag\n{shader}//- a.js\ngl.getUniformLocation(p, 'gain');")
    assert editor.renamed("a.frag", "gain", "level") == {"a.frag": 2}
    assert editor.places(one.span for one in editor.ask("references", "a.frag", "gain"))[-1] == "a.js:1"


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("flat in ", ["int kind"]),
        ("flat in int ", ["kind"]),
        ("in vec2 ", []),
        ("flat in highp int k", ["kind"]),
        ("out int ", []),
    ],
)
def test_an_input_is_completed_from_the_outputs_before(project, typed, labels):
    editor = Editor(project, WATER.replace("    out vec4 paint;\n", f"    out vec4 paint;\n    {typed}\n"))
    offered = editor.ask("completions", "water.frag", "\nvoid main").items
    assert [one.label for one in offered if "stage before" in one.detail] == labels


def test_rename_stays_within_the_sections_of_one_program(project):
    vertex = "@vs {0}_vs\nout vec2 uv;\nvoid main() {{ gl_Position = vec4(uv = vec2(0), 0, 1); }}\n@end\n"
    fragment = "@fs {0}_fs\nin vec2 uv; out vec2 c;\nvoid main() {{ c = uv; }}\n@end\n@program {0} {0}_vs {0}_fs\n"
    editor = Editor(project, "//- a.glsl\n" + "".join((vertex + fragment).format(name) for name in ("one", "two")))
    edits = editor.ask("rename", "a.glsl", "uv; out", "place")
    assert editor.places(edit.span for edit in edits) == ["a.glsl:2", "a.glsl:3", "a.glsl:6", "a.glsl:7"]
    workspace, file = editor.made.workspace, editor.made.path("a.glsl")
    features, text = features_for(workspace, file), workspace.text(file)
    for offset in range(0, len(text) + 1, 3):
        features.hover(offset), features.completions(offset), features.definition(offset)
    formatted = applied(editor.made, features.format(FormatOptions("  ", "keep"), 0, len(text))).get("a.glsl", text)
    assert "".join(formatted.split()) == "".join(text.split())
