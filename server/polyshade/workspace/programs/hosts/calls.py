"""The host's calls and objects that are given several shaders at once, with the uniforms that such an object sets."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from polyshade.glsl.lexing import is_name
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.embedded.region import Region
from polyshade.workspace.programs.hosts.code import ARGUMENTS, STRINGS, Bindings, Code, members, outermost, target_of
from polyshade.workspace.programs.hosts.lookups import Lookup
from polyshade.workspace.programs.stems import stem_of

Mention = int | str
"""A shader: the index of one of the file's regions, or a path as written."""

PATH = re.compile(r"""\.(?:glsl|vert|frag|geom|tesc|tese|mesh|task|[vfg]sh?|t[ce]s|glsl[vf])(?:\?\w+)?["'`]""")
_CONTAINERS = ARGUMENTS | {"object"}
_ON_THE_WAY = _CONTAINERS | {
    "call",
    "call_expression",
    "new_expression",
    "keyword_argument",
    "pair",
    "member_expression",
}
_MOST_STEPS = 6
_MOST_NAMES = 200


class Call(NamedTuple):
    shaders: tuple[tuple[Mention, Span], ...]
    """Each with the place where the call names it."""
    keys: tuple[Lookup, ...] = ()
    """Those of the object's `uniforms`, or of an object that the call is given too."""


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
        if node and node.type == "program":
            yield from _by_id(code, index, region.name)
        elif node:
            is_tagged = node.parent and node.parent.child_by_field_name("arguments") == node
            yield index, node.parent if is_tagged and node.parent else node


def _by_id(code: Code, index: int, name: str) -> Iterator[tuple[Mention, Node]]:
    """A page's script is named by the string of its id."""
    for match in code.scan.matches(re.compile(rf"""["']#?{re.escape(name)}["']""")) if name else ():
        string = code.node_at(*match.span())
        if string and string.type in STRINGS:
            yield index, string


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
    starts = sorted(node.start_byte for _, node in written)
    for mention, node in written:
        if node.parent and node.parent.type == "import_statement":
            for clause in [part for part in node.parent.named_children if part.type == "import_clause"]:
                bindings.add(clause, node.parent.end_byte, mention)
        for value in [node, *[outer for outer, _ in _outwards(node) if outer.type.startswith(("call", "member"))][:2]]:
            is_shared = bisect_left(starts, value.end_byte) - bisect_left(starts, value.start_byte) > 1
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
    is_object = container.type == "object"
    if is_object:
        named = [
            part for part in members(container) if code.name_of(part.child_by_field_name("key") or part) == "uniforms"
        ]
        pending = [_object_named(code, part.child_by_field_name("value") or part) for part in named]
    else:
        pending = [part for part in members(container) if part.type == "object"]
    for node in pending:
        if node.type in ("call_expression", "arguments", "array"):  # what merges several such objects
            pending += members(node)
        for part in members(node) if node.type == "object" else ():
            key = part.child_by_field_name("key") or part
            name, span = code.literal(key) or (code.source(key), Span(code.file, key.start_byte, key.end_byte))
            if is_name(name):
                yield Lookup(name, span, "uniform", is_sure=is_object)


def _object_named(code: Code, use: Node) -> Node:
    """The object that a variable holds, if the code has no other use for it; else the node itself."""
    name = code.name_of(use) if use.type.endswith(("identifier", "member_expression")) else ""
    objects: Bindings[Node] = Bindings(code)
    for match in code.scan.matches(re.compile(rf"\b{re.escape(name)}\s*=\s*\{{")) if name else ():
        brace = code.node_at(match.end() - 1, match.end())
        if brace and brace.parent and brace.parent.type == "object" and (target := target_of(brace.parent)):
            objects.add(target, brace.parent.end_byte, brace.parent)
    meanings = objects.meanings(use)
    # One object often serves several materials, each of which declares a part of it.
    given = code.scan.matches(re.compile(rf"[{{,:(]\s*[\w.]*\b{re.escape(name)}\s*[,}})]")) if name else ()
    return meanings[0] if len(meanings) == 1 and len(list(given)) == 1 else use
