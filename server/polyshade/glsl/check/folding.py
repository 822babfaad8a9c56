"""The values of operators on constant vectors and matrices, from those on scalars."""

from polyshade.glsl.scalars import constant, folding, unrounded
from polyshade.glsl.symbols import Value
from polyshade.glsl.types import Type


def cast_all(value: Value, basic: str) -> Value:
    return tuple([constant(number, basic) for number in value])


def spread(*values: Value) -> list[Value]:
    """The values with each scalar repeated to the length of the others."""
    size = max(map(len, values))
    return [value * (size // len(value)) for value in values]


def fold_unary(op: str, value: Value, result: Type) -> Value:
    return value if op == "+" else tuple(map(folding("negate" if op == "-" else op, result.basic), value))


def fold_binary(op: str, left: Value, right: Value, result: Type) -> Value | None:
    """`None` where the result is undefined, as for an integer divided by zero."""
    if op in ("==", "!="):
        return (all(map(folding("==", "bool"), left, right)) == (op == "=="),)
    if len(left) != len(right):
        left, right = spread(left, right)
    value = tuple(map(folding(op, result.basic), left, right))
    return None if None in value else value


def fold_product(left: Value, right: Value, inner: int, result: Type) -> Value:
    """The linear-algebra product; `inner` is the left operand's columns and the right one's rows."""
    rows, columns = len(left) // inner, len(right) // inner
    a, b = [*map(unrounded, left)], [*map(unrounded, right)]
    return tuple(
        constant(sum(a[k * rows + row] * b[column * inner + k] for k in range(inner)), result.basic)
        for column in range(columns)
        for row in range(rows)
    )
