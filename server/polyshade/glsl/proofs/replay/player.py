"""Plays a trace with all invocations in step. It computes only what the watched events depend on.

Nothing is made up but uniforms and data. What it cannot compute is a token, and an event under a token may not happen.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Protocol

from polyshade.glsl.proofs.interpret import shapes
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import (
    Access,
    Barrier,
    Event,
    Index,
    Repeat,
    Trace,
    Unknown,
    flattened,
    unknowns_in,
)
from polyshade.glsl.proofs.replay.contents import Contents
from polyshade.glsl.proofs.replay.subgroups import exchanged
from polyshade.glsl.proofs.replay.values import Values
from polyshade.glsl.proofs.replay.worlds import World
from polyshade.glsl.proofs.terms import columns
from polyshade.glsl.proofs.terms.algebra import Scalar
from polyshade.glsl.proofs.terms.columns import Column
from polyshade.glsl.symbols import Variable
from polyshade.source.pacing import paced
from polyshade.source.records import NamedTuple

_LOOP_SHARE = 3
_LEAST_TRIPS = 3


class Watcher(Protocol):
    def happens(self, player: Player, event: Event, active: Column) -> None:
        """For each watched event, each barrier, and each loop before its first trip."""

    def skipped(self, loop: Repeat) -> None:
        """Some trips of the loop were not played."""


class Slice(NamedTuple):
    """The part of a trace that some events depend on."""

    events: set[Event]
    unknowns: set[Unknown]
    memories: set[Variable]


def sliced(trace: Trace, watched: Iterable[Event], valued: Collection[Variable] = ()) -> Slice:
    """`valued` is the memory for which it matters what is stored."""
    found, everything = Slice(set(), set(), set()), list(flattened(trace.events))
    events = [*watched, *(each for each in everything if isinstance(each, Barrier) and each.kind != "exchange")]
    scalars: list[Scalar] = []
    scalars += [part for each in events if isinstance(each, Access) and each.memory in valued for part in each.stored]
    while events or scalars:
        while events:
            if (event := events.pop()) not in found.events:
                found.events.add(event)
                scalars += _inputs(event)
                events += event.loops()[-1:]
        fresh, scalars = [each for each in unknowns_in(scalars) if each not in found.unknowns], []
        for unknown in dict.fromkeys(fresh):
            found.unknowns.add(unknown)
            source = trace.source(unknown)
            scalars += source.operands
            events += [each for each in (source.detail, source.loop) if isinstance(each, Event)]
            if isinstance(source.detail, Access) and (memory := source.detail.memory) not in found.memories:
                found.memories.add(memory)
                stores = [
                    each for each in everything if isinstance(each, Access) and each.memory is memory and each.writes
                ]
                events += stores
                scalars += [part for store in stores for part in store.stored]
    return found


def _inputs(event: Event) -> list[Scalar]:
    if isinstance(event, Repeat):
        return [event.guard, event.goes_on]
    if isinstance(event, Access):
        return [event.guard, *event.address]
    return [event.guard, event.value] if isinstance(event, Index) else [event.guard]


class Player:
    def __init__(self, trace: Trace, part: Slice, world: World, watcher: Watcher, budget: int) -> None:
        self.trace = trace
        self.values = Values(trace, world)
        self.count = trace.run.invocations
        self.trips: list[int] = []
        """The number of the trip in each loop that is running."""
        self._part = part
        self._contents = Contents(world)
        self._watcher = watcher
        self._budget = budget

    def play(self) -> None:
        self._events(self.trace.events, 1)

    def sure_lanes(self, active: Column) -> list[int]:
        return [lane for lane, flag in enumerate(columns.each(active, self.count)) if flag == 1]

    def _events(self, events: list[Event], running: Column) -> None:
        for event in paced(events):
            if self.values.work > self._budget:
                return
            if event not in self._part.events:
                self._pass_over(event, running)
                continue
            active = columns.joined(0, running, self.values.of(event.guard))
            if active == 0:
                continue
            self._watcher.happens(self, event, active)
            if isinstance(event, Repeat):
                self._repeat(event, active)
            elif isinstance(event, Access) and event.memory in self._part.memories:
                self._access(event, active)
            elif isinstance(event, Barrier):
                self._barrier(event, active)

    def _pass_over(self, event: Event, running: Column) -> None:
        if isinstance(event, Repeat):
            self._watcher.skipped(event)
        elif isinstance(event, Barrier):
            self._watcher.happens(self, event, running)

    def _barrier(self, event: Barrier, active: Column) -> None:
        values = self.values
        for memory in self._part.memories if event.kind == "unchecked" else ():
            self._contents.lose(memory)
        for at, result in enumerate(event.results):
            if result in self._part.unknowns:
                operands = [[values.of(scalar) for scalar in row] for row in event.operands]
                values.put(result, exchanged(event, at, operands, active, self.count, self.trace.run.subgroup_size))
                values.work += 10 * self.count

    def _access(self, event: Access, active: Column) -> None:
        values, count = self.values, self.count
        if not event.writes and self._part.unknowns.isdisjoint(event.results):
            return
        address, stored = [[values.of(scalar) for scalar in row] for row in (event.address, event.stored)]
        for result, (route, _) in zip(event.results, shapes.leaves(event.type), strict=False):
            for lane, value in values.world.recipe.pins.get(result, {}).items():
                place = (event.memory, *[columns.at(column, lane) for column in address], *route)
                values.world.values.setdefault(place, value)
        idle = [columns.token(event.memory)] * len(event.results)
        rows = zip(*[columns.each(column, count) for column in (active, *address, *stored)], strict=True)
        split = 1 + len(address)
        read = [self._contents.play(event, row[1:split], row[split:], row[0] == 1) if row[0] else idle for row in rows]
        values.work += 8 * count * max(len(event.results), len(stored))
        for at, result in enumerate(event.results):
            values.put(result, columns.column_of([row[at] if at < len(row) else idle[0] for row in read]))

    def _repeat(self, loop: Repeat, active: Column) -> None:
        values, sources = self.values, self.trace.sources
        carried = {each: values.of(sources[each].operands[0]) for each in loop.carried if each in self._part.unknowns}
        left: dict[Unknown, Column] = {each: 0 for each in loop.left if each in self._part.unknowns}
        # One loop may take only a share of the budget, so that the code after it is seen too.
        limit = values.work + (self._budget - values.work) // _LOOP_SHARE
        is_open = self.trace.traits(loop.goes_on) & (traits.HOST | traits.DATA)
        self.trips.append(0)
        while any(flag == 1 for flag in columns.each(active, self.count)) and values.work <= self._budget:
            trip = self.trips[-1]
            if (trip >= _LEAST_TRIPS and values.work > limit) or (is_open and trip > values.world.recipe.trips):
                break
            values.begin_trip(loop)
            for unknown, column in carried.items():
                values.put(unknown, column)
            self._events(loop.body, active)
            for unknown, column in left.items():
                left[unknown] = columns.selected(active, values.of(sources[unknown].operands[0]), column)
            active = columns.joined(0, active, values.of(loop.goes_on))
            if active != 0:
                carried = {
                    each: columns.selected(active, values.of(sources[each].operands[1]), column)
                    for each, column in carried.items()
                }
            self.trips[-1] += 1
            values.work += 20 + (self.count * (len(left) + len(carried)) if isinstance(active, list) else 0)
        self.trips.pop()
        values.begin_trip(loop)
        for unknown, column in left.items():
            unfinished = [flag != 0 for flag in active] if isinstance(active, list) else active != 0
            values.put(unknown, columns.selected(unfinished, columns.token(unknown), column))
        if active != 0:
            self._abandon(loop)

    def _abandon(self, loop: Repeat) -> None:
        self._watcher.skipped(loop)
        for event in flattened(loop.body):
            if isinstance(event, Access) and event.writes:
                self._contents.lose(event.memory)
