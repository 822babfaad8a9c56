"""The names in an item, and what they mean."""

from __future__ import annotations

from typing import Literal

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Binary, Field, Node, Operator, Symbol, Unary
from polyshade.glsl.symbols import Declaration, Function, Struct, Variable
from polyshade.glsl.traversal import walk
from polyshade.ide.records import Kind
from polyshade.source.cache import derived
from polyshade.source.records import NamedTuple


class Name(NamedTuple):
    """A name in an item's text."""

    item: Checked
    start: int
    end: int
    declaration: Declaration
    declares: bool

    @property
    def role(self) -> Literal["declaration", "read", "write"]:
        return "declaration" if self.declares else "write" if self.end in written_ends(self.item) else "read"


@derived
def names_in(item: Checked) -> list[Name]:
    """In the order of the text."""
    by_start = {start: Name(item, start, end, used, False) for start, end, used in item.references if start < end}
    for declared in item.declarations:
        place = declared.place
        if place and place.origin is item.origin and declared.name and place.start < place.end:
            by_start[place.start] = Name(item, place.start, place.end, declared, True)
    return [by_start[start] for start in sorted(by_start)]


def first(declaration: Declaration) -> Declaration:
    while not isinstance(declaration, Struct) and declaration.first:
        declaration = declaration.first
    return declaration


def is_local(declaration: Declaration) -> bool:
    if isinstance(declaration, Variable):
        return declaration.kind in ("local", "parameter")
    return isinstance(declaration, Struct) and declaration.visible_until > 0


def kind_of(declaration: Declaration) -> Kind:
    if isinstance(declaration, Function):
        return "function"
    if isinstance(declaration, Struct):
        return "struct" if declaration.type.basic == "struct" else "block"
    if declaration.kind == "parameter":
        return "parameter"
    if declaration.kind == "member" or declaration.block:
        return "field"
    return "constant" if declaration.qualifiers.storage == "const" else "variable"


@derived
def written_ends(item: Checked) -> set[int]:
    """Where the names end whose variables or members are written."""
    ends: set[int] = set()
    for root in item.nodes:
        for node in walk(root):
            for target in _targets(node):
                _add_parts(target, ends)
    return ends


def _targets(node: Node) -> list[Node]:
    if isinstance(node, Aggregate):
        if node.op != "call" or node.function is None:
            return []
        pairs = zip(node.items, node.function.parameters, strict=False)
        return [argument for argument, parameter in pairs if parameter.qualifiers.storage in ("out", "inout")]
    return [node.children[0]] if isinstance(node, Operator) and node.modifies_state else []


def _add_parts(target: Node, ends: set[int]) -> None:
    while isinstance(target, Unary) or (isinstance(target, Binary) and target.op == "index"):
        if isinstance(target, Field):
            ends.add(target.end)
        target = target.children[0]
    if isinstance(target, Symbol):
        ends.add(target.end)
