"""What the text alone says about a place: a name's role and space, a word's meaning, an object's kind."""

from itertools import pairwise

from polyshade.ide.isl import vocabulary
from polyshade.ide.isl.names import Symbol, definition, variable_at
from polyshade.ide.markdown import code_block, inline_code
from polyshade.ide.records import Hover
from polyshade.isl.document import Document
from polyshade.isl.nodes import Entry, Exists, Node, Object, Operation, Piece, Record, Tuple, Variable
from polyshade.isl.read.schema import KINDS
from polyshade.isl.read.stream import shortened
from polyshade.isl.token import Token
from polyshade.source.span import Span
from polyshade.source.wording import counted

_DIMENSIONS = {"set": "Set dimension", "input": "Input dimension", "output": "Output dimension"}


def name_hover(document: Document, symbol: Symbol, span: Span) -> Hover:
    variable = variable_at(symbol, span)
    if variable and variable.role == "script":
        # A statement with a mistake in it has no node.
        assignments = [node.span for at in definition(document, symbol, span) for node in document.path(at.start)[:1]]
        return Hover(span, f"{_shown(document, assignments[0] if assignments else span)}\n\nVariable of the script.")
    if variable:
        return Hover(span, _variable(document, variable))
    if symbol.kind == "option":
        return Hover(span, vocabulary.OPTIONS[symbol.name])
    if symbol.kind == "identifier":
        role = "The iterator of a loop" if definition(document, symbol, span) else "A statement or a parameter"
        return Hover(span, f"{code_block(symbol.name, 'isl')}\n\n{role}.")
    named = next(node for node in document.walk() if isinstance(node, Tuple) and node.name_span == span)
    size = counted(len(named.elements), "dimension")
    return Hover(span, f"{_shown(document, named.span)}\n\nThe name of a space with {size}.")


def _shown(document: Document, span: Span) -> str:
    return code_block(shortened(document.clean(span), 400), "isl")


def _variable(document: Document, variable: Variable) -> str:
    path, name = document.path(variable.span.start), inline_code(variable.name)
    if variable.role == "parameter":
        owner = next((node for node in path if isinstance(node, Object) and variable in node.parameters), None)
        names = ", ".join(parameter.name for parameter in (owner.parameters if owner else [variable]))
        how = ", declared by its use" if variable.implicit else ""
        return f"{code_block(f'[{names}] -> {{ ... }}', 'isl')}\n\nParameter {name}{how}: a constant of unknown value."
    if variable.role == "existential":
        binder = next((node for node in reversed(path) if isinstance(node, Exists)), None)
        heading = f"{_shown(document, binder.span)}\n\n" if binder else ""
        return f"{heading}Existential variable {name}: it stands for some integer."
    piece = next((node for node in reversed(path) if isinstance(node, Piece)), None)
    for part in piece.tuples if piece else ():
        declared = [element.variable for element in part.elements]
        if piece and variable in declared:
            space = _shown(document, piece.tuples[0].span._replace(end=piece.tuples[-1].span.end))
            place = f"position {declared.index(variable)} of {counted(len(declared), 'dimension')}"
            return f"{space}\n\n{_DIMENSIONS[variable.role]} {name}: {place}."
    return f"{_DIMENSIONS[variable.role]} {name}."


def word_hover(document: Document, offset: int) -> Hover | None:
    token = document.token_at(offset)
    if token is None:
        return None
    path = document.path(min(max(offset, token.start), token.end - 1))
    meaning = _key(path, token) or _word(path, token)
    return Hover(Span(document.file, token.start, token.end), meaning) if meaning else None


def family_of(record: Record) -> str | None:
    return next((family for family, kinds in KINDS.items() if record.kind in kinds), None)


def _key(path: list[Node], token: Token) -> str | None:
    for record, entry in pairwise(path):
        if isinstance(record, Record) and isinstance(entry, Entry) and entry.key_span.start == token.start:
            family = family_of(record)
            return vocabulary.keys_of(family).get(entry.key) if family else None
    return None


def _word(path: list[Node], token: Token) -> str | None:
    if token.type == "reserved":
        return vocabulary.SCRIPT_WORDS.get(token.text)
    if not any(isinstance(node, Object) for node in path):
        operations = (node for node in path if isinstance(node, Operation) and token in node.tokens)
        return next((vocabulary.SCRIPT_OPERATORS.get(operation.op) for operation in operations), None)
    if function := vocabulary.FUNCTIONS.get(token.type):
        return f"{code_block(signature(token.type), 'isl')}\n\n{function.meaning}"
    if token.text == "|" and isinstance(path[-1], Piece):
        return None
    return vocabulary.KEYWORDS.get(token.type) or vocabulary.OPERATORS.get(token.type)


def signature(function: str) -> str:
    return f"{function}({', '.join(vocabulary.FUNCTIONS[function].parameters)})"
