"""Runs a kernel once from `main`, through all its calls, and gives the trace."""

from __future__ import annotations

from collections.abc import Sequence

from polyshade.glsl.check.folding_calls import is_foldable
from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Binary, Invalid, Node, Typed
from polyshade.glsl.proofs.flow.effects import Callees, is_lookup, may_synchronise
from polyshade.glsl.proofs.flow.storage import is_private, is_shared, root_of
from polyshade.glsl.proofs.interpret import shapes
from polyshade.glsl.proofs.interpret.machine import OutOfBudget, Path, Row, Value
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.pure_calls import component_of
from polyshade.glsl.proofs.kernels.repeats import Repeats
from polyshade.glsl.proofs.kernels.symbols import scalar_of
from polyshade.glsl.proofs.kernels.trace import Barrier, Gap, Run, Site, Source, Statement, Trace
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import Type
from polyshade.source import pacing

CLAIMS = ("races", "bounds", "barriers")

_BUDGET = 150_000
_WIDEST_SUBGROUP = 128
_SUBGROUP_SCOPE, _INVOCATION_SCOPE = 3, 4
_RANGES = {"bitCount": (0, 64), "findLSB": (-1, 63), "findMSB": (-1, 63)}
_SAME_IN_A_SUBGROUP = frozenset({
    "subgroupAll", "subgroupAny", "subgroupAllEqual", "subgroupBroadcast", "subgroupBroadcastFirst", "subgroupBallot",
    "subgroupAdd", "subgroupMul", "subgroupMin", "subgroupMax", "subgroupAnd", "subgroupOr", "subgroupXor",
    "ballotARB", "readInvocationARB", "readFirstInvocationARB", "anyInvocationARB", "allInvocationsARB",
    "allInvocationsEqualARB", "anyInvocation", "allInvocations", "allInvocationsEqual", "subgroupElect",
})  # fmt: skip
_OF_A_BALLOT = ("subgroupBallotBitCount", "subgroupBallotFind", "subgroupBallotBitExtract")


def record(
    callees: Callees, main: Checked, declarations: Sequence[Checked], run: Run, barrier_before: Node | None = None
) -> Trace:
    """`barrier_before` tries a fix: it is a statement that gets a `barrier()` before it."""
    assert main.body
    recorder = _Recorder(callees, main, run, _BUDGET)
    recorder.barrier_before = barrier_before
    try:
        for item in declarations:
            recorder.declare_globals(item)
        if _has_lost_text(main):
            recorder.gap(main.body.node, CLAIMS, "'main' has a syntax error, so it is not checked")
        else:
            recorder.inline(main.body, [])
        recorder.trace.is_complete = True
    except OutOfBudget:
        recorder.trace.gaps.append(Gap(recorder.last_site, CLAIMS, "the kernel is too large to follow past here"))
    recorder.trace.steps = _BUDGET - recorder.budget
    recorder.pool.abbreviate = terms.unknown_like
    return recorder.trace


def _has_lost_text(item: Checked) -> bool:
    """After a syntax error, any statement may be missing from the nodes."""
    return any(finding.code == "syntax-error" for finding in item.findings)


class _Recorder(Repeats):
    barrier_before: Node | None = None

    @property
    def last_site(self) -> Site:
        assert self.stack[0].body
        return self.statement_now.site if self.statement_now else Site(self.stack[0], self.stack[0].body.node)

    def declare_globals(self, item: Checked) -> None:
        constants = dict(self.trace.run.constants)
        self.stack.append(item)
        for part in (part for node in item.nodes if node.op == "declaration" for part in node.items):
            variable = root_of(part.left if isinstance(part, Binary) else part)
            if variable is None:
                continue
            if variable in constants:
                self.values[variable] = (self.specialized(variable.name, variable.type.basic, constants[variable]),)
            elif is_shared(variable):
                sizes = zip(variable.type.array_sizes, (*variable.size_nodes, *[None] * 256), strict=False)
                self.trace.lengths[variable] = tuple([max(size, 0) or self.length(node) for size, node in sizes])
                if isinstance(part, Binary):
                    self.trace.initialized.add(variable)
            elif is_private(variable) or variable.qualifiers.storage == "const":
                self.declare(part)
        self.stack.pop()

    def statement(self, node: Node) -> None:
        if self.reach == 0:
            return
        pacing.step()
        if node is self.barrier_before:
            self.record(Barrier, node).kind = "workgroup"
        outer = self.statement_now
        self.statement_now = Statement(Site(self.stack[-1], node), outer)
        self.run(node)
        self.statement_now, self.is_unchecked = outer, False

    def unchecked(self, node: Invalid) -> None:
        """An unknown name costs only its value. What may be a call or an assignment may do anything."""
        for part in node.parts:
            if isinstance(part, Typed) and root_of(part):
                # Whether it is read or written is not known.
                self.path(part)
            else:
                self.run(part)
        self.is_unchecked = True
        if node.may_act:
            self._anything(node, "this is not checked, so it may hold any access or barrier")
            self.forget([variable for part in node.parts if (variable := root_of(part)) in self.values and variable])
        elif any((variable := root_of(part)) and is_shared(variable) for part in node.parts):
            self.gap(node, CLAIMS[:2], "this use of shared memory is not checked")

    def _anything(self, node: Typed, message: str) -> None:
        self.record(Barrier, node).kind = "unchecked"
        self.gap(node, CLAIMS, message)
        self.forget(self.changed_by_call(None))

    def call(self, node: Aggregate, function: Function, arguments: list[Value]) -> list[Value]:
        item = self.callees.definition(function)
        if item is None or item.body is None or item in self.stack or _has_lost_text(item):
            self._anything(node, f"what '{function.name}' does is not known")
            return [None]
        self.stack.append(item)
        results = self.inline(item.body, arguments)
        self.stack.pop()
        return results

    def builtin(self, node: Aggregate, function: Function, arguments: list[Value], memory: Path | None) -> list[Value]:
        name = function.name
        rows = [self.whole(value, each.type) for each, value in zip(node.arguments, arguments, strict=True)]
        if name in ("barrier", "controlBarrier", "subgroupBarrier"):
            self._barrier(node, name, rows[0][0] if rows else None)
            return [None]
        if name.startswith("controlBarrier"):
            self._anything(node, f"'{name}' is not followed")
            return [None]
        if may_synchronise(function):
            result = self._exchange(node, name, rows)
            if memory is None:
                return [result]
        if memory:
            return [self.in_place(node, name, memory, arguments)]
        operands = tuple([scalar for row in rows for scalar in row])
        if is_lookup(function):
            layout = enumerate(self.layout(node.type))
            return [tuple([self.datum(basic, name, (*operands, at), traits.DATA) for at, basic in layout])]
        if name in ("textureSize", "imageSize"):
            return [self.sizes(name, operands, node.type)]
        if is_foldable(function):
            is_plain = all(shapes.is_plain(each.type) for each in (node, *node.arguments))
            is_computed = is_plain and not name.startswith("unpack")
            return [self._pure(function, node.type, rows) if is_computed else self.opaque(name, node.type, rows)]
        # Clocks and ray queries tell more than their arguments do.
        if not rows or any(each.type.is_opaque and "sampler" not in each.type.basic for each in node.arguments):
            return [None]
        types = [node.type, *(argument.type for argument in node.arguments)]
        return [self.opaque((name, at), type, rows) for at, type in enumerate(types)]

    def _pure(self, function: Function, type: Type, rows: list[Row]) -> Row:
        operands = tuple([scalar for row in rows for scalar in row])
        span = _RANGES.get(function.name)
        if span and function.parameters[0].type.basic in ("int", "uint"):
            span = span[0], span[1] - 32
        scalars = []
        for at in range(type.size):
            compute = component_of(function, tuple(map(len, rows)), at)
            number = compute(*operands) if all(isinstance(each, (int, float)) for each in operands) else None
            scalars.append(self.computed(type.basic, compute, operands, span) if number is None else number)
        return tuple(scalars)

    def _barrier(self, node: Aggregate, name: str, scope: object) -> None:
        if scope != _INVOCATION_SCOPE:
            is_subgroup = name == "subgroupBarrier" or scope == _SUBGROUP_SCOPE
            self.record(Barrier, node).kind = "subgroup" if is_subgroup else "workgroup"
            self.trace.uses_subgroups |= is_subgroup

    def _exchange(self, node: Aggregate, name: str, rows: list[Row]) -> Value:
        trace, width = self.trace, self.trace.run.subgroup_size
        trace.uses_subgroups = True
        event = self.record(Barrier, node)
        event.kind, event.function, event.operands, event.basic = "exchange", name, tuple(rows), node.type.basic
        operands = tuple([scalar for row in rows for scalar in row])
        if name in _SAME_IN_A_SUBGROUP:
            trait, inherits = traits.SUBGROUP if trace.run.invocations > width else 0, ~traits.VARYING
        else:
            trait, inherits = 0 if name.startswith(_OF_A_BALLOT) else traits.INVOCATION, traits.EVERY_TRAIT
        source = Source("result", self.current, trait, operands, event, inherits)
        if name == "subgroupElect":
            trace.uses_subgroup_ids = True
            leader = self.new("uint", source, (0, width - 1))
            event.results = (leader,)
            return (self.apply("==", "bool", terms.modulo(trace.lane, width), leader),)
        span = (0, _WIDEST_SUBGROUP) if name.endswith("BitCount") else None
        layout = self.layout(node.type)
        event.results = tuple([self.new(basic, source, span) for basic in layout])
        return tuple(map(scalar_of, event.results, layout))
