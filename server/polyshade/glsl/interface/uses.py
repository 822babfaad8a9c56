"""Which globals and members of blocks a shader's functions name, reach and write."""

from __future__ import annotations

from collections.abc import Iterable

from polyshade.glsl.check.lvalues import access_path
from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Place
from polyshade.glsl.interface.records import Use
from polyshade.glsl.nodes import Binary, Field, Symbol, Typed
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.traversal import walk
from polyshade.glsl.types import UNSIZED
from polyshade.glsl.unit import Unit
from polyshade.source.cache import derived
from polyshade.source.records import NamedTuple

Key = Variable | str
"""A built-in goes by its name, and `gl_in[0].gl_Position` by `in gl_Position`."""

_UNUSED = Use()


class _ItemUses(NamedTuple):
    named: dict[Key, Place]
    written: set[Key]


def _key(variable: Variable) -> Key:
    if variable.name.startswith("gl_"):
        return variable.name
    return variable.first or variable


def _key_of_node(node: Typed) -> Key | None:
    if isinstance(node, Field):
        is_input = node.member.name.startswith("gl_") and node.type.qualifier == "in"
        return f"in {node.member.name}" if is_input else _key(node.member)
    return _key(node.variable) if isinstance(node, Symbol) else None


@derived
def _uses_in(item: Checked) -> _ItemUses:
    named: dict[Key, Place] = {}
    # `invariant name;` refers to a variable and does not use it.
    if item.body or any(node.items for node in item.nodes):
        for start, end, used in reversed(item.references):
            if isinstance(used, Variable) and used.kind not in ("local", "parameter"):
                if not (used.kind == "member" and used.name.startswith("gl_")):
                    named[_key(used)] = Place(item.origin, start, end)
    if "gl_in" in named or "gl_out" in named:
        for node in (inner for outer in item.nodes for inner in walk(outer)):
            if isinstance(node, Field) and (key := _key_of_node(node)):
                named.setdefault(key, Place(item.origin, node.start, node.end))
    targets = [node for variable, node in item.body.written if variable.kind != "local"] if item.body else []
    steps = [step for node in targets if isinstance(node, Typed) for step in access_path(node)]
    return _ItemUses(named, {key for step in steps if (key := _key_of_node(step))})


@derived
def _largest_indexes(item: Checked) -> dict[Key, int]:
    largest: dict[Key, int] = {}
    for node in (inner for outer in item.nodes for inner in walk(outer)):
        if isinstance(node, Binary) and node.op == "index" and node.right.value:
            if node.left.type.array_sizes[:1] == (UNSIZED,) and (key := _key_of_node(node.left)):
                largest[key] = max(int(node.right.value[0]), largest.get(key, 0))
    return largest


def reached_bodies(unit: Unit) -> set[Checked]:
    """Those that `main` leads to. All, in a shader without `main` or with subroutines, which others may call."""
    bodies = unit.bodies()
    pending = [item for item in bodies if item.body and _is_entry(item.body.function)]
    if not any(item.body and item.body.function.name == "main" for item in pending):
        return set(bodies)
    reached = set(pending)
    while pending:
        for callee in pending.pop().callees:
            if (item := unit.body_of(callee)) and item not in reached:
                reached.add(item)
                pending.append(item)
    return reached


def _is_entry(function: Function) -> bool:
    return function.name == "main" or "subroutine" in function.qualifiers.words


class Uses:
    def __init__(self, unit: Unit) -> None:
        self._items = [item for _, item in unit.items if item.references]
        self.reached_bodies = reached_bodies(unit)
        self.first_places: dict[Key, Place] = {}
        self._reached: set[Key] = set()
        self._written: set[Key] = set()
        for item in reversed(self._items):
            named, written = _uses_in(item)
            self.first_places.update(named)
            self._written.update(written)
            if item.body is None or item in self.reached_bodies:
                self._reached.update(named)

    def of(self, variable: Variable, is_open_ended: bool = False) -> Use:
        """The indexes into a buffer's open-ended array say nothing of its size."""
        return self.of_key(_key(variable), variable.type.array_sizes[:1] == (UNSIZED,) and not is_open_ended)

    def of_key(self, key: Key, is_unsized: bool) -> Use:
        if key not in self.first_places:
            return _UNUSED
        largest = -1
        for item in self._items if is_unsized else ():
            if key in _uses_in(item).named:
                largest = max(largest, _largest_indexes(item).get(key, -1))
        return Use(True, key in self._reached, key in self._written, largest)


def joined(uses: Iterable[Use]) -> Use:
    return Use(*[max(each) for each in zip(Use(), *uses, strict=True)])
