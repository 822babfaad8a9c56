from tests.e2e.editor import in_each_editor, on_shared_servers

pytestmark = on_shared_servers

VERTEX = "#version 330\nout vec2 flow;\nvoid main() { gl_Position = vec4(flow = vec2(0.0), 0.0, 1.0); }\n"
FRAGMENT = "#version 330\nin vec2 flow;\nout vec2 paint;\nvoid main() { paint = flow; }\n"


@in_each_editor
async def test_an_edit_of_one_stage_updates_the_other(editor):
    editor.write("water.vert", VERTEX)
    editor.write("water.frag", FRAGMENT)
    vertex, fragment = editor.open("water.vert", VERTEX), editor.open("water.frag", FRAGMENT)
    await fragment.diagnostics()
    vertex.replace("out vec2", "vec2")
    [warning] = await fragment.diagnostics("missing-output")
    assert warning.range == fragment.range_of("flow")
    vertex.replace("vec2 flow", "out vec2 flow")
    await fragment.diagnostics()
