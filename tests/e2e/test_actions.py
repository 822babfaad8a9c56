"""Each code action is applied, and must make its finding go away."""

import pytest
from lsprotocol import types

from tests.e2e.editor import ANY, in_each_editor, on_shared_servers

pytestmark = on_shared_servers

COLOR = "#version 450\nout vec4 c;\n"


async def actions(document, **context):
    cursor = document.position(document.cursor)
    found = await document.ask(
        "codeAction", range=types.Range(cursor, cursor), context=types.CodeActionContext([], **context)
    )
    return {action.title: document.edited(action.edit) for action in found}


@in_each_editor
async def test_did_you_mean_is_a_fix(editor):
    document = editor.open("a.frag", "#version 450\nout vec4 color;\nvoid main() { $0colr = vec4(1); }\n")
    assert document.text.replace("colr", "color") in (await actions(document)).values()
    assert not await actions(document, only=[types.CodeActionKind.Refactor])


@pytest.mark.parametrize(
    ("text", "added"),
    [
        (COLOR + "void main() { c.r = $0subgroupAdd(1.0); }\n", "#extension GL_KHR_shader_subgroup_arithmetic"),
        (COLOR + "void main() { int i = $0c.r; c.g = i; }\n", "int(c.r)"),
        ("#version 300 es\nout $0vec4 c;\nvoid main() { c = vec4(1); }\n", "precision "),
        (COLOR + "void main() { c.r = $01 / 2 * c.g; }\n", "1.0"),
        (COLOR + "void main() { for (int i = 0; i <= 4; i++) c[$0i] = 1.0; }\n", "i < 4"),
    ],
)
async def test_the_first_fix_mends_the_shader(editor, text, added):
    document = editor.open("a.frag", text)
    [finding] = await document.diagnostics(ANY)
    first, *_ = await document.ask("codeAction", range=finding.range, context=types.CodeActionContext([finding]))
    assert first.is_preferred
    assert added in document.edited(first.edit)
    document.replace(document.text, document.edited(first.edit))
    await document.diagnostics()


async def test_fixing_all_takes_only_safe_fixes(editor):
    document = editor.open("a.frag", COLOR + "void $0main() {\n    c.r = 1.0\n    c.g = 1.0\n}\nvec4 d = cc;\n")
    [fixed] = (await actions(document, only=[types.CodeActionKind.SourceFixAll])).values()
    assert fixed == document.text.replace("1.0\n", "1.0;\n")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text", "ways"),
    [
        ("a.frag", COLOR + "void main() {\n    c.r = $01 / 2 * c.g; // half\n}\n", 2),
        ("a.frag", COLOR + "void main() {\n    c.r = $01 / 2 * \\\n c.g;\n}\n", 2),
        ("a.frag", COLOR + "void main() { int u; c.r = $01 / 2 * c.g; } // polyshade: ignore[unused-variable]\n", 2),
        ("a.frag", "#version 300 es\nint i = $0true;", 2),
        ("a.isl", "{ [i] : i < $0n }\n", 2),
        ("a.js", "const s = glsl`#version 300 es\nint i = $0true;\n`;\n", 1),
        ("a.py", 'import islpy\nislpy.Set("{ [i] : i < $0n }")\n', 1),
    ],
)
async def test_suppress_here(editor, name, text, ways, end):
    document = editor.open(name, text.replace("\n", end), {"a.js": "javascript", "a.py": "python"}.get(name))
    await document.diagnostics(ANY)
    suppressions = [text for title, text in (await actions(document)).items() if title.startswith("Suppress")]
    assert len(suppressions) == ways
    for suppressed in suppressions:
        assert suppressed.count("\n") == suppressed.count(end)
        document.replace(document.text, suppressed)
        await document.diagnostics()
