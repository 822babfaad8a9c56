"""Renaming, refused where the text would come to mean something else."""

import re

from polyshade.ide.isl.names import Symbol
from polyshade.ide.records import Refused
from polyshade.isl.document import Document
from polyshade.isl.nodes import Object, Piece, Variable
from polyshade.isl.read.iscc_words import RESERVED
from polyshade.isl.token import KEYWORDS
from polyshade.source.span import Edit, Span

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*'*")


def refuse_fixed_name(document: Document, symbol: Symbol | None, offset: int) -> None:
    token = document.token_at(offset)
    if symbol is None:
        if token and token.is_keyword:
            raise Refused(f"'{token.text}' is a keyword")
    elif symbol.kind == "option":
        raise Refused(f"'{symbol.name}' is the name of one of isl's options")
    elif document.options.implicit_parameters:
        raise Refused(f"loopy also knows '{symbol.name}' by its name outside this string")
    elif any(token.type == "hole" for token in document.tokens):
        raise Refused(f"the text that is put into this string may also use '{symbol.name}'")


def rename(document: Document, symbols: list[Symbol], symbol: Symbol, name: str) -> list[Edit]:
    if name == symbol.name:
        return []
    if not _NAME.fullmatch(name):
        raise Refused(f"'{name}' is not a name: one has ASCII letters, digits and '_', and may end in primes")
    if name.lower() in KEYWORDS or (document.kind == "iscc" and name in RESERVED):
        raise Refused(f"'{name}' is a keyword")
    for other in symbols:
        if other is not symbol and _clashes(document, symbol, other, name):
            line = document.text.count("\n", 0, other.occurrences[0].span.start) + 1
            where = "" if document.options.reader else f", on line {line}"
            raise Refused(f"the name '{other.name}' is already in use{where}")
    return [Edit(occurrence.span, name) for occurrence in symbol.occurrences]


def _clashes(document: Document, symbol: Symbol, other: Symbol, name: str) -> bool:
    if other.kind != symbol.kind:
        return False
    roles = {variable.role for variable in (*symbol.variables, *other.variables)}
    if roles in (set(), {"parameter"}):
        # isl stores these names without their primes.
        return other.name.rstrip("'") == name.rstrip("'")
    if other.name != name or "script" in roles:
        return other.name == name and roles == {"script"}
    scopes = [[_scope(document, variable) for variable in each.variables] for each in (symbol, other)]
    return any(one.start < two.end and two.start < one.end for one in scopes[0] for two in scopes[1])


def _scope(document: Document, variable: Variable) -> Span:
    path = document.path(variable.span.start)
    owner = Object if variable.role == "parameter" else Piece
    return next((node.span for node in reversed(path) if isinstance(node, owner)), variable.span)
