"""Integer terms and formulas over loop counters and unknowns. Integers here are mathematical: wrapping is an operation.

A formula is a term that is 0 or 1: `>=0` of a term, or an `and` or `or` of formulas.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from math import gcd
from typing import Literal

from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.proofs.terms.operators import NEVER, OPERATORS

MAX_SIZE = 300

Role = Literal["counter", "invocation", "group", "input", "data"]
"""A loop's trip number; a local invocation id, all of whose values occur; a workgroup id, whose 0 occurs; what stays
the same while the shader runs; anything else."""


class Pool:
    """The terms of one function. Equal terms are one object, also where several threads make them."""

    def __init__(self) -> None:
        self.terms: dict[object, Term] = {}
        self.serials = count(1)
        self.abbreviate: Callable[[Term], Term] = unknown_like
        """Gives the variable that stands for a term that is too large."""
        self._work = 0

    def spend(self) -> None:
        self._work += 1

    def take_work(self) -> int:
        """The steps spent on these terms since the last call."""
        work, self._work = self._work, 0
        return work

    def variable(self, role: Role, low: int, high: int, name: str = "") -> Term:
        variable = Term(self, "variable", (), (), (low, high))
        variable.role, variable.name, variable.variables = role, name, frozenset((variable,))
        return variable


class Term:
    """A `sum` has its weights and then its constant in `data`; other operations keep their constants there."""

    __slots__ = ("args", "data", "high", "low", "name", "op", "pool", "role", "serial", "size", "variables")
    role: Role
    name: str

    def __init__(self, pool: Pool, op: str, args: tuple[Expr, ...], data: tuple[int, ...], span: Range) -> None:
        self.pool = pool
        self.op = op
        self.args = args
        self.data = data
        self.low, self.high = span
        self.serial = next(pool.serials)
        self.size = 1
        self.variables: frozenset[Term] = frozenset()
        for arg in args:
            if isinstance(arg, Term):
                self.size += arg.size
                self.variables |= arg.variables


Expr = Term | int
Parts = dict[Term, int]


def span_of(term: Expr) -> Range:
    return (term, term) if isinstance(term, int) else (term.low, term.high)


def serial_of(term: Term) -> int:
    """Sorts terms in the order in which they were made, which is the same in every run."""
    return term.serial


def unknown_like(term: Term) -> Term:
    return term.pool.variable("data", term.low, term.high)


def variables_of(*terms: Expr) -> frozenset[Term]:
    return frozenset().union(*[term.variables for term in terms if isinstance(term, Term)])


def make(op: str, args: tuple[Expr, ...], data: tuple[int, ...] = ()) -> Expr:
    """The operation as it stands, folded where its result is one number. A term too large becomes an unknown."""
    first = args[0]
    pool = first.pool if isinstance(first, Term) else next((arg.pool for arg in args if isinstance(arg, Term)), None)
    if pool is None:
        value = OPERATORS[op].compute(data, *args)
        if value is None:
            raise Undefined
        return int(value)
    found = pool.terms.get((op, args, data))
    if found is None:
        pool.spend()
        low, high = OPERATORS[op].span(data, *[span_of(arg) for arg in args])
        if low == high:
            return low
        found = Term(pool, op, args, data, (low, high))
        if found.size > MAX_SIZE:
            unknown = pool.abbreviate(found)
            return at_least(unknown, 1) if op in (">=0", "and", "or") else unknown
        found = pool.terms.setdefault((op, args, data), found)
    return found


class Undefined(Exception):
    """A value that GLSL leaves undefined, or that is too costly to find."""


def linear(term: Expr) -> tuple[Parts, int]:
    if isinstance(term, int):
        return {}, term
    if term.op == "sum":
        return dict(zip(term.args, term.data, strict=False)), term.data[-1]  # type: ignore[arg-type]
    return {term: 1}, 0


def combined(parts: Parts, constant: int = 0) -> Expr:
    atoms = [atom for atom, weight in parts.items() if weight]
    if not atoms:
        return constant
    if len(atoms) == 1 and not constant and parts[atoms[0]] == 1:
        return atoms[0]
    atoms.sort(key=serial_of)
    return make("sum", tuple(atoms), (*[parts[atom] for atom in atoms], constant))


def add(a: Expr, b: Expr, factor: int = 1) -> Expr:
    """`a + factor * b`."""
    if isinstance(b, int):
        if isinstance(a, int):
            return a + b * factor
        if a.op == "sum" and (len(a.args) > 1 or a.data[0] != 1):
            return make("sum", a.args, (*a.data[:-1], a.data[-1] + b * factor))
    parts, constant = linear(a)
    others, offset = linear(b)
    for atom, weight in others.items():
        parts[atom] = parts.get(atom, 0) + weight * factor
    return combined(parts, constant + offset * factor)


def subtract(a: Expr, b: Expr) -> Expr:
    return add(a, b, -1)


def multiply(a: Expr, b: Expr) -> Expr:
    if isinstance(a, int):
        return add(0, b, a)
    return add(0, a, b) if isinstance(b, int) else make("*", (a, b))


def floor_divide(term: Expr, divisor: int) -> Expr:
    parts, constant = linear(term)
    whole = {atom: weight // divisor for atom, weight in parts.items() if weight % divisor == 0}
    rest = combined({atom: weight for atom, weight in parts.items() if atom not in whole}, constant)
    return add(combined(whole), make("floor", (rest,), (divisor,)))


def ceil_divide(term: Expr, divisor: int) -> Expr:
    return floor_divide(add(term, divisor - 1), divisor)


def modulo(term: Expr, divisor: int) -> Expr:
    parts, constant = linear(term)
    rest = combined({atom: weight for atom, weight in parts.items() if weight % divisor}, constant)
    low, high = span_of(rest)
    return (
        add(rest, low // divisor, -divisor) if low // divisor == high // divisor else make("mod", (rest,), (divisor,))
    )


def wrap(term: Expr, low: int, high: int) -> Expr:
    least, most = span_of(term)
    return term if low <= least and most <= high else make("wrap", (term,), (low, high))


def unwrap(term: Expr, low: int, high: int) -> Expr:
    """Something congruent to `term`, for arithmetic whose result is wrapped to this range anyway."""
    if isinstance(term, Term) and term.op == "wrap" and term.data[1] - term.data[0] == high - low:
        return term.args[0]
    return term


def minimum(a: Expr, b: Expr) -> Expr:
    low, high = span_of(subtract(a, b))
    return a if high <= 0 or b == NEVER else b if low >= 0 or a == NEVER else make("min", (a, b))


def maximum(a: Expr, b: Expr) -> Expr:
    low, high = span_of(subtract(a, b))
    return b if high <= 0 else a if low >= 0 else make("max", (a, b))


def select(condition: Expr, a: Expr, b: Expr) -> Expr:
    if isinstance(condition, int):
        return a if condition else b
    return a if a == b else make("select", (condition, a, b))


def non_negative(term: Expr) -> Expr:
    """The formula `term >= 0`, with minima, maxima, selections and quotients opened where that is plain."""
    low, high = span_of(term)
    if low >= 0 or high < 0:
        return int(low >= 0)
    parts, constant = linear(term)
    common = gcd(*parts.values())
    parts = {atom: weight // common for atom, weight in parts.items()}
    constant //= common
    openable = [atom for atom in parts if atom.op in ("min", "max", "select", "floor")]
    if 0 < len(openable) <= 3 and sum(atom.size for atom in parts) < 80:
        atom = openable[0]
        weight = parts[atom]
        rest = combined({**parts, atom: 0}, constant)
        if atom.op != "floor":
            a, b = (non_negative(add(rest, arg, weight)) for arg in atom.args[-2:])
            if atom.op == "select":
                return choice(atom.args[0], a, b)
            return both(a, b) if (atom.op == "min") == (weight > 0) else either(a, b)
        if weight == 1:
            return non_negative(add(atom.args[0], rest, atom.data[0]))
        if weight == -1:
            return non_negative(add(subtract(atom.data[0] - 1, atom.args[0]), rest, atom.data[0]))
    return make(">=0", (combined(parts, constant),))


def at_least(a: Expr, b: Expr) -> Expr:
    return non_negative(subtract(a, b))


def less(a: Expr, b: Expr) -> Expr:
    return non_negative(add(subtract(b, a), -1))


def equal(a: Expr, b: Expr) -> Expr:
    stride, residue = _congruence(subtract(a, b))
    return 0 if stride and residue % stride else both(at_least(a, b), at_least(b, a))


def _congruence(term: Expr) -> tuple[int, int]:
    """A stride and a residue such that the term is always the residue plus a multiple of the stride."""
    parts, residue = linear(term)
    stride = 0
    for atom, weight in parts.items():
        inner, offset = 1, 0
        if atom.op == "wrap":
            inner, offset = _congruence(atom.args[0])
            inner = gcd(inner, atom.data[1] - atom.data[0] + 1)
        stride, residue = gcd(stride, inner * weight), residue + offset * weight
    return stride, residue


def operands(formula: Expr, op: str) -> Sequence[Expr]:
    return formula.args if isinstance(formula, Term) and formula.op == op else (formula,)


def inequality(formula: Term) -> tuple[Term, int, int]:
    """A `>=0` formula as `sign * form + constant >= 0`, where opposite inequalities have the same form."""
    parts, constant = linear(formula.args[0])
    sign = 1 if next(iter(parts.values())) > 0 else -1
    form = combined({atom: weight * sign for atom, weight in parts.items()})
    assert isinstance(form, Term)
    return form, sign, constant


def _joined(op: str, formulas: Iterable[Expr]) -> Expr:
    decisive = int(op == "or")
    kept: dict[object, Term] = {}
    constants: dict[tuple[Term, int], int] = {}
    for formula in formulas:
        for part in operands(formula, op):
            if isinstance(part, int):
                if part == decisive:
                    return decisive
            elif part.op != ">=0":
                kept[part] = part
            else:
                form, sign, constant = inequality(part)
                opposite, same = constants.get((form, -sign)), constants.get((form, sign))
                if opposite is not None and (constant + opposite >= -1 if decisive else constant + opposite < 0):
                    return decisive
                if same is None or (constant > same) == bool(decisive):
                    kept[form, sign], constants[form, sign] = part, constant
    parts = tuple(kept.values())
    return 1 - decisive if not parts else parts[0] if len(parts) == 1 else make(op, parts)


def both(*formulas: Expr) -> Expr:
    if len(formulas) == 2 and formulas[0] == 1:
        return formulas[1]
    return _joined("and", formulas)


def either(*formulas: Expr) -> Expr:
    return _joined("or", formulas)


def negation(formula: Expr) -> Expr:
    if isinstance(formula, int):
        return 1 - formula
    if formula.op == ">=0":
        return non_negative(subtract(-1, formula.args[0]))
    return _joined("or" if formula.op == "and" else "and", [negation(part) for part in formula.args])


def choice(condition: Expr, a: Expr, b: Expr) -> Expr:
    """`select` for formulas."""
    if a == b:
        return a
    if a == 1 or b == 1:
        return either(condition, b) if a == 1 else either(negation(condition), a)
    return either(both(condition, a), both(negation(condition), b))
