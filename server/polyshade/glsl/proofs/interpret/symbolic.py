"""Walks a function once with terms for values, and notes when each of its loops, indexes and calls runs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from polyshade.glsl.nodes import Aggregate, Binary, Field, Symbol
from polyshade.glsl.proofs.flow.effects import Callees, is_lookup
from polyshade.glsl.proofs.flow.storage import is_input
from polyshade.glsl.proofs.interpret.facts import CallSite, IndexSite, LocalSize, LoopFacts, Scope
from polyshade.glsl.proofs.interpret.machine import Path, Row, Value, as_term
from polyshade.glsl.proofs.interpret.statements import Statements
from polyshade.glsl.proofs.terms import algebra, terms
from polyshade.glsl.proofs.terms.algebra import Reals, Scalar
from polyshade.glsl.proofs.terms.terms import Expr, Role, Term
from polyshade.glsl.scalars import limits
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.types import SCALARS, Type

_BUDGET = 60_000
_INLINED_LENGTH = 800
_INLINED_DEPTH = 3
_BUILTIN_RANGES = {"gl_SubgroupSize": (1, 128), "gl_SubgroupInvocationID": (0, 127)}


def is_tracked(type: Type) -> bool:
    """Scalars, and vectors of integers or booleans."""
    return type.is_scalar or (type.is_vector and type.family != "float")


class Symbolic(Statements):
    walks_dead_code = True

    def __init__(self, callees: Callees, local_size: LocalSize, is_main: bool) -> None:
        super().__init__(callees, _BUDGET)
        self.local_size = local_size or (None, None, None)
        self.is_main = is_main
        self.current: LoopFacts | None = None
        self.in_condition = False
        self.notes: list[LoopFacts | IndexSite | CallSite] = []
        self.open_loops: list[int] = []
        """For each loop being walked, where its notes begin. They hold only once it is done."""
        self._inputs: dict[str, Row] = {}
        self._aside = 0

    def scope(self) -> Scope:
        return Scope(self.current, self.reach, self.in_condition, self.known)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is walked meanwhile is no part of this function's own run."""
        self._aside += 1
        yield
        self._aside -= 1

    def unknown(self, basic: str, name: str = "", role: Role = "data") -> Scalar:
        if SCALARS[basic].family == "float":
            return None
        variable = self.pool.variable(role, *_BUILTIN_RANGES.get(name, limits(basic)), name)
        return terms.at_least(variable, 1) if basic == "bool" else variable

    def assign(self, variable: Variable, value: Value) -> None:
        super().assign(variable, value)
        for letter, part in zip("xyzw", value or (), strict=False):
            if isinstance(part, Term) and part.op == "variable" and part.role == "data" and not part.name:
                part.name = variable.name and variable.name + (f".{letter}" if variable.type.is_vector else "")

    def input(self, name: str, type: Type) -> Row:
        if name not in self._inputs:
            names = [f"{name}.{letter}" for letter in "xyzw"[: type.size]] if type.is_vector else [name]
            self._inputs[name] = self._id(name) or tuple(self.unknown(type.basic, each, "input") for each in names)
        return self._inputs[name]

    def _ids(self, name: str) -> tuple[Expr, ...]:
        if name not in self._inputs:
            self._inputs[name] = self._id(name)
        return tuple(as_term(part) for part in self._inputs[name])

    def _id(self, name: str) -> tuple[Expr, ...]:
        sizes = [size or 0 for size in self.local_size]
        if not all(sizes):
            return ()
        if name in ("gl_LocalInvocationID", "gl_WorkGroupID"):
            is_local = name == "gl_LocalInvocationID"
            # Callers decide which invocations run any other function.
            role: Role = "input" if not self.is_main else "invocation" if is_local else "group"
            counts = [size if is_local else (1 << 31) // size for size in sizes]
            return tuple(
                self.pool.variable(role, 0, count - 1, f"{name}.{letter}") if count > 1 else 0
                for count, letter in zip(counts, "xyz", strict=True)
            )
        if name == "gl_GlobalInvocationID":
            return tuple(map(terms.add, self._ids("gl_LocalInvocationID"), self._ids("gl_WorkGroupID"), sizes))
        if name == "gl_LocalInvocationIndex":
            x, y, z = self._ids("gl_LocalInvocationID")
            return (terms.add(x, terms.add(y, z, sizes[1]), sizes[0]),)
        return tuple(sizes) if name == "gl_WorkGroupSize" else ()

    def layout(self, type: Type) -> tuple[str, ...]:
        return (type.basic,) * type.size if is_tracked(type) else ()

    def uncomputed(self, op: str, basic: str, operands: Row) -> Scalar:
        lengths = [len(each.values) for each in operands if isinstance(each, Reals)]
        if not lengths or None in operands:
            return self.unknown(basic)
        self.spend(max(lengths) // 8)
        result = algebra.by_trip(op, basic, operands)
        return self.unknown(basic) if result is None else result

    def read(self, path: Path) -> Value:
        root, steps, _ = path
        if path.is_through_reference or not (isinstance(root, Symbol) and is_input(root.variable)):
            return None
        name, type = root.variable.name, root.type
        while steps and not type.family:
            (step, index), steps = steps[0], steps[1:]
            if not (isinstance(step, Field) or isinstance(index, int)):
                return None
            name += f".{step.member.name}" if isinstance(step, Field) else f"[{index}]"
            type = step.type
        if not is_tracked(type) or type.family == "float":
            return None
        return self.selected(self.input(name, type), type, steps)

    def indexed(self, node: Binary, index: Expr) -> None:
        if not self._aside and node.right.value is None:
            self.notes.append(IndexSite(node, index, self.scope()))

    def builtin(self, node: Aggregate, function: Function, arguments: list[Value], memory: Path | None) -> list[Value]:
        if not self._aside and is_lookup(function):
            self.notes.append(CallSite(function, self.scope()))
        return [None]

    def call(self, node: Aggregate, function: Function, arguments: list[Value]) -> list[Value]:
        if not self._aside:
            self.notes.append(CallSite(function, self.scope()))
        item, effects = self.callees.body(function), self.callees.effects(function)
        if item and item.body and effects and function.returns.family in ("int", "uint", "bool"):
            is_small = not item.body.loops and len(item.text) < _INLINED_LENGTH
            if is_small and self._aside < _INLINED_DEPTH:
                with self.aside():
                    return self.inline(item.body, arguments)
        self.forget(self.changed_by_call(function))
        if effects is None or effects.ends:
            self.may_end()
        return [None]
