"""Makes terms from terms: substitution, simplification, and approximation from above and below."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.evaluation import evaluator, search
from polyshade.glsl.proofs.terms.ranges import WIDE, Known, modest, range_of
from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined

_BUILDERS: dict[str, Callable[..., Expr]] = {
    "*": terms.multiply,
    "floor": terms.floor_divide,
    "mod": terms.modulo,
    "wrap": terms.wrap,
    "min": terms.minimum,
    "max": terms.maximum,
    "select": terms.select,
    ">=0": terms.non_negative,
    "and": terms.both,
    "or": terms.either,
}


def first_where(formula: Expr, counter: Term, greatest: int, limit: int) -> Expr:
    """The `first` operation, which binds its counter."""
    free = terms.variables_of(formula) - {counter}
    if not free:
        return search(evaluator(formula), counter, limit, {})
    found = terms.make("first", (formula, counter), (greatest, limit))
    if isinstance(found, Term) and found.op == "first":
        found.variables = free
    return found


def build(op: str, args: Sequence[Expr], data: tuple[int, ...] = ()) -> Expr:
    """Any operation, in its simplest form. Raises `Undefined`."""
    if op == "sum":
        total: Expr = data[-1]
        for arg, weight in zip(args, data, strict=False):
            total = terms.add(total, arg, weight)
        return total
    if op in _BUILDERS:
        return _BUILDERS[op](*args, *data)
    a, b = args[0], args[-1]
    if op == "first":
        assert isinstance(b, Term)
        return first_where(a, b, *data)
    if op in ("|", "^") and (_has_room(a, b) or _has_room(b, a)):
        return terms.add(a, b)
    if op == "&" and isinstance(a, int):
        a, b = b, a
    if isinstance(b, int):
        if op in ("/", "%") and b > 0 and terms.span_of(a)[0] >= 0:
            return terms.floor_divide(a, b) if op == "/" else terms.modulo(a, b)
        if op in ("<<", ">>") and 0 <= b < data[0]:
            return terms.multiply(a, 1 << b) if op == "<<" else terms.floor_divide(a, 1 << b)
        if op == "&" and b and isinstance(a, Term):
            lowest = b & -b
            above = b + lowest
            if above & (above - 1) == 0:  # One run of ones.
                upper = terms.modulo(a, above) if above else a
                return terms.multiply(terms.floor_divide(upper, lowest), lowest)
    return terms.make(op, tuple(args), data)


def _has_room(upper: Expr, lower: Expr) -> bool:
    """Whether all bits of one lie below those of the other."""
    (low, high), (parts, constant) = terms.span_of(lower), terms.linear(upper)
    size = 1 << high.bit_length()
    return low >= 0 and not any(weight % size for weight in (*parts.values(), constant))


def _rebuilt(term: Term, args: list[Expr]) -> Expr:
    if tuple(args) == term.args:
        return term
    try:
        return build(term.op, args, term.data)
    except Undefined:
        return terms.unknown_like(term)


def substituted(term: Expr, values: Mapping[Term, Expr]) -> Expr:
    """`values` may be given for any subterms."""
    if isinstance(term, int):
        return term
    if term in values:
        return values[term]
    if not any(old.variables <= term.variables for old in values):
        return term
    if term.op == "first":
        values = {old: new for old, new in values.items() if old is not term.args[1]}
    return _rebuilt(term, [substituted(arg, values) for arg in term.args])


def subterms(term: Expr) -> Iterator[Term]:
    pending = [term]
    while pending:
        term = pending.pop()
        if isinstance(term, Term):
            yield term
            pending += term.args


def simplified(term: Expr, known: Known) -> Expr:
    """A term that is equal to this one wherever `known` holds."""
    if isinstance(term, int) or term.op in ("variable", "first") or term.variables.isdisjoint(known.variables):
        return term
    if term not in known.simple:
        known.simple[term] = _simplified(term, known)
    return known.simple[term]


def _simplified(term: Term, known: Known) -> Expr:
    low, high = range_of(term, known)
    if low == high:
        return low
    args = [simplified(arg, known) for arg in term.args]
    a, b = args[0], args[-1]
    if term.op == "wrap":
        low, high = range_of(a, known)
        if term.data[0] <= low and high <= term.data[1]:
            return a
    elif term.op in ("min", "max"):
        low, high = range_of(terms.subtract(a, b), known)
        if low >= 0 or high <= 0:
            return a if (low >= 0) == (term.op == "max") else b
    elif term.op in ("/", "%") and isinstance(b, int) and b > 0 and range_of(a, known)[0] >= 0:
        return terms.floor_divide(a, b) if term.op == "/" else terms.modulo(a, b)
    return _rebuilt(term, args)


def _is_signed_view(wrap: Term) -> bool:
    """Of an unsigned unknown, whose upper half may well stand for negative numbers."""
    unsigned = [each for each in wrap.variables if each.low == 0 and each.high > wrap.data[1]]
    return wrap.data[0] < 0 and bool(unsigned) and all(each.role != "counter" for each in wrap.variables)


def without_overflow(term: Expr, known: Known, keeps_signs: bool = False) -> Expr:
    """Drops the wrapping that happens only when some unbounded value is huge."""
    if isinstance(term, int) or term.op == "variable":
        return term
    args = [without_overflow(arg, known, keeps_signs) for arg in term.args]
    if term.op == "wrap" and not (keeps_signs and _is_signed_view(term)):
        low, high = range_of(args[0], modest(args[0], known))
        if term.data[0] <= low and high <= term.data[1]:
            return args[0]
    return _rebuilt(term, args)


def approximated(formula: Expr, is_kept: Callable[[Term], bool], above: bool) -> Expr:
    """A formula of only the atoms that are kept. It follows from this one if `above`, else it implies this one."""
    if isinstance(formula, int):
        return formula
    if formula.op != ">=0":
        return build(formula.op, [approximated(part, is_kept, above) for part in formula.args])
    parts, constant = terms.linear(formula.args[0])
    dropped = [atom for atom in parts if not is_kept(atom)]
    for atom in dropped:
        weight = parts.pop(atom)
        end = atom.high if (weight > 0) == above else atom.low
        if abs(end) >= WIDE:
            return int(above)
        constant += weight * end
    return terms.non_negative(terms.combined(parts, constant)) if dropped else formula
