import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.e2e.editor import ANY, in_each_editor, on_shared_servers

pytestmark = on_shared_servers

TREE = """\
domain: "[n] -> { S[i, j] : 0 <= j <= i < n }"
child:
  schedule: "[n] -> [{ S[i, j] -> [i] }, { S[i, j] -> [j] }]"
"""


def names(symbols):
    return [name for symbol in symbols for name in (symbol.name, *names(symbol.children))]


@in_each_editor
async def test_an_error_and_its_fix(editor):
    document = editor.open("a.isl", "# é😀\n[n] -> { [i] : n <= i < size }\n")
    [error] = await document.diagnostics(ANY)
    assert document.text_at(error.range) == "size"
    found = await document.ask("codeAction", range=error.range, context=types.CodeActionContext([error]))
    assert document.text.replace("[n]", "[n, size]") in [document.edited(action.edit) for action in found]


@in_each_editor
async def test_meaning_gives_a_warning_later(editor):
    pytest.importorskip("islpy")
    await editor.open("a.isl", "{ [i] : i > 5 and i < 3 }\n").diagnostics("empty-set")


@in_each_editor
async def test_hover(editor):
    assert "parameter" in (await editor.open("a.isl", "[n] -> { [i] : 0 <= i < $0n }").hover()).lower()


async def test_hover_has_a_plot(editor):
    pytest.importorskip("islpy")
    assert "data:image/svg+xml" in await editor.open("a.isl", "$0{ [i, j] : 0 <= j <= i < 4 }").hover()


async def test_outline_and_generated_loops(editor):
    pytest.importorskip("islpy")
    document = editor.open("a.st", TREE)
    assert len([name for name in names(await document.ask("documentSymbol")) if name.startswith("for")]) == 2
    assert "for (int c1 = 0; c1 <= c0; c1 += 1)" in await editor.execute("polyshade.generatedLoops", document.uri)
    with pytest.raises(JsonRpcException):
        await editor.execute("polyshade.generatedLoops", editor.open("b.frag", "").uri)


async def test_navigation_and_rename(editor):
    document = editor.open("a.isl", "[n] -> { [i] : 0 <= $0i < n; [i] : i = -1 }")
    [declaration] = await document.ask("definition")
    assert declaration.range.start.character == 10
    assert len(await document.ask("references", context=types.ReferenceContext(True))) == 2
    assert len(await document.ask("documentHighlight")) == 2
    assert document.edited(await document.ask("rename", new_name="k")) == "[n] -> { [k] : 0 <= k < n; [i] : i = -1 }"


@in_each_editor
async def test_completion(editor):
    assert "size" in await editor.open("a.isl", "[size] -> { [i] : i < s$0 }").completions()
    assert "permutable" in await editor.open("a.st", TREE + "  pe$0").completions()


async def test_structure_and_colours(editor):
    document = editor.open("a.st", TREE)
    assert await document.ask("foldingRange")
    assert (await document.ask("semanticTokens/full")).data
    [selection] = await document.ask("selectionRange", positions=[document.range_of("j <=").start])
    assert document.text_at(selection.range) == "j"
    assert selection.parent


async def test_workspace_symbols(editor):
    editor.write("a.iscc", "Triangle := { [i, j] : 0 <= j <= i < 9 };\n")
    [found] = await editor.ask(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("triangle"))
    assert found.location.uri.endswith("/a.iscc")
