"""Turns text into tokens by way of the syntax tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from tree_sitter import Node, Tree

from polyshade.isl.gaps import Gap
from polyshade.isl.token import CONNECTIVES, KEYWORDS, Token
from polyshade.source import limits
from polyshade.source.lines import LineIndex
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.syntax import _isl
from polyshade.syntax.parsing import Grammar, Parsed

GRAMMAR = Grammar(_isl.language())

_CONTINUATION = re.compile(r"\\(?:\r\n|\r|\n)")
_BRACKET_OR_COMMENT = re.compile(r"#.*|[][(){}]")
_TOKEN = re.compile(
    r"""[A-Za-z_]\w*'*|\d+|"[^"\n]*"?|#.*|->|[=:!]=|<<?=?|>>?=?|&&|\|\||/[/\\]|\\/|[^\x00-\x7f]+|\S""", re.ASCII
)
_PIECE_END = re.compile(r"\s*[;}]")
_PUNCTUATION = frozenset(
    "( ) [ ] { } + - * / // % ^ ? @ $ , . ; : := -> = == != < <= > >= << <<= >> >>=".split()  # noqa: SIM905
)


class Lexed(NamedTuple):
    tokens: list[Token]
    comments: list[Span]
    parsed: Parsed


class Lexer:
    def __init__(self, file: str, text: str, holes: Sequence[tuple[int, int]] = (), gaps: Sequence[Gap] = ()) -> None:
        self._file = file
        self._gaps = gaps
        self.branches: dict[tuple[int, str], Node] = {}
        """The sound statements, objects and pieces of the tree of a text without holes, by their start and type."""
        self._holes = sorted(holes)
        self._lines = LineIndex(text)
        self._mark_width = int(text.startswith("\ufeff"))
        characters = " " + text[1:] if self._mark_width else text
        if holes:
            # A hole reads as part of a word, so `i{k}` is one token.
            cells = list(characters)
            for start, end in holes:
                cells[start:end] = "_" * len(cells[start:end])
            characters = "".join(cells)
        self._text = characters

    def lex(self, start: int, end: int, previous: Parsed | None = None) -> Lexed:
        """The tokens of the whole text, or of what stands between two quotes."""
        text, joints, shifts = self._spliced(start, end)
        self._refuse_deep_nesting(text, joints, shifts)
        parsed = GRAMMAR.parse(text, previous)
        tokens, comments = [], []
        for first, last in _ranges(parsed):
            word = text[first:last]
            token_start = first + shifts[bisect_right(joints, first)]
            token_end = last + shifts[bisect_right(joints, last - 1)]
            if word[0] == "#":
                comments.append(
                    Span(self._file, token_start, token_start + len(self._text[token_start:token_end].rstrip()))
                )
            else:
                tokens.append(_token(word, token_start, token_end))
        for node in () if self._holes else _sound_branches(parsed):
            self.branches[node.start_byte + shifts[bisect_right(joints, node.start_byte)], node.type] = node
        self._mark_holes(tokens, start, end)
        self.place(tokens)
        return Lexed(tokens, comments, parsed)

    def place(self, tokens: list[Token]) -> None:
        starts = self._lines.starts
        previous = 0
        for token in tokens:
            token.line = line = bisect_right(starts, token.start)
            token.col = token.start - (starts[line - 1] or self._mark_width) + 1
            token.on_new_line = line != previous
            previous = line

    def _spliced(self, start: int, end: int) -> tuple[str, list[int], list[int]]:
        """The text without gaps and continuations, where they were, and how far each stretch between is behind."""
        first, last = (bisect_right(self._gaps, offset, key=lambda gap: gap.start) for offset in (start - 1, end))
        stretches, joints, shifts = [], [], [start]
        for gap_start, gap_end in [*((gap.start, gap.end) for gap in self._gaps[first:last]), (end, end)]:
            cuts = [match.span() for match in _CONTINUATION.finditer(self._text, start, gap_start)]
            for cut_start, cut_end in [*cuts, (gap_start, gap_end)]:
                stretches.append(self._text[start:cut_start])
                joints.append(cut_start - shifts[-1])
                shifts.append(shifts[-1] + cut_end - cut_start)
                start = cut_end
        return "".join(stretches).replace("\r", "\n"), joints, shifts

    def _mark_holes(self, tokens: list[Token], start: int, end: int) -> None:
        for hole_start, hole_end in self._holes:
            if not start <= hole_start <= hole_end <= end:
                continue
            first = bisect_right(tokens, hole_start, key=lambda token: token.end)
            last = bisect_right(tokens, hole_end - 1, key=lambda token: token.start)
            if first >= last:
                tokens.insert(first, Token("hole", "", hole_start, hole_start))
            for token in tokens[first:last]:
                if token.type != "string":
                    token.type = "hole"

    def _refuse_deep_nesting(self, text: str, joints: list[int], shifts: list[int]) -> None:
        if sum(map(text.count, "([{")) <= limits.NESTING:
            return
        depth = 0
        for match in _BRACKET_OR_COMMENT.finditer(text):
            if match[0] in "([{":
                depth += 1
            elif match[0] in ")]}":
                depth = max(depth - 1, 0)
            if depth > limits.NESTING:
                offset = match.start() + shifts[bisect_right(joints, match.start())]
                raise too_deep(Span(self._file, offset, offset + 1))


def too_deep(span: Span) -> limits.LimitExceeded:
    return limits.LimitExceeded(f"this is nested deeper than the limit of {limits.NESTING} levels", span)


def _ranges(parsed: Parsed) -> Iterator[tuple[int, int]]:
    # Around a mistake tree-sitter cuts tokens to suit its state, and isl does not.
    # It may also skip a last backslash, as the start of a line continuation.
    is_sound = not (parsed.tree.root_node.has_error or parsed.text.endswith("\\"))
    return leaves(parsed.tree) if is_sound else scanned(parsed.text)


def scanned(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _TOKEN.finditer(text))


def leaves(tree: Tree) -> Iterator[tuple[int, int]]:
    pending = tree.root_node.children[::-1]
    while pending:
        node = pending.pop()
        if node.child_count:
            pending.extend(reversed(node.children))
        else:
            yield node.byte_range


def _sound_branches(parsed: Parsed) -> Iterator[Node]:
    """Recovery from an error may have cut a piece short, so one counts only if its end follows."""
    pending = [parsed.tree.root_node]
    while pending:
        node = pending.pop()
        if node.type == "piece":
            if not node.has_error and _PIECE_END.match(parsed.text, node.end_byte):
                yield node
            continue
        if node.type in ("statement", "object") and not node.has_error:
            yield node
        pending += node.named_children


def _token(word: str, start: int, end: int) -> Token:
    if word in _PUNCTUATION:
        return Token(word, word, start, end)
    first = word[0]
    if "0" <= first <= "9":
        return Token("value", word, start, end)
    if first == '"':
        return Token("string", word, start, end)
    if not (first.isascii() and (first.isalpha() or first == "_")):
        return Token(CONNECTIVES.get(word, "unknown"), word, start, end)
    token = Token(KEYWORDS.get(word.lower(), "ident"), word, start, end)
    token.is_keyword = token.type != "ident"
    return token
