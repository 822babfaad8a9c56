"""A loop's iteration domain: the values of its index, and of those around it, at which its body runs."""

from polyshade.glsl.proofs.interpret.facts import LoopFacts
from polyshade.glsl.proofs.solver.notation import Notation, by_cases, is_affine, is_expressible
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.proofs.terms.ranges import range_of
from polyshade.glsl.proofs.terms.rewriting import approximated, build, simplified, substituted, without_overflow
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.source.records import NamedTuple

_MAX_PIECES = 128


class Domain(NamedTuple):
    text: str
    """A set in isl's notation."""
    dimensions: int
    is_exact: bool
    """Otherwise it also has points that do not run."""


class _Piece(NamedTuple):
    counters: dict[Term, Expr]
    """In terms of the dimensions."""
    conditions: tuple[Expr, ...]
    quotients: tuple[Term, ...] = ()
    """Divisions that the conditions make exact."""


def domain(loop: LoopFacts) -> Domain:
    levels = loop.body.levels()
    outermost, known = levels[0][1], loop.body.all_known()
    dimensions: list[Term] = []
    pieces = [_Piece({}, ())]

    def is_named(variable: Term) -> bool:
        return variable in dimensions or (bool(variable.name) and outermost.is_fixed(variable))

    for _, each, runs in levels:
        trip = "trip" if len(levels) == 1 else f"trip{len(dimensions) + 1}"
        dimension = loop.counter.pool.variable("data", -NEVER, NEVER, each.index[0] if each.index else trip)
        dimensions.append(dimension)
        own = each.body.all_known()
        value = simplified(without_overflow(each.index[1], own), own) if each.index else each.counter
        count = range_of(runs.most, known)[1]
        starts = [substituted(value, {**piece.counters, each.counter: 0}) for piece in pieces]
        step = terms.linear(value)[0].get(each.counter, 0)
        is_linear = step != 0 and each.counter not in terms.variables_of(terms.add(value, each.counter, -step))
        if is_linear and all(is_affine(start) and all(map(is_named, terms.variables_of(start))) for start in starts):
            pieces = [_linear(*pair, each.counter, dimension, step) for pair in zip(pieces, starts, strict=True)]
        elif count * len(pieces) <= _MAX_PIECES and (listed := _listed(pieces, each.counter, dimension, value, count)):
            pieces = listed
        else:
            dimension.name = trip
            pieces = [_linear(piece, 0, each.counter, dimension, 1) for piece in pieces]

    is_exact = all(runs.is_exact for _, _, runs in levels)
    whole = without_overflow(loop.body.formula(above=True), loop.entry.known)
    texts, parameters = [], set[Term]()
    notation = Notation(dimensions)
    formulas = []
    for piece in pieces:
        formula = by_cases(terms.both(*piece.conditions, _multiplied_out(substituted(whole, piece.counters), piece)))
        kept = approximated(formula, lambda atom: is_expressible(atom) and all(map(is_named, atom.variables)), True)
        is_exact &= kept == formula
        if kept != 0:
            formulas.append(_without_never(kept))
            parameters |= terms.variables_of(formulas[-1]) - set(dimensions)
    ordered = sorted(parameters, key=lambda variable: variable.name)
    bounds = [bound for each in ordered if (bound := notation.own_bounds(each))]
    texts = [notation.formula(formula, len(formulas) == 1 and bool(bounds)) for formula in formulas if formula != 1]
    condition = "" if 1 in formulas else " or ".join(texts) or "false"
    condition = f"({condition})" if len(texts) > 1 and bounds else condition
    return Domain(notation.set(1, ordered, [text for text in (condition, *bounds) if text]), len(dimensions), is_exact)


def _without_never(formula: Expr) -> Expr:
    """A counter is always below `NEVER`."""
    if isinstance(formula, int):
        return formula
    if formula.op == ">=0":
        constant = terms.linear(formula.args[0])[1]
        return formula if abs(constant) < NEVER >> 4 else int(constant > 0)
    return (terms.both if formula.op == "and" else terms.either)(*map(_without_never, formula.args))


def _linear(piece: _Piece, start: Expr, counter: Term, dimension: Term, step: int) -> _Piece:
    moved = terms.multiply(terms.subtract(dimension, start), 1 if step > 0 else -1)
    on_stride = terms.at_least(0, terms.modulo(terms.subtract(dimension, start), abs(step)))
    trip = terms.floor_divide(moved, abs(step))
    quotients = [atom for atom in terms.linear(trip)[0] if atom.op == "floor" and dimension in atom.variables]
    conditions = (*piece.conditions, terms.non_negative(moved), on_stride)
    return _Piece({**piece.counters, counter: trip}, conditions, (*piece.quotients, *quotients))


def _multiplied_out(formula: Expr, piece: _Piece) -> Expr:
    """`i < n` in place of `2*floor(i/2) < n`, where `i` is even."""
    if isinstance(formula, int) or not piece.quotients:
        return formula
    if formula.op != ">=0":
        return build(formula.op, [_multiplied_out(part, piece) for part in formula.args])
    side = formula.args[0]
    for atom, weight in terms.linear(side)[0].items():
        if atom in piece.quotients and weight % atom.data[0] == 0:
            side = terms.add(terms.add(side, atom, -weight), atom.args[0], weight // atom.data[0])
    return terms.non_negative(side)


def _listed(pieces: list[_Piece], counter: Term, dimension: Term, value: Expr, count: int) -> list[_Piece]:
    """One piece for each trip, if the index then is a number that no other trip has."""
    listed = []
    for piece in pieces:
        values = [substituted(value, {**piece.counters, counter: trip}) for trip in range(count)]
        if not all(isinstance(each, int) for each in values):
            return []
        # A value that has settled is seen again only by a loop that goes on for another reason.
        settled = next((trip for trip, each in enumerate(values) if each in values[:trip]), count)
        if settled < count and len(pieces) == 1:
            return []
        for trip, each in enumerate(values):
            conditions = (*piece.conditions, terms.equal(dimension, each))
            listed.append(_Piece({**piece.counters, counter: trip}, conditions, piece.quotients))
    return listed
