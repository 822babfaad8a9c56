"""Speaks of a second invocation: it has its own copy of each unknown that may differ, and shares the rest."""

from __future__ import annotations

from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Access, Trace, unknowns_in
from polyshade.glsl.proofs.races.invariants import Invariants
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import Opaque, Scalar
from polyshade.glsl.proofs.terms.rewriting import substituted
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.source.records import NamedTuple

_DECIDING_STEPS = 200


class Twins:
    def __init__(self, invariants: Invariants) -> None:
        self.invariants = invariants
        self.trace = trace = invariants.trace
        self.second: set[Term] = set()
        """The unknowns of the second invocation."""
        self._others: dict[Term, Term] = {}
        self._swapped: dict[Term, Expr] = {}
        subgroup = terms.floor_divide(trace.lane, trace.run.subgroup_size)
        self.same_subgroup = terms.equal(subgroup, self.of(subgroup))
        self.distinct = terms.negation(terms.equal(trace.lane, self.of(trace.lane)))

    def of(self, term: Expr) -> Expr:
        """With the two invocations swapped."""
        if isinstance(term, int):
            return term
        if term not in self._swapped:
            varying = [each for each in unknowns_in([term]) if self.trace.traits(each) & traits.VARYING]
            self._swapped[term] = substituted(term, {v: self._other(v) for v in varying if isinstance(v, Term)})
        return self._swapped[term]

    def _other(self, variable: Term) -> Term:
        if variable not in self._others:
            other = self.invariants.copy(variable, self.trace.source(variable).loop)
            if variable not in self.trace.sources:
                del self.trace.sources[other]
            self._others[variable], self._others[other] = other, variable
            self.second.add(other)
        return self._others[variable]

    def agreements(self, variables: frozenset[Term]) -> list[Expr]:
        """Two invocations of one subgroup get the same result from a reduction, a vote or an election."""
        equal = [
            terms.equal(each, self._others[each])
            for each in sorted(variables & self.second, key=terms.serial_of)
            if self._others[each] in variables and not self.trace.traits(each) & traits.INVOCATION
        ]
        return [terms.either(terms.negation(self.same_subgroup), terms.both(*equal))] if equal else []


class Deciding(NamedTuple):
    """Two runs of a store give the same value if these integers are the same in both."""

    integers: tuple[Term, ...] = ()
    is_enough: bool = False
    needs_same_trip: bool = False
    """It also rests on floats that all invocations share, but that change from trip to trip."""


def deciding_parts(trace: Trace, access: Access) -> Deciding:
    if access.kind != "write":
        return Deciding()
    integers: dict[Term, None] = {}
    needs_same_trip = False
    pending: list[Scalar] = list(access.stored)
    for _ in range(_DECIDING_STEPS):
        if not pending:
            return Deciding(tuple(integers), True, needs_same_trip)
        scalar = pending.pop()
        unknowns = [
            each for each in unknowns_in([scalar]) if trace.source(each).loop or trace.traits(each) & traits.VARYING
        ]
        derived = [each for each in unknowns if trace.source(each).kind in ("computed", "datum")]
        if isinstance(scalar, Term) and unknowns and not derived:
            integers[scalar] = None
        elif isinstance(scalar, Term) and scalar.op != "variable":
            pending += scalar.args
        elif derived:
            pending += trace.source(derived[0]).operands
        elif isinstance(scalar, Opaque) and unknowns:
            if trace.traits(scalar) & traits.VARYING:
                break
            needs_same_trip = True
    return Deciding()
