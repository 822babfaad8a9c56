"""Hover, completion, signature help and inlay hints."""

from functools import cache

from lsprotocol import types

from polyshade.ide.holes import with_holes
from polyshade.ide.records import Signature
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.client import Client
from polyshade.lsp.kinds import COMPLETION_KINDS
from polyshade.lsp.markup import documentation, markup
from polyshade.lsp.protocol import Json
from polyshade.source.lines import LineIndex

_COMPLETION_FORMATS = "textDocument.completion.completionItem.documentationFormat"
_SIGNATURE = "textDocument.signatureHelp.signatureInformation"
_PATH_TRIGGERS = ['"', "<", "/"]


@answers(types.TEXT_DOCUMENT_HOVER, "hoverProvider", lane="pointer")
def hover(asked: Question, params: types.HoverParams) -> Json | None:
    offset = asked.offset(params.position)
    found = with_holes(asked.features.hover(offset), asked.analysis, offset)
    if found is None:
        return None
    contents = markup(found.markdown, asked.client, "textDocument.hover.contentFormat")
    return {"contents": contents, "range": asked.places.range(found.span)}


@answers(types.TEXT_DOCUMENT_COMPLETION, "completionProvider", {"triggerCharacters": [".", "#", *_PATH_TRIGGERS]})
def completion(asked: Question, params: types.CompletionParams) -> Json:
    found, incomplete = asked.features.completions(asked.offset(params.position))
    if params.context and params.context.trigger_character in _PATH_TRIGGERS:
        # After `i <` or `a /` nobody wants a list of every name.
        found = tuple(one for one in found if one.kind in ("file", "folder"))
    range_of = cache(asked.places.range)
    result: Json = {"isIncomplete": incomplete and bool(found), "items": []}
    shared = len({one.span for one in found}) == 1 and "editRange" in asked.client.lists(
        "textDocument.completion.completionList.itemDefaults"
    )
    kinds = asked.client.kinds("textDocument.completion.completionItemKind", COMPLETION_KINDS)
    if shared:
        result["itemDefaults"] = {"editRange": range_of(found[0].span)}
    for label, kind, span, detail, markdown, rank in found:
        item: Json = {"label": label, "kind": kinds[kind], "sortText": f"{rank:03}{label}"}
        if not shared:
            item["textEdit"] = {"range": range_of(span), "newText": label}
        if detail:
            item["detail"] = detail
        if markdown:
            item["documentation"] = documentation(markdown, asked.client, _COMPLETION_FORMATS)
        result["items"].append(item)
    return result


def _signature(signature: Signature, client: Client) -> Json:
    label = LineIndex(signature.label)
    by_offset = client.has(f"{_SIGNATURE}.parameterInformation.labelOffsetSupport")
    parameters = [
        {"label": [label.position(at, client.encoding)[1] for at in ends] if by_offset else label.text[slice(*ends)]}
        for ends in signature.parameters
    ]
    result: Json = {"label": signature.label, "parameters": parameters}
    if signature.markdown:
        result["documentation"] = documentation(signature.markdown, client, f"{_SIGNATURE}.documentationFormat")
    return result


@answers(
    types.TEXT_DOCUMENT_SIGNATURE_HELP,
    "signatureHelpProvider",
    {"triggerCharacters": ["(", ","], "retriggerCharacters": [")"]},
)
def signature_help(asked: Question, params: types.SignatureHelpParams) -> Json | None:
    found = asked.features.signature_help(asked.offset(params.position))
    if found is None:
        return None
    return {
        "signatures": [_signature(signature, asked.client) for signature in found.signatures],
        "activeSignature": found.active_signature,
        "activeParameter": found.active_parameter,
    }


@answers(types.TEXT_DOCUMENT_INLAY_HINT, "inlayHintProvider", lane="document")
def inlay_hints(asked: Question, params: types.InlayHintParams) -> list[Json]:
    styles: dict[str, Json] = {
        "parameter": {"kind": types.InlayHintKind.Parameter.value, "paddingRight": True},
    }
    return [
        {
            "position": asked.places.position(asked.file, hint.span.start),
            "label": hint.label,
            **styles.get(hint.kind, {"paddingLeft": True}),
        }
        for hint in asked.features.inlay_hints(*asked.stretch(params.range))
        if asked.client.wants_hints(hint.kind)
    ]
