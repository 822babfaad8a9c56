"""Copies checked nodes to another offset, which is several times quicker than checking their text again."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from polyshade.glsl.findings import Finding, Place
from polyshade.glsl.nodes import Aggregate, Binary, Constant, Field, Loop, Node, Swizzle, Symbol, Unary
from polyshade.glsl.symbols import Variable

Copies = dict[Any, Any]
"""From nodes and local variables to what stands for them now."""


def children_first(roots: Iterable[Node]) -> list[Node]:
    """The nodes and all below them, each once."""
    found = [*roots]
    for node in found:
        if type(node) is not Symbol and type(node) is not Constant:
            found += node.children
    return [*dict.fromkeys(reversed(found))]


def move_nodes(nodes: Sequence[Any], shift: int, copies: Copies) -> list[Node]:
    """Adds a copy of each to `copies`; children come before their parents. The common classes are spelled out."""
    new = object.__new__
    moved: list[Node] = []
    for old in nodes:
        kind = type(old)
        node = new(kind)
        if kind is Constant:
            node.text = old.text
        elif kind is Symbol:
            variable = old.variable
            node.variable = copies.get(variable, variable)
        elif kind is Binary:
            node.op = old.op
            node.left = copies[old.left]
            node.right = copies[old.right]
            node.product = old.product
            node.needs_clamp = False
        elif kind is Aggregate:
            node.op = old.op
            node.items = [*map(copies.__getitem__, old.items)]
            node.function = old.function
            node.text = old.text
        elif kind is Unary or kind is Swizzle or kind is Field:
            node.op = old.op
            node.operand = copies[old.operand]
            if kind is Swizzle:
                node.components = old.components
                node.letters = old.letters
            elif kind is Field:
                node.member = old.member
        else:
            copies[old] = node = _moved_slot_by_slot(old, shift, copies)
            moved.append(node)
            continue
        node.start = old.start + shift
        node.end = old.end + shift
        node.type = old.type
        node.value = old.value
        copies[old] = node
        moved.append(node)
    return moved


def _moved_slot_by_slot(old: Node, shift: int, copies: Copies) -> Node:
    node = object.__new__(type(old))
    for name in slots_of(type(old)):
        value = getattr(old, name)
        if isinstance(value, Node):
            value = copies[value]
        elif name == "parts":
            value = tuple([copies[part] for part in value])
        setattr(node, name, value)
    node.start += shift
    node.end += shift
    if isinstance(node, Loop):
        node.header_end += shift
        if index := node.index:
            variable = copies.get(index.variable, index.variable)
            node.index = index._replace(variable=variable, start=copies[index.start], bound=copies[index.bound])
    return node


def moved_variable(old: Variable, shift: int, is_in_scope: bool) -> Variable:
    """One that `is_in_scope` still waits for the end of its scope."""
    assert old.place
    origin, start, end = old.place
    variable = Variable(
        old.name, old.type, old.kind, old.qualifiers, Place(origin, start + shift, end + shift), old.value
    )
    variable.visible_until = 0 if is_in_scope else old.visible_until + shift
    return variable


def moved_finding(old: Finding, shift: int) -> Finding:
    """For one without related places."""
    fixes = tuple([fix._replace(start=fix.start + shift, end=fix.end + shift) for fix in old.fixes])
    return old._replace(start=old.start + shift, end=old.end + shift, fixes=fixes)


@lru_cache(maxsize=32)
def slots_of(kind: type) -> tuple[str, ...]:
    return tuple([name for base in kind.__mro__ for name in getattr(base, "__slots__", ())])
