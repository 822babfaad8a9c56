"""Integer literals and rational values."""

from polyshade.isl.nodes import Constant
from polyshade.isl.read.stream import Stream
from polyshade.isl.token import Token

_MOST_DIGITS = 600


def small_value(token: Token) -> int | None:
    digits = token.text.lstrip("0") or "0"
    return int(digits) if len(digits) <= _MOST_DIGITS else None


def number(stream: Stream, what: str) -> Constant:
    """A literal, or a power of two literals, which isl treats as one."""
    first = stream.next
    if first.type not in ("value", "hole"):
        raise stream.expected(what)
    stream.take()
    base = small_value(first) if first.type == "value" else None
    if not stream.accept("^"):
        return Constant(stream.span(first), first.text, base)
    if stream.next.type not in ("value", "hole"):
        raise stream.expected("a number as the exponent")
    last = stream.take()
    exponent = small_value(last) if last.type == "value" else None
    value = None
    if base is not None and exponent is not None and (base < 2 or exponent * len(str(base)) <= _MOST_DIGITS):
        value = base**exponent
    return Constant(stream.since(first), f"{first.text}^{last.text}", value)


def value(stream: Stream) -> Constant:
    """`3`, `-1/2`, `-infty`, `NaN`."""
    first = stream.next
    sign = "-" if stream.accept("-") else ""
    if stream.next.type == "infty" or (stream.next.type == "nan" and not sign):
        word = stream.take().text
        return Constant(stream.since(first), sign + word)
    numerator = number(stream, "a number")
    if stream.accept("/"):
        denominator = number(stream, "a number as the denominator")
        return Constant(stream.since(first), f"{sign}{numerator.text}/{denominator.text}")
    integer = -numerator.value if sign and numerator.value else numerator.value
    return Constant(stream.since(first), sign + numerator.text, integer)
