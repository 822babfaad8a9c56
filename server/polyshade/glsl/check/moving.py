"""Copies checked nodes to another offset, which is several times quicker than checking their text again."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from polyshade.glsl.check.float_lists import WrittenFloats
from polyshade.glsl.findings import Finding, Place
from polyshade.glsl.nodes import Aggregate, Binary, Constant, Field, Loop, Node, Swizzle, Symbol, Unary
from polyshade.glsl.symbols import Variable

_MANY = 4

Copies = dict[Any, Any]
"""From nodes and local variables to what stands for them now."""


class MovedLiterals(Sequence[Node]):
    """The numbers in a constructor or list. Few are ever looked at, so they are copied only then."""

    __slots__ = ("_moved", "_nodes", "_shift")

    def __init__(self, nodes: Sequence[Node], shift: int) -> None:
        self._nodes: Sequence[Node] = nodes._nodes if type(nodes) is MovedLiterals else nodes
        self._shift: int = shift + nodes._shift if type(nodes) is MovedLiterals else shift
        self._moved: list[list[Node]] = []

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, index: Any) -> Any:
        if not self._moved:
            copies: Copies = {}
            move_nodes(children_first(self._nodes), self._shift, copies)
            # One step, so that threads agree on the nodes.
            self._moved += [[copies[node] for node in self._nodes]]
        return self._moved[0][index]


def _holds_literals(node: Aggregate) -> bool:
    items = node.items
    if type(items) is MovedLiterals or type(items) is WrittenFloats:
        return True
    return (
        len(items) >= _MANY
        and node.value is not None
        and all(type(one.operand if type(one) is Unary else one) is Constant for one in items)
    )


def children_first(roots: Iterable[Node]) -> list[Node]:
    """The nodes and all below them, each once, apart from what `MovedLiterals` will stand for."""
    found = [*roots]
    for node in found:
        if type(node) is not Symbol and type(node) is not Constant:
            found += () if type(node) is Aggregate and _holds_literals(node) else node.children
    return [*dict.fromkeys(reversed(found))]


def move_nodes(nodes: Sequence[Any], shift: int, copies: Copies) -> None:
    """Adds a copy of each to `copies`; children come before their parents.

    Each common class has lines of its own, since Python is quick only where a line always meets one class.
    """
    new = object.__new__
    node: Any
    for old in nodes:
        kind = type(old)
        if kind is Symbol:
            node = new(Symbol)
            node.start, node.end, node.type = old.start + shift, old.end + shift, old.type
            node.value, node.variable = old.value, copies.get(old.variable, old.variable)
        elif kind is Constant:
            node = new(Constant)
            node.start, node.end, node.type = old.start + shift, old.end + shift, old.type
            node.value, node.text = old.value, old.text
        elif kind is Binary:
            node = new(Binary)
            node.start, node.end, node.type = old.start + shift, old.end + shift, old.type
            node.value, node.op, node.product = old.value, old.op, old.product
            node.left, node.right, node.needs_clamp = copies[old.left], copies[old.right], False
        elif kind is Aggregate:
            node = new(Aggregate)
            node.start, node.end, node.type = old.start + shift, old.end + shift, old.type
            node.value, node.op, node.function = old.value, old.op, old.function
            node.text, items = old.text, old.items
            if type(items) is WrittenFloats:
                node.items = WrittenFloats(items.text, items.start + shift)
            elif type(items) is MovedLiterals or (items and items[0] not in copies):
                node.items = MovedLiterals(items, shift)
            else:
                node.items = [*map(copies.__getitem__, items)]
        elif kind is Unary or kind is Swizzle or kind is Field:
            node = new(kind)
            node.start, node.end, node.type = old.start + shift, old.end + shift, old.type
            node.value, node.op, node.operand = old.value, old.op, copies[old.operand]
            if kind is Swizzle:
                node.components, node.letters = old.components, old.letters
            elif kind is Field:
                node.member = old.member
        else:
            node = _moved_slot_by_slot(old, shift, copies)
        copies[old] = node


def _moved_slot_by_slot(old: Node, shift: int, copies: Copies) -> Node:
    node = object.__new__(type(old))
    kind: type = type(old)
    for name in slots_of(kind):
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
    # Past `Place`'s own constructor, which would take a third of the time.
    place = tuple.__new__(Place, (origin, start + shift, end + shift))
    variable = Variable(old.name, old.type, old.kind, old.qualifiers, place, old.value)
    variable.visible_until = 0 if is_in_scope else old.visible_until + shift
    return variable


def moved_finding(old: Finding, shift: int) -> Finding:
    """For one without related places."""
    fixes = tuple([fix._replace(start=fix.start + shift, end=fix.end + shift) for fix in old.fixes])
    return old._replace(start=old.start + shift, end=old.end + shift, fixes=fixes)


@lru_cache(maxsize=32)
def slots_of(kind: type) -> tuple[str, ...]:
    return tuple([name for base in kind.__mro__ for name in getattr(base, "__slots__", ())])
