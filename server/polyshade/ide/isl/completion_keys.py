"""The YAML keys that can stand at a place."""

from polyshade.ide.isl.vocabulary import keys_of
from polyshade.isl.document import Document
from polyshade.isl.read.forms import FAMILIES
from polyshade.isl.read.schema import FIRST_KEYS, SHAPES, VALUE_TYPES
from polyshade.isl.read.yaml import key_text
from polyshade.isl.token import Token
from polyshade.source.lines import LineIndex
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class _Mapping(NamedTuple):
    family: str
    column: int
    """0 in flow style, where no indentation ends it."""
    keys: list[str]


def keys_at(document: Document, word: Span) -> dict[str, str]:
    """Each with its meaning."""
    before = document.tokens_in(word._replace(start=0, end=word.start))
    if not before:
        families = ("schedule_constraints", "access_info")
        first = {key: keys_of(family)[key] for family in families for key in FIRST_KEYS[family]}
        return first | {key: keys_of("tree")[key] for key in ("domain", "extension")}
    line, column = LineIndex(document.text).position(word.start)
    previous = before[-1]
    if previous.line > line and previous.type not in ("-", "{", ","):
        return {}
    opened = _open_mappings(FAMILIES[document.kind], before)
    _enter(opened, FAMILIES[document.kind], previous, column + 1)
    if not opened:
        return {}
    family, _, seen = opened[-1]
    kind = FIRST_KEYS[family].get(seen[0]) if seen else None
    allowed = SHAPES[kind].allowed(seen) if kind else FIRST_KEYS[family]
    offered = {key: keys_of(family)[key] for key in allowed if key not in seen}
    if family == "tree" and seen == ["domain"] and len(opened) == 1:
        # With this one key, the text may as well become schedule constraints.
        others = VALUE_TYPES["schedule_constraints"].keys() - {"domain"}
        offered |= {key: keys_of("schedule_constraints")[key] for key in sorted(others)}
    return offered


def _open_mappings(root: str, tokens: list[Token]) -> list[_Mapping]:
    opened: list[_Mapping] = []
    braces: list[int] = []
    quoted = False
    for index, token in enumerate(tokens):
        quoted ^= token.type == '"'
        if quoted:
            continue
        if token.type == "{":
            braces.append(len(opened))
            opened.append(_Mapping(_family_below(opened, root), 0, []))
        elif token.type == "}" and braces:
            del opened[braces.pop() :]
        elif token.type == "-" and token.on_new_line:
            while opened and opened[-1].column > token.col:
                opened.pop()
        elif key_text(token) and index + 1 < len(tokens) and tokens[index + 1].type == ":":
            _enter(opened, root, tokens[index - 1], token.col)
            if opened:
                opened[-1].keys.append(key_text(token))
    return opened


def _enter(opened: list[_Mapping], root: str, previous: Token, column: int) -> None:
    """Makes the last mapping the one that a key in this column belongs to."""
    if opened and previous.type in ("{", ","):
        return
    if not opened or previous.type == "-" or (previous.type == ":" and column >= opened[-1].column):
        opened.append(_Mapping(_family_below(opened, root), column, []))
    while opened[1:] and opened[-1].column > column:
        opened.pop()


def _family_below(opened: list[_Mapping], root: str) -> str:
    if not opened:
        return root
    family, _, keys = opened[-1]
    below = VALUE_TYPES[family].get(keys[-1], "").strip("[]") if keys else ""
    return below if below in FIRST_KEYS else family
