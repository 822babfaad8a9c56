"""Finds lists whose rows were lined up by hand, such as the numbers of a matrix."""

from itertools import pairwise

from polyshade.glsl.format.structure import Token
from polyshade.source.records import NamedTuple

TAB_WIDTH = 4
_LISTS = ("arguments", "initializer_list")


class Row(NamedTuple):
    """How a table's line starts."""

    opening: Token | None
    """The bracket that it hangs from, if the first row stands beside that."""
    column: int
    """Counted from that bracket, or else from the leftmost row."""


class Tables:
    """By the offsets of tokens."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.rows: dict[int, Row] = {}
        self.padded: set[int] = set()
        """The spaces before these tokens stay."""

    def find(self, tokens: list[Token]) -> None:
        lists = []
        openings = []
        for index, token in enumerate(tokens):
            if token.parent in _LISTS and token.text in ("(", "{"):
                openings.append(index)
            elif token.parent in _LISTS and token.text in (")", "}"):
                lists.append((openings.pop(), index))
        done = 0
        for first, last in sorted(lists):
            if first >= done and self._breaks(tokens[first], tokens[last]) and self._keep(tokens[first : last + 1]):
                done = last

    def _keep(self, tokens: list[Token]) -> bool:
        """Notes how to keep the list, if it is a table."""
        opening = tokens[0]
        rows: list[list[Token]] = []
        for left, token in pairwise(tokens):
            if not rows or self._breaks(left, token):
                rows.append([])
            rows[-1].append(token)
        if len(rows[-1]) == 1:
            rows.pop()  # the closing bracket alone
        if len(rows) < 2:
            return False
        hangs = not self._breaks(opening, tokens[1])
        cells = [self._columns([opening, *row] if hangs and row is rows[0] else row) for row in rows]
        starts = [columns[rows[index][0].start] for index, columns in enumerate(cells)]
        marks = [_marks(row, columns) for row, columns in zip(rows, cells, strict=True)]
        is_padded = (len(set(starts)) > 1 or self._is_padded(rows)) and (_line_up(marks) or self._has_tabs(rows))
        if hangs:
            origin = cells[0][opening.start]
            is_grid = len(marks[0]) == len(marks[1]) > 0 and max(starts) - min(starts) <= 1
            if min(starts) < origin or not (is_padded or is_grid):
                return False
        elif not is_padded:
            return False
        else:
            origin = min(starts)
        for row, start in zip(rows, starts, strict=True):
            self.rows[row[0].start] = Row(opening if hangs else None, start - origin)
            if is_padded:
                self.padded.update(token.start for token in row)
        return True

    def _breaks(self, left: Token, right: Token) -> bool:
        return self._text.find("\n", left.end, right.start) >= 0

    def _columns(self, row: list[Token]) -> dict[int, int]:
        at, column = self._text.rfind("\n", 0, row[0].start) + 1, 0
        columns = {}
        for token in row:
            phase = column % TAB_WIDTH
            column += len((" " * phase + self._text[at : token.start]).expandtabs(TAB_WIDTH)) - phase
            at, columns[token.start] = token.start, column
        return columns

    def _gaps(self, rows: list[list[Token]]) -> list[tuple[str, str, str]]:
        gaps = [
            (left.text, self._text[left.end : right.start], right.text) for row in rows for left, right in pairwise(row)
        ]
        return [gap for gap in gaps if gap[1].isspace()]

    def _is_padded(self, rows: list[list[Token]]) -> bool:
        """Whether there is a space that only lining up explains."""
        return any(gap != " " or left in ("(", "{") or right == "," for left, gap, right in self._gaps(rows))

    def _has_tabs(self, rows: list[list[Token]]) -> bool:
        return any("\t" in gap for _, gap, _ in self._gaps(rows))


def _marks(row: list[Token], columns: dict[int, int]) -> list[set[tuple[str, int]]]:
    """For each cell after the first, the columns by which it may be lined up."""
    commas = [index for index, token in enumerate(row[:-1]) if token.text == ","]
    marks = []
    for index in commas:
        first = row[index + 1]
        unsigned = row[index + 2] if first.text in ("-", "+") and index + 2 < len(row) else first
        digits = columns[unsigned.start]
        point = digits + len(unsigned.text.partition(".")[0])
        marks.append(
            {("comma", columns[row[index].start]), ("start", columns[first.start]), ("start", digits), ("point", point)}
        )
    return marks


def _line_up(marks: list[list[set[tuple[str, int]]]]) -> bool:
    """Whether most cells stand under those of the row above."""
    cells = [
        bool(above & below) for upper, lower in pairwise(marks) for above, below in zip(upper, lower, strict=False)
    ]
    return sum(cells) * 2 > len(cells)
