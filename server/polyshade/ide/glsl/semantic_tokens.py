"""Colours that only the checker can give. Keywords, literals and comments are left to the editor's grammar."""

from polyshade.glsl.checked import Checked
from polyshade.glsl.symbols import Function, Struct
from polyshade.ide.glsl.names import Name, first, names_in
from polyshade.ide.glsl.view import View
from polyshade.ide.records import SemanticToken, TokenModifier, TokenType
from polyshade.source.cache import derived

_READ_ONLY = frozenset({"const", "specialization const", "readonly", "uniform", "in", "attribute"})


_Colour = tuple[TokenType, tuple[TokenModifier, ...]]


@derived
def _coloured_names(item: Checked) -> list[tuple[int, int, _Colour]]:
    """Kept with the item, since editors ask for the whole file after each keystroke."""
    return [(name.start, name.end, _colour(name)) for name in names_in(item)]


def _colour(name: Name) -> _Colour:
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
    return type, tuple(modifiers)


def semantic_tokens(view: View, start: int, end: int) -> list[SemanticToken]:
    expansion, file = view.expansion, view.file
    tokens: dict[int, SemanticToken] = {}
    for base, item in view.items_between(start, end):
        for name_start, name_end, colour in _coloured_names(item):
            span = expansion.spelling(base + name_start, base + name_end)
            if span and span.file == file and span.start not in tokens:
                tokens[span.start] = SemanticToken(span, *colour)
    for use in expansion.macros.uses_between(file, start, end):
        tokens[use.span.start] = SemanticToken(use.span, "macro", () if use.definition.span else ("defaultLibrary",))
    for macro in expansion.macros.definitions:
        if macro.span and macro.span.file == file:
            tokens[macro.span.start] = SemanticToken(macro.span, "macro", ("declaration",))
    for span in expansion.inactive:
        if span.file == file:
            tokens[span.start] = SemanticToken(span, "comment", ("inactive",))
    return [token for _, token in sorted(tokens.items()) if token.span.start <= end and start <= token.span.end]
