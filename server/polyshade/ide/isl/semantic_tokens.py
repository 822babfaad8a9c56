"""Colours for isl text, inside quoted values too."""

from polyshade.ide.isl.names import Symbol
from polyshade.ide.isl.vocabulary import FUNCTIONS
from polyshade.ide.records import SemanticToken, TokenModifier, TokenType
from polyshade.isl.document import Document
from polyshade.isl.nodes import Entry
from polyshade.isl.read.iscc_words import PREFIXES
from polyshade.isl.token import COMPARATORS, Token
from polyshade.source.span import Span

_OPERATORS = COMPARATORS | {"+", "*", "/", "//", "%", "^", "?", "@", ".", ":=", "->", "==", "and", "or", "not"}
_ROLES: dict[str, tuple[TokenModifier, ...]] = {"declaration": ("declaration",), "write": ("modification",), "read": ()}
_KINDS: dict[str, TokenType] = {"variable": "variable", "identifier": "variable", "tuple": "type", "option": "macro"}


def semantic_tokens(document: Document, symbols: list[Symbol], start: int, end: int) -> list[SemanticToken]:
    found = {comment.start: SemanticToken(comment, "comment") for comment in document.comments}
    for token in document.tokens:
        if type := _type_of(token):
            modifiers: tuple[TokenModifier, ...] = ("defaultLibrary",) if type == "function" else ()
            found[token.start] = SemanticToken(Span(document.file, token.start, token.end), type, modifiers)
    for node in document.walk():
        if isinstance(node, Entry):
            found[node.key_span.start] = SemanticToken(node.key_span, "property")
    for symbol in symbols:
        is_parameter = any(variable.role == "parameter" for variable in symbol.variables)
        for span, role in symbol.occurrences:
            found[span.start] = SemanticToken(span, "parameter" if is_parameter else _KINDS[symbol.kind], _ROLES[role])
    return sorted(token for token in found.values() if start < token.span.end and token.span.start < end)


def _type_of(token: Token) -> TokenType | None:
    if token.type in FUNCTIONS or (token.type == "reserved" and token.text in PREFIXES):
        return "function"
    if token.is_keyword:
        return "keyword"
    return "number" if token.type == "value" else "operator" if token.type in _OPERATORS else None
