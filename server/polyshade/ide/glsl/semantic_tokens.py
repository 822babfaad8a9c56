"""Colours that only the checker can give. Keywords, literals and comments are left to the editor's grammar."""

from polyshade.glsl.symbols import Function, Struct
from polyshade.ide.glsl.names import Name, first, names_in
from polyshade.ide.glsl.view import View
from polyshade.ide.records import SemanticToken, TokenModifier, TokenType
from polyshade.source.span import Span

_READ_ONLY = frozenset({"const", "specialization const", "readonly", "uniform", "in", "attribute"})


def _token(span: Span, name: Name) -> SemanticToken:
    declaration = name.declaration
    modifiers: list[TokenModifier] = []
    type: TokenType
    if name.declares:
        modifiers.append("declaration")
    if isinstance(declaration, Function):
        type = "function"
    elif isinstance(declaration, Struct):
        type = "struct"
    else:
        kind = declaration.kind
        type = "parameter" if kind == "parameter" else "property" if kind == "member" else "variable"
        qualifier = declaration.type.qualifier
        if qualifier in _READ_ONLY and not (kind == "parameter" and qualifier == "in"):
            modifiers.append("readonly")
        elif name.role == "write":
            modifiers.append("modification")
    if first(declaration).place is None:
        modifiers.append("defaultLibrary")
    return SemanticToken(span, type, tuple(modifiers))


def semantic_tokens(view: View, start: int, end: int) -> list[SemanticToken]:
    expansion, file, text = view.expansion, view.file, view.text
    tokens: dict[int, SemanticToken] = {}
    for base, item in view.items_between(start, end):
        whole = expansion.locate(base, base + len(item.text.rstrip()))
        as_written = whole.verbatim and whole.span.end - whole.span.start == len(item.text.rstrip())
        for name in names_in(item):
            shift = whole.span.start
            if as_written and text.startswith(name.declaration.name, shift + name.start):
                span: Span | None = Span(file, shift + name.start, shift + name.end)
            else:
                span = expansion.spelling(base + name.start, base + name.end)
            if span and span.file == file and span.start not in tokens:
                tokens[span.start] = _token(span, name)
    for use in expansion.macros.uses_between(file, start, end):
        tokens[use.span.start] = SemanticToken(use.span, "macro", () if use.definition.span else ("defaultLibrary",))
    for macro in expansion.macros.definitions:
        if macro.span and macro.span.file == file:
            tokens[macro.span.start] = SemanticToken(macro.span, "macro", ("declaration",))
    for span in expansion.inactive:
        if span.file == file:
            tokens[span.start] = SemanticToken(span, "comment", ("inactive",))
    return [token for _, token in sorted(tokens.items()) if token.span.start <= end and start <= token.span.end]
