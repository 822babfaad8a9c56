"""Watches a play for the faults that could not be proven absent."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from polyshade.glsl.proofs.kernels.trace import Access, Barrier, Event, Index, Repeat, Run, flattened, unknowns_in
from polyshade.glsl.proofs.races.blame import Blame
from polyshade.glsl.proofs.races.unwritten import Unwritten
from polyshade.glsl.proofs.replay.player import Player
from polyshade.glsl.proofs.replay.values import Values
from polyshade.glsl.proofs.terms import columns
from polyshade.glsl.proofs.terms.columns import Column
from polyshade.glsl.proofs.terms.terms import Term
from polyshade.glsl.symbols import Variable
from polyshade.source.records import NamedTuple

Address = tuple[int, ...]

_REMEMBERED = 3


class Deed(NamedTuple):
    event: Event
    lane: int
    address: Address = ()
    """Or the value of an index."""
    stored: tuple[Any, ...] | None = None
    """For a read, what the same invocation had stored there."""
    exchanges: int = 0
    """How many subgroup operations its subgroup had done."""
    trips: tuple[int, ...] = ()


class Fault(NamedTuple):
    kind: Literal["race", "overrun", "divergence", "unwritten"]
    deed: Deed
    other: Deed | None
    """The earlier access of a race, or an invocation that misses the barrier."""
    run: Run
    given: tuple[str, ...]
    """The uniforms and ids that led there, as `n = 2`."""


class Suspects(NamedTuple):
    rivals: dict[Access, list[Access]]
    """For an access, those before it with which it may race."""
    indexes: set[Index]
    barriers: set[Barrier]
    reads: dict[Access, Unwritten]
    valued: set[Variable]

    def events(self) -> list[Event]:
        rivals = [rival for earlier in self.rivals.values() for rival in earlier]
        return [*self.rivals, *rivals, *self.indexes, *self.barriers, *self.reads]


class Watch:
    def __init__(self, suspects: Suspects, blame: Blame) -> None:
        self.faults: list[Fault] = []
        self._suspects, self._blame = suspects, blame
        self._depths: dict[Access, set[int]] = {}
        for later, rivals in suspects.rivals.items():
            for earlier in rivals:
                self._depths.setdefault(earlier, set()).add(min(len(earlier.address), len(later.address)))
        self._seen: dict[tuple[Access, int], dict[Address, list[Deed]]] = {}
        self._own: dict[tuple[Variable, Address, int], tuple[Any, ...]] = {}
        """What each invocation stored since the last barrier."""
        self._exchanges: dict[int, int] = {}
        self._everywhere = 0
        self._polled: set[Variable] | None = None
        """After a loop that may wait for a lock, only the lock itself is watched."""
        self._reported: set[object] = set()

    def skipped(self, loop: Repeat) -> None:
        kinds = {event.kind for event in flattened(loop.body) if isinstance(event, Barrier)}
        self._everywhere += bool(kinds)
        if kinds & {"workgroup", "unchecked"}:
            self._synchronise()
        self._enter(loop)

    def _enter(self, loop: Repeat) -> None:
        for each in (loop, *flattened(loop.body)) if self._blame.waits else ():
            if isinstance(each, Repeat) and each in self._blame.waits:
                self._polled = {access.memory for access in self._blame.waits[each]}

    def _synchronise(self) -> None:
        self._seen.clear()
        self._own.clear()
        self._polled = None

    def happens(self, player: Player, event: Event, active: Column) -> None:
        if isinstance(event, Barrier):
            self._barrier(player, event, active)
        elif isinstance(event, Repeat) and event in self._blame.waits:
            self._enter(event)
        elif isinstance(event, Index) and event in self._suspects.indexes and event.site not in self._reported:
            values = player.values.of(event.value)
            for lane in player.sure_lanes(active):
                if isinstance(value := columns.at(values, lane), int) and not 0 <= value < event.length:
                    self._reported.add(event.site)
                    self._report(player, "overrun", Deed(event, lane, (value,)), None)
                    break
        elif isinstance(event, Access) and (self._polled is None or event.memory in self._polled):
            if event in self._depths or event in self._suspects.rivals or event in self._suspects.reads:
                self._access(player, event, active)

    def _barrier(self, player: Player, event: Barrier, active: Column) -> None:
        """Whatever may be a barrier counts as one."""
        if event.kind in ("workgroup", "unchecked"):
            self._synchronise()
        elif isinstance(active, list):
            for subgroup in {lane // player.trace.run.subgroup_size for lane, flag in enumerate(active) if flag}:
                self._exchanges[subgroup] = self._exchanges.get(subgroup, 0) + 1
        else:
            self._everywhere += 1
        if event in self._suspects.barriers and isinstance(active, list) and 0 in active and 1 in active:
            # One early return spoils all the barriers after it, and is one fault.
            if self._reported.isdisjoint({event.site, cause := tuple(active)}):
                self._report(player, "divergence", Deed(event, active.index(1)), Deed(event, active.index(0)))
            self._reported |= {event.site, cause}

    def _access(self, player: Player, event: Access, active: Column) -> None:
        deeds = self._deeds(player, event, active)
        if (unwritten := self._suspects.reads.get(event)) and event.site not in self._reported:
            addresses = unwritten.ever if any(player.trips) else unwritten.in_first_trips
            if deed := next((each for each in deeds if each.address in addresses or addresses == {()}), None):
                self._reported.add(event.site)
                self._report(player, "unwritten", deed, None)
        self._remember(event, deeds)
        width = player.trace.run.subgroup_size
        for rival in self._suspects.rivals.get(event, ()):
            depth = min(len(rival.address), len(event.address))
            seen = self._seen.get((rival, depth), {})
            player.values.work += 2 * len(deeds) * bool(seen)
            for deed in deeds if seen else ():
                for other in seen.get(deed.address[:depth], ()):
                    if other.lane != deed.lane and not self._is_harmless(other, deed, width):
                        self._race(player, other, deed, deeds)
                        return

    def _race(self, player: Player, earlier: Deed, later: Deed, deeds: list[Deed]) -> None:
        """It goes on as if a barrier stood before the later access, so one missing barrier is one race."""
        if (sites := frozenset((earlier.event.site, later.event.site))) not in self._reported:
            self._reported.add(sites)
            self._report(player, "race", later, earlier)
        self._seen.clear()
        assert isinstance(later.event, Access)
        self._remember(later.event, deeds)

    def _deeds(self, player: Player, event: Access, active: Column) -> list[Deed]:
        values, lanes, width = player.values, player.sure_lanes(active), player.trace.run.subgroup_size
        addresses = _rows(values, event.address)
        has_values = event.kind == "write" and event.memory in self._suspects.valued
        stored = _rows(values, event.stored) if has_values else None
        values.work += 10 * len(lanes)
        trips, deeds = tuple(player.trips), []
        for lane in lanes:
            if tuple not in map(type, addresses[lane]):
                exchanges = self._everywhere + self._exchanges.get(lane // width, 0)
                own = self._own.get((event.memory, addresses[lane], lane)) if event.kind == "read" else None
                deeds.append(Deed(event, lane, addresses[lane], stored[lane] if stored else own, exchanges, trips))
        return deeds

    def _remember(self, event: Access, deeds: list[Deed]) -> None:
        for depth in self._depths.get(event, ()):
            table = self._seen.setdefault((event, depth), {})
            for deed in deeds:
                others = table.setdefault(deed.address[:depth], [])
                if not others or others[-1].lane != deed.lane:
                    others[_REMEMBERED - 1 :] = [deed]
                else:
                    others[-1] = deed
        for deed in deeds:
            if deed.stored:
                self._own[event.memory, deed.address, deed.lane] = deed.stored

    def _is_harmless(self, earlier: Deed, later: Deed, width: int) -> bool:
        if earlier.lane // width == later.lane // width and earlier.exchanges != later.exchanges:
            return True
        # Storing a value that is there already disturbs nobody.
        return earlier.stored is not None and earlier.stored == later.stored

    def _report(self, player: Player, kind: Any, deed: Deed, other: Deed | None) -> None:
        events = [each.event for each in (deed, other) if each]
        given = _given(player, events)
        self.faults.append(Fault(kind, deed, other, player.trace.run, given))


def _rows(values: Values, scalars: Iterable[Any]) -> list[tuple[Any, ...]]:
    parts = [columns.each(values.of(scalar), values.count) for scalar in scalars]
    return list(zip(*parts, strict=True)) if parts else [()] * values.count


def _given(player: Player, events: list[Event]) -> tuple[str, ...]:
    trace, found = player.trace, {}
    deciding = [guard for event in events for guard in (*event.guards(), *(loop.goes_on for loop in event.loops()))]
    deciding += [event.value for event in events if isinstance(event, Index)]
    deciding += [part for event in events if isinstance(event, Access) for part in event.address]
    pending, seen = unknowns_in(deciding), set()
    for unknown in pending:
        if unknown not in seen:
            seen.add(unknown)
            source = trace.source(unknown)
            if isinstance(unknown, Term) and unknown.name and source.kind in ("datum", "group"):
                value = player.values.of(unknown)
                if isinstance(value, int) and (value or source.kind != "group"):
                    is_flag = source.kind == "datum" and source.detail[1] == "bool"
                    found[unknown.name] = str(bool(value)).lower() if is_flag else value
            elif source.kind in ("computed", "carried", "left"):
                pending += unknowns_in(source.operands)
    return tuple(f"{name} = {value}" for name, value in sorted(found.items()))
