"""Whole objects, as the reader that is asked for takes them, or as their text suggests."""

from collections.abc import Callable

from polyshade.isl.document import joined
from polyshade.isl.nodes import Constant, Element, Entry, Node, Object, ObjectKind, Operation, Piece
from polyshade.isl.read import kinds, numbers, pieces, polylib
from polyshade.isl.read.branches import Syntax, branch, members
from polyshade.isl.read.scope import Scope
from polyshade.isl.read.stream import Mistake, Stream
from polyshade.isl.read.tuples import declaring_tuple, starts_tuple, tuple_of
from polyshade.isl.token import Token
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit

_FUNCTIONS: dict[str, tuple[ObjectKind, pieces.PieceReader]] = {
    "Aff": ("aff", pieces.multi_function),
    "MultiAff": ("multi_aff", pieces.multi_function),
    "PwAff": ("pw_aff", pieces.single_function),
    "PwMultiAff": ("pw_multi_aff", pieces.multi_function),
    "MultiPwAff": ("multi_pw_aff", pieces.multi_function),
    "UnionPwAff": ("union_pw_aff", pieces.single_function),
    "UnionPwMultiAff": ("union_pw_multi_aff", pieces.multi_function),
    "Space": ("space", pieces.space),
}
_ONE_PIECE = ("aff", "multi_aff", "multi_pw_aff", "space")
_VALUE_TUPLE = frozenset({"value", "infty", "nan", "-", "/", "^", ",", "[", "]", "->"})


def read_object(stream: Stream, reader: str | None = None) -> Object:
    """Never raises `Mistake`: the object is then not valid, and the stream is past it."""
    first, start, mistakes = stream.next, stream.position, stream.reading.mistakes
    found = Object(stream.span(first), "set")
    scope = Scope(stream, found)
    try:
        _read(scope, reader or _guess_reader(stream), mistakes)
    except Mistake:
        _skip_object(stream, start)
    found.span = stream.since(first)
    _finish(stream, found, stream.tokens[start : stream.position], mistakes)
    return found


def _finish(stream: Stream, found: Object, tokens: list[Token], mistakes: int) -> None:
    found.valid = stream.reading.mistakes == mistakes and all(token.type != "hole" for token in tokens)
    if found.polylib:
        found.text = "".join(("\n" if token.on_new_line else " ") + token.text for token in tokens).strip() + "\n"
        return
    found.text = joined(tokens)
    if any(parameter.implicit for parameter in found.parameters):
        written = found.parameter_tuple
        body = [token for token in tokens if written is None or token.start >= written.span.end]
        entries = [
            joined([t for t in tokens if e.span.start <= t.start < e.span.end])
            for e in (written.elements if written else ())
        ]
        entries += [parameter.name for parameter in found.parameters if parameter.implicit]
        found.text = f"[{', '.join(entries)}] {'' if written else '-> '}{joined(body)}"
    for member in found.members:
        if isinstance(member, Object) and member.parameters is found.parameters:
            names = ", ".join(parameter.name for parameter in found.parameters)
            member.text = f"[{names}] -> {member.text}" if names else member.text
            member.valid = found.valid


def _skip_object(stream: Stream, start: int) -> None:
    """Goes past the closing brace, unless another object, a YAML key or a statement starts first."""
    depth = sum((token.type == "{") - (token.type == "}") for token in stream.tokens[start : stream.position])
    if stream.position == start:
        depth += stream.take().type == "{"
    while stream.next.type not in ("end", "string") and stream.peek(1).type != ":=":
        token = stream.next
        if token.on_new_line and (
            stream.previous.type == "}" or (token.type == "ident" and stream.peek(1).type == ":")
        ):
            break
        if token.type == "{" and (depth > 0 or token.on_new_line) and stream.container == "text":
            _back_to_parameters(stream, start)
            break
        if token.type == ";" and depth <= 0 and stream.reading.document.kind == "iscc":
            break
        depth += (token.type == "{") - (token.type == "}")
        stream.take()
    stream.hush()


def _back_to_parameters(stream: Stream, start: int) -> None:
    if stream.previous.type == "->":
        openers = (index for index in range(stream.position, start, -1) if stream.tokens[index].type == "[")
        stream.seek(next(openers, stream.position))


def _guess_reader(stream: Stream) -> str | None:
    first, second = stream.next, stream.peek(1)
    if first.type == "value" and second.type == "value":
        return "Vec" if stream.position == 0 and polylib.is_vector(stream) else None
    if first.type in ("value", "-", "infty", "nan"):
        return "Val"
    if (first.type == "(" or starts_tuple(stream)) and not _has_braces_after_parameters(stream):
        datum = branch(stream, "datum").type
        if datum != "object":
            return "List" if datum == "list" else "MultiUnionPwAff"
    if first.type == "{" and second.type == "ident" and stream.peek(2).type == ":":
        value = stream.peek(3).type
        if value in ("{", "[") or (value in ("ident", "string") and stream.peek(4).type in (",", "}")):
            return "IdToId" if value in ("ident", "string") else "IdToPwAff"
    return "MultiVal" if _is_value_tuple(stream) else None


def _has_braces_after_parameters(stream: Stream) -> bool:
    """The tree cannot tell this past a mistake in the parameters."""
    after = stream.after_group(0)
    braces = stream.peek(after + (stream.peek(after).type == "->")).type == "{"
    return braces and stream.next.type == "[" and stream.peek(1).type != "{"


def _is_value_tuple(stream: Stream) -> bool:
    """Only `infty` tells `{ A[1, infty] }` from a set."""
    ahead = stream.after_group(0) + 1 if stream.next.type == "[" else 0
    if stream.peek(ahead).type != "{" or not starts_tuple(stream, ahead + 1):
        return False
    opener = ahead + 1 + (stream.peek(ahead + 1).type != "[")
    after = stream.after_group(opener)
    inside = range(opener, after)
    return (
        stream.peek(after).type == "}"
        and any(stream.peek(index).type == "infty" for index in inside)
        and all(stream.peek(index).type in _VALUE_TUPLE or starts_tuple(stream, index) for index in inside)
    )


def _read(scope: Scope, reader: str | None, mistakes: int) -> None:
    stream, found = scope.stream, scope.owner
    if stream.next.type == "hole" and stream.peek(1).type != "->":
        raise stream.expected("an object")
    if reader in _FUNCTIONS:
        found.kind, read_piece = _FUNCTIONS[reader]
        _parameters(scope)
        pieces.braces(scope, read_piece, found.pieces, last_semicolon=found.kind == "union_pw_multi_aff")
        if _is_sound(stream, mistakes):
            _check_function(stream, found)
    elif reader in ("Val", "Id"):
        found.kind = "val" if reader == "Val" else "id"
        found.members.append(numbers.value(stream) if reader == "Val" else identifier(stream))
    elif reader in ("MultiVal", "MultiId"):
        found.kind = "multi_val" if reader == "MultiVal" else "multi_id"
        _constant_tuple(scope, numbers.value if reader == "MultiVal" else identifier)
    elif reader == "MultiUnionPwAff":
        found.kind = "multi_union_pw_aff"
        _function_tuple(scope, branch(stream, "multi_function"), outermost=True)
    elif reader == "Vec":
        polylib.vector(stream, found)
    elif reader and reader.endswith("List"):
        _list(stream, found, reader.removesuffix("List") or None)
    elif reader and reader.startswith("IdTo"):
        _id_map(stream, found, reader.removeprefix("IdTo"))
    else:
        _general(scope, mistakes)
        if reader in kinds.ACCEPTED and _is_sound(stream, mistakes):
            kinds.check_reader(stream, found, reader)


def _is_sound(stream: Stream, mistakes: int) -> bool:
    return stream.reading.mistakes == mistakes and not stream.reading.document.options.holes


def _general(scope: Scope, mistakes: int) -> None:
    stream, found = scope.stream, scope.owner
    if stream.next.type == "value" and stream.peek(1).type == "value":
        polylib.matrices(stream, found)
        return
    _parameters(scope)
    try:
        pieces.braces(scope, pieces.relation, found.pieces)
    finally:
        found.kind = kinds.kind_of(found.pieces)
    if _is_sound(stream, mistakes):
        kinds.check_pieces_agree(stream, found.pieces)


def _parameters(scope: Scope, owner: Syntax | None = None) -> None:
    """`[n, m] ->`, if present. After a mistake in it, the braces are still read."""
    stream, start = scope.stream, scope.stream.position
    if stream.next.type == "{":
        return
    if stream.next.type == "hole" and stream.peek(1).type == "->":
        scope.open = True
        stream.seek(start + 2)
        return
    try:
        if stream.next.type != "[":
            raise stream.expected("'{', or parameters such as '[n] ->', to start the object")
        syntax = members(owner or branch(stream, "object"))[0]
        written = scope.owner.parameter_tuple = declaring_tuple(scope, syntax, "parameter")
        if written.nested:
            raise stream.fail("malformed-tuple", "parameters cannot be nested", written.span)
        for element in written.elements:
            if element.variable is None and not scope.open:
                message = "a parameter needs a name that no other parameter has"
                stream.report("malformed-tuple", message, element.span)
        stream.expect("->", "after the parameters")
    except Mistake:
        failed = stream.position
        stream.skip_to(("{", "}", ";", ":", "string"))
        if stream.next.type != "{":
            stream.seek(failed)
            raise
        scope.skipped(stream.tokens[start : stream.position])


def _check_function(stream: Stream, found: Object) -> None:
    noun = kinds.a_kind(found.kind)
    if not found.pieces and not found.kind.startswith("union"):
        stream.report("wrong-kind", f"expected {noun}, found '{{ }}', which has no space", found.span)
    elif len(found.pieces) > 1 and found.kind in _ONE_PIECE:
        stream.report("wrong-kind", f"expected {noun}, which has only one piece", found.pieces[1].span)
    elif found.kind in ("aff", "multi_aff"):
        piece = found.pieces[0]
        inputs = [element for part in piece.tuples[:-1] for element in part.elements]
        limits = [element.span for element in inputs if element.value and not _is_full_slice(element.value)]
        if piece.span.end > piece.tuples[-1].span.end:
            limits.insert(0, piece.formula.span if piece.formula else piece.span._replace(start=piece.span.end - 1))
        if limits:
            stream.report("wrong-kind", f"expected {noun}, which has no constraints; use a piecewise one", limits[0])
        elif found.kind == "aff" and len(piece.tuples[-1].elements) != 1:
            stream.report("wrong-kind", f"expected {noun}, which has exactly one value", piece.tuples[-1].span)
    elif not found.kind.startswith("union"):
        kinds.check_one_space(stream, found, found.kind)


def _is_full_slice(value: Node) -> bool:
    return isinstance(value, Operation) and value.op == "all"


def identifier(stream: Stream) -> Constant:
    token = stream.next
    if token.type not in ("ident", "string", "hole") and not token.is_keyword:
        raise stream.expected("a name or a string")
    if token.type == "string":
        refuse_open_string(stream)
    return Constant(stream.span(stream.take()), token.text.strip('"'))


def refuse_open_string(stream: Stream) -> None:
    token = stream.next
    if len(token.text) < 2 or not token.text.endswith('"'):
        message = "this string has no closing '\"' on its line; end a line with '\\' to continue a string"
        mistake = stream.fail("syntax-error", message, stream.span(token))
        stream.take()
        raise mistake


def _constant_tuple(scope: Scope, read_constant: Callable[[Stream], Constant]) -> None:
    stream = scope.stream

    def element(_: Syntax) -> Element:
        constant = read_constant(stream)
        return Element(constant.span, None, constant)

    _parameters(scope)
    opener = stream.expect("{", "to start the object")
    constants = tuple_of(stream, branch(stream, "tuple"), element)
    piece = Piece(constants.span)
    piece.tuples.append(constants)
    scope.owner.pieces.append(piece)
    stream.close(opener)


def _function_tuple(scope: Scope, syntax: Syntax, outermost: bool) -> None:
    """`[n] -> L[{ A[i] -> [i] }]`, where parentheses around it, or after the arrow, can add a domain."""
    stream, found = scope.stream, scope.owner

    def element(_: Syntax) -> Element:
        member = _member(scope, "union_pw_aff", pieces.single_function)
        return Element(member.span, None, None)

    opener = stream.accept("(")
    if opener:
        syntax = _inner(syntax, "multi_function")
    if outermost and syntax.child_by_field_name("parameters") and stream.next.type == "[":
        if stream.peek(1).type == "]":
            span = stream.span(stream.next)._replace(end=stream.peek(2).end)
            fix = Fix("Remove '[] ->'", (Edit(span._replace(end=stream.peek(3).start), ""),), safe=True)
            message = "isl takes this '[]' for the whole tuple of functions; with no parameters, leave out '[] ->'"
            stream.report("malformed-tuple", message, span, (fix,))
        _parameters(scope, syntax)
        _function_tuple(scope, syntax, outermost=False)
    else:
        tuple_of(stream, _inner(syntax, "function_tuple"), element)
    if opener is None:
        return
    if stream.accept(":"):
        if outermost:
            found.members.append(read_object(stream, "UnionSet"))
        else:
            mistakes = stream.reading.mistakes
            domain = _member(scope, "union_set", pieces.relation)
            domain.kind = kinds.kind_of(domain.pieces)
            if _is_sound(stream, mistakes):
                kinds.check_reader(stream, domain, "UnionSet")
    stream.close(opener)


def _inner(syntax: Syntax, type: str) -> Syntax:
    return next((member for member in members(syntax) if member.type == type), syntax)


def _member(scope: Scope, kind: ObjectKind, read_piece: pieces.PieceReader) -> Object:
    stream = scope.stream
    first, start = stream.next, stream.position
    member = Object(stream.span(first), kind)
    member.parameters = scope.owner.parameters
    scope.owner.members.append(member)
    try:
        pieces.braces(scope, read_piece, member.pieces, last_semicolon=kind == "union_set")
    finally:
        member.span = stream.since(first)
        member.text = joined(stream.tokens[start : stream.position])
    return member


def _list(stream: Stream, found: Object, reader: str | None) -> None:
    found.kind = "list"
    opener = stream.expect("(", "to start the list")
    more = stream.next.type != ")"
    while more:
        named = stream.next.type in ("ident", "string") and not starts_tuple(stream)
        found.members.append(read_object(stream, reader or ("Id" if named else None)))
        more = stream.accept(",") is not None
    stream.close(opener, "',' or ")


def _id_map(stream: Stream, found: Object, reader: str) -> None:
    found.kind = "id_map"
    opener = stream.expect("{", "to start the table")
    more = stream.next.type != "}"
    while more:
        key = identifier(stream)
        stream.expect(":", "after the key")
        value: Node = read_object(stream, reader)
        found.members.append(Entry(stream.since(key), key.text, key.span, value))
        more = stream.accept(",") is not None
    stream.close(opener, "',' or ")


def read_alone(stream: Stream, reader: str | None) -> Object:
    """The one object of a string. isl does not look at what follows it."""
    found = read_object(stream, reader)
    if stream.next.type != "end":
        rest = stream.tokens[stream.position : -1]
        if found.valid and all(token.type != "hole" for token in rest):
            found.trailing = stream.span(rest[0])._replace(end=rest[-1].end)
    return found
