"""A polynomial on a polyhedron, and the changes that keep its sum over the integer points."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import gcd

from polyshade.polyhedra import isl
from polyshade.polyhedra.reading import integer
from polyshade.polyhedra.sums.polynomials import ONE, Linear, Polynomial, combined, negated, shifted, without
from polyshade.polyhedra.sums.symbols import Reader, Symbols, val
from polyshade.source.records import NamedTuple


class Frame:
    """Asks isl about constraints on some symbols, all taken as dimensions."""

    def __init__(self, symbols: Symbols, rows: Iterable[Linear]) -> None:
        used = symbols.with_floors(symbol for row in rows for symbol in row if symbol in symbols.fixed)
        named = sorted({*used, *(symbol for row in rows for symbol in row)} - {ONE})
        self._positions = {symbol: position for position, symbol in enumerate(named)}
        space = isl.Space.set_alloc(isl.DEFAULT_CONTEXT, 0, len(named))
        self._zero = isl.Constraint.inequality_alloc(isl.LocalSpace.from_space(space))
        self.universe = isl.BasicSet.universe(space)
        self.universe = self.points(row for symbol in sorted(used) for row in symbols.definitions.get(symbol, ()))

    def constraint(self, row: Linear) -> isl.Constraint:
        constraint = self._zero.set_constant_val(val(row.get(ONE, 0)))
        for symbol, factor in without(row, ONE).items():
            constraint = constraint.set_coefficient_val(isl.dim_type.set, self._positions[symbol], val(factor))
        return constraint

    def points(self, rows: Iterable[Linear], within: isl.BasicSet | None = None) -> isl.BasicSet:
        points = self.universe if within is None else within
        for row in rows:
            points = points.add_constraint(self.constraint(row))
        return points

    def implies(self, points: isl.BasicSet, row: Linear) -> bool:
        return self.points([shifted(negated(row), -1)], points).is_empty()

    def greatest(self, points: isl.BasicSet, form: Linear) -> int | None:
        return integer(points.to_set().max_val(self.constraint(form).get_aff()))


class System(NamedTuple):
    symbols: Symbols
    rows: Sequence[Linear]
    weight: Polynomial

    @staticmethod
    def read(
        symbols: Symbols, points: isl.BasicSet, weight: isl.QPolynomial | None, less: isl.QPolynomial | None = None
    ) -> System:
        """The parameters and first dimensions of `points` are the given symbols, and the others new variables."""
        size = points.dim(isl.dim_type.param) + points.dim(isl.dim_type.set)
        reader = Reader(symbols, [*symbols.given, *(symbols.new() for _ in range(size - len(symbols.given)))])
        rows = reader.rows(points)
        polynomial = Polynomial.constant(1) if weight is None else reader.polynomial(weight)
        polynomial -= Polynomial() if less is None else reader.polynomial(less)
        used = symbols.with_floors([*polynomial.symbols(), *(symbol for row in rows for symbol in row)])
        rows += [row for symbol in symbols.variables(used) for row in symbols.definitions.get(symbol, ())]
        return System(symbols, rows, polynomial)

    @property
    def variables(self) -> list[int]:
        return self.symbols.variables(symbol for row in self.rows for symbol in row)

    def substituted(self, variable: int, form: Linear) -> System:
        rows = [combined((1, without(row, variable)), (row.get(variable, 0), form)) for row in self.rows]
        return System(self.symbols, rows, self.weight.substituted(variable, form))

    def sheared(self, variable: int, other: int, factor: int) -> System:
        """Takes `factor` times the column of `variable` from that of `other`."""
        return self.substituted(variable, {variable: 1, other: -factor})

    def tidied(self) -> System | None:
        """Without equalities on variables, common factors and redundant constraints; None if it has no point."""
        system = self
        while True:
            rows = list({frozenset(row.items()): row for row in map(system._tightened, system.rows)}.values())
            frame = Frame(self.symbols, rows)
            points = frame.points(rows)
            if points.is_empty():
                return None
            system = system._replace(rows=rows)
            with_variables = (row for row in rows if self.symbols.variables(row))
            equality = next((row for row in with_variables if frame.implies(points, negated(row))), None)
            if equality is None:
                return system._replace(rows=_irredundant(frame, rows))
            system = system._solved(equality)

    def _tightened(self, row: Linear) -> Linear:
        variables = self.symbols.variables(row)
        common = gcd(*(row[symbol] for symbol in variables))
        return self.symbols.floor(row, common) if common > 1 else row

    def _solved(self, equality: Linear) -> System:
        """Euclid's algorithm on the variables' coefficients, which have no common factor, leaves one of 1 or -1."""
        system = self._replace(rows=[equality, *self.rows])
        while True:
            row = system.rows[0]
            least, *others = sorted(self.symbols.variables(row), key=lambda symbol: (abs(row[symbol]), -symbol))
            if abs(row[least]) == 1:
                return system.substituted(least, combined((-row[least], without(row, least))))
            system = system.sheared(least, others[-1], row[others[-1]] // row[least])


def _irredundant(frame: Frame, rows: list[Linear]) -> list[Linear]:
    """The constraints with the most symbols and the largest coefficients are the first to go."""
    rows = sorted(rows, key=lambda row: sum(map(abs, without(row, ONE).values())))
    before = [frame.universe]
    for row in rows:
        before.append(frame.points([row], before[-1]))
    kept: list[Linear] = []
    after = frame.universe
    for position in reversed(range(len(rows))):
        if not frame.implies(before[position].intersect(after), rows[position]):
            kept.append(rows[position])
            after = frame.points([rows[position]], after)
    return kept[::-1]
