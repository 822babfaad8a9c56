"""The token model, after isl's `isl_token`."""

from typing import Literal

from polyshade.source.records import NamedTuple

KEYWORDS = {
    "exists": "exists", "and": "and", "or": "or", "not": "not", "implies": "implies", "true": "true",
    "false": "false", "min": "min", "max": "max", "floor": "floor", "ceil": "ceil", "floord": "floord",
    "ceild": "ceild", "mod": "mod", "rat": "rat", "infty": "infty", "infinity": "infty", "nan": "nan",
}  # fmt: skip
"""The token type of each keyword, by its spelling in lower case."""

CONNECTIVES = {"&": "and", "&&": "and", "/\\": "and", "|": "or", "||": "or", "\\/": "or", "!": "not"}
COMPARATORS = frozenset({"=", "!=", "<", "<=", ">", ">=", "<<", "<<=", ">>", ">>="})
LEXICOGRAPHIC = frozenset({"<<", "<<=", ">>", ">>="})


class Deferred(NamedTuple):
    """The value of a parenthesised formula or expression: isl text that stands alone, to be evaluated on demand."""

    reader: Literal["Map", "Set", "PwAff"]
    text: str

    def evaluate(self) -> str | None:
        """The map or function as isl prints it, simplified; None if isl is missing or runs out of time."""
        from polyshade.polyhedra.reading import printed

        return printed(self.reader, self.text)


class Token:
    """
    `type` is `value`, `ident`, `string`, `hole`, `unknown`, `end`, a keyword's type, or the punctuation itself;
    `map` and `aff` stand for a whole parenthesised formula and expression.
    `text` has no line continuations. `line` and `col` start at 1.
    """

    __slots__ = ("col", "deferred", "end", "is_keyword", "line", "on_new_line", "start", "text", "type")

    def __init__(self, type: str, text: str, start: int, end: int) -> None:
        self.type = type
        self.text = text
        self.start = start
        self.end = end
        self.line = 1
        self.col = 1
        self.on_new_line = False
        self.is_keyword = False
        self.deferred: Deferred | None = None

    @property
    def value(self) -> int | str | Deferred | None:
        if self.type == "value":
            return _integer(self.text)
        if self.type == "string":
            return self.text[1:].removesuffix('"')
        return self.text if self.type == "ident" or self.is_keyword else self.deferred

    def __repr__(self) -> str:
        return f"Token({self.type!r}, {self.text!r}, {self.start}, {self.end})"


def _integer(digits: str) -> int:
    # `int` refuses long strings, because it is quadratic on them.
    if len(digits) <= 600:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return _integer(digits[:-half]) * scale + _integer(digits[-half:])
