"""The names of a document and where each occurs."""

from collections import defaultdict
from typing import Literal

from polyshade.ide.isl.vocabulary import OPTIONS
from polyshade.ide.records import Occurrence
from polyshade.isl.document import Document
from polyshade.isl.nodes import Constant, Entry, Operation, Record, Tuple, Variable
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Symbol(NamedTuple):
    """isl matches parameters and tuples by name, so each of those is one symbol in the whole document."""

    name: str
    kind: Literal["variable", "tuple", "option", "identifier"]
    """An `option` is a tuple whose name isl gives a meaning, and an `identifier` a name in an AST."""
    occurrences: list[Occurrence]
    variables: tuple[Variable, ...] = ()


def symbols(document: Document) -> list[Symbol]:
    assigned: set[Span] = set()
    iterators: set[Span] = set()
    options: set[Span] = set()
    named: dict[tuple[str, Literal["tuple", "option", "identifier"]], list[Span]] = defaultdict(list)
    if document.kind == "codegen_input":
        options.update(node.span for node in document.roots[2].walk())
    for node in document.walk():
        if isinstance(node, Operation) and node.op == ":=":
            assigned.add(node.operands[0].span)
        elif isinstance(node, Tuple) and node.name_span:
            is_option = node.name in OPTIONS and node.span in options
            named[node.name, "option" if is_option else "tuple"].append(node.name_span)
        elif isinstance(node, Entry) and node.key == "options":
            options.update(part.span for part in node.walk())
        elif isinstance(node, Entry) and node.key == "iterator" and isinstance(node.value, Record):
            iterators.update(_unquoted(document, entry.value.span) for entry in node.value.entries)
        elif isinstance(node, Entry) and node.key == "id" and isinstance(node.value, Constant):
            named[node.value.text, "identifier"].append(_unquoted(document, node.value.span))
    found = [_of_variables(group, assigned) for group in _grouped(document.variables)]
    for (name, kind), spans in named.items():
        declared = iterators if kind == "identifier" else spans[:1] if kind == "tuple" else ()
        found.append(Symbol(name, kind, [Occurrence(s, "declaration" if s in declared else "read") for s in spans]))
    return found


def _unquoted(document: Document, span: Span) -> Span:
    return Span(span.file, span.start + 1, span.end - 1) if document.text.startswith('"', span.start) else span


def _grouped(variables: list[Variable]) -> list[list[Variable]]:
    groups: dict[object, list[Variable]] = defaultdict(list)
    for variable in variables:
        groups[variable.name if variable.role == "parameter" else variable].append(variable)
    return list(groups.values())


def _of_variables(variables: list[Variable], assigned: set[Span]) -> Symbol:
    occurrences = {use: Occurrence(use, "write" if use in assigned else "read") for v in variables for use in v.uses}
    occurrences |= {variable.span: Occurrence(variable.span, "declaration") for variable in variables}
    return Symbol(variables[0].name, "variable", sorted(occurrences.values()), tuple(variables))


def symbol_at(found: list[Symbol], offset: int) -> tuple[Symbol, Span] | None:
    touching = (
        (symbol, occurrence.span)
        for symbol in found
        for occurrence in symbol.occurrences
        if occurrence.span.start <= offset <= occurrence.span.end
    )
    return next(touching, None)


def variable_at(symbol: Symbol, span: Span) -> Variable | None:
    """Of a parameter's declarations, the one that this occurrence refers to."""
    return next((variable for variable in symbol.variables if span == variable.span or span in variable.uses), None)


def definition(document: Document, symbol: Symbol, span: Span) -> list[Span]:
    """For a name that is declared or assigned several times, the last time before this place."""
    variable = variable_at(symbol, span)
    if variable and variable.role != "script":
        return [variable.span]
    given = [occurrence.span for occurrence in symbol.occurrences if occurrence.role != "read"]
    # In `D := lexmin D`, the second `D` is that of an earlier statement.
    statement = document.path(span.start)[:1] if variable and span not in given else []
    own = statement[0].span.start if statement else span.end
    return [place for place in given if place.start < own][-1:] or given[:1]
