"""What one invocation of a kernel does, for any invocation: guarded accesses, indexes and barriers, in loops.

A trace is exact. Each variable in its terms has a `Source` that says where its value comes from, so a replay can
compute it. A proof takes such a variable as an unknown with its range and its traits.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from math import prod
from typing import Any, Literal

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Node
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import Opaque, Scalar
from polyshade.glsl.proofs.terms.terms import Expr, Pool, Term
from polyshade.glsl.symbols import Variable
from polyshade.glsl.types import Type
from polyshade.source.records import NamedTuple

Unknown = Term | Opaque
Size = tuple[int, int, int]
SIZE_NAMES = ("gl_WorkGroupSize.x", "gl_WorkGroupSize.y", "gl_WorkGroupSize.z")

# The traits of a value, as bits: what it depends on.
INVOCATION = 1
SUBGROUP = 2
GROUP = 4
"""The id of the workgroup."""
HOST = 8
"""A uniform, a push constant or a size."""
DATA = 16
SHARED = 32
"""A read of shared memory, which gives all the same value only if it is in no race."""
ATOMIC = 64
UNCHECKED = 128
"""Text with an error or an unknown name."""
VARYING = INVOCATION | SUBGROUP
EVERY_TRAIT = 255


class Run(NamedTuple):
    """What the host and the device choose before a kernel runs."""

    size: Size
    subgroup_size: int
    constants: tuple[tuple[Variable, float], ...] = ()
    free: frozenset[str] = frozenset()
    """The names of the constants, and of the components of `gl_WorkGroupSize`, that are taken as uniforms instead."""

    @property
    def invocations(self) -> int:
        return prod(self.size)

    def id_of(self, lane: int) -> Size:
        """A lane is a value of `gl_LocalInvocationIndex`."""
        return lane % self.size[0], lane // self.size[0] % self.size[1], lane // (self.size[0] * self.size[1])


class Site(NamedTuple):
    item: Checked
    node: Node


class Statement(NamedTuple):
    site: Site
    outer: Statement | None
    """The statement that holds it, or that called its function."""


class Arbitrary(NamedTuple):
    """An operation that is not computed, but can give any float from 0 to 1 if uniforms or data feed it."""

    operation: Hashable
    position: int


class Source(NamedTuple):
    """By `kind`, `detail` is:

    - `lane`, `group`: the axis;
    - `computed`: the function of the operands, or else something that tells the operation from others;
    - `datum`, a scalar in memory that the kernel does not change, with its address for operands: the memory and type;
    - `result`: the event that gives it;
    - `carried` from one trip of a loop to the next: the type;
    - `left` by the last trip: the loop;
    - `copy`, which a proof makes of its one operand, and
    - `free`: nothing.
    """

    kind: Literal["lane", "group", "computed", "datum", "result", "carried", "left", "copy", "free"]
    loop: Repeat | None
    """It has one value for each trip of this loop."""
    traits: int
    operands: tuple[Scalar, ...] = ()
    detail: Any = None
    inherits: int = EVERY_TRAIT
    """The traits that it takes from its operands."""


class Event:
    statement: Statement | None = None

    def __init__(self, site: Site, loop: Repeat | None, guard: Expr) -> None:
        self.site = site
        self.loop = loop
        self.guard = guard
        """When it happens in a trip of that loop, or in the kernel."""

    def loops(self) -> list[Repeat]:
        """Outermost first."""
        return [*self.loop.loops(), self.loop] if self.loop else []

    def guards(self) -> list[Expr]:
        return [*(loop.guard for loop in self.loops()), self.guard]


class Index(Event):
    """Into something of known length. That is 0 where it rests on a free constant."""

    value: Expr
    length: int


class Access(Event):
    memory: Variable
    kind: Literal["read", "write", "atomic"]
    address: tuple[Expr, ...]
    """The numbers of members, elements and components. Two accesses meet where one address begins with the other."""
    spelling: str
    """`tile[{0}].x`, with the positions in the address."""
    type: Type
    function = ""
    """The built-in that makes it."""
    stored: tuple[Scalar, ...] = ()
    """For an atomic function, its operands."""
    results: tuple[Unknown, ...] = ()

    @property
    def writes(self) -> bool:
        return self.kind != "read" and not self.function.endswith("Load")


class Barrier(Event):
    """An `exchange` is a subgroup operation, and `unchecked` text may hold any barrier and any access."""

    kind: Literal["workgroup", "subgroup", "exchange", "unchecked"]
    function = ""
    operands: tuple[tuple[Scalar, ...], ...] = ()
    results: tuple[Unknown, ...] = ()
    basic = ""


class Repeat(Event):
    """One trip stands for all. It begins with the test of the condition, so the last trip may do nothing else."""

    def __init__(self, site: Site, loop: Repeat | None, guard: Expr) -> None:
        super().__init__(site, loop, guard)
        self.depth: int = loop.depth + 1 if loop else 1
        self.body: list[Event] = []
        self.goes_on: Expr = 0
        self.has_jump = False
        self.carried: list[Unknown] = []
        """Their operands are their first and their next value."""
        self.left: list[Unknown] = []
        """Their first operand is their value in the last trip."""

    def holds(self, inner: Repeat | None) -> bool:
        while inner and inner.depth > self.depth:
            inner = inner.loop
        return inner is self


class Gap(NamedTuple):
    """Something that the trace does not follow."""

    site: Site
    claims: tuple[str, ...]
    message: str


def flattened(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        yield event
        if isinstance(event, Repeat):
            yield from flattened(event.body)


def unknowns_in(scalars: Iterable[Scalar]) -> list[Unknown]:
    found: list[Unknown] = []
    for scalar in scalars:
        if isinstance(scalar, Opaque):
            found.append(scalar)
        elif isinstance(scalar, Term):
            found += sorted(scalar.variables, key=terms.serial_of)
    return found


class Trace:
    def __init__(self, run: Run, pool: Pool) -> None:
        self.run = run
        self.pool = pool
        self.events: list[Event] = []
        self.sources: dict[Unknown, Source] = {}
        self.gaps: list[Gap] = []
        self.is_complete = False
        self.steps = 0
        """What it took to make."""
        self.uses_subgroup_ids = False
        self.uses_subgroups = False
        self.has_other_stores = False
        """To memory that is not followed: outputs, a task's payload, or through a reference."""
        self.initialized: set[Variable] = set()
        """The shared variables that have a value from the start."""
        self.lengths: dict[Variable, tuple[int, ...]] = {}
        """Of the dimensions of shared arrays; 0 where that is not known."""
        self.ids = tuple([self._lane_id(axis, length) for axis, length in enumerate(run.size)])
        self.lane = terms.add(self.ids[0], terms.add(self.ids[1], self.ids[2], run.size[1]), run.size[0])
        self._traits: dict[Unknown, int] = {}

    def _lane_id(self, axis: int, length: int) -> Expr:
        if length == 1:
            return 0
        variable = self.pool.variable("invocation", 0, length - 1)
        self.sources[variable] = Source("lane", None, INVOCATION, detail=axis)
        return variable

    def source(self, unknown: Unknown) -> Source:
        return self.sources.get(unknown) or Source("free", None, INVOCATION)

    def closure(self, scalars: Iterable[Scalar]) -> list[Unknown]:
        """The unknowns in these values, those in their operands, and so on."""
        found = dict.fromkeys(unknowns_in(scalars))
        pending = list(found)
        while pending:
            for inner in unknowns_in(self.source(pending.pop()).operands):
                if inner not in found:
                    found[inner] = None
                    pending.append(inner)
        return list(found)

    def traits(self, *scalars: Scalar) -> int:
        """Only once the trace is made, since a value can depend on the end of its loop."""
        traits = 0
        for unknown in unknowns_in(scalars):
            if unknown not in self._traits:
                self._spread(unknown)
            traits |= self._traits[unknown]
        return traits

    def _spread(self, root: Unknown) -> None:
        traits = self._traits
        users: dict[Unknown, list[Unknown]] = {}
        pending, traits[root] = [root], self.source(root).traits
        while pending:
            user = pending.pop()
            for operand in unknowns_in(self.source(user).operands):
                users.setdefault(operand, []).append(user)
                if operand not in traits:
                    traits[operand] = self.source(operand).traits
                    pending.append(operand)
        pending = list(users)
        while pending:
            operand = pending.pop()
            for user in users.get(operand, ()):
                if added := traits[operand] & self.source(user).inherits & ~traits[user]:
                    traits[user] |= added
                    pending.append(user)
