"""Decides the white space in each gap between tokens, comments and directives."""

import re
from bisect import bisect_left
from operator import itemgetter
from typing import Literal

from polyshade.glsl.format.spacing import wants_space
from polyshade.glsl.format.structure import Token, tokens_of
from polyshade.glsl.format.switches import Switches
from polyshade.glsl.format.tables import TAB_WIDTH, Row, Tables
from polyshade.glsl.lexing import COMMENT, DIRECTIVE, STRING, blank
from polyshade.glsl.parse import TooDeep, split
from polyshade.glsl.parse.nesting import check_nesting
from polyshade.glsl.parse.probing import parse_sound
from polyshade.glsl.preprocess.cleaning import with_line_feeds
from polyshade.source.span import Edit, Span

BraceStyle = Literal["keep", "same-line", "next-line"]

_MOST_LINE_ENDS = 3
_LINE_END = re.compile(r"\r\n|\r|\n")
_ENGINE_LINE = r"(?<![^\n])[ \t]*+(@\w[^\r\n;(){}/]*+)(?![^\r\n])"
_ASIDE = re.compile(rf"{STRING}|({COMMENT}|{DIRECTIVE})|{_ENGINE_LINE}")
_TEMPLATE = re.compile(r"\)\s*+\{\{|\{\{[^{},]*+\}\}")
"""Doubled braces that may parse as GLSL, but that a template engine needs as they are."""
_ASIDE_PARENT = "aside"


def format_edits(
    file: str, text: str, indent: str, brace_style: BraceStyle = "keep", start: int = 0, end: int | None = None
) -> list[Edit]:
    """The edits, in order, that format the lines from `start` to `end`. `indent` is one level."""
    plain = with_line_feeds(text)
    end = len(text) if end is None else end
    if end > start and plain[end - 1 : end] == "\n" and end < len(text):
        end -= 1
    first, last = plain.rfind("\n", 0, start) + 1, plain.find("\n", end) % (len(text) + 1)
    tables, switches = Tables(plain), Switches(plain)
    stream = _stream(plain, first, last, tables)
    layout = _Layout(text, indent, brace_style, tables)
    layout.arrange(stream)
    return [
        Edit(Span(file, a, b), new) for a, b, new in layout.changes if first <= a and b <= last and switches.allow(a, b)
    ]


def _stream(text: str, first: int, last: int, tables: Tables) -> list[Token | None]:
    """Tokens, comments and directives in order; `None` stands for a stretch that is left alone."""
    asides: list[Token] = []

    def set_aside(match: re.Match[str]) -> str:
        if not match.lastindex:
            return match[0]
        start, found = match.start(match.lastindex), match[match.lastindex]
        # A space after a backslash matters, so such an aside keeps its end.
        written = found if found.rstrip().endswith("\\") else found.rstrip(" \t")
        asides.append(Token(written, start, start + len(written), _ASIDE_PARENT))
        return blank(match[0])

    code = _ASIDE.sub(set_aside, text)
    if code.startswith("\ufeff"):
        code = " " + code[1:]
    starts = [aside.start for aside in asides]
    stream: list[Token | None] = []
    taken = 0
    lost = False
    items = split(code)
    for start, item in zip(items.starts, items.texts, strict=True):
        after = bisect_left(starts, start + len(item))
        # What is indented after a broken item is most likely the rest of it.
        lost = lost and code[start - 1] != "\n"
        wanted = start <= last and first <= start + len(item)
        tokens = _tokens(item, start) if wanted and not lost else None
        lost = wanted and tokens is None
        if tokens is None:
            stream.append(None)
        else:
            tables.find(tokens)
            stream += sorted([*tokens, *asides[taken:after]], key=lambda token: token.start)
        taken = after
    return [*stream, *asides[taken:]]


def _tokens(item: str, start: int) -> list[Token] | None:
    if re.search(r"\\\s*?(?:\n|\Z)", item) or _TEMPLATE.search(item):
        return None
    try:
        check_nesting(item)
    except TooDeep:
        return None
    parsed = parse_sound(item)
    if parsed is None:
        return None
    tokens = tokens_of(parsed.tree.root_node, item, start)
    tokens[0].anchor = -1
    tokens[0].breaks = tokens[0].text != ";"
    return tokens


class _Layout:
    def __init__(self, text: str, indent: str, brace_style: BraceStyle, tables: Tables) -> None:
        self.changes: list[tuple[int, int, str]] = []
        self._text = text
        self._indent = indent
        self._tables = tables
        self._brace_style = brace_style
        self._line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
        # Moving a token to another line would change the meaning of the shader.
        self._keeps_lines = "__LINE__" in text
        self._levels = {-1: 0}
        """For each token's offset, the level of its line."""
        self._level = 0
        self._brackets: list[int] = []
        self._statement = -1
        self._last_code: Token | None = None

    def arrange(self, stream: list[Token | None]) -> None:
        text = self._text
        previous: Token | None = None
        following = _next_code(stream)
        for index, token in enumerate(stream):
            if token is not None:
                if previous is not None:
                    self._gap(previous, token, following[index])
                else:
                    self._first_gap(token)
                if token.parent != _ASIDE_PARENT:
                    self._pass(token)
            previous = token
        if previous is not None:
            self._change(previous.end, len(text), "".join(_LINE_END.findall(text, previous.end)[:1]))

    def _first_gap(self, token: Token) -> None:
        """At the start of the file or after what is left alone, only the indentation is ours."""
        self._level = 0
        start = token.start
        while start and self._text[start - 1] in " \t":
            start -= 1
        if self._text[start - 1 : start] in ("", "\n", "\r", "\ufeff") and not _keeps_indentation(token):
            self._change(start, token.start, "")

    def _pass(self, token: Token) -> None:
        self._levels[token.start] = self._level
        self._last_code = token
        if token.anchor is not None:
            self._statement = token.start
        if token.text in ("(", "[") or (token.text == "{" and token.parent == "initializer_list"):
            self._brackets.append(self._level)
        elif _closes(token):
            self._brackets.pop()

    def _gap(self, left: Token, right: Token, code: Token | None) -> None:
        line_ends = _LINE_END.findall(self._text, left.end, right.start)
        last_line = left.end + len(self._text[left.end : right.start].rstrip(" \t\f\v"))
        beside_aside = _ASIDE_PARENT in (left.parent, right.parent)
        wanted = line_ends if self._keeps_lines else self._line_ends(right, line_ends, beside_aside)
        if not wanted:
            if not beside_aside and right.start not in self._tables.padded:
                self._change(left.end, right.start, " " if wants_space(left, right) else "")
            elif left.end == right.start and right.text.startswith("//"):
                self._change(left.end, right.start, " ")
            return
        self._level = self._level_of(code, is_aside=code is not right)
        indentation = self._indent * self._level
        if row := self._tables.rows.get(right.start):
            indentation = self._row_indentation(row)
        if not line_ends:
            self._change(left.end, right.start, wanted[0] + indentation)
            return
        self._vertical(left.end, last_line, len(wanted))
        if not _keeps_indentation(right):
            self._change(last_line, right.start, indentation)

    def _row_indentation(self, row: Row) -> str:
        if row.opening is None:
            return self._indent * self._level + " " * row.column
        line = self._formatted_line_before(row.opening.start)
        margin = line[: len(line) - len(line.lstrip(" \t"))]
        return margin + " " * (len(line.expandtabs(TAB_WIDTH)) - len(margin.expandtabs(TAB_WIDTH)) + row.column)

    def _formatted_line_before(self, end: int) -> str:
        line = ""
        index = bisect_left(self.changes, end + 1, key=itemgetter(1))
        while True:
            index -= 1
            start, after, new = self.changes[index] if index >= 0 else (0, 0, "\n")
            written = self._text[after:end]
            cut = max(map((new + written).rfind, "\r\n"))
            line = (new + written)[cut + 1 :] + line
            if cut >= 0:
                return line.lstrip("\ufeff")
            end = start

    def _vertical(self, start: int, end: int, count: int) -> None:
        """Keeps `count` line ends, without the spaces before them."""
        for match in list(_LINE_END.finditer(self._text, start, end))[:count]:
            # Between a CR and an LF a space is all that keeps them two line ends.
            if not (self._text[start - 1] == "\r" and match[0] == "\n"):
                self._change(start, match.start(), "")
            start = match.end()
        self._change(start, end, "")

    def _line_ends(self, right: Token, present: list[str], beside_aside: bool) -> list[str]:
        if right.joins and self._brace_style == "same-line" and not beside_aside:
            return []
        if not present and (right.breaks or (right.joins and self._brace_style == "next-line")):
            return [] if beside_aside and right.anchor == -1 else [self._line_end]
        return present[:_MOST_LINE_ENDS]

    def _level_of(self, token: Token | None, is_aside: bool) -> int:
        """The level of a line that starts with this token, or with a comment before it."""
        if token is None:
            return 0
        inside = is_aside and token.text in (")", "]", "}")
        if token.anchor is not None:
            return self._levels[token.anchor] + token.depth + inside
        if self._brackets:
            return self._brackets[-1] + (inside or not _closes(token))
        hangs = self._last_code is not None and self._last_code.hangs and token.text != "{"
        return self._levels[self._statement] + hangs

    def _change(self, start: int, end: int, new: str) -> None:
        if self._text[start:end] != new:
            self.changes.append((start, end, new))


def _closes(token: Token) -> bool:
    return token.text in (")", "]") or (token.text == "}" and token.parent == "initializer_list")


def _keeps_indentation(token: Token) -> bool:
    """Directives follow their own nesting, and the later lines of a comment cannot move with its first."""
    return token.parent == _ASIDE_PARENT and (token.text.startswith(("#", "@")) or "\n" in token.text)


def _next_code(stream: list[Token | None]) -> list[Token | None]:
    found: list[Token | None] = []
    code = None
    for token in reversed(stream):
        if token is None or token.parent != _ASIDE_PARENT:
            code = token
        found.append(code)
    return found[::-1]
