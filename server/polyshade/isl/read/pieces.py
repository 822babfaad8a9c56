"""The braces of an object, and the reading of those pieces between them that the tree does not settle."""

from collections.abc import Callable

from polyshade.isl.nodes import Element, Piece, Tuple
from polyshade.isl.read.affine import affine
from polyshade.isl.read.formula import formula
from polyshade.isl.read.mapped_pieces import Form, mapped
from polyshade.isl.read.polynomial import polynomial_or_fold
from polyshade.isl.read.rows import Cell
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.stream import Mistake, Stream
from polyshade.isl.read.tuples import declaring_tuple, is_range, starts_tuple, tuple_of
from polyshade.isl.token import COMPARATORS
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span

PieceReader = Callable[[Scope, Piece], None]


def braces(scope: Scope, read_piece: PieceReader, pieces: list[Piece], last_semicolon: bool = True) -> None:
    stream = scope.stream
    if stream.next.type != "{":
        raise stream.expected("'{' to start the object")
    opener = stream.take()
    if read_piece is relation and stream.next.text == "Sym":
        stream.take()
        stream.expect("=", "after 'Sym', which lists the parameters")
        declaring_tuple(scope, "parameter", c_style=False)
    row = stream.row(read_piece, owner=scope.owner)
    while stream.next.type != "}":
        if stream.next.type == "end" or stream.peek(1).type == ":=":
            break
        start, mistakes = stream.next.start, stream.reading.mistakes - scope.excused_uses
        piece = mapped(scope, _FORMS[read_piece]) if read_piece in _FORMS else None
        if piece:
            pieces.append(piece)
        whole = piece is not None or _mended_piece(scope, read_piece, pieces)
        row.cells.append(Cell(start, pieces[-1], stream.reading.mistakes - scope.excused_uses == mistakes))
        semicolon = stream.accept(";")
        if semicolon is None:
            if not whole:
                stream.hush()
            break
        if stream.next.type == "}" and not last_semicolon:
            fix = Fix("Remove the ';'", (Edit(stream.span(semicolon), ""),), safe=True)
            stream.fail("syntax-error", "this kind of object takes no ';' at its end", stream.span(semicolon), (fix,))
    stream.close(opener)


def _mended_piece(scope: Scope, read_piece: PieceReader, pieces: list[Piece]) -> bool:
    stream = scope.stream
    first, start, was_open = stream.next, stream.position, scope.open
    piece = scope.piece = Piece(stream.span(first))
    pieces.append(piece)
    try:
        read_piece(scope, piece)
        _expect_end(stream, piece)
        return True
    except Mistake:
        _skip_piece(stream, start)
        scope.skipped(stream.tokens[start : stream.position])
        return False
    finally:
        piece.span = stream.since(first)
        scope.forget(piece.variables)
        scope.open = was_open


def _expect_end(stream: Stream, piece: Piece) -> None:
    token = stream.next
    if token.type in (";", "}", "end", "{"):
        return
    if starts_tuple(stream) and stream.peek(stream.after_group(token.type != "[") + 1).type != "{":
        gap = Span(stream.file, stream.previous.end, stream.previous.end)
        wanted = ["'->' or ';'", " ->", ";"] if len(piece.tuples) == 1 and not piece.formula else ["';'", ";"]
        fixes = tuple(Fix(f"Insert '{text.strip()}'", (Edit(gap, text),)) for text in wanted[1:])
        raise stream.fail("syntax-error", f"expected {wanted[0]} before this tuple", stream.span(token), fixes)
    if piece.formula:
        raise stream.expected("'and', 'or', ';' or '}'")
    if token.type in COMPARATORS and not piece.tuples:
        raise stream.fail("syntax-error", "constraints need a ':' before them, as in { : n > 0 }", stream.span(token))
    raise stream.expected("':' before the constraints, or ';' or '}' to end the piece")


def _skip_piece(stream: Stream, start: int) -> None:
    """Stops at the next `;` between pieces, or where this object or the next starts or ends."""
    failed, depth = stream.position, 0
    stream.seek(start)
    while (type := stream.next.type) not in ("end", "}", "{", "string") and stream.peek(1).type != ":=":
        if type == ";" and stream.position >= failed and (depth <= 0 or starts_tuple(stream, 1)):
            break
        depth += (type in ("(", "[")) - (type in (")", "]"))
        stream.take()
    stream.seek(max(stream.position, failed))


def relation(scope: Scope, piece: Piece) -> None:
    """A piece of a set, a map, a polynomial or a fold."""
    stream = scope.stream
    if stream.next.type == "rat" and stream.peek(1).type == ":":
        stream.seek(stream.position + 2)
        piece.rational = True
    if starts_tuple(stream):
        piece.tuples.append(declaring_tuple(scope, "set"))
        if _arrow(scope, piece):
            if starts_tuple(stream):
                piece.tuples.append(declaring_tuple(scope, "output"))
            else:
                piece.value = polynomial_or_fold(scope)
    elif stream.next.type != ":":
        if stream.next.type == "ident" and stream.next.text not in scope.names and stream.peek(1).type in (",", "]"):
            raise stream.expected("'[' to start the tuple", "malformed-tuple")
        piece.value = polynomial_or_fold(scope)
    _constraints(scope, piece)


def _arrow(scope: Scope, piece: Piece) -> bool:
    if not scope.stream.accept("->"):
        return False
    for variable in piece.variables:
        if variable.role == "set":
            variable.role = "input"
    return True


def _constraints(scope: Scope, piece: Piece) -> None:
    stream = scope.stream
    if stream.next.type == ":" or stream.next.text == "|":
        stream.take()
        if stream.next.type != "}":
            piece.formula = formula(scope)


def _has_domain(stream: Stream) -> bool:
    return starts_tuple(stream) and stream.peek(stream.after_group(stream.next.type != "[")).type == "->"


def single_function(scope: Scope, piece: Piece) -> None:
    """`[i] -> [i + 1] : i > 0`, with exactly one expression."""
    stream = scope.stream
    if _has_domain(stream) or stream.next.type != "[":
        piece.tuples.append(declaring_tuple(scope, "input"))
        stream.expect("->", "and the function's value")
    opener = stream.expect("[", "before the function's value, which has no name")
    value = affine(scope)
    if stream.next.type == ",":
        raise stream.fail("wrong-kind", "this function has one value, not a list of them", stream.span(stream.next))
    stream.close(opener)
    piece.tuples.append(Tuple(stream.since(opener), None, [Element(value.span, None, value)]))
    _constraints(scope, piece)


def multi_function(scope: Scope, piece: Piece) -> None:
    """`[i] -> B[i, i + 1] : i > 0`."""
    stream = scope.stream
    if _has_domain(stream):
        piece.tuples.append(declaring_tuple(scope, "input"))
        stream.take()
    declared = len(piece.variables)
    outputs = declaring_tuple(scope, "output")
    piece.tuples.append(outputs)
    for element in outputs.elements:
        if is_range(element.value) and not scope.open and stream.next.type != "hole":
            written = stream.reading.document.text[element.span.start : element.span.end]
            message = f"a function needs an expression in its inputs and parameters here; '{written}' is free"
            stream.report(
                "unknown-name" if element.variable and not element.value else "wrong-kind", message, element.span
            )
    scope.forget(piece.variables[declared:])
    _constraints(scope, piece)


def space(scope: Scope, piece: Piece) -> None:
    """`A[i, *] -> B[j]`, or `:`."""
    stream = scope.stream

    def element() -> Element:
        token = stream.next
        if token.type not in ("*", "ident", "hole") or token.text in scope.names:
            raise stream.expected("a new name or '*', as this is a space", "malformed-tuple")
        stream.take()
        variable = scope.declare(token, "output" if piece.tuples else "set") if token.type == "ident" else None
        return Element(stream.span(token), variable, None)

    if not stream.accept(":"):
        piece.tuples.append(tuple_of(stream, element, c_style=False))
        if _arrow(scope, piece):
            piece.tuples.append(tuple_of(stream, element, c_style=False))


_FORMS: dict[PieceReader, Form] = {
    relation: "relation",
    single_function: "single_function",
    multi_function: "multi_function",
}
