"""Makes a formula affine. What is not becomes a fresh unknown, with its range and what else is plain about it."""

from __future__ import annotations

from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import Known, range_of
from polyshade.glsl.proofs.terms.rewriting import build
from polyshade.glsl.proofs.terms.terms import Expr, Term

_KEPT = frozenset({"sum", "floor", "mod", "wrap", ">=0", "and", "or"})
_RUNS_OF_ONES = 3
_CASES = 4


class Linearising:
    """The result follows from the original wherever `known` holds."""

    def __init__(self, known: Known) -> None:
        self.facts: list[Expr] = []
        """About the fresh unknowns."""
        self._known = known
        self._done: dict[Term, Expr] = {}

    def of(self, term: Expr) -> Expr:
        if isinstance(term, int) or term.op == "variable":
            return term
        if term not in self._done:
            self._done[term] = self._affine(term)
        return self._done[term]

    def _affine(self, term: Term) -> Expr:
        op, args = term.op, [self.of(arg) for arg in term.args]
        if op in _KEPT:
            return build(op, args, term.data)
        a, b = args[0], args[-1]
        if op in ("&", "|", "^"):
            a, b = (b, a) if isinstance(a, int) else (a, b)
            if isinstance(b, int) and (common := _masked(a, b)) is not None:
                return common if op == "&" else terms.add(terms.add(a, b), common, -1 if op == "|" else -2)
        low, high = range_of(term, self._known)
        if low >= high:
            return low
        fresh = term.pool.variable("data", low, high)
        self.facts += terms.operands(self._fact(term, fresh, args), "and")
        return fresh

    def _fact(self, term: Term, value: Term, args: list[Expr]) -> Expr:
        op, a, b = term.op, args[0], args[-1]
        if op == "select":
            return terms.choice(a, terms.equal(value, args[1]), terms.equal(value, b))
        if op in ("min", "max"):
            sign = 1 if op == "min" else -1
            slack = [terms.multiply(terms.subtract(arg, value), sign) for arg in args]
            is_one = terms.either(*[terms.at_least(0, each) for each in slack])
            return terms.both(*map(terms.non_negative, slack), is_one)
        spans = [range_of(arg, self._known) for arg in term.args]
        if op == "/" and isinstance(b, int) and b > 0:
            down, up = terms.equal(value, terms.floor_divide(a, b)), terms.equal(value, terms.ceil_divide(a, b))
            return terms.choice(terms.non_negative(a), down, up)
        if op in ("*", "<<", ">>") and 0 <= spans[1][1] - spans[1][0] < _CASES and 0 <= spans[1][0] <= spans[1][1] < 32:
            cases = range(spans[1][0], spans[1][1] + 1)
            return terms.either(
                *[terms.both(terms.equal(b, n), terms.equal(value, build(op, (a, n), term.data))) for n in cases]
            )
        if op == "table" or min(low for low, _ in spans) < 0:
            return 1
        if op == "&":
            return terms.both(terms.at_least(a, value), terms.at_least(b, value))
        if op in ("|", "^"):
            return terms.both(terms.at_least(terms.add(a, b), value), terms.at_least(value, a) if op == "|" else 1)
        if op in ("/", "%") and spans[1][0] > 0:
            return terms.both(terms.at_least(a, value), terms.less(value, b) if op == "%" else 1)
        return 1


def _masked(term: Expr, mask: int) -> Expr | None:
    """`term & mask`, as a sum over the runs of ones in the mask."""
    total: Expr = 0
    for _ in range(_RUNS_OF_ONES):
        if mask:
            rest = mask & (mask + (mask & -mask))
            total, mask = terms.add(total, build("&", (term, mask - rest))), rest
    return None if mask else total
