"""The host's calls and objects that are given several shaders at once, with the uniforms that such an object sets."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from polyshade.glsl.lexing import is_name
from polyshade.source.span import Span
from polyshade.workspace.embedded.region import Region
from polyshade.workspace.programs.hosts.code import ARGUMENTS, STRINGS, Bindings, Code, members, outermost, target_of
from polyshade.workspace.programs.hosts.lookups import Lookup
from polyshade.workspace.programs.stems import stem_of

Mention = int | str
"""A shader: the index of one of the file's regions, or a path as written."""

PATH = re.compile(r"""\.(?:glsl|vert|frag|geom|tesc|tese|mesh|task|[vfg]sh?|t[ce]s|glsl[vf])(?:\?\w+)?["'`]""")
_CONTAINERS = ARGUMENTS | {"object"}
_ON_THE_WAY = _CONTAINERS | {"call", "call_expression", "new_expression", "keyword_argument", "pair"}
_MOST_STEPS = 5
_MOST_NAMES = 200


class Call(NamedTuple):
    shaders: tuple[tuple[Mention, Span], ...]
    """Each with the place where the call names it."""
    keys: tuple[Lookup, ...] = ()
    """Those of the object's `uniforms`."""


class Mentions(NamedTuple):
    paths: tuple[str, ...] = ()
    """All that the file names."""
    calls: tuple[Call, ...] = ()


def mentions_in(code: Code, regions: Sequence[Region]) -> Mentions:
    written = [*_regions(code, regions), *_paths(code)]
    paths = tuple(dict.fromkeys(mention for mention, _ in written if isinstance(mention, str)))
    if len(written) < 2:
        return Mentions(paths)
    given: dict[Node, dict[Mention, Span]] = {}
    for mention, node in [*written, *_through_names(code, written)]:
        for container, part in _containers(node):
            if container.type != "object" or _is_stage_key(code, part):
                given.setdefault(container, {})[mention] = Span(code.file, node.start_byte, node.end_byte)
    calls: dict[frozenset[Span], Call] = {}
    # The innermost first, since the call around an object is given the same shaders.
    for container in sorted(given, key=lambda node: node.end_byte - node.start_byte):
        if len(shaders := given[container]) > 1:
            calls.setdefault(frozenset(shaders.values()), Call(tuple(shaders.items()), tuple(_keys(code, container))))
    return Mentions(paths, tuple(calls.values()))


def _regions(code: Code, regions: Sequence[Region]) -> Iterator[tuple[Mention, Node]]:
    for index, region in enumerate(regions):
        node = code.node_at(region.span.start, region.span.end) if region.language == "glsl" else None
        while node and node.parent and node.parent.type in STRINGS:
            node = node.parent
        if node and node.type not in ("program", "translation_unit", "module"):
            is_tagged = node.parent and node.parent.child_by_field_name("arguments") == node
            yield index, node.parent if is_tagged and node.parent else node


def _paths(code: Code) -> Iterator[tuple[Mention, Node]]:
    for match in code.scan.matches(PATH):
        quote = code.node_at(match.end() - 1, match.end())
        string = quote.parent if quote and quote.parent and quote.parent.type in STRINGS else None
        if string and (literal := code.literal(string)):
            yield literal[0].partition("?")[0], string


def _outwards(node: Node) -> Iterator[tuple[Node, Node]]:
    """The calls and objects that a value goes into, each with its part that holds the value."""
    for _ in range(_MOST_STEPS):
        node = outermost(node)
        if node.parent is None or node.parent.type not in _ON_THE_WAY:
            return
        yield node.parent, node
        node = node.parent


def _containers(node: Node) -> list[tuple[Node, Node]]:
    found = []
    for outer, part in _outwards(node):
        if outer.type in _CONTAINERS:
            found.append((outer, part))
        if outer.type == "object":
            break
    return found


def _is_stage_key(code: Code, part: Node) -> bool:
    """`vertexShader` or `fs`, and not `blurFragment`: an object may also be a mere collection of shaders."""
    return stem_of(code.name_of(part.child_by_field_name("key") or part)) == ()


def _through_names(code: Code, written: list[tuple[Mention, Node]]) -> Iterator[tuple[Mention, Node]]:
    """The uses of variables that hold a shader's text, or what one call has made of it."""
    bindings: Bindings[Mention] = Bindings(code)
    for mention, node in written:
        if node.parent and node.parent.type == "import_statement":
            for clause in [part for part in node.parent.named_children if part.type == "import_clause"]:
                bindings.add(clause, node.parent.end_byte, mention)
        for value in [node, *[outer for outer, _ in _outwards(node) if outer.type.startswith("call")][:1]]:
            is_shared = any(
                other is not node and value.start_byte <= other.start_byte < value.end_byte for _, other in written
            )
            if not is_shared and (target := target_of(value)):
                bindings.add(target, value.end_byte, mention)
    names = "|".join(map(re.escape, sorted(bindings.names)[:_MOST_NAMES]))
    for match in code.scan.matches(re.compile(rf"(?<![\w$])(?:{names})(?=\s*+[,)}}])")) if names else ():
        use = code.node_at(*match.span())
        if use and use.parent and use.parent.type in ("member_expression", "field_expression", "attribute"):
            use = use.parent
        if use and len(meanings := bindings.meanings(use)) == 1:
            yield meanings[0], use


def _keys(code: Code, container: Node) -> Iterator[Lookup]:
    pairs = [part for part in members(container) if part.type == "pair"]
    pending = [part.named_children[-1] for part in pairs if code.name_of(part.child_by_field_name("key")) == "uniforms"]
    for node in pending:
        if node.type in ("call_expression", "arguments", "array"):  # what merges several such objects
            pending += members(node)
        for part in members(node) if node.type == "object" else ():
            key = part.child_by_field_name("key") or part
            name, span = code.literal(key) or (code.source(key), Span(code.file, key.start_byte, key.end_byte))
            if is_name(name):
                yield Lookup(name, span, "uniform")
