"""From the conditions on which a loop is left to bounds on its trips."""

from polyshade.glsl.proofs.interpret.facts import Bounds, LoopFacts
from polyshade.glsl.proofs.loops.exits import first_trip
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.proofs.terms.ranges import Known, assuming, range_of
from polyshade.glsl.proofs.terms.rewriting import approximated, simplified, without_overflow
from polyshade.glsl.proofs.terms.terms import Expr, Term


def count_trips(loop: LoopFacts, fails: Expr, leaves: Expr) -> Bounds:
    """Sets the loop's counts from when its condition fails and when a jump leaves it; gives the last trip begun."""
    known = loop.entry.known
    failure = _first(loop, fails, known, NEVER)
    limit = range_of(failure.most, known)[1]
    jump = _first(loop, leaves, assuming(terms.less(loop.counter, limit), known), limit)

    def earlier(a: Bounds, b: Bounds) -> Bounds:
        return Bounds(*[simplified(terms.minimum(x, y), known) for x, y in zip(a, b, strict=True)])

    last = earlier(failure, jump)
    loop.trips = earlier(failure, Bounds(_next(jump.least), _next(jump.most)))
    loop.tests = Bounds(_next(last.least), _next(last.most))
    return last


def _next(trip: Expr) -> Expr:
    if isinstance(trip, Term) and trip.op == "select":
        return terms.select(trip.args[0], _next(trip.args[1]), _next(trip.args[2]))
    if isinstance(trip, Term) and trip.op == "min":
        return terms.minimum(_next(trip.args[0]), _next(trip.args[1]))
    return NEVER if trip == NEVER else terms.add(trip, 1)


def _first(loop: LoopFacts, formula: Expr, known: Known, limit: int) -> Bounds:
    plain = formula if loop.overflows else without_overflow(formula, known, keeps_signs=True)
    found = _between(loop, plain, known, limit)
    if plain != formula and isinstance(found.most, int) and found.is_exact:
        # The length is known now, so whether the counter stays small enough need not be supposed.
        within = assuming(terms.at_least(min(found.most, limit), loop.counter), known)
        checked = without_overflow(formula, within, keeps_signs=True)
        if checked != plain or (found.most == NEVER and limit == NEVER):
            return _between(loop, formula, known, limit)
    return found


def _between(loop: LoopFacts, formula: Expr, known: Known, limit: int) -> Bounds:
    def is_steady(atom: Term) -> bool:
        return all(variable is loop.counter or loop.is_fixed(variable) for variable in atom.variables)

    may, must = approximated(formula, is_steady, True), approximated(formula, is_steady, False)
    most = first_trip(must, loop.counter, known, limit)
    least = most if may == must else first_trip(may, loop.counter, known, limit)
    return Bounds(0 if least is None else least, NEVER if most is None else most)
