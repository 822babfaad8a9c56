"""Computes the values of a trace for all invocations, each when it is first needed."""

from __future__ import annotations

from typing import Any

from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Arbitrary, Repeat, Source, Trace, Unknown, unknowns_in
from polyshade.glsl.proofs.replay.worlds import World
from polyshade.glsl.proofs.terms import columns
from polyshade.glsl.proofs.terms.algebra import Opaque, Scalar
from polyshade.glsl.proofs.terms.columns import Column
from polyshade.glsl.proofs.terms.terms import Term

_STEP = 12
"""The cost of an operation, apart from that for each lane."""
_CALL = 6


class Values:
    def __init__(self, trace: Trace, world: World) -> None:
        self.trace = trace
        self.world = world
        self.count = trace.run.invocations
        self.work = 0
        self._columns: dict[Unknown, Column] = {}
        self._by_depth: dict[int, list[Unknown]] = {}
        self._depths: dict[Unknown, int] = {}

    def begin_trip(self, loop: Repeat) -> None:
        for each in self._by_depth.pop(loop.depth, ()):
            self._columns.pop(each, None)

    def put(self, key: Unknown, column: Column) -> None:
        depth = self._depths.get(key)
        if depth is None:
            loops = [self.trace.source(each).loop for each in unknowns_in([key])]
            depth = self._depths[key] = max([loop.depth for loop in loops if loop], default=0)
        self._columns[key] = column
        self._by_depth.setdefault(depth, []).append(key)
        self.work += _STEP + (self.count * (1 + 3 * columns.has_tokens(column)) if isinstance(column, list) else 0)

    def of(self, scalar: Scalar) -> Column:
        if not isinstance(scalar, (Term, Opaque)):
            return scalar
        if scalar not in self._columns:
            if isinstance(scalar, Term) and scalar.op != "variable":
                self.put(scalar, columns.evaluated(scalar, self.of))
            else:
                self._compute(scalar)
        return self._columns[scalar]

    def _compute(self, unknown: Unknown) -> None:
        """Operands first and without recursion, since a chain of them is as long as the code."""
        pending = [unknown]
        while pending:
            source = self.trace.source(pending[-1])
            operands = unknowns_in(source.operands) if source.kind in ("computed", "datum") else []
            if missing := [each for each in operands if each not in self._columns]:
                pending += missing
            elif (ready := pending.pop()) not in self._columns:
                self.put(ready, self._from_source(ready, source))

    def _from_source(self, unknown: Unknown, source: Source) -> Column:
        kind, detail, recipe = source.kind, source.detail, self.world.recipe
        if kind == "lane":
            return [self.trace.run.id_of(lane)[detail] for lane in range(self.count)]
        if kind == "group":
            return self.group(detail)
        if kind not in ("computed", "datum"):
            return columns.token(unknown)
        operands = [self.of(operand) for operand in source.operands]
        if kind == "computed" and detail == "select":
            return columns.selected(*operands)
        if isinstance(detail, Arbitrary) and self.trace.traits(unknown) & (traits.HOST | traits.DATA):
            return self._arbitrary(detail, operands)
        if kind == "computed":
            self.work += _CALL * self.count * any(isinstance(each, list) for each in operands)
            return columns.mapped(detail if callable(detail) else None, detail, operands)
        (memory, basic), is_uniform = detail, bool(source.traits & traits.HOST)
        for lane, value in recipe.pins.get(unknown, {}).items():
            self.world.values.setdefault((memory, *[columns.at(each, lane) for each in operands]), value)

        def datum(*address: Any) -> Any:
            value = self.world.value((memory, *address), basic, is_uniform)
            return max(value, self.group(address[0]) + 1) if memory == "gl_NumWorkGroups" else value

        self.work += 3 * self.count * any(isinstance(each, list) for each in operands)
        return columns.mapped(datum, memory, operands) if operands else datum()

    def _arbitrary(self, how: Arbitrary, operands: list[Column]) -> Column:
        """A part of an array that the kernel filled is what was stored there, so that stays a token."""
        count = self.count if any(isinstance(each, list) for each in operands) else 1
        self.work += 2 * _CALL * count
        rows = zip(*[columns.each(operand, count) for operand in operands], strict=True)
        return columns.column_of(
            [
                columns.token(how, row)
                if how.operation == "part" and tuple in map(type, row)
                else self.world.fraction((how, row))
                for row in rows
            ]
        )

    def group(self, axis: int) -> int:
        for unknown, values in self.world.recipe.pins.items():
            source = self.trace.source(unknown)
            if source.kind == "group" and source.detail == axis:
                return next(iter(values.values()))
        return 0 if axis else self.world.recipe.group
