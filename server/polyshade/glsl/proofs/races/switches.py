"""Keeps a kernel from being proven only because the defaults of its specialization constants switch code off."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.kernels.recorder import CLAIMS
from polyshade.glsl.proofs.kernels.trace import (
    SIZE_NAMES,
    Access,
    Barrier,
    Event,
    Index,
    Run,
    Site,
    Statement,
    Trace,
    flattened,
)
from polyshade.glsl.proofs.races.examining import Doubt
from polyshade.glsl.proofs.races.runs import Choices
from polyshade.glsl.proofs.races.survey import Survey
from polyshade.glsl.proofs.solver.emptiness import conjuncts
from polyshade.glsl.proofs.terms.terms import Expr
from polyshade.source.records import NamedTuple
from polyshade.source.wording import listed

_PROBLEMS = {
    "races": "races are not ruled out",
    "bounds": "indexes are not proven in range",
    "barriers": "barriers are not proven to be reached by all",
}

Place = tuple[Site, Statement | None]
"""With the calls that lead there."""


class Switches(NamedTuple):
    doubts: list[Doubt]
    """The first for each claim."""
    defaults: dict[str, float]
    """Those on which the verdicts still rest."""


def examine_switches(main: Site, record: Callable[[Run], Trace], choices: Choices) -> Switches:
    """A switch is a `bool`, a number that is 0 by default, or a constant whose default keeps code from running."""
    unstated = choices.unstated()
    if not unstated:
        return Switches([], {})
    run = choices.run(choices.sizes()[0], choices.subgroup_sizes()[0])
    general = record(run._replace(free=frozenset(unstated)))
    events = list(_relevant(general))
    deciding = _names(general, *[value for event in events for value in _inputs(event)])
    switches = {name for name in deciding - choices.sizing if isinstance(unstated[name], bool) or unstated[name] == 0}
    doubts = [] if general.is_complete else _doubts(CLAIMS, main, set(unstated), "the kernel is too large to follow")
    reached = set(map(_place, _relevant(record(run))))
    for event in [each for each in events if _place(each) not in reached]:
        names = _gates(general, event, choices.sizing)
        if sizing := names & choices.sizing:
            doubts += _doubts(_claims(event), event.site, sizing, "this is switched off, and is not examined")
        else:
            switches |= names
    if switches:
        survey = Survey(main, lambda each: record(each._replace(free=frozenset(switches))), is_played=False)
        for doubt in sorted(survey.of(choices).doubts, key=lambda each: each.site == main):
            doubts += _doubts((doubt.claim,), doubt.site, switches, _PROBLEMS[doubt.claim])
    sizes = choices.sizing.difference(SIZE_NAMES).intersection(unstated)
    defaults = {
        name: value
        for name, value in unstated.items()
        if events and name not in switches and (name in deciding or type(value) is int)
        if not (sizes and name in SIZE_NAMES)
    }
    return Switches(list({each.claim: each for each in reversed(doubts)}.values()), defaults)


def _doubts(claims: tuple[str, ...], site: Site, names: set[str], problem: str) -> list[Doubt]:
    quoted = listed([f"'{name}'" for name in sorted(names)], "and")
    message = f"{problem} for other values of {quoted}; the setting 'constants' would give the real ones"
    return [Doubt(claim, site, message) for claim in claims]


def _relevant(trace: Trace) -> Iterator[Event]:
    return (event for event in flattened(trace.events) if _claims(event))


def _claims(event: Event) -> tuple[str, ...]:
    if isinstance(event, Barrier):
        return {"workgroup": ("races", "barriers"), "unchecked": CLAIMS}.get(event.kind, ())
    if isinstance(event, Access):
        return ("races",) if is_shared(event.memory) else ()
    return ("bounds",) if isinstance(event, Index) else ()


def _place(event: Event) -> Place:
    return event.site, event.statement


def _inputs(event: Event) -> list[Expr]:
    own = event.address if isinstance(event, Access) else (event.value,) if isinstance(event, Index) else ()
    return [*event.guards(), *(loop.goes_on for loop in event.loops()), *own]


def _names(trace: Trace, *values: Expr) -> set[str]:
    """Of the free constants that these values depend on."""
    sources = map(trace.source, trace.closure(values))
    return {each.detail[0] for each in sources if each.kind == "datum" and each.detail[0] in trace.run.free}


def _gates(trace: Trace, event: Event, sizing: set[str]) -> set[str]:
    """The constants that keep an event from happening. A test of an id against the local size does so at any size."""

    def is_of_constants(test: Expr) -> bool:
        sources = map(trace.source, trace.closure([test]))
        return all(each.kind == "computed" or (each.kind == "datum" and not each.operands) for each in sources)

    tests = conjuncts(*event.guards())
    return _names(trace, *filter(is_of_constants, tests)) or _names(trace, *tests) - sizing
