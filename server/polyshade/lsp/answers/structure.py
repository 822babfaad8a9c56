"""The outline, folds and selection ranges."""

from collections.abc import Iterable

from lsprotocol import types

from polyshade.ide.records import OutlineItem
from polyshade.ide.symbols import flattened
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.kinds import SYMBOL_KINDS
from polyshade.lsp.places import Places
from polyshade.lsp.protocol import Json
from polyshade.source.span import Span


def symbol_fields(places: Places, item: OutlineItem) -> Json:
    # VS Code drops the whole outline for one empty name, or one name outside its item.
    whole, name = item.span, item.name_span
    if name.file != whole.file or not whole.start <= name.start <= name.end <= whole.end:
        name = whole
    return {
        "name": item.name.strip() or item.kind,
        "detail": item.detail,
        "kind": SYMBOL_KINDS[item.kind],
        "range": places.range(whole),
        "selectionRange": places.range(name),
    }


def flat_symbol(places: Places, item: OutlineItem, container: str) -> Json:
    return {
        "name": item.name,
        "kind": SYMBOL_KINDS[item.kind],
        "location": places.location(item.name_span),
        "containerName": container,
    }


def _nested(places: Places, items: Iterable[OutlineItem]) -> list[Json]:
    return [{**symbol_fields(places, item), "children": _nested(places, item.children)} for item in items]


@answers(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, "documentSymbolProvider", {"label": "polyshade"}, lane="document")
def outline(asked: Question, params: types.DocumentSymbolParams) -> list[Json]:
    items = asked.features.outline()
    if asked.client.has("text_document.document_symbol.hierarchical_document_symbol_support"):
        return _nested(asked.places, items)
    return [flat_symbol(asked.places, item, container) for item, container in flattened(items)]


@answers(types.TEXT_DOCUMENT_FOLDING_RANGE, "foldingRangeProvider", lane="document", own_only="folding_range")
def folds(asked: Question, params: types.FoldingRangeParams) -> list[Json]:
    line_of = asked.places.lines(asked.file).line_of
    found = [
        {"startLine": line_of(span.start), "endLine": line_of(span.end), **({"kind": kind} if kind else {})}
        for span, kind in asked.features.folds()
    ]
    return found[: asked.client.has("text_document.folding_range.range_limit")]


@answers(types.TEXT_DOCUMENT_SELECTION_RANGE, "selectionRangeProvider", own_only="selection_range")
def selections(asked: Question, params: types.SelectionRangeParams) -> list[Json]:
    def around(offset: int) -> Json:
        chain: Json = {}
        for span in reversed(asked.features.selections(offset) or [Span(asked.file, offset, offset)]):
            chain = {"range": asked.places.range(span), **({"parent": chain} if chain else {})}
        return chain

    return [around(asked.offset(position)) for position in params.positions]
