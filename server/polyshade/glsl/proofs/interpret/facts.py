"""What is known about the loops, indexes and calls of one function."""

from __future__ import annotations

from polyshade.glsl.nodes import Binary, Loop
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import Known, assuming, range_of
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.symbols import Function
from polyshade.source.cache import Cache, Memo
from polyshade.source.records import NamedTuple

_DERIVED = 20_000

LocalSize = tuple[int | None, int | None, int | None] | None


class Bounds(NamedTuple):
    """A count lies between two terms, which are the same one where it is exact."""

    least: Expr
    most: Expr

    @property
    def is_exact(self) -> bool:
        return self.least == self.most


class Scope(NamedTuple):
    """When a piece of code runs: in the trips of `loop`, or once, where `guard` holds."""

    loop: LoopFacts | None
    guard: Expr
    in_condition: bool
    """A loop's condition runs once more than its body."""
    known: Known

    def levels(self) -> list[tuple[Expr, LoopFacts, Bounds]]:
        """The loops around it, outermost first, each with the guard on its entry and its number of runs."""
        if self.loop is None:
            return []
        entry = self.loop.entry
        return [*entry.levels(), (entry.guard, self.loop, self.loop.tests if self.in_condition else self.loop.trips)]

    def all_known(self) -> Known:
        """With the trip counts, which were found only after the code was seen."""
        known = self.known
        for _, loop, runs in self.levels():
            known = assuming(terms.less(loop.counter, range_of(runs.most, known)[1]), known)
            known = assuming(terms.less(loop.counter, runs.most), known)
        return assuming(self.guard, known)

    def formula(self, above: bool) -> Expr:
        """All conditions together, with the greatest or the least trip counts."""
        parts = []
        for guard, loop, runs in self.levels():
            parts += [guard, terms.less(loop.counter, runs.most if above else runs.least)]
        return terms.both(*parts, self.guard)


class LoopFacts:
    def __init__(self, node: Loop, entry: Scope, counter: Term) -> None:
        self.node = node
        self.entry = entry
        self.counter = counter
        """Counts trips from 0."""
        self.trips = self.tests = Bounds(0, counter.high)
        self.index: tuple[str, Expr] | None = None
        """The name of the variable that steers the loop, and its value when a trip begins."""
        self.has_jump = False
        """Something other than its condition may end it."""
        self.overflows = False
        """Some variable that it steps wraps around."""

    @property
    def body(self) -> Scope:
        return Scope(self, 1, False, self.entry.known)

    def is_fixed(self, variable: Term) -> bool:
        """Whether the variable has one value for all trips."""
        return variable.serial < self.counter.serial or variable.role in ("input", "invocation", "group")


class IndexSite(NamedTuple):
    node: Binary
    value: Expr
    scope: Scope


class CallSite(NamedTuple):
    """Of a texture lookup or of the user's function."""

    function: Function
    scope: Scope


class FunctionFacts:
    """Only of its first part, if the function is too large to follow."""

    def __init__(self) -> None:
        self.loops: dict[Loop, LoopFacts] = {}
        self.indexes: dict[Binary, IndexSite] = {}
        self.calls: list[CallSite] = []
        self.is_complete = False
        self.memo: Memo = Cache(_DERIVED)
        """What was worked out from these facts."""
