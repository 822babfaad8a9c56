"""Makes the unknowns of a trace, each with its source, and the ids of an invocation."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TypeVar

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Node
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.interpret import shapes
from polyshade.glsl.proofs.interpret.machine import Row, Value, is_integral
from polyshade.glsl.proofs.interpret.statements import Statements
from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Arbitrary, Event, Repeat, Run, Site, Source, Statement, Trace, Unknown
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import Opaque, Scalar
from polyshade.glsl.proofs.terms.terms import Term
from polyshade.glsl.scalars import limits, operation
from polyshade.glsl.types import VOID, Type

E = TypeVar("E", bound=Event)

_SIZES = (1, (1 << 31) - 1)
_ARBITRARY = ("*", "part", "unpack", "inverse", "transpose", "determinant")


def scalar_of(unknown: Unknown, basic: str) -> Scalar:
    return terms.at_least(unknown, 1) if basic == "bool" and isinstance(unknown, Term) else unknown


def _address(*words: int) -> int:
    return sum(word << 32 * at for at, word in enumerate(words))


class Symbols(Statements):
    def __init__(self, callees: Callees, main: Checked, run: Run, budget: int) -> None:
        super().__init__(callees, budget)
        self.trace = Trace(run, self.pool)
        self.pool.abbreviate = self._abbreviation
        self.stack = [main]
        """The functions that are running."""
        self.statement_now: Statement | None = None
        self.current: Repeat | None = None
        self.events = self.trace.events
        self.is_unchecked = False
        """The statement that is running has an error or an unknown name."""
        self._made: dict[Hashable, Unknown] = {}

    def record(self, kind: type[E], node: Node) -> E:
        event = kind(Site(self.stack[-1], node), self.current, self.reach)
        event.statement = self.statement_now
        self.events.append(event)
        return event

    def layout(self, type: Type) -> tuple[str, ...]:
        return () if type.bare is VOID else shapes.basics(type.bare)

    def new(self, basic: str, source: Source, span: Range | None = None) -> Unknown:
        self.budget -= 1
        unknown = self.pool.variable("data", *(span or limits(basic))) if is_integral(basic) else Opaque()
        self.trace.sources[unknown] = source
        return unknown

    def _once(self, basic: str, source: Source, span: Range | None = None) -> Unknown:
        """For a value that its operands decide. It changes only with the innermost loop of any of them."""
        key = basic, source.kind, source.detail, source.operands
        if key not in self._made:
            loops = [self.trace.source(each).loop for each in traits.unknowns_in(source.operands)]
            home = max(filter(None, loops), key=lambda loop: loop.depth, default=None)
            self._made[key] = self.new(basic, source._replace(loop=home), span)
        return self._made[key]

    def computed(self, basic: str, how: Hashable, operands: Row, span: Range | None = None) -> Scalar:
        return scalar_of(self._once(basic, Source("computed", None, 0, operands, how), span), basic)

    def datum(
        self, basic: str, memory: Hashable, address: Row, trait: int, name: str = "", span: Range | None = None
    ) -> Scalar:
        inherits = traits.VARYING | traits.SHARED | traits.UNCHECKED
        unknown = self._once(basic, Source("datum", None, trait, address, (memory, basic), inherits), span)
        if isinstance(unknown, Term):
            unknown.name = name
        return scalar_of(unknown, basic)

    def specialized(self, name: str, basic: str, value: float) -> Scalar:
        is_free = name in self.trace.run.free
        return self.datum(basic, name, (), traits.HOST, name) if is_free else self.constant(value, basic)

    def _abbreviation(self, term: Term) -> Term:
        unknown = self._once("int", Source("computed", None, 0, (term,), int), (term.low, term.high))
        assert isinstance(unknown, Term)
        return unknown

    def unknown(self, basic: str, name: str = "") -> Scalar:
        trait = traits.UNCHECKED if self.is_unchecked else 0
        return scalar_of(self.new(basic, Source("free", self.current, traits.INVOCATION | trait)), basic)

    def undefined(self, type: Type, name: str) -> Row:
        """Nothing may rest on such a value, so it does no harm to take it as the same for all."""
        return tuple([self.computed(basic, "undefined", ()) for basic in self.layout(type)])

    def uncomputed(self, op: str, basic: str, operands: Row) -> Scalar:
        if None in operands:
            return self.unknown(basic)
        if op == "select":
            return self.computed(basic, op, operands)
        # Floats of fewer bits are computed with 32, as a device may.
        compute = operation(op, basic) or (None if is_integral(basic) else operation(op, "float"))
        return self.computed(basic, compute or op, operands)

    def opaque(self, operation: object, type: Type, operands: Sequence[Value]) -> Value:
        if None in operands:
            return None
        if operation == "construct" and type.is_opaque:
            return operands[0] if operands else None
        flat = tuple([scalar for operand in operands for scalar in operand or ()])
        if operation == "construct" and type.basic == "reference" and not type.element:
            return (self.computed(shapes.BULK, _address, flat),)
        is_arbitrary = type.family == "float" and isinstance(operation, str) and operation.startswith(_ARBITRARY)
        hows = [Arbitrary(operation, at) if is_arbitrary else (operation, at) for at in range(len(self.layout(type)))]
        return tuple([self.computed(basic, how, flat) for basic, how in zip(self.layout(type), hows, strict=True)])

    def input(self, name: str, type: Type) -> Row:
        names = [f"{name}.{letter}" for letter in "xyzw"] if type.is_vector else [name]
        return tuple([self.datum(type.basic, name, (at,), traits.HOST, names[at], _SIZES) for at in range(type.size)])

    def sizes(self, function: str, operands: Row, type: Type) -> Row:
        return tuple([self.datum("int", function, (*operands, at), traits.HOST, "", _SIZES) for at in range(type.size)])

    def builtin_variable(self, name: str, type: Type) -> Value:
        """`None` unless it is an id or a size. Subgroups are taken to be runs of consecutive invocations."""
        trace, size, width = self.trace, self.trace.run.size, self.trace.run.subgroup_size
        if name == "gl_LocalInvocationID":
            return trace.ids
        if name == "gl_LocalInvocationIndex":
            return (trace.lane,)
        if name in ("gl_WorkGroupSize", "gl_LocalGroupSizeARB"):
            return tuple(map(self.specialized, traits.SIZE_NAMES, ("uint",) * 3, size))
        if name == "gl_NumWorkGroups":
            return self.input(name, type)
        if name == "gl_WorkGroupID":
            return self._group_ids()
        if name == "gl_GlobalInvocationID":
            return tuple(map(terms.add, trace.ids, self._group_ids(), size))
        if not name.lower().startswith(("gl_subgroup", "gl_numsubgroups")):
            return None
        trace.uses_subgroups = trace.uses_subgroup_ids = True
        ids = {
            "gl_SubgroupSize": width,
            "gl_SubGroupSizeARB": width,
            "gl_NumSubgroups": -(-trace.run.invocations // width),
            "gl_SubgroupID": terms.floor_divide(trace.lane, width),
            "gl_SubgroupInvocationID": terms.modulo(trace.lane, width),
            "gl_SubGroupInvocationARB": terms.modulo(trace.lane, width),
        }
        return (ids[name],) if name in ids else self.opaque(name, type, [(terms.modulo(trace.lane, width),)])

    def _group_ids(self) -> tuple[Term, ...]:
        ids = []
        for axis, length in enumerate(self.trace.run.size):
            unknown = self._once("uint", Source("group", None, traits.GROUP, detail=axis), (0, (1 << 31) // length - 1))
            assert isinstance(unknown, Term)
            unknown.name = f"gl_WorkGroupID.{'xyz'[axis]}"
            ids.append(unknown)
        return tuple(ids)
