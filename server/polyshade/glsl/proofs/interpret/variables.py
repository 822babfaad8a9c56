"""Loads and stores variables and their parts."""

from __future__ import annotations

from abc import abstractmethod

from polyshade.glsl.nodes import Binary, Field, Node, Swizzle, Symbol, Typed
from polyshade.glsl.proofs.flow.storage import is_private
from polyshade.glsl.proofs.interpret import shapes
from polyshade.glsl.proofs.interpret.machine import Machine, Path, Row, Value
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.symbols import Value as Numbers
from polyshade.glsl.symbols import Variable
from polyshade.glsl.types import Type

Steps = list[tuple[Typed, Expr | None]]


def folded(node: Typed) -> Numbers | None:
    """The value of a constant that the host cannot change."""
    return None if node.type.qualifier == "specialization const" else node.value


def is_selector(node: Node) -> bool:
    return isinstance(node, (Field, Swizzle)) or (isinstance(node, Binary) and node.op == "index")


def position_of(step: Typed, index: Expr | None) -> Expr:
    """The number of the member that a step selects, or else its index."""
    if isinstance(step, Field):
        struct = step.operand.type.struct
        names = [member.name for member in struct.members] if struct else []
        return names.index(step.member.name) if step.member.name in names else 0
    assert index is not None
    return index


class Variables(Machine):
    @abstractmethod
    def value(self, node: Node) -> Value: ...

    def integer(self, node: Typed) -> Expr:
        """The value of an index, a selector or a condition."""
        value = self.value(node)
        scalar = value[0] if value and isinstance(value[0], (int, Term)) else self.unknown("int")
        assert isinstance(scalar, (int, Term))
        return scalar

    def path(self, node: Typed) -> Path:
        if folded(node) is not None or not is_selector(node):
            return Path(node, [], None if isinstance(node, Symbol) and folded(node) is None else self.value(node))
        base = node.children[0]
        assert isinstance(base, Typed)
        is_reference = base.type.basic == "reference" and not base.type.element
        path = Path(base, [], self.value(base)) if is_reference else self.path(base)
        index = None
        if isinstance(node, Binary):
            index = self.integer(node.right)
            self.indexed(node, index)
        path.steps.append((node, index))
        return path

    def load(self, path: Path) -> Value:
        root, steps, value = path
        if path.is_through_reference:
            return self.read(path)
        if isinstance(root, Symbol) and folded(root) is None:
            variable = root.variable
            value = self.values.get(variable)
            if value is None and not is_private(variable):
                return self.read(path)
            if value is None and self.layout(root.type):
                value = self.values[variable] = self.unknowns(root.type, variable.name)
        elif steps and root.value and (element := root.type.element) and element.is_integer and not element.is_matrix:
            index, table = position_of(*steps[0]), [int(number) for number in root.value]
            value = tuple([self._entry(table[at :: element.size], index, element) for at in range(element.size)])
            return self.selected(value, element, steps[1:])
        return self.selected(value, root.type, steps)

    def _entry(self, table: list[int], index: Expr, type: Type) -> Expr:
        low, high = terms.span_of(index)
        if high >= 0 and low < len(table):
            return terms.make("table", (index,), tuple(table))
        unknown = self.unknown(type.basic)
        assert isinstance(unknown, Term)
        return unknown

    def selected(self, value: Value, type: Type, steps: Steps) -> Value:
        for step, index in steps:
            value = value and self._part(value, type, step, index)
            type = step.type
        return value

    def _part(self, value: Row, type: Type, step: Typed, index: Expr | None) -> Value:
        if len(value) != len(shapes.leaves(type)):
            return None
        if isinstance(step, Swizzle):
            return tuple([value[component] for component in step.components]) if shapes.is_plain(type) else None
        position = position_of(step, index)
        if shapes.is_bulk(type) or type.is_scalar:
            return self.opaque("part", step.type, [value, (position,)])
        if isinstance(position, int):
            return tuple([value[at] for at in shapes.part_at(type, position)]) or None
        *others, found = [self._part(value, type, step, each) or () for each in range(shapes.part_count(type))]
        for each, other in enumerate(others):
            found = self.chosen(step.type, terms.equal(position, each), other, found)
        return found

    def store(self, path: Path, value: Value) -> None:
        root, steps, _ = path
        if path.is_through_reference or (isinstance(root, Symbol) and not is_private(root.variable)):
            self.write(path, value)
        elif isinstance(root, Symbol) and self.layout(root.type):
            if steps:
                whole = self.values.get(root.variable) or self.unknowns(root.type)
                value = self._replaced(whole, root.type, steps, self.whole(value, path.node.type))
            self.assign(root.variable, value)

    def _replaced(self, whole: Row, type: Type, steps: Steps, new: Row) -> Value:
        if not steps:
            return new
        step, index = steps[0]
        if shapes.is_bulk(type):
            route = [each.components if isinstance(each, Swizzle) else (position_of(each, at),) for each, at in steps]
            return self.opaque("replace", type, [whole, *route, new])
        if type.is_scalar and not isinstance(step, Swizzle):
            return None  # an error, which the checker has reported
        position = 0 if isinstance(step, Swizzle) else position_of(step, index)
        parts = list(whole)
        for each in [position] if isinstance(position, int) else range(shapes.part_count(type)):
            places = step.components if isinstance(step, Swizzle) else shapes.part_at(type, each)
            old = tuple([whole[at] for at in places])
            changed = self._replaced(old, step.type, steps[1:], new) if old else None
            if not changed or not len(changed) == len(old) == len(self.layout(step.type)):
                return None
            for at, scalar in zip(
                places, self.chosen(step.type, terms.equal(position, each), changed, old), strict=True
            ):
                parts[at] = scalar
        return tuple(parts)

    def whole(self, value: Value, type: Type, name: str = "") -> Row:
        """With unknowns in place of a value that is not known."""
        return value if value and len(value) == len(self.layout(type)) else self.unknowns(type, name)

    def assign(self, variable: Variable, value: Value) -> None:
        if self.layout(variable.type):
            self.values[variable] = self.whole(value, variable.type, variable.name)
