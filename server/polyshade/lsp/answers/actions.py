"""Code actions and code lenses."""

from collections.abc import Iterator

from lsprotocol import types

from polyshade.ide.actions import actions, safe_edits
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.client import Client
from polyshade.lsp.protocol import Json
from polyshade.lsp.reports import encoded

APPLY_EDIT = "polyshade.applyEdit"
SHOW_DETAIL = "polyshade.showDetail"

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_REWRITE = types.CodeActionKind.RefactorRewrite.value
_FIX_ALL = "source.fixAll.polyshade"


def _options(client: Client) -> Json | None:
    return {"codeActionKinds": [_QUICK_FIX, _REWRITE, _FIX_ALL]} if client.takes_actions else None


@answers(types.TEXT_DOCUMENT_CODE_ACTION, "codeActionProvider", _options, lane="pointer")
def code_actions(asked: Question, params: types.CodeActionParams) -> list[Json]:
    found = list(_actions(asked, params))
    if asked.client.takes_actions:
        return found
    uri = params.text_document.uri
    return [{"title": one["title"], "command": APPLY_EDIT, "arguments": [uri, one["edit"]]} for one in found]


def _actions(asked: Question, params: types.CodeActionParams) -> Iterator[Json]:
    only = [getattr(kind, "value", kind) for kind in params.context.only or [_QUICK_FIX, _REWRITE]]
    places, stretch = asked.places, asked.stretch(params.range)

    def is_wanted(ours: str) -> bool:
        return any(not kind or f"{ours}.".startswith(f"{kind}.") for kind in only)

    if is_wanted(_QUICK_FIX):
        for diagnostic, fix, preferred in actions(asked.analysis, asked.findings, *stretch):
            action: Json = {"title": fix.title, "kind": _QUICK_FIX, "diagnostics": [encoded(diagnostic, places)]}
            if asked.client.has("textDocument.codeAction.isPreferredSupport"):
                action["isPreferred"] = preferred
            yield {**action, "edit": places.workspace_edit(fix.edits)}
    if is_wanted(_REWRITE):
        for fix in asked.features.rewrites(*stretch):
            yield {"title": fix.title, "kind": _REWRITE, "edit": places.workspace_edit(fix.edits)}
    if is_wanted(_FIX_ALL) and (edits := safe_edits(asked.file, asked.findings)):
        yield {"title": "Apply polyshade's safe fixes", "kind": _FIX_ALL, "edit": places.workspace_edit(edits)}


@answers(types.TEXT_DOCUMENT_CODE_LENS, "codeLensProvider", {}, lane="proofs")
def code_lenses(asked: Question, params: types.CodeLensParams) -> list[Json]:
    uri = params.text_document.uri
    return [
        {
            "range": asked.places.range(lens.span),
            "command": {"title": lens.title, "command": SHOW_DETAIL, "arguments": [uri, lens.detail or lens.title]},
        }
        for lens in asked.features.lenses()
    ]
