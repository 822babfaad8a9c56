"""The row of pieces between the braces of an object, and the nodes of each."""

from collections.abc import Callable

from polyshade.isl.nodes import Element, Missing, Piece, Role, Tuple
from polyshade.isl.read.branches import Syntax, branch
from polyshade.isl.read.expressions import affine, missing_operand, polynomial
from polyshade.isl.read.formula import formula, is_range
from polyshade.isl.read.rows import Cell
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.stream import CLOSERS, OPENERS, Mistake, Stream
from polyshade.isl.read.tuples import declaring_tuple, elements_of, starts_tuple, tuple_of
from polyshade.isl.token import COMPARATORS
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span

PieceReader = Callable[[Scope, Piece, Syntax], None]

_NO_EXPRESSIONS = ("*", "tuple", "definition", "conditional", "slice", "case", "cases", "case_group", "case_binary")


def braces(scope: Scope, read_piece: PieceReader, pieces: list[Piece], last_semicolon: bool = True) -> None:
    stream = scope.stream
    if stream.next.type != "{":
        raise stream.expected("'{' to start the object")
    opener = stream.take()
    if read_piece is relation and stream.next.text == "Sym":
        stream.take()
        stream.expect("=", "after 'Sym', which lists the parameters")
        declaring_tuple(scope, branch(stream, "tuple"), "parameter", c_style=False)
    row = stream.row(read_piece, owner=scope.owner)
    while stream.next.type != "}":
        if stream.next.type == "end" or stream.peek(1).type == ":=":
            break
        start, mistakes = stream.next.start, stream.reading.mistakes - scope.excused_uses
        whole = _piece(scope, read_piece, pieces)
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


def _piece(scope: Scope, read_piece: PieceReader, pieces: list[Piece]) -> bool:
    stream = scope.stream
    first, start, was_open = stream.next, stream.position, scope.open
    piece = scope.piece = Piece(stream.span(first))
    pieces.append(piece)
    try:
        read_piece(scope, piece, branch(stream, "piece"))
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


def _head(syntax: Syntax) -> list[Syntax | None]:
    return [syntax.child_by_field_name(field) for field in ("domain", "range", "value")]


def relation(scope: Scope, piece: Piece, syntax: Syntax) -> None:
    """A piece of a set, a map, a polynomial or a fold."""
    stream = scope.stream
    domain, range_, value = _head(syntax)
    if stream.next.type == "rat" and stream.peek(1).type == ":":
        stream.seek(stream.position + 2)
        piece.rational = True
    if domain:
        piece.tuples.append(declaring_tuple(scope, domain, "input" if range_ or value else "set"))
        stream.accept("->")
    elif stream.next.type == "ident" and stream.next.text not in scope.names and stream.peek(1).type in (",", "]"):
        raise stream.expected("'[' to start the tuple", "malformed-tuple")
    elif not value and stream.next.type != ":":
        raise missing_operand(stream)
    if range_:
        piece.tuples.append(declaring_tuple(scope, range_, "output"))
    elif value:
        piece.value = polynomial(scope, value)
    _constraints(scope, piece, syntax)


def _constraints(scope: Scope, piece: Piece, syntax: Syntax) -> None:
    """After a mistake in one constraint, goes on with the next, provided that it is clear where that starts."""
    stream = scope.stream
    if stream.next.type != ":" and stream.next.text != "|":
        return
    stream.take()
    first = start = stream.position
    constraints = syntax.child_by_field_name("constraints")
    while stream.next.type != "}" or start > first:
        try:
            piece.formula = formula(scope, constraints or branch(stream, "formula"))
            break
        except Mistake:
            connective = _next_connective(stream, start)
            if connective is None:
                raise
            scope.skipped(stream.tokens[start:connective])
            # It is not known how far their `exists` reaches.
            scope.excused.update(variable.name for variable in piece.variables if variable.role == "existential")
            start, constraints = connective + 1, None
            stream.seek(start)
    if start > first:
        piece.formula = Missing(stream.since(stream.tokens[first]))
        stream.hush()


def _next_connective(stream: Stream, start: int) -> int | None:
    """The first that is outside all brackets and the variables of an `exists`, and not before the mistake."""
    depth, is_binding = 0, False
    for position in range(start, len(stream.tokens)):
        type, is_ahead = stream.tokens[position].type, position >= stream.position
        if type in ("and", "or") and depth == 0 and is_ahead and not is_binding:
            return position
        depth += (type in OPENERS) - (type in CLOSERS)
        is_binding = type == "exists" or (is_binding and type != ":")
        if depth < 0 or (is_ahead and type in (":", ";", "->", "{", "}", "exists")):
            break
    return None


def _function_head(scope: Scope, piece: Piece, syntax: Syntax) -> Syntax:
    """Takes the inputs, if there are any, and gives the tuple of values."""
    stream = scope.stream
    domain, range_, _ = _head(syntax)
    if domain is None or not starts_tuple(stream):
        return syntax
    # The tree ends at a mistake in the tuple, so only the tokens show an arrow after that.
    if stream.peek(stream.after_group(stream.next.type != "[")).type != "->":
        return domain
    piece.tuples.append(declaring_tuple(scope, domain, "input"))
    stream.take()
    return range_ or syntax


def single_function(scope: Scope, piece: Piece, syntax: Syntax) -> None:
    """`[i] -> [i + 1] : i > 0`, with exactly one expression."""
    stream = scope.stream
    values = _function_head(scope, piece, syntax)
    if not piece.tuples and stream.next.type != "[":
        declaring_tuple(scope, values, "input")
        raise stream.expected("'->' and the function's value")
    opener = stream.expect("[", "before the function's value, which has no name")
    written = next((each for each in elements_of(values)[:1] if each.type not in _NO_EXPRESSIONS), None)
    value = affine(scope, written or branch(stream, "expression"))
    if stream.next.type == ",":
        raise stream.fail("wrong-kind", "this function has one value, not a list of them", stream.span(stream.next))
    stream.close(opener)
    piece.tuples.append(Tuple(stream.since(opener), None, [Element(value.span, None, value)]))
    _constraints(scope, piece, syntax)


def multi_function(scope: Scope, piece: Piece, syntax: Syntax) -> None:
    """`[i] -> B[i, i + 1] : i > 0`."""
    stream = scope.stream
    values = _function_head(scope, piece, syntax)
    declared = len(piece.variables)
    outputs = declaring_tuple(scope, values, "output")
    piece.tuples.append(outputs)
    for element in outputs.elements:
        if is_range(element.value) and not scope.open and stream.next.type != "hole":
            written = stream.reading.document.text[element.span.start : element.span.end]
            message = f"a function needs an expression in its inputs and parameters here; '{written}' is free"
            stream.report(
                "unknown-name" if element.variable and not element.value else "wrong-kind", message, element.span
            )
    scope.forget(piece.variables[declared:])
    _constraints(scope, piece, syntax)


def space(scope: Scope, piece: Piece, syntax: Syntax) -> None:
    """`A[i, *] -> B[j]`, or `:`."""
    stream = scope.stream
    domain, range_, value = _head(syntax)

    def element(_: Syntax) -> Element:
        token = stream.next
        if token.type not in ("*", "ident", "hole") or token.text in scope.names:
            raise stream.expected("a new name or '*', as this is a space", "malformed-tuple")
        stream.take()
        role: Role = "output" if piece.tuples else "input" if range_ or value else "set"
        return Element(stream.span(token), scope.declare(token, role) if token.type == "ident" else None, None)

    if not stream.accept(":"):
        piece.tuples.append(tuple_of(stream, domain or syntax, element, c_style=False))
        if stream.accept("->"):
            piece.tuples.append(tuple_of(stream, range_ or syntax, element, c_style=False))
