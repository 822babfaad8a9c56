import pytest
from lsprotocol import types

from tests.e2e.editor import ANY, eventually, in_each_editor, on_shared_servers

pytestmark = on_shared_servers

INCLUDER = '#version 450\n#include "lib.glsl"\nvoid main() { float x = shade(); }\n'
HEADER = "float shade() { return 1.0; }\n"


@in_each_editor
async def test_errors_follow_edits_at_exact_columns(editor):
    document = editor.open("é x.frag", "#version 450\r\n/* \f \u2028 */\rvoid main() { /* é😀 */ int i = 1; }")
    await document.diagnostics()
    document.replace("1;", "missing;")
    [error] = await document.diagnostics(ANY)
    assert error.range == document.range_of("missing")
    assert error.range.start.line == 2
    document.replace("missing", "2")
    await document.diagnostics()


@in_each_editor
async def test_an_unsaved_header_rechecks_its_includer(editor):
    header, includer = editor.open("lib.glsl", HEADER), editor.open("a.frag", INCLUDER)
    await includer.diagnostics()
    header.replace("shade", "other")
    await includer.diagnostics(ANY)
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.documents.pop(0).id))
    await includer.diagnostics()


async def test_a_header_is_checked_as_its_unopened_includer_sees_it(editor):
    editor.write("a.vert", '#version 450\n#include "lib.glsl"\nvoid main() { f(); }\n')
    [error] = await editor.open("lib.glsl", "vec4 f() { return gl_FragCoord; }\n").diagnostics(ANY)
    assert "vertex" in error.message


async def test_an_error_in_a_closed_header_is_shown_until_its_includer_closes(editor):
    uri = editor.write("lib.glsl", "float shade() { return oops; }\n").as_uri()
    editor.open("a.frag", INCLUDER)

    async def header_has(count):
        published = editor.client.published[uri]
        return published and len(published[-1].diagnostics) == count

    await eventually(lambda: header_has(1))
    editor.close_all()
    await eventually(lambda: header_has(0))


@in_each_editor
async def test_changes_on_disk_are_noticed_without_being_told(editor):
    includer = editor.open("a.frag", INCLUDER)
    await includer.diagnostics(ANY)
    editor.write("lib.glsl", HEADER, tells=False)
    await includer.diagnostics()


async def test_changes_that_the_client_reports(editor):
    editor.write("lib.glsl", HEADER)
    includer = editor.open("a.frag", INCLUDER)
    await includer.diagnostics()
    editor.write("lib.glsl", "")
    await includer.diagnostics(ANY)


async def test_settings_are_followed_and_their_mistakes_shown(editor):
    document = editor.open("a.frag", "#version 450\nconst int n = SIZE;\n")
    await document.diagnostics(ANY)
    editor.write("polyshade.toml", "defines = { SIZE = 3 }\n", tells=False)
    await document.diagnostics()
    uri = editor.write("polyshade.toml", "defnes = { SIZE = 3 }\n").as_uri()

    async def told():
        return any("defines" in one.message for sent in editor.client.published[uri] for one in sent.diagnostics)

    await eventually(told)


async def test_each_root_has_its_own_settings(editor, tmp_path_factory):
    second = tmp_path_factory.mktemp("second")
    editor.write(second / "polyshade.toml", "defines = { SIZE = 3 }\n")
    editor.write(second / "closed.frag", "float elsewhere() { return 1.0; }\n")
    folders = [types.WorkspaceFolder(second.as_uri(), "second")]
    for added, removed in ((folders, []), ([], folders)):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        assert len(await editor.ask(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("elsewhere"))) == len(added)
    await editor.open("a.frag", "#version 450\nconst int n = SIZE;\n").diagnostics(ANY)
    await editor.open(str(second / "a.frag"), "#version 450\nconst int n = SIZE;\n").diagnostics()


async def test_untitled_buffers(editor):
    await editor.open("untitled:Untitled-1", "#version 450\nint i = true;\n").diagnostics(ANY)
    await editor.open("untitled:Untitled-2", "{ [i] : i < n }", "isl").diagnostics(ANY)


async def test_a_proof_stays_in_place_while_typing(editor):
    text = "#version 450\nout vec4 c;\nvoid main() {\nfloat w[8];\n"
    text += "for (int i = 0; i <= 8; i++) w[i] = 1.0;\nc.r = w[0];\n}"
    document = editor.open("a.frag", text)
    await document.diagnostics("index-out-of-bounds")
    editor.client.published[document.uri].clear()
    for _ in range(3):
        document.replace("void main", "\nvoid main")
        [warning] = await document.diagnostics("index-out-of-bounds")
        assert warning.range.start.line == document.range_of("for (").start.line
    assert all(one.diagnostics for one in editor.client.published[document.uri])
    document.replace("<=", "<")
    await document.diagnostics()


@pytest.mark.parametrize(
    ("name", "text"), [("a.frag", "#version 450\nint i = oops;\n"), ("a.isl", "{ [i] : i < oops }")]
)
async def test_a_byte_order_mark_that_the_client_sends_changes_nothing(editor, name, text):
    document = editor.open(name, "\ufeff" + text)
    [error] = await document.diagnostics(ANY)
    assert document.text_at(error.range) == "oops"
