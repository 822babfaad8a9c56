"""Examines a kernel in each run that counts, and keeps the faults that are the shader's own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod

from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.kernels.recorder import CLAIMS
from polyshade.glsl.proofs.kernels.trace import Access, Barrier, Index, Run, Site, Size, Trace
from polyshade.glsl.proofs.races.costs import NO_COSTS, Costs, bank_conflicts, idle_barriers, shared_bytes
from polyshade.glsl.proofs.races.examining import PLAY_BUDGET, Doubt, Examination
from polyshade.glsl.proofs.races.runs import LARGEST_GROUP, Choices
from polyshade.glsl.proofs.races.watching import Fault
from polyshade.source.records import NamedTuple
from polyshade.source.wording import listed

_ALL_PLAYS = 6 * PLAY_BUDGET
_ALL_STEPS = 400_000
"""Past so many, no further size is examined."""
_PLAYED_IN_A_STEP = 40


class Outcome(NamedTuple):
    faults: list[Fault]
    doubts: list[Doubt]
    indexes: set[Site]
    """All into something of known length."""
    at_stake: set[str]
    """The claims that are about something which the kernel has."""
    costs: Costs = NO_COSTS


def spelled(size: Size) -> str:
    return " x ".join(map(str, size[: 3 if size[2] > 1 else 2 if size[1] > 1 else 1]))


def place_of(fault: Fault) -> tuple[str, frozenset[Site]]:
    return fault.kind, frozenset(deed.event.site for deed in (fault.deed, fault.other) if deed)


def claim_of(fault: Fault) -> str | None:
    event = fault.deed.event
    if isinstance(event, Access):
        return "races" if fault.kind == "race" and is_shared(event.memory) else None
    return "bounds" if isinstance(event, Index) else "barriers"


def _is_misfit(fault: Fault) -> bool:
    """Whether it may only show that the kernel was made for another size."""
    return fault.kind in ("overrun", "unwritten") or (fault.kind == "race" and len(place_of(fault)[1]) == 1)


class Survey:
    def __init__(self, main: Site, record: Callable[[Run], Trace], is_played: bool = True) -> None:
        self._main, self._record, self._is_played = main, record, is_played
        self._budget = _ALL_PLAYS
        self._steps = 0

    def of(self, choices: Choices) -> Outcome:
        if not choices.is_guessed:
            return self._with_size(choices, choices.sizes()[0])
        tried: dict[Size, Outcome] = {}
        for size in choices.sizes():
            tried[size] = self._with_size(choices, size)
            if not tried[size].faults and tried[size].at_stake <= {"bounds"}:
                break
        if all(any(map(_is_misfit, outcome.faults)) for outcome in tried.values()):
            for size in choices.sizes(rare=True):
                tried[size] = self._with_size(choices, size)
                if not tried[size].faults:
                    break
        return self._for_any_size(tried)

    def _for_any_size(self, tried: dict[Size, Outcome]) -> Outcome:
        """The host may use only the sizes that work, so a fault counts only if none does."""
        size = min(tried, key=lambda each: (sum(map(_is_misfit, tried[each].faults)), bool(tried[each].faults)))
        faults, doubts, indexes, at_stake, _ = tried[size]
        holds = [spelled(each) for each, outcome in tried.items() if not outcome.faults and not outcome.doubts]
        fails = [spelled(each) for each, outcome in tried.items() if outcome.faults]
        results = [
            f"{label} {listed(sizes, 'and')}" for label, sizes in (("proven for", holds), ("fails for", fails)) if sizes
        ]
        message = "; ".join(["the local size is not known, and the setting 'local-size' would give it", *results])
        doubts = [*(Doubt(claim, self._main, message) for claim in CLAIMS if claim in at_stake), *doubts]
        faults = [fault._replace(given=(f"a local size of {spelled(size)}", *fault.given)) for fault in faults]
        return Outcome(faults, doubts, indexes, at_stake)

    def _with_size(self, choices: Choices, size: Size) -> Outcome:
        if prod(size) > LARGEST_GROUP or self._steps > _ALL_STEPS:
            message = f"the workgroup has more than {LARGEST_GROUP:,} invocations"
            message = message if prod(size) > LARGEST_GROUP else "the budget is spent before all sizes were tried"
            return Outcome([], [Doubt(claim, self._main, message) for claim in CLAIMS], set(), set(CLAIMS))
        first, *others = choices.subgroup_sizes()
        examinations = [self._examined(choices.run(size, first), True)]
        trace = examinations[0].trace
        if not trace.uses_subgroup_ids:
            # What holds for small subgroups then holds for all.
            others = [min(others)] if trace.uses_subgroups and others and min(others) < first else []
        while others and self._steps <= _ALL_STEPS:
            examinations.append(self._examined(choices.run(size, others.pop(0)), not choices.is_fitted))
        events = [event for each in examinations for event in each.prover.events]
        doubts = _doubts(examinations)
        at_stake = {doubt.claim for doubt in doubts}
        at_stake |= {"races" for each in events if isinstance(each, Access) and each.writes and is_shared(each.memory)}
        at_stake |= {"barriers" for each in events if isinstance(each, Barrier) and each.kind == "workgroup"}
        indexes = {each.site for each in events if isinstance(each, Index)}
        at_stake |= {"bounds"} if indexes else set()
        if others:
            message = f"the budget is spent before subgroups of {listed([str(each) for each in others], 'and')}"
            doubts += [Doubt(claim, self._main, message) for claim in CLAIMS if claim in at_stake]
        costs = NO_COSTS if choices.is_guessed else _costs(examinations, choices.is_settled and not others)
        return Outcome(_faults(examinations), doubts, indexes, at_stake, costs)

    def _examined(self, run: Run, is_played: bool) -> Examination:
        budget = max(self._budget // 2, PLAY_BUDGET // 4) if is_played and self._is_played else 0
        examination = Examination(self._record(run), budget)
        played = budget - examination.budget
        self._budget -= played
        self._steps += examination.trace.steps + examination.prover.steps + played // _PLAYED_IN_A_STEP
        return examination


def _costs(examinations: Sequence[Examination], is_settled: bool) -> Costs:
    """A barrier that orders nothing with the defaults of the constants may be there for other values."""
    first = examinations[0].prover
    is_clean = not any(each.faults or {doubt.claim for doubt in each.doubts()} - {"bounds"} for each in examinations)
    idle = idle_barriers(first) if is_clean and is_settled else []
    for other in examinations[1:]:
        idle = idle if idle and idle_barriers(other.prover) == idle else []
    return Costs(shared_bytes(first.trace, first.accesses), bank_conflicts(first), idle)


def _faults(examinations: Sequence[Examination]) -> list[Fault]:
    """Of each kind, a further subgroup size adds only one: a kernel made for another size goes wrong all over."""
    places = [set(map(place_of, each.faults)) for each in examinations]
    found: list[Fault] = []
    seen: set[object] = set()
    for at, examination in enumerate(examinations):
        for fault in examination.faults:
            place = place_of(fault)
            if place not in seen and not (at and fault.kind in seen):
                is_general = not examination.trace.uses_subgroups or (
                    len(places) > 1 and all(place in each for each in places)
                )
                width = () if is_general else (f"subgroups of {fault.run.subgroup_size}",)
                found.append(fault._replace(given=(*width, *fault.given)))
                seen |= {place, fault.kind} if at else {place}
    return found


def _doubts(examinations: Sequence[Examination]) -> list[Doubt]:
    widths: dict[Doubt, list[int]] = {}
    for examination in examinations:
        for doubt in dict.fromkeys(examination.doubts()):
            widths.setdefault(doubt, []).append(examination.trace.run.subgroup_size)
    return [
        doubt
        if len(found) == len(examinations)
        else doubt._replace(
            message=f"with subgroups of {listed([str(each) for each in sorted(found)])}, {doubt.message}"
        )
        for doubt, found in widths.items()
    ]
