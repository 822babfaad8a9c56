"""GLSL's scalar operations on terms."""

from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import Known
from polyshade.glsl.proofs.terms.rewriting import build, simplified
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.scalars import COMPARISONS, limits, operation
from polyshade.glsl.types import SCALARS
from polyshade.source.records import NamedTuple


class Reals(NamedTuple):
    """A float by the trip of a loop. It keeps its last value."""

    counter: Term
    values: tuple[float, ...]


class Opaque:
    """A float or a bulk value, which is known only by how it was made."""

    __slots__ = ()


Scalar = Expr | float | Reals | Opaque | None
"""`None` is an unknown float."""

_MODULAR = ("+", "-", "*", "negate", "~", "convert", "<<")


def _is_formula(term: Expr) -> bool:
    return isinstance(term, Term) and term.op in (">=0", "and", "or")


def as_number(term: Expr) -> Expr:
    return terms.select(term, 1, 0) if _is_formula(term) else term


def logical(op: str, operands: list[Expr], known: Known) -> Expr | None:
    a, b = operands[0], operands[-1]
    if op in ("&&", "||", "!"):
        return terms.both(a, b) if op == "&&" else terms.either(a, b) if op == "||" else terms.negation(a)
    if op == "convert":
        return a if _is_formula(a) else terms.negation(terms.equal(a, 0))
    if op not in COMPARISONS and op != "^^":
        return None
    a, b = as_number(a), as_number(b)
    if op in (">", "<="):
        a, b = b, a
    if op in ("==", "!=", "^^"):
        formula = terms.equal(a, b) if op == "==" else terms.negation(terms.equal(a, b))
    else:
        formula = terms.less(a, b) if op in ("<", ">") else terms.at_least(a, b)
    return simplified(formula, known)


def integral(op: str, basic: str, operands: list[Expr], known: Known) -> Expr | None:
    low, high = limits(basic)
    a, b = operands[0], operands[-1]
    if op in _MODULAR:
        a = terms.unwrap(as_number(a), low, high)
        b = b if op == "<<" else terms.unwrap(b, low, high)
    if op in ("+", "-"):
        result = terms.add(a, b, 1 if op == "+" else -1)
    elif op in ("negate", "~"):
        result = terms.subtract(0 if op == "negate" else -1, a)
    elif op == "convert":
        result = a
    elif op == "abs":
        result = terms.maximum(a, terms.subtract(0, a))
    elif op in ("<<", ">>"):
        result = build(op, (a, b), (SCALARS[basic].bits,))
    elif op in ("*", "/", "%", "&", "|", "^", "min", "max"):
        result = build(op, (a, b))
    else:
        return None
    return simplified(terms.wrap(result, low, high), known)


def by_trip(op: str, basic: str, operands: tuple[Scalar, ...]) -> Scalar:
    """An operation on `Reals` of one loop and on numbers."""
    tables = [operand for operand in operands if isinstance(operand, Reals)]
    compute = operation(op, basic)
    counter, length = tables[0].counter, len(tables[0].values)
    if compute is None or any(isinstance(each, Term) for each in operands):
        return None
    if any(table.counter is not counter or len(table.values) != length for table in tables):
        return None
    values = tuple(map(compute, *[each.values if isinstance(each, Reals) else (each,) * length for each in operands]))
    if None in values:
        return None
    if SCALARS[basic].family == "float":
        return Reals(counter, values)
    table = terms.make("table", (counter,), values)
    return terms.non_negative(terms.add(table, -1)) if basic == "bool" else table
