"""Records the indexes of a kernel, and its accesses to shared memory, buffers and images."""

from __future__ import annotations

from functools import cached_property
from typing import Literal

from polyshade.glsl.nodes import Aggregate, Binary, Field, Swizzle, Symbol, Typed, Unary
from polyshade.glsl.proofs.flow.storage import declaration_of, has_fixed_length, is_shared, length_of, storage_of
from polyshade.glsl.proofs.flow.writes import written_memory
from polyshade.glsl.proofs.interpret import shapes
from polyshade.glsl.proofs.interpret.machine import Path, Row, Value, as_term
from polyshade.glsl.proofs.interpret.variables import folded, position_of
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.symbols import Symbols, scalar_of
from polyshade.glsl.proofs.kernels.trace import Access, Gap, Index, Site, Source
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.symbols import Struct, Variable
from polyshade.glsl.types import UNKNOWN_SIZE, Type, numeric


class Memory(Symbols):
    @cached_property
    def _written(self) -> set[Variable | Struct]:
        return written_memory(self.callees, self.stack[0])

    def length(self, size: object) -> int:
        """Of an array dimension that specialization constants decide; 0 if that is not known."""
        value = self.value(size) if isinstance(size, Typed) else None
        return max(value[0], 0) if value and isinstance(value[0], int) else 0

    def _specialized_length(self, array: Typed) -> int:
        declared, dimension = declaration_of(array)
        return self.length(declared.size_nodes[dimension]) if declared and dimension < len(declared.size_nodes) else 0

    def fixed_length(self, node: Unary) -> int | None:
        return self._specialized_length(node.operand) or None

    def indexed(self, node: Binary, index: Expr) -> None:
        if node.left.type.array_sizes[:1] == (UNKNOWN_SIZE,):
            length = self._specialized_length(node.left)
            if not length and not node.left.type.qualifier.startswith(("in", "out")):
                self.gap(node, ("bounds",), "the length of this array is not known")
                if self.trace.run.free:
                    self._index(node, index, 0)
        else:
            length = length_of(node) if has_fixed_length(node) else 0
            if folded(node.right) is not None and isinstance(index, int) and 0 <= index < length:
                return
        if length:
            self._index(node, index, length)

    def _index(self, node: Binary, value: Expr, length: int) -> None:
        event = self.record(Index, node)
        event.value, event.length = value, length

    def gap(self, node: Typed, claims: tuple[str, ...], message: str) -> None:
        self.trace.gaps.append(Gap(Site(self.stack[-1], node), claims, message))

    def read(self, path: Path) -> Value:
        root, steps, pointer = path
        type, variable = path.node.type, root.variable if isinstance(root, Symbol) else None
        if path.is_through_reference:
            is_steady = pointer and root.type.struct not in self._written
            return self._data(root.type.struct, path, pointer or (), traits.DATA) if is_steady else None
        if variable is None:
            return None
        if variable.kind == "builtin" and (ids := self.builtin_variable(variable.name, root.type)):
            return self.selected(ids, root.type, steps)
        storage = storage_of(variable)
        if is_shared(variable) or (storage == "buffer" and variable in self._written):
            accesses = self.access(variable, path, "read")
            return tuple([scalar for access in accesses for scalar in self.loaded(access, access.type)])
        is_payload = storage == "taskPayloadSharedEXT" and variable not in self._written
        if storage in ("uniform", "buffer") or is_payload or variable.name.startswith("gl_DrawID"):
            return self._data(variable, path, (), traits.DATA if storage == "buffer" else traits.HOST)
        return tuple([self.unknown(basic) for basic in self.layout(type)])

    def _data(self, memory: object, path: Path, base: Row, trait: int) -> Row:
        """What the kernel does not change."""
        scalars = []
        name = path.root.variable.name if isinstance(path.root, Symbol) and not base else ""
        for address, spelling, type in _parts(name, path):
            is_fixed = name and all(isinstance(each, int) for each in address)
            for route, basic in shapes.leaves(type.bare):
                component = f".{'xyzw'[route[0]]}" if type.is_vector else ""
                spelled = spelling.format(*address) + component if is_fixed and shapes.is_plain(type) else ""
                scalars.append(self.datum(basic, memory, (*base, *address, *route), trait, spelled))
        return tuple(scalars)

    def write(self, path: Path, value: Value) -> None:
        memory = _followed(path)
        if memory is None:
            self.trace.has_other_stores = True
            return
        stored, accesses = self.whole(value, path.node.type), self.access(memory, path, "write")
        for at, access in enumerate(accesses):
            access.stored = stored if len(accesses) == 1 else stored[at : at + 1]

    def access(self, memory: Variable, path: Path, kind: Literal["read", "write", "atomic"]) -> list[Access]:
        """One for each component of a swizzle."""
        accesses = []
        for address, spelling, type in _parts(memory.name, path):
            access = self.record(Access, path.node)
            access.memory, access.kind = memory, kind
            access.address, access.spelling, access.type = address, spelling, type.bare
            accesses.append(access)
        return accesses

    def loaded(self, access: Access, type: Type) -> Row:
        """Another workgroup may change a buffer at any time, so two invocations need not read the same."""
        trait = traits.DATA | (traits.SHARED if is_shared(access.memory) else traits.INVOCATION)
        trait |= traits.INVOCATION | traits.ATOMIC if access.kind == "atomic" else 0
        source = Source("result", self.current, trait, access.address, access, traits.VARYING | traits.UNCHECKED)
        layout = self.layout(type)
        access.results = tuple([self.new(basic, source) for basic in layout])
        return tuple(map(scalar_of, access.results, layout))

    def in_place(self, node: Aggregate, name: str, path: Path, arguments: list[Value]) -> Value:
        """An atomic function, a load or store of an image, or one of a cooperative matrix."""
        rows = [self.whole(value, each.type) for each, value in zip(node.arguments[1:], arguments[1:], strict=True)]
        memory = _followed(path)
        if memory is None:
            self.trace.has_other_stores = True
            return None
        kind: Literal["read", "write", "atomic"]
        kind = "atomic" if "atomic" in name.lower() else "read" if "Load" in name or "MatMul" in name else "write"
        place: Row = ()
        if name.startswith("image"):
            count = 2 if "MS" in path.node.type.basic or "Lod" in name else 1
            place, rows = tuple([scalar for row in rows[:count] for scalar in row]), rows[count:]
            if memory not in self._written:
                address = (*_parts("", path)[0][0], *place)
                layout = enumerate(self.layout(node.type))
                return tuple([self.datum(basic, memory, (*address, at), traits.DATA) for at, basic in layout])
        elif name.startswith("coop"):
            if is_shared(memory):
                self.gap(node, ("bounds",), f"which elements '{name}' touches is not followed")
            place, rows = (self.unknown("int"),), [(self.unknown("float"),)]
        access = self.access(memory, path, kind)[0]
        first = len(access.address)
        access.spelling += f"[{', '.join(f'{{{first + at}}}' for at in range(len(place)))}]" if place else ""
        access.address += tuple(
            [as_term(each if isinstance(each, (int, Term)) else self.unknown("int")) for each in place]
        )
        access.function, access.stored = name, tuple([scalar for row in rows for scalar in row])
        if place:
            access.type = (node.arguments[-1] if kind == "write" else node).type.bare
        return self.loaded(access, node.type)


def _followed(path: Path) -> Variable | None:
    """The shared variable, buffer or image that a path leads into."""
    if not isinstance(path.root, Symbol) or path.is_through_reference:
        return None
    memory = path.root.variable
    return memory if is_shared(memory) or storage_of(memory) in ("buffer", "uniform") else None


def _parts(name: str, path: Path) -> list[tuple[tuple[Expr, ...], str, Type]]:
    """The address, the spelling and the type of what a path selects, or of each component of a swizzle."""
    address: list[Expr] = []
    components: list[int] | None = None
    for step, index in path.steps:
        if isinstance(step, Swizzle):
            if step.operand.type.is_vector:
                components = [components[at] for at in step.components] if components else list(step.components)
        elif components:
            is_known = isinstance(index, int) and 0 <= index < len(components)
            components = [components[index]] if isinstance(index, int) and is_known else components
        else:
            name += f".{step.member.name}" if isinstance(step, Field) else f"[{{{len(address)}}}]"
            address.append(position_of(step, index))
    if components is None:
        return [(tuple(address), name, path.node.type)]
    scalar = numeric(path.node.type.basic)
    return [((*address, at), f"{name}.{'xyzw'[at]}", scalar) for at in components]
