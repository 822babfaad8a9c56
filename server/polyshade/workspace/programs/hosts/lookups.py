"""The literal names that host code asks a program for, and the calls that then set them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Literal

from tree_sitter import Node

from polyshade.glsl.lexing import NAME
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.programs.hosts.code import Bindings, Code, innermost, members, outermost, target_of

Kind = Literal["uniform", "attribute", "output", "block", "resource"]

_KINDS: dict[str, Kind] = {
    "UniformLocation": "uniform",
    "UniformBlockIndex": "block",
    "AttribLocation": "attribute",
    "AttributeLocation": "attribute",
    "FragDataLocation": "output",
    "FragDataLocationIndexed": "output",
    "FragDataIndex": "output",
    "ProgramResourceIndex": "resource",
    "ProgramResourceLocation": "resource",
    "ShaderLocation": "uniform",
    "ShaderLocationAttrib": "attribute",
}
_FORM = r"(?:(?P<size>[1-4])|Matrix(?P<columns>[2-4])(?:x(?P<rows>[2-4]))?)(?P<basic>f|d|i|ui)v?"
_SETTER = re.compile(rf"(?P<callee>\b(?:glProgramU|glU|u|setU)niform{_FORM}(?:ARB|EXT)?)\s*\(")
_ASKS = "|".join(f"[{name[0]}{name[0].lower()}]{name[1:]}" for name in _KINDS)
_LOOKUP = re.compile(
    rf"\b(?:gl|rl)?(?:[Gg]et|(?P<binds>[Bb]ind))?(?P<what>{_ASKS})(?:ARB|EXT)?\s*\((?=[^;]{{0,200}}?[\"'`])"
)
_WRAPPER = re.compile(
    r"(?<=[.>])(?P<callee>[Ss]et(?:Uniform\w*|Bool|Int|Float|Vec(?P<size>[2-4])|Mat(?P<columns>[2-4])))\s*\((?=\s*b?[\"'`])"
)
"""What projects commonly call their own setters. Other things have these names too."""
CLUE = re.compile(r"Location|BlockIndex|ResourceIndex|FragDataIndex|[.>][Ss]et(?:Uniform|Bool|Int|Float|Vec|Mat[234])")
_PATH = re.compile(r"[A-Za-z_]\w*(?:\[\d+\]|\.[A-Za-z_]\w*)*", re.ASCII)
_BASICS = {"f": "float", "d": "double", "i": "int", "ui": "uint"}
_TESTS = frozenset({"binary_expression", "comparison_operator", "unary_expression", "not_operator", "condition_clause"})
_TESTED_NAMES = (
    re.compile(r"\b(\w++)\)?\s*+(?:[!=]==?|[<>]=?|is\b|&&)"),
    re.compile(r"(?:\bif\s*+\(\s*+!?|(?:-1|\b0|null)\s*+[!=<]=+\s*+)([\w.>-]++)\s*+\)"),
)


class Setter(NamedTuple):
    callee: str
    span: Span
    basic: str | None
    """`None` where the name does not tell."""
    size: int
    columns: int


class Lookup(NamedTuple):
    path: str
    """A name, perhaps with indexes and members: `lights[0].color`."""
    span: Span
    kind: Kind
    is_sure: bool = True
    """The callee is of a graphics API, and not merely named like a wrapper of one."""
    is_optional: Callable[[], bool] = bool
    """Whether the code expects that the name may be absent. It searches the file, so ask last."""
    setters: tuple[Setter, ...] = ()

    @property
    def steps(self) -> list[str]:
        """`lights` and `color`."""
        return NAME.findall(self.path)

    def span_of(self, step: str) -> Span:
        start = self.span.start + next(word.start() for word in NAME.finditer(self.path) if word[0] == step)
        return Span(self.span.file, start, start + len(step))


def lookups_in(code: Code) -> list[Lookup]:
    if not code.scan.has(CLUE):
        return []
    found: dict[int, Lookup] = {}
    """By the start of the call."""
    locations: Bindings[int] = Bindings(code)
    for match, listing in code.calls(_LOOKUP):
        what = match["what"]
        lookup = _named_in(code, members(listing)[:4], _KINDS[what[0].upper() + what[1:]])
        if lookup and (call := listing.parent):
            found[call.end_byte] = lookup._replace(is_optional=partial(_is_optional, code, match, call))
            if target := target_of(call):
                locations.add(target, call.end_byte, call.end_byte)
    for match, listing in code.calls(_SETTER) if found else ():
        arguments = members(listing)[match["callee"].startswith("glProgram") :]
        if arguments:
            location = innermost(arguments[0])
            is_direct = location.type.startswith("call") and location.end_byte in found
            keys = [location.end_byte] if is_direct else locations.meanings(location)
            if len({found[key].path for key in keys}) == 1:
                found[keys[0]] = found[keys[0]]._replace(setters=(*found[keys[0]].setters, _setter(code, match)))
    for match, listing in code.calls(_WRAPPER):
        if lookup := _named_in(code, members(listing)[:1], "uniform"):
            typed = _SETTER.match(code.text, match.start()) or (match if match["size"] or match["columns"] else None)
            setters = (_setter(code, typed),) if typed else ()
            found[listing.end_byte] = lookup._replace(is_sure=False, setters=setters)
    return sorted(found.values(), key=lambda lookup: lookup.span)


def _named_in(code: Code, arguments: list[Node], kind: Kind) -> Lookup | None:
    literal = next(filter(None, map(code.literal, arguments)), None)
    return Lookup(*literal, kind) if literal and _PATH.fullmatch(literal[0]) else None


def _setter(code: Code, match: re.Match[str]) -> Setter:
    parts = match.groupdict()
    columns = int(parts["columns"] or 0)
    size = int(parts["size"] or parts.get("rows") or columns)
    return Setter(
        match["callee"], Span(code.file, *match.span("callee")), _BASICS.get(parts.get("basic") or ""), size, columns
    )


def _is_optional(code: Code, match: re.Match[str], call: Node) -> bool:
    parent, target = outermost(call).parent, target_of(call)
    # Binding a name that the program lacks is harmless, and code that serves many programs does so.
    if match["binds"] or (parent and (parent.type in _TESTS or parent.type == "if_statement")):
        return True
    return target is not None and code.scan.captures(code.name_of(target), _TESTED_NAMES)
