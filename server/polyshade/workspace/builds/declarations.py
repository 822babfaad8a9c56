"""Finds declarations in GLSL that cannot be parsed as it stands, since all its branches are in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from polyshade.glsl import lexing
from polyshade.source.cache import Cache
from polyshade.source.records import NamedTuple

_KEPT_CHARACTERS = 8_000_000
_SIZES = r"(?:\s*+\[[^\[\];]*+\])*+"
_EVENT = re.compile(
    rf"(?P<open>\)\s*+\{{|\{{)|(?P<close>\}})(?:(?=\s*+(?P<instance>\w++){_SIZES}\s*+;))?"
    rf"|\b(?!(?:return|else|case|do)\b)\w++{_SIZES}\s++(?=(?P<name>[A-Za-z_]\w*+)\s*+[;=,:()\[{{])"
    rf"|,\s*+(?=(?P<further>[A-Za-z_]\w*+){_SIZES}\s*+(?:[;,]|=(?!=)))|(?P<round>[()])",
    re.ASCII,
)
_FUNCTION = r"\b(?!else\b)\w++\s++\w++\s*+\((?:[^(){};]|\([^(){};]*+\))*+\)\s*+\{"
_STATEMENT = (
    r"(?:\A|[;}])\s*+(?:(?:if|for|while|switch|do|return|discard|break|continue)\b|\{"
    r"|[\w.]++(?:\[[^;\]]*+\][\w.]*+)*+\s*+(?:[-+*/|&]?=|\+\+|--)|(?!layout\b)[a-z]\w*+\s*+\([^;{]*\)\s*+;)"
)
_ONLY_GLOBAL = r"(?m)^[ \t]*+(?:uniform|varying|attribute|layout)\b"


class Declared(NamedTuple):
    offset: int
    is_local: bool


_known: Cache[str, dict[str, list[Declared]]] = Cache(_KEPT_CHARACTERS, lambda text, _: len(text) + 1)


def declarations_in(text: str) -> dict[str, list[Declared]]:
    """Of variables, members, functions, types and macros, by name."""

    def gather() -> dict[str, list[Declared]]:
        found: dict[str, list[Declared]] = {}
        for name, declared in _scan(text):
            found.setdefault(name, []).append(declared)
        return found

    return _known.remember(text, gather)


def _scan(text: str) -> Iterator[tuple[str, Declared]]:
    for line in lexing.directives(text):
        if line.word == "define" and (name := lexing.NAME.match(line.rest)):
            yield name[0], Declared(line.start, False)
    code = lexing.code_of(text)
    depth = parentheses = 0
    """The first counts braces from that of a function's body on."""
    for event in _EVENT.finditer(code):
        if event["open"]:
            depth += bool(depth) or event["open"] != "{"
            parentheses = 0
        elif event["close"]:
            # Branches may each open the same function, so the margin is a surer sign of its end than the count.
            depth = 0 if code[event.start() - 1] in "\r\n" else max(depth - 1, 0)
        elif event["round"]:
            parentheses = parentheses + 1 if event["round"] == "(" else max(parentheses - 1, 0)
        for group in ("instance", "name") if parentheses else ("instance", "name", "further"):
            if event[group]:
                yield event[group], Declared(event.start(group), bool(depth or parentheses))


def is_statements(code: str) -> bool:
    """Whether a fragment belongs inside a function: it has a statement, and nothing that may only stand outside."""
    return not re.search(_FUNCTION, code) and not re.search(_ONLY_GLOBAL, code) and bool(re.search(_STATEMENT, code))
