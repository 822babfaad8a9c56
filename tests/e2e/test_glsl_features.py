import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.e2e.editor import ANY, in_each_editor, on_shared_servers

pytestmark = on_shared_servers

HEADER = """\
struct Light { vec3 color; };
/// How bright a light is.
float power(Light light, float scale) { return light.color.r * scale; }
"""
SHADER = """\
#version 450
#include "light.glsl"
layout(location = 0) out vec4 color;
void main() {
    Light sun = Light(vec3(1.0));
    for (int i = 0; i < 4; i++) {
        /* é😀 */ color.r += power(sun, 2.0);
    }
#if 0
    never
    here
#endif
}
"""


def shader(editor, before="void"):
    editor.write("light.glsl", HEADER)
    return editor.open("a.frag", SHADER.replace(before, "$0" + before, 1))


@in_each_editor
async def test_hover(editor):
    document = shader(editor, "power")
    found = await document.ask("hover")
    assert "How bright a light is" in found.contents.value
    assert document.text_at(found.range) == "power"


async def test_hover_on_a_loop(editor):
    shown = await shader(editor, "for").hover()
    assert "Trips: 4" in shown
    assert "Index: `i` from `0` while `< 4`, in steps of 1" in shown


@in_each_editor
async def test_outline_nests_loops_in_functions(editor):
    main = (await shader(editor).ask("documentSymbol"))[-1]
    assert main.name.startswith("main")
    [loop] = [child for child in main.children if child.name.startswith("for")]
    assert "4" in loop.detail


async def test_definitions_cross_includes(editor):
    [function] = await shader(editor, "power").ask("definition")
    assert (function.uri, function.range.start.line) == ((editor.root / "light.glsl").as_uri(), 2)
    editor.close_all()
    [struct] = await shader(editor, "sun, ").ask("typeDefinition")
    assert (struct.uri, struct.range.start.line) == (function.uri, 0)


async def test_references_and_highlights(editor):
    document = shader(editor, "color.r")
    for with_declaration, lines in ((True, [2, 6]), (False, [6])):
        found = await document.ask("references", context=types.ReferenceContext(with_declaration))
        assert [one.range.start.line for one in found] == lines
    assert [one.kind for one in await document.ask("documentHighlight")][-1] == types.DocumentHighlightKind.Write


@in_each_editor
async def test_rename_reaches_files_that_are_not_open(editor):
    other = editor.write("b.frag", SHADER)
    document = shader(editor, "power")
    assert document.text_at(await document.ask("prepareRename")) == "power"
    edit = await document.ask("rename", new_name="strength")
    assert document.edited(edit) == SHADER.replace("power", "strength")
    uris = set(edit.changes or [one.text_document.uri for one in edit.document_changes])
    assert uris == {document.uri, other.as_uri(), (editor.root / "light.glsl").as_uri()}


async def test_a_refused_rename_says_why(editor):
    document = editor.open("a.vert", "#version 450\nvoid main() { $0gl_Position = vec4(0); }\n")
    with pytest.raises(JsonRpcException, match=r"built.in"):
        await document.ask("rename", new_name="p")


async def test_call_hierarchy(editor):
    document = shader(editor, "power")
    [power] = await document.ask("prepareCallHierarchy")
    [call] = await editor.ask(types.CALL_HIERARCHY_INCOMING_CALLS, types.CallHierarchyIncomingCallsParams(power))
    assert call.from_.name.startswith("main")
    assert [document.text_at(site) for site in call.from_ranges] == ["power"]
    [back] = await editor.ask(types.CALL_HIERARCHY_OUTGOING_CALLS, types.CallHierarchyOutgoingCallsParams(call.from_))
    assert back.to.name == power.name


async def test_workspace_symbols(editor):
    editor.write("deep/light.glsl", HEADER)
    [found] = await editor.ask(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("pwr"))
    assert found.name.startswith("power")
    assert found.location.uri.endswith("/deep/light.glsl")
    editor.write("deep/light.glsl", '#include "types.glsl"\nColor powder(Unseen light) { return light.color; }\n')
    [found] = await editor.ask(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("pwr"))
    assert (found.name, found.location.range.start.line) == ("powder", 1)


async def test_links_folds_and_selections(editor):
    document = shader(editor, "sun, ")
    [link] = await document.ask("documentLink")
    assert link.target == (editor.root / "light.glsl").as_uri()
    assert {(3, 11), (5, 6)} <= {(fold.start_line, fold.end_line) for fold in await document.ask("foldingRange")}
    [selection] = await document.ask("selectionRange", positions=[document.position(document.cursor)])
    assert document.text_at(selection.range) == "sun"
    assert "sun, 2.0" in document.text_at(selection.parent.range)


@in_each_editor
async def test_completion_in_a_half_typed_line(editor):
    document = editor.open("a.frag", "#version 450\nstruct S { int size; } s;\nvoid main() { /* 😀 */ s.si$0\n}\n")
    found = await document.ask("completion")
    [item] = found.items
    assert item.label == "size"
    assert document.text_at(item.text_edit.range if item.text_edit else found.item_defaults.edit_range) == "si"


async def test_completion_offers_only_this_stages_built_ins(editor):
    offered = await editor.open("a.frag", "#version 450\nvoid main() { gl_$0 }\n").completions()
    assert "gl_FragCoord" in offered
    assert "gl_Position" not in offered


async def test_a_slash_completes_paths_and_nothing_else(editor):
    editor.write("lib/noise.glsl", "")
    typed = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, "/")
    path = editor.open("a.frag", '#version 450\n#include "lib/$0"\n')
    division = editor.open("b.frag", "#version 450\nvoid main() { float x = 1.0 /$0 }\n")
    assert [item.label for item in (await path.ask("completion", context=typed)).items] == ["noise.glsl"]
    assert not (await division.ask("completion", context=typed)).items


@in_each_editor
async def test_signature_help(editor):
    found = await shader(editor, "2.0").ask("signatureHelp")
    signature = found.signatures[found.active_signature]
    label = signature.parameters[found.active_parameter].label
    assert (label if isinstance(label, str) else signature.label[slice(*label)]) == "float scale"


async def token_types(document):
    legend = document.editor.capabilities.semantic_tokens_provider.legend
    data = (await document.ask("semanticTokens/full")).data
    line = column = 0
    types_by_text = {}
    for down, right, length, type, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right if down else column + right
        text = document.text_at(types.Range(types.Position(line, column), types.Position(line, column + length)))
        types_by_text[text.strip()] = legend.token_types[type]
    return types_by_text


@in_each_editor
async def test_semantic_tokens_dim_inactive_lines(editor):
    document = shader(editor)
    expected = {"power": "function", "Light": "struct", "never": "comment", "here": "comment"}
    assert expected.items() <= (await token_types(document)).items()
    some = await document.ask("semanticTokens/range", range=document.range_of("Light sun"))
    assert 0 < len(some.data) < len((await document.ask("semanticTokens/full")).data)


async def test_inlay_hints(editor):
    document = shader(editor)
    labels = [hint.label for hint in await document.ask("inlayHint", range=document.range_of(SHADER))]
    assert "scale:" in labels
    assert any("4" in label for label in labels)


async def test_formatting_takes_the_editors_indent(editor):
    document = editor.open("a.frag", "void main() {\nint a;\nint b;\n}\n")
    tabs, two = types.FormattingOptions(4, False), types.FormattingOptions(2, True)
    assert document.edited(await document.ask("formatting", options=tabs)) == "void main() {\n\tint a;\n\tint b;\n}\n"
    edits = await document.ask("rangeFormatting", options=two, range=document.range_of("int b;"))
    assert document.edited(edits) == "void main() {\nint a;\n  int b;\n}\n"


async def test_status_and_switching_the_stage(editor):
    document = editor.open("a.frag", "#version 450\nvoid main() { gl_Position = vec4(0); }\n")
    await document.diagnostics(ANY)

    async def stage():
        return next(one for one in await editor.execute("polyshade.status", document.uri) if one["name"] == "stage")

    assert (await stage())["value"] == "frag"
    assert "vert" in (await stage())["choices"]
    await editor.execute("polyshade.choose", document.uri, {"stage": "vert"})
    await document.diagnostics()
    assert (await stage())["value"] == "vert"
    await editor.execute("polyshade.choose", document.uri, {"stage": None})
    await document.diagnostics(ANY)
    with pytest.raises(JsonRpcException, match="vert"):
        await editor.execute("polyshade.choose", document.uri, {"stage": "pixel"})


async def test_switching_the_variant(editor):
    editor.write("polyshade.toml", "[variants]\nlow = { N = 1 }\nhigh = { N = 64 }\n")
    document = editor.open("a.frag", "#version 450\nconst int n = N;\n")
    for variant, value in (("high", "64"), ("low", "1")):
        await editor.execute("polyshade.choose", document.uri, {"variant": variant})
        assert f"n={value};" in (await editor.execute("polyshade.expandedSource", document.uri)).replace(" ", "")


async def test_expanded_source(editor):
    expanded = await editor.execute("polyshade.expandedSource", shader(editor).uri)
    assert "struct Light" in expanded
    assert "never" not in expanded


TWO_STAGES = """\
#version 450
#if defined(VERTEX)
in vec4 corner;
void main() { gl_Position = corner; }
#elif defined(FRAGMENT)
out vec4 color;
void main() { $0color = vec4(1); }
#else
never
#endif
"""


async def test_each_stage_of_a_file_answers_for_its_own_lines(editor):
    document = editor.open("a.glsl", TWO_STAGES)
    assert "vec4" in await document.hover()
    assert "gl_FragCoord" in await document.completions()
    assert [one.name for one in await document.ask("documentSymbol")] == ["corner", "main", "color", "main"]
    assert [text for text, type in (await token_types(document)).items() if type == "comment"] == ["never"]
