"""Closed forms, in a loop's counter, of the variables that the loop steps."""

from typing import Literal

from polyshade.glsl.nodes import Binary, Unary
from polyshade.glsl.proofs.interpret.facts import LoopFacts
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.evaluation import evaluator
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.proofs.terms.ranges import MODEST, WIDE, Known, assuming, modest, range_of
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined
from polyshade.glsl.scalars import limits
from polyshade.source.records import NamedTuple

_TABLE_LENGTH = 130


class Induction(NamedTuple):
    """`linear` supposes that the value never wraps and `table` that the loop ends within it; `holds` checks that."""

    kind: Literal["linear", "wrapping", "table", "closed"]
    value: Expr
    basic: str


def constant_step(update: Binary | Unary) -> int | None:
    if isinstance(update, Unary):
        return 1 if update.op.endswith("++") else -1
    if update.op in ("+=", "-=") and update.right.value:
        return int(update.right.value[0]) * (1 if update.op == "+=" else -1)
    return None


def stepping(start: Expr, step: Expr, counter: Term, basic: str) -> Induction:
    low, high = limits(basic)
    if isinstance(step, int):
        half = (high - low + 1) // 2
        return Induction("linear", terms.add(start, counter, (step + half) % (2 * half) - half), basic)
    return Induction("closed", terms.wrap(terms.add(start, terms.multiply(step, counter)), low, high), basic)


def recognised(start: Expr, before: Term, after: Expr, loop: LoopFacts, basic: str) -> Induction | None:
    """From what one trip makes of the unknown `before`."""
    low, high = limits(basic)
    unwrapped = terms.unwrap(after, low, high)
    step = terms.subtract(unwrapped, before)
    if all(loop.is_fixed(variable) for variable in terms.variables_of(step)):
        return stepping(start, step, loop.counter, basic)
    if not isinstance(unwrapped, Term) or unwrapped.variables != {before}:
        return None
    if isinstance(start, int):
        return _tabulated(start, before, after, loop.counter, basic)
    factor = unwrapped.data[0] if unwrapped.args == (before,) else 0
    if factor < 2 or factor & (factor - 1) or not (unwrapped.op == "floor" or unwrapped.data == (factor, 0)):
        return None
    amount = terms.minimum(terms.multiply(loop.counter, factor.bit_length() - 1), 64)
    shifted = terms.make(">>" if unwrapped.op == "floor" else "<<", (start, amount), (65,))
    return Induction("closed", terms.wrap(shifted, low, high), basic)


def _tabulated(start: int, before: Term, after: Expr, counter: Term, basic: str) -> Induction:
    following = evaluator(after)
    values = [start]
    low, high = limits(basic)
    try:
        while len(values) < _TABLE_LENGTH and low <= (value := following({before: values[-1]})) <= high:
            if value == values[-1]:
                return Induction("closed", terms.make("table", (counter,), tuple(values)), basic)
            values.append(value)
    except Undefined:
        pass
    # The entry after the last stands for all that follow, and keeps a table of one value from folding.
    return Induction("table", terms.make("table", (counter,), (*values, values[-1] ^ 1)), basic)


def supposition(induction: Induction) -> Expr:
    if induction.kind != "linear":
        return 1
    low, high = limits(induction.basic)
    return terms.both(terms.at_least(induction.value, low), terms.at_least(high, induction.value))


def holds(induction: Induction, loop: LoopFacts, going_on: Known) -> bool:
    """`going_on` is what is known at the end of a trip that another follows.

    A loop whose length depends on unknown values is taken to end before a variable overflows, if that is far off.
    """
    tests = range_of(loop.tests.most, loop.entry.known)[1]
    if induction.kind == "table":
        return isinstance(induction.value, Term) and tests < len(induction.value.data)
    step = terms.linear(induction.value)[0].get(loop.counter, 0)
    if induction.kind != "linear" or not step:
        return True
    if loop.trips.least == NEVER:
        return False
    following = terms.add(induction.value, step)
    known = assuming(terms.less(loop.counter, tests - 1), going_on)
    if not (loop.trips.is_exact and isinstance(loop.trips.most, int)):
        known = modest(following, known)
        if tests >= WIDE:
            known = assuming(terms.less(loop.counter, MODEST), known)
    least, most = range_of(following, known)
    low, high = limits(induction.basic)
    return most <= high if step > 0 else low <= least


def weakened(induction: Induction) -> Induction | None:
    """What is left of one that does not hold."""
    if induction.kind != "linear":
        return None
    return Induction("wrapping", terms.wrap(induction.value, *limits(induction.basic)), induction.basic)
