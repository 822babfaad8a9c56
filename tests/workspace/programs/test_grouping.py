import pytest

from polyshade.workspace.programs.stems import stem_of
from tests.workspace.programs.marked import applied, check

VERTEX = "#version 330\nout vec2 uv;\nvoid main() { gl_Position = vec4(uv = vec2(0.0), 0.0, 1.0); }\n"
FOAMY = "#version 330\nout vec2 uv; out float foam;\nvoid main() { gl_Position = vec4(uv = vec2(0), foam = 0.0, 1); }\n"


def fragment(mark=""):
    mark = f"// {mark}" if mark else ""
    return f"#version 330\nin vec2 uv;\nin float foam; {mark}\nout vec2 c;\nvoid main() {{ c = uv * foam; }}\n"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("water.vert", "water.frag"),
        ("water.vs.glsl", "water.fs.glsl"),
        ("vertex.glsl", "fragment.glsl"),
        ("waterVertex.glsl", "waterFragment.glsl"),
        ("mesh.vsh", "mesh.fsh"),
        ("1.2.depth_vs.glsl", "1.2.depth_fs.glsl"),
    ],
)
def test_files_of_one_stem_are_a_program(project, one, other):
    assert stem_of(one) == stem_of(other) != stem_of("sky.frag")
    stages = f'[[overrides]]\nfiles = ["{one}"]\nstage = "vert"\n[[overrides]]\nfiles = ["{other}"]\nstage = "frag"\n'
    check(project, f"//- polyshade.toml\n{stages}//- {one}\n{VERTEX}//- {other}\n{fragment('warning: missing-output')}")


@pytest.mark.parametrize(
    "rival",
    [
        f"//- far/away/screen.vert\n{FOAMY}",
        '//- quad.vert\n#version 330\n#include "foamy.glsl"\n//- foamy.glsl\n' + FOAMY.partition("\n")[2],
        f"//- quad.js\nconst source = `{FOAMY}`;\n",
    ],
)
def test_an_inferred_program_is_not_faulted_if_another_shader_would_fit(project, rival):
    check(project, f"//- a.vert\n{VERTEX}//- a.frag\n{fragment()}{rival}")


def test_a_stated_program_has_errors_whatever_else_would_fit(project):
    files = f"//- a.vert\n{VERTEX}//- b.frag\n{fragment('error: missing-output')}//- b.vert\n{FOAMY}"
    check(project, files, link=("a.vert", "b.frag"))
    check(project, f'//- polyshade.toml\nprograms = {{ water = ["a.vert", "b.frag"] }}\n{files}')


def test_what_cannot_be_linked_is_said(project):
    source = """
        //- polyshade.toml
        programs = [["a.vert", "gone.frag"], ["what.glsl"]]
        //- a.vert
        #version 330 // error: invalid-program "gone.frag"
        void main() { gl_Position = vec4(0.0); }
        //- what.glsl
        #version 330 // error: invalid-program "stage is not known"
        void main() {}
    """
    check(project, source)


def test_a_library_is_no_stage_and_a_slip_in_main_is_no_library(project):
    source = """
        //- light.vert
        #version 330
        uniform vec3 sun; vec3 lit() { return sun; }
        void rain() {}
        //- light.frag
        #version 330
        uniform vec4 sun; vec4 lit() { return sun; }
        //- flat.frag
        #version 330
        void mian() {} // warning: missing-main
    """
    check(project, source)


def test_stages_in_one_file_are_stated(project):
    source = """
        //- both.glsl
        #version 330
        #ifdef VERTEX
        out vec2 uv;
        out float idle; // hint: unread-output
        void main() { gl_Position = vec4(uv = vec2(0.0), idle = 0.0, 1.0); }
        #else
        in vec3 uv; // error: varying-mismatch
        in float foam; // error: missing-output
        out vec3 c;
        void main() { c = uv * foam; }
        #endif
    """
    check(project, source)


def test_an_engine_names_the_sections_of_a_program(project):
    source = """
        //- a.glsl
        @vs quad
        layout(binding = 0) uniform params { vec4 place; };
        out vec2 uv;
        void main() { gl_Position = place; uv = place.xy; }
        @end
        @fs good
        layout(binding = 0) uniform texture2D map;
        layout(binding = 0) uniform sampler smooth_;
        in vec2 uv; out vec4 c;
        void main() { c = texture(sampler2D(map, smooth_), uv); }
        @end
        @fs bad
        in vec3 uv; // error: varying-mismatch
        out vec3 c;
        void main() { c = uv; }
        @end
        @fs unused
        in vec4 uv; out vec4 c;
        void main() { c = uv; }
        @end
        @program one quad good
        @program two quad bad
    """
    check(project, source)


OPTIONAL = VERTEX.replace(
    "void main() {",
    "#ifdef FOAM\nout float foam;\n#define SET foam = 1.0;\n#else\n#define SET\n#endif\nvoid main() { SET",
)


def test_a_branch_that_is_off_may_mend_a_fault(project):
    check(project, f"//- a.vert\n{OPTIONAL}//- a.frag\n{fragment()}")
    marked = fragment('warning: missing-output "unless an #if"')
    check(project, f"//- a.vert\n{OPTIONAL}//- a.frag\n{marked}", link=("a.vert", "a.frag"))


@pytest.mark.parametrize(
    ("vertex", "link", "is_found"),
    [
        (VERTEX, ("a.vert", "a.frag"), True),
        (VERTEX, (), False),
        (VERTEX.replace("void", "#ifdef FOAM\nuniform float height;\n#endif\nvoid"), (), True),
        (OPTIONAL, ("a.vert", "a.frag"), False),
    ],
)
def test_an_input_in_a_branch_needs_an_output_in_some_branch(project, vertex, link, is_found):
    branch = f"#ifdef FOAM\nin float foam; {'// warning: missing-output' * is_found}\n#else\n#define foam 1.0\n#endif\n"
    check(project, f"//- a.vert\n{vertex}//- a.frag\n" + fragment().replace("in float foam; \n", branch), link=link)


def test_each_variant_is_linked_with_itself(project):
    settings = '//- polyshade.toml\nprograms = [["a.vert", "a.frag"]]\n[variants]\nrich = { FOAM = 1 }\npoor = {}\n'
    marked = fragment('error: missing-output "(variant poor)"')
    check(project, f"{settings}//- a.vert\n{OPTIONAL}//- a.frag\n{marked}")


def test_a_vertex_shader_with_unseen_code_may_write_anything(project):
    unseen = VERTEX.replace("out vec2", '#include "generated.glsl" // error: include-not-found\nout vec2')
    check(project, f"//- a.vert\n{unseen}//- a.frag\n{fragment()}")
    marked = fragment('warning: missing-output "not seen"')
    check(project, f"//- a.vert\n{unseen}//- a.frag\n{marked}", link=("a.vert", "a.frag"))


def test_an_output_that_a_shader_without_a_partner_reads_is_not_unread(project):
    plain = "#version 330\nin vec2 uv; out vec2 c;\nvoid main() { c = uv; }\n"
    made = check(project, f"//- a.vert\n{FOAMY}//- a.frag\n{plain}")
    assert made.found("a.vert", hints=True) == ["a.vert:2 unread-output"]
    made.write("b.frag", fragment())
    assert made.path("a.vert") in made.workspace.changed_on_disk([made.path("b.frag")])
    assert made.found("a.vert", hints=True) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_finding_shows_both_sides_and_its_fix_mends_it(project, newline):
    made = project({"a.vert": VERTEX.replace("\n", newline).encode(), "a.frag": fragment()})
    (finding,) = made.diagnostics("a.frag")
    assert made.names(note.span.file for note in finding.related) == ["a.vert"]
    mended = applied(made, finding.fixes[0].edits)["a.vert"]
    assert f"out vec2 uv;{newline}out float foam;{newline}void" in mended
    made.workspace.set_buffer(made.path("a.vert"), mended)
    assert made.found("a.frag") == []


def test_findings_follow_edits_and_files_that_come_and_go(project):
    made = project({"a.vert": FOAMY, "a.frag": fragment(), "other.frag": fragment()})
    workspace, vertex, frag = made.workspace, made.path("a.vert"), made.path("a.frag")
    workspace.set_buffer(frag, fragment())
    assert made.found("a.frag") == []
    assert frag not in workspace.set_buffer(made.path("other.frag"), "")
    assert frag in workspace.set_buffer(vertex, VERTEX)
    assert made.found("a.frag") == ["a.frag:3 missing-output"]
    made.write("lib/b.vert", FOAMY)
    assert frag in workspace.changed_on_disk([made.path("lib"), made.path("lib/b.vert")])
    assert made.found("a.frag") == []
    assert frag in workspace.set_buffer(made.path("lib/b.vert"), VERTEX)
    assert made.found("a.frag") == ["a.frag:3 missing-output"]


def test_a_finding_can_be_suppressed(project):
    made = project({"a.vert": VERTEX, "a.frag": fragment("polyshade: ignore[missing-output]")})
    assert made.found("a.frag", hints=True) == []


def test_a_buffer_that_was_never_saved_is_a_partner(project):
    made = project({"a.frag": fragment()})
    assert made.found("a.frag") == []
    assert made.path("a.frag") in made.workspace.set_buffer(made.path("a.vert"), VERTEX)
    assert made.found("a.frag") == ["a.frag:3 missing-output"]
    made.workspace.close_buffer(made.path("a.vert"))
    assert made.found("a.frag") == []
