"""
The branch of the syntax tree for what starts at the next token.

Where the text's own tree has no sound one, the tokens are parsed as far as the grammar takes them, and the branch is
completed with filler. Whoever maps a branch takes each token from the stream and checks its type. So the first filler
meets the token that the grammar refused, and the error is worded by the code that knows what was wanted there.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from tree_sitter import Node

from polyshade.isl.lexing import GRAMMAR
from polyshade.isl.read.stream import CLOSERS, OPENERS, Stream
from polyshade.source.cache import Cache
from polyshade.syntax.first_error import lines_taken

Goal = Literal["datum", "object", "multi_function", "piece", "tuple", "values", "formula", "expression", "statement"]
"""A rule that the grammar can start from."""

Syntax = Node
Words = tuple[str, ...]

_AROUND_BRACES = ("datum", "object", "multi_function", "statement")
_STAND_INS = {"ident": "x", "value": "0", "hole": "0", "string": '""', "unknown": "~"}
_FILLERS = ("0", "?", ":", "=", "{ }", "under", "before", "( 0 )", "[ ]", "->", '""')
_MOST_FILLERS = 40
_FIRST_WINDOW = 48
_END = "`"

_starts: Cache[Words, Words] = Cache(1 << 18, lambda words, _: len(words))
_completed: Cache[Words, Syntax] = Cache(1 << 16, lambda words, _: len(words))


def members(syntax: Syntax) -> list[Syntax]:
    return [child for child in syntax.named_children if not child.is_extra]


def branch(stream: Stream, goal: Goal) -> Syntax:
    own = stream.reading.lexer.branches.get((stream.next.start, "object" if goal == "datum" else goal))
    if own:
        return own
    source = _words(stream, goal)
    words: Words = (f"`{goal}",)
    # Only the grammar can tell where the branch ends, so we look ever further.
    while True:
        more = tuple(islice(source, 3 * len(words) + _FIRST_WINDOW))
        words += more
        start = _starts.get(words) or _starts.put(words, _longest_start(words))
        if start != words or not more:
            break
    syntax = _completed.get(start) or _complete(start)
    if syntax is None:
        stream.reading.lost |= bool(stream.reading.document.options.holes)
        raise stream.fail("syntax-error", "this is left unfinished in many places", stream.span(stream.next))
    return _completed.put(start, syntax)


def _words(stream: Stream, goal: Goal) -> Iterator[str]:
    """Braces and matrices are judged apart from what is around them, so that a mistake in them stays there."""
    tokens, index = stream.tokens, stream.position
    if goal == "statement" and stream.peek(1).type == ":=":
        yield "x"
        index += 1
    while (token := tokens[index]).type != "end":
        before, after = tokens[index - 1].type, tokens[index + 1].type
        if token.type == "hole":
            is_name = after == "[" or before == "exists"
        else:
            # In a tuple of identifiers, a keyword or a string is one.
            is_name = (token.is_keyword or token.type == "string") and before in ("[", ",") and after in (",", "]")
        if goal == "statement" and token.type == after == "value":
            yield from "{}"
            index = _after_matrix(stream, index)
            continue
        yield "x" if is_name and token.type != "nan" else _STAND_INS.get(token.type, token.text)
        index = _closing_brace(stream, index + 1) if goal in _AROUND_BRACES and token.type == "{" else index + 1


def _after_matrix(stream: Stream, index: int) -> int:
    while stream.tokens[index + (stream.tokens[index].type == "-")].type == "value":
        index += 1
    return index


def _closing_brace(stream: Stream, first: int) -> int:
    """The end of the text if there is none. Only the braces of a schedule tree hold others."""
    tokens, depth = stream.tokens, 1
    for index in range(first, len(tokens)):
        depth += (tokens[index].type == "{") - (tokens[index].type == "}")
        if depth == 0:
            return index
        if tokens[index].type == ":=" or (depth > 1 and tokens[first].type != "string"):
            break
    return len(tokens) - 1


def _longest_start(words: Words) -> Words:
    start = words[: lines_taken(GRAMMAR.language, words)]
    # The parser may have taken only the `=` of `==`. It reaches a comment only after the whole word.
    is_cut = len(start[-1]) > 1 and not start[-1][-1].isalpha()
    return start[:-1] if is_cut and lines_taken(GRAMMAR.language, (*start, "#")) == len(start) else start


def _complete(start: Words) -> Syntax | None:
    """Closes the brackets, and puts in the first filler that fits wherever one cannot close yet."""
    words, closers = list(start), [";", _END] if start[0] == "`statement" and start[-1] != ";" else [_END]
    for word in start:
        if word in OPENERS:
            closers.insert(0, OPENERS[word])
        elif word in CLOSERS:
            del closers[0]

    def taken(more: list[str]) -> int:
        return lines_taken(GRAMMAR.language, words + more, len(words)) - len(words)

    for _ in range(_MOST_FILLERS):
        closed = taken(closers)
        words, closers = words + closers[:closed], closers[closed:]
        if not closers:
            return members(GRAMMAR.parse(" ".join(words)).tree.root_node)[0]
        fillers = (filler.split() for filler in _FILLERS if filler != words[-1])
        words += next((filler for filler in fillers if taken(filler) == len(filler)), [])
    return None
