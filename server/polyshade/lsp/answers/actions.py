"""Code actions."""

from lsprotocol import types

from polyshade.ide.actions import actions, safe_edits
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.protocol import Json
from polyshade.lsp.reports import encoded

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_FIX_ALL = "source.fixAll.polyshade"


@answers(types.TEXT_DOCUMENT_CODE_ACTION, "codeActionProvider", {"codeActionKinds": [_QUICK_FIX, _FIX_ALL]})
def code_actions(asked: Question, params: types.CodeActionParams) -> list[Json]:
    only = [getattr(kind, "value", kind) for kind in params.context.only or [_QUICK_FIX]]
    versioned = asked.client.has("workspace.workspace_edit.document_changes")
    places, found = asked.places, []
    if _QUICK_FIX in only:
        found += [
            {
                "title": fix.title,
                "kind": _QUICK_FIX,
                "diagnostics": [encoded(diagnostic, places)],
                "isPreferred": preferred,
                "edit": places.workspace_edit(fix.edits, versioned),
            }
            for diagnostic, fix, preferred in actions(asked.analysis, asked.findings(), *asked.stretch(params.range))
        ]
    if any(f"{_FIX_ALL}.".startswith(f"{kind}.") for kind in only):
        if edits := safe_edits(asked.file, asked.findings()):
            edit = places.workspace_edit(edits, versioned)
            found.append({"title": "Apply polyshade's safe fixes", "kind": _FIX_ALL, "edit": edit})
    return found
