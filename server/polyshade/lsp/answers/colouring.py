"""Semantic tokens."""

from collections.abc import Iterator
from typing import get_args

from lsprotocol import types

from polyshade.ide.records import TokenModifier, TokenType
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.places import Places
from polyshade.lsp.protocol import Json
from polyshade.source.pacing import paced
from polyshade.source.span import Span

_TYPES = {name: number for number, name in enumerate(get_args(TokenType))}
_MODIFIERS = {name: 1 << bit for bit, name in enumerate(get_args(TokenModifier))}
_OPTIONS = {"legend": {"tokenTypes": list(_TYPES), "tokenModifiers": list(_MODIFIERS)}, "full": True, "range": True}


def _by_line(places: Places, span: Span) -> Iterator[tuple[int, int, int]]:
    """The line, first column and end column of each piece: few clients take a token of several lines."""
    first, column = places.line_and_column(span.file, span.start)
    last, end = places.line_and_column(span.file, span.end)
    lines = places.lines(span.file)
    for line in range(first, last):
        yield line, column, places.line_and_column(span.file, lines.starts[line] + len(lines.line_text(line)))[1]
        column = 0
    yield last, column, end


def _tokens(asked: Question, start: int, end: int) -> Json:
    data: list[int] = []
    last_line = last_column = last_end = 0
    known_types = asked.client.lists("textDocument.semanticTokens.tokenTypes") or _TYPES
    for span, type, modifiers in paced(sorted(asked.features.semantic_tokens(start, end))):
        if type not in known_types:
            continue
        bits = sum(_MODIFIERS[modifier] for modifier in modifiers)
        for line, column, end_column in _by_line(asked.places, span):
            if end_column > column and (line, column) >= (last_line, last_end):  # tokens must not overlap
                step = column - last_column if line == last_line else column
                data += (line - last_line, step, end_column - column, _TYPES[type], bits)
                last_line, last_column, last_end = line, column, end_column
    return {"data": data}


@answers(
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
    "semanticTokensProvider",
    _OPTIONS,
    lane="document",
    own_only="semanticTokens",
)
def all_tokens(asked: Question, params: types.SemanticTokensParams) -> Json:
    return _tokens(asked, *asked.stretch())


@answers(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, lane="document", own_only="semanticTokens")
def tokens_in_range(asked: Question, params: types.SemanticTokensRangeParams) -> Json:
    return _tokens(asked, *asked.stretch(params.range))
