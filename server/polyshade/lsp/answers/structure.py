"""The outline, folds and selection ranges."""

from collections.abc import Iterable

from lsprotocol import types

from polyshade.ide.records import Kind, OutlineItem
from polyshade.ide.symbols import flattened
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.client import Client
from polyshade.lsp.kinds import SYMBOL_KINDS
from polyshade.lsp.places import Places
from polyshade.lsp.protocol import Json
from polyshade.source.span import Span

# Each selection is one more level of JSON, and a sum of thousands of terms would overflow its writers and readers.
_SELECTIONS_AT_EACH_END = 40


def outline_kinds(client: Client) -> dict[Kind, int]:
    return client.kinds("textDocument.documentSymbol.symbolKind", SYMBOL_KINDS)


def symbol_fields(places: Places, kinds: dict[Kind, int], item: OutlineItem) -> Json:
    # VS Code drops the whole outline for one empty name, or one name outside its item.
    whole, name = item.span, item.name_span
    if name.file != whole.file or not whole.start <= name.start <= name.end <= whole.end:
        name = whole
    return {
        "name": item.name.strip() or item.kind,
        "detail": item.detail,
        "kind": kinds[item.kind],
        "range": places.range(whole),
        "selectionRange": places.range(name),
    }


def flat_symbol(places: Places, kinds: dict[Kind, int], item: OutlineItem, container: str) -> Json:
    return {
        "name": item.name,
        "kind": kinds[item.kind],
        "location": places.location(item.name_span),
        "containerName": container,
    }


def _nested(places: Places, kinds: dict[Kind, int], items: Iterable[OutlineItem]) -> list[Json]:
    return [{**symbol_fields(places, kinds, item), "children": _nested(places, kinds, item.children)} for item in items]


def _outline_options(client: Client) -> Json | None:
    return {"label": "polyshade"} if client.has("textDocument.documentSymbol.labelSupport") else None


@answers(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, "documentSymbolProvider", _outline_options, lane="document")
def outline(asked: Question, params: types.DocumentSymbolParams) -> list[Json]:
    items, kinds = asked.features.outline(), outline_kinds(asked.client)
    if asked.client.has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"):
        return _nested(asked.places, kinds, items)
    return [flat_symbol(asked.places, kinds, item, container) for item, container in flattened(items)]


@answers(types.TEXT_DOCUMENT_FOLDING_RANGE, "foldingRangeProvider", lane="document", own_only="foldingRange")
def folds(asked: Question, params: types.FoldingRangeParams) -> list[Json]:
    line_of = asked.places.lines(asked.file).line_of
    found = [
        {"startLine": line_of(span.start), "endLine": line_of(span.end), **({"kind": kind} if kind else {})}
        for span, kind in asked.features.folds()
    ]
    return found[: asked.client.has("textDocument.foldingRange.rangeLimit")]


@answers(types.TEXT_DOCUMENT_SELECTION_RANGE, "selectionRangeProvider", own_only="selectionRange")
def selections(asked: Question, params: types.SelectionRangeParams) -> list[Json]:
    def around(offset: int) -> Json:
        chain: Json = {}
        spans = list(asked.features.selections(offset)) or [Span(asked.file, offset, offset)]
        del spans[_SELECTIONS_AT_EACH_END:-_SELECTIONS_AT_EACH_END]
        for span in reversed(spans):
            chain = {"range": asked.places.range(span), **({"parent": chain} if chain else {})}
        return chain

    return [around(asked.offset(position)) for position in params.positions]
