"""Settles most pairs without isl, from a table of the elements that each invocation may touch."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Trace
from polyshade.glsl.proofs.solver.boxes import Box, restricted, volume
from polyshade.glsl.proofs.solver.emptiness import knowing
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import Known
from polyshade.glsl.proofs.terms.terms import Expr, Term

Address = tuple[int, ...]
Footprint = dict[Address, int]
"""The invocation that touches each address."""

_SEVERAL = -1
_LARGEST = 40_000
_WIDE_ATOM = 2048
_BUDGET = 12_000_000


class Footprints:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.work = 0
        self._known: dict[tuple[Expr, ...], Known] = {}
        self._tables: dict[object, Footprint | None] = {}
        self._meetings: dict[tuple[int, int], bool] = {}

    def known(self, conditions: tuple[Expr, ...]) -> Known:
        if conditions not in self._known:
            self._known[conditions] = knowing(conditions)
        return self._known[conditions]

    def of(self, address: tuple[Expr, ...], conditions: tuple[Expr, ...]) -> Footprint | None:
        """It may hold too much. `None` if it is too large to list."""
        known, variables = self.known(conditions), terms.variables_of(self._trace.lane, *address)
        if volume(variables, known) > _LARGEST:
            return None
        kept = restricted(conditions, variables)
        key = address, kept, tuple([known.bounds.get(each) for each in sorted(variables, key=terms.serial_of)])
        if key not in self._tables and self.work < _BUDGET:
            box = Box(variables, known)
            rows = box.rows([self._trace.lane, *address], kept)
            table: Footprint = {}
            for row in rows or ():
                if table.setdefault(row[1:], row[0]) != row[0]:
                    table[row[1:]] = _SEVERAL
            self._tables[key] = None if rows is None else table
            self.work += box.work
        return self._tables.get(key)

    def may_meet(self, addresses: Sequence[tuple[Expr, ...]], conditions: Sequence[tuple[Expr, ...]]) -> bool:
        """Whether two invocations may be at one address. Each argument has an entry for each."""
        known = [self.known(each) for each in conditions]
        reduced = [self._reduced(parts, known) for parts in zip(*addresses, strict=False)]
        a, b = (self.of(tuple([parts[at] for parts in reduced]), conditions[at]) for at in (0, 1))
        if a is None or b is None:
            return True
        key = id(a), id(b)
        if key not in self._meetings:
            self.work += len(a) + len(b)
            self._meetings[key] = any(a[each] != b[each] or a[each] == _SEVERAL for each in a.keys() & b.keys())
        return self._meetings[key]

    def _reduced(self, parts: Sequence[Expr], known: Sequence[Known]) -> list[Expr]:
        """Smaller terms that are equal if these are: without what both share, and modulo what ranges widely."""
        modulus, sums = 0, []
        for part in parts:
            if isinstance(part, Term) and part.op == "wrap":
                modulus, part = gcd(modulus, part.data[1] - part.data[0] + 1), part.args[0]
            sums.append(terms.linear(part))
        (a, _), (b, _) = sums
        for atom in [atom for atom in a if a[atom] == b.get(atom) and not self._trace.traits(atom) & traits.VARYING]:
            del a[atom], b[atom]
        for (weights, _), own in zip(sums, known, strict=True):
            for atom in list(weights):
                if volume(atom.variables - terms.variables_of(self._trace.lane), own) > _WIDE_ATOM:
                    modulus = gcd(modulus, weights.pop(atom))
        rests = [terms.combined(*each) for each in sums]
        return [terms.modulo(rest, modulus) for rest in rests] if modulus else rests
