"""GLSL and isl inside other languages, at the host's own columns."""

import pytest
from lsprotocol import types

from tests.e2e.editor import ANY, in_each_editor, on_shared_servers

BODY = "#version 300 es\nuniform int size;\nint f() { /* é😀 */ return $0size + true; }\n"
HOSTS = [
    ("a.js", "javascript", "let é = 1;\nconst s = glsl`" + BODY + "${extra}`;\n"),
    ("a.ts", "typescript", "const s: string = /* glsl */ `" + BODY + "`;\n"),
    ("a.html", "html", '<p>é</p>\n<script type="x-shader/x-vertex">' + BODY + "</script>\n"),
    ("a.py", "python", 'é = 1\ns = """' + BODY + '"""\n'),
    ("a.cpp", "cpp", "auto s =\n" + "".join(f'    "{line}\\n"\n' for line in BODY.splitlines()) + ";\n"),
]


@on_shared_servers
@in_each_editor
@pytest.mark.parametrize(("name", "language", "text"), HOSTS, ids=[name for name, *_ in HOSTS])
async def test_glsl_in_a_host(editor, name, language, text):
    document = editor.open(name, text, language)
    [error] = await document.diagnostics(ANY)
    assert "+" in document.text_at(error.range)
    assert document.text_at((await document.ask("hover")).range) == "size"
    assert "size" in await document.completions()
    [declaration] = await document.ask("definition")
    assert declaration.range == document.range_of("size")
    assert document.edited(await document.ask("rename", new_name="count")) == document.text.replace("size", "count")
    [shader] = await document.ask("documentSymbol")
    assert [document.text_at(one.selection_range) for one in shader.children] == ["size", "f"]

    outside = types.Position(0, 1)
    assert await document.ask("hover", position=outside) is None
    assert not (await document.ask("completion", position=outside)).items
    assert await document.ask("semanticTokens/full") is None
    assert await document.ask("formatting", options=types.FormattingOptions(4, True)) is None


@on_shared_servers
@in_each_editor
async def test_isl_in_python_strings(editor):
    document = editor.open("a.py", 'import islpy as isl\né = isl.Set("[n] -> { [i] :\\t" "$0n < i < m }")\n', "python")
    [error] = await document.diagnostics(ANY)
    assert document.text_at(error.range) == "m"
    assert document.text_at((await document.ask("hover")).range) == "n"
    assert document.edited(await document.ask("rename", new_name="k")) == document.text.replace("n", "k")


@on_shared_servers
@pytest.mark.parametrize(("name", "language"), [("notes.md", "markdown"), ("a.cs", "csharp"), ("a.py", "python")])
async def test_other_files_are_left_alone(editor, name, language):
    document = editor.open(name, "using System;\nclass $0A {}\n", language)
    assert not (await document.ask("diagnostic")).items
    assert await document.ask("completion") is None


def test_formatting_is_registered_for_our_languages_only(wire):
    capabilities = {"textDocument": {"formatting": {"dynamicRegistration": True}}}
    server = wire().start(capabilities=capabilities, initializationOptions={"ownLanguages": ["glsl"]})
    assert "documentFormattingProvider" not in server.capabilities
    assert server.capabilities["documentRangeFormattingProvider"]
    [row] = server.until(lambda one: one.get("method") == "client/registerCapability")["params"]["registrations"]
    assert row["method"] == "textDocument/formatting"
    assert row["registerOptions"] == {"documentSelector": [{"language": "glsl"}]}
