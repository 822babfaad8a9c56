"""Asks the grammar about a few tokens at a time: whether they parse, and which is the first that cannot."""

from functools import lru_cache
from typing import NamedTuple

from polyshade.glsl.parse.grammar import GRAMMAR
from polyshade.syntax.first_error import lines_taken


class Frame(NamedTuple):
    """What to put around some tokens to make a whole source of them, and the token that they end with."""

    before: str
    after: str
    last: str


TOP_LEVEL = Frame("", "", ";")
FUNCTION_HEADER = Frame("", "{}", "")
MEMBER = Frame("struct s{", "};", ";")
STATEMENT = Frame("void f(){", "}", ";")
LABEL = Frame("void f(){", "}", ":")
CONTROL_HEADER = Frame("void f(){", "{}}", "")
DO_TAIL = Frame("void f(){do;", "}", ";")


def parses(frame: Frame, texts: list[str]) -> bool:
    source = f"{frame.before} {' '.join(texts)} {frame.after}"
    # While one statement is typed, its neighbours are asked about again and again.
    return _parses(source) if len(source) < 500 else _parses.__wrapped__(source)


@lru_cache(maxsize=4096)
def _parses(source: str) -> bool:
    return GRAMMAR.parse_sound(source) is not None


def first_offender(frame: Frame, texts: list[str]) -> int:
    """The index of the first token that nothing can follow on from; `len(texts)` if they end too soon."""
    before = [frame.before] if frame.before else []
    return max(lines_taken(GRAMMAR.language, [*before, *map(_shortened, texts)]) - len(before), 0)


def _shortened(token: str) -> str:
    """The parser logs each character, and a long token parses as a short one of its kind does."""
    return token if len(token) < 200 else '""' if token[0] == '"' else token[:100]
