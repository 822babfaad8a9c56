"""Definitions, references, the call hierarchy and links."""

from lsprotocol import types

from polyshade.ide.records import OutlineItem
from polyshade.lsp.answers.structure import outline_kinds, symbol_fields
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.protocol import Json

_HIGHLIGHTS = {
    "declaration": types.DocumentHighlightKind.Text,
    "read": types.DocumentHighlightKind.Read,
    "write": types.DocumentHighlightKind.Write,
}


@answers(types.TEXT_DOCUMENT_DEFINITION, "definitionProvider")
def definition(asked: Question, params: types.DefinitionParams) -> list[Json]:
    return asked.places.locations(asked.features.definition(asked.offset(params.position)))


@answers(types.TEXT_DOCUMENT_TYPE_DEFINITION, "typeDefinitionProvider")
def type_definition(asked: Question, params: types.TypeDefinitionParams) -> list[Json]:
    return asked.places.locations(asked.features.type_definition(asked.offset(params.position)))


@answers(types.TEXT_DOCUMENT_REFERENCES, "referencesProvider", lane="indexed")
def references(asked: Question, params: types.ReferenceParams) -> list[Json]:
    found = asked.features.references(asked.offset(params.position))
    with_declaration = params.context.include_declaration
    return asked.places.locations(span for span, role in found if with_declaration or role != "declaration")


@answers(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, "documentHighlightProvider", lane="pointer")
def highlights(asked: Question, params: types.DocumentHighlightParams) -> list[Json] | None:
    found = asked.features.highlights(asked.offset(params.position))
    return [{"range": asked.places.range(span), "kind": _HIGHLIGHTS[role].value} for span, role in found] or None


@answers(types.TEXT_DOCUMENT_DOCUMENT_LINK, "documentLinkProvider", {}, lane="document")
def links(asked: Question, params: types.DocumentLinkParams) -> list[Json]:
    places = asked.places
    return [{"range": places.range(span), "target": places.uri(file)} for span, file in asked.features.links()]


def _call_item(asked: Question, function: OutlineItem) -> Json:
    return {
        **symbol_fields(asked.places, outline_kinds(asked.client), function),
        "uri": asked.places.uri(function.span.file),
    }


@answers(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, "callHierarchyProvider")
def prepare_call_hierarchy(asked: Question, params: types.CallHierarchyPrepareParams) -> list[Json] | None:
    function = asked.features.function_at(asked.offset(params.position))
    return [_call_item(asked, function)] if function and asked.places.exists(function.span.file) else None


@answers(types.CALL_HIERARCHY_INCOMING_CALLS, lane="indexed")
def incoming_calls(asked: Question, params: types.CallHierarchyIncomingCallsParams) -> list[Json]:
    return [
        {"from": _call_item(asked, function), "fromRanges": [asked.places.range(site) for site in sites]}
        for function, sites in asked.features.callers(asked.offset(params.item.selection_range.start))
        if asked.places.exists(function.span.file)
    ]


@answers(types.CALL_HIERARCHY_OUTGOING_CALLS)
def outgoing_calls(asked: Question, params: types.CallHierarchyOutgoingCallsParams) -> list[Json]:
    return [
        {"to": _call_item(asked, function), "fromRanges": [asked.places.range(site) for site in sites]}
        for function, sites in asked.features.callees(asked.offset(params.item.selection_range.start))
        if asked.places.exists(function.span.file)
    ]
