"""PolyLib matrices and vectors, where line ends matter."""

from polyshade.isl.nodes import Object
from polyshade.isl.read.numbers import small_value
from polyshade.isl.read.stream import Mistake, Stream
from polyshade.source.wording import counted

_CODE = "malformed-matrix"


def matrices(stream: Stream, found: Object) -> None:
    """One matrix, or a count on a line of its own and the union of that many."""
    found.polylib = True
    count = 1
    if stream.peek(1).on_new_line:
        token = stream.next
        count = _count(stream, "the number of matrices")
        if count == 0:
            raise stream.fail(_CODE, "a union needs at least one matrix", stream.span(token))
    shape = _matrix(stream, found)
    for _ in range(count - 1):
        header = stream.next
        if _matrix(stream, found) != shape:
            stream.report(_CODE, "the matrices of a union must have the same dimensions", stream.span(header))


def _count(stream: Stream, what: str) -> int:
    if stream.next.type != "value":
        raise stream.expected(what, _CODE)
    token = stream.take()
    count = small_value(token)
    if count is None or count >= 2**31:
        raise stream.fail(_CODE, f"{what} is too large", stream.span(token))
    return count


def _line(stream: Stream) -> list[int | None]:
    """The integers up to the end of the line."""
    numbers: list[int | None] = []
    while stream.next.type in ("value", "-") and not (numbers and stream.next.on_new_line):
        negative = stream.accept("-")
        if stream.next.type != "value":
            raise stream.expected("a number after '-'", _CODE)
        number = small_value(stream.take())
        numbers.append(-number if negative and number else number)
    if stream.next.type not in ("end", ";", ")") and numbers and not stream.next.on_new_line:
        raise stream.expected("only integers on this line of the matrix", _CODE)
    return numbers


def _matrix(stream: Stream, found: Object) -> tuple[int, ...]:
    first = stream.next
    rows = _count(stream, "the number of rows")
    if stream.next.on_new_line:
        raise stream.fail(_CODE, "expected the number of columns on this line", stream.span(first))
    columns = _count(stream, "the number of columns")
    if columns < 2:
        raise stream.fail(
            _CODE, "a matrix has at least 2 columns: the row's kind and its constant", stream.since(first)
        )
    shape = (columns - 2, 0, 0)
    if stream.next.type == "value" and not stream.next.on_new_line:
        extra = [number or 0 for number in _line(stream)]
        if len(extra) != 4:
            message = "after rows and columns come four counts or none: outputs, inputs, existentials, parameters"
            stream.report(_CODE, message, stream.since(first))
        elif sum(extra) + 2 != columns:
            message = f"{counted(sum(extra), 'variable')} need {sum(extra) + 2} columns, not {columns}"
            stream.report(_CODE, message, stream.since(first))
        else:
            shape = (extra[0], extra[1], extra[3])
    found.kind = "map" if shape[1] else "set"
    for row in range(rows):
        _row(stream, columns, f"row {row + 1} of {rows}")
    return shape


def _row(stream: Stream, columns: int, name: str) -> None:
    first = stream.next
    if first.type not in ("value", "-"):
        raise stream.expected(name, _CODE)
    try:
        numbers = _line(stream)
    except Mistake:
        while stream.next.type != "end" and not stream.next.on_new_line:
            stream.take()
        return
    if len(numbers) != columns:
        message = f"{name} has {counted(len(numbers), 'number')}, but the matrix has {columns} columns"
        stream.fail(_CODE, message, stream.since(first))
    elif numbers[0] not in (0, 1):
        stream.report(_CODE, "a row starts with 0 for an equality or 1 for an inequality", stream.span(first))


def is_vector(stream: Stream) -> bool:
    """The rest of the text is a length and exactly that many integers."""
    rest = stream.tokens[stream.position + 1 : -1]
    if not rest or any(token.type not in ("value", "-") for token in rest):
        return False
    return small_value(stream.next) == sum(token.type == "value" for token in rest)


def vector(stream: Stream, found: Object) -> None:
    found.kind = "vector"
    length = _count(stream, "the length of the vector")
    for index in range(length):
        stream.accept("-")
        if not stream.accept("value"):
            raise stream.expected(f"element {index + 1} of {length}", _CODE)
