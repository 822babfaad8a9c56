from lsprotocol import types

from tests.e2e.editor import on_shared_servers

pytestmark = on_shared_servers

DOMAIN = 'domain: "[n] -> { S[i, j] : 0 <= i, j < n }"\n'
WHOLE = types.Range(types.Position(0, 0), types.Position(9, 0))


async def test_a_script_shows_its_values(editor):
    hints = await editor.open("values.iscc", "S := { [0:2] };\ncard S;\n").ask("inlayHint", range=WHOLE)
    assert [(hint.position.line, hint.label) for hint in hints] == [(0, "3 points"), (1, "= { 3 }")]


async def test_a_tree_is_judged_by_the_constraints_beside_it_and_mended_by_an_action(editor):
    tree = editor.open("nest.st", DOMAIN + 'child:\n  schedule: "[{ S[i, j] -> [j] }, { S[i, j] -> [i] }]"\n')
    editor.open("nest.sc", DOMAIN + 'validity: "{ S[i, j] -> S[i + 1, j - 1] }"\n')
    [warning] = await tree.diagnostics("violated-dependence")
    found = await tree.ask("codeAction", range=warning.range, context=types.CodeActionContext([]))
    [action] = [action for action in found if action.title == "Interchange loops 1 and 2 (legal)"]
    assert "[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]" in tree.edited(action.edit)
