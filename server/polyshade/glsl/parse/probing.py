"""Asks the grammar about a few tokens at a time: whether they parse, and which is the first that cannot."""

from functools import lru_cache

from polyshade.glsl.parse.grammar import GRAMMAR
from polyshade.glsl.preprocess.tokens import TOKEN
from polyshade.source.records import NamedTuple
from polyshade.syntax.first_error import lines_taken
from polyshade.syntax.parsing import Garbled, Parsed

_LONG_TEXT = 4000
_SECONDS_A_CHARACTER = 1e-5
"""Many times what a text without errors takes."""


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
    return parse_sound(source) is not None


def parse_sound(text: str, previous: Parsed | None = None) -> Parsed | None:
    """`None` if the text has a syntax error."""
    parsed = parse_unless_garbled(text, previous)
    return None if parsed is None or parsed.tree.root_node.has_error else parsed


def parse_unless_garbled(text: str, previous: Parsed | None = None) -> Parsed | None:
    """A text with errors may give `None`, since tree-sitter's recovery takes a time that grows with their square."""
    if len(text) > _LONG_TEXT:
        try:
            if parsed := GRAMMAR.parse_within(len(text) * _SECONDS_A_CHARACTER, text, previous):
                return parsed
        except Garbled:
            return None
        texts = [token for _, token in TOKEN.findall(text.rstrip())]
        if first_offender(TOP_LEVEL, texts) < len(texts):
            return None
    return GRAMMAR.parse(text, previous)


def first_offender(frame: Frame, texts: list[str]) -> int:
    """The index of the first token that nothing can follow on from; `len(texts)` if they end too soon."""
    before = [frame.before] if frame.before else []
    return max(lines_taken(GRAMMAR.language, [*before, *map(_shortened, texts)]) - len(before), 0)


def _shortened(token: str) -> str:
    """The parser logs each character, and a long token parses as a short one of its kind does."""
    if token[0].isdigit() and token.replace(".", "", 1).isdigit():
        return "1"
    return token if len(token) < 200 else '""' if token[0] == '"' else token[:100]
