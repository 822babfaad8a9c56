"""All that is checked in one file beyond its first builds."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from polyshade.source.span import Span
from polyshade.workspace.builds.branches.judging import Judge
from polyshade.workspace.builds.branches.misspelt import misspelt_macros
from polyshade.workspace.builds.branches.outline import place_of, text_at
from polyshade.workspace.builds.branches.touring import STATE_IT, Tour
from polyshade.workspace.builds.branches.trials import MOST_KERNELS, Lint, Trials
from polyshade.workspace.builds.build import WHOLE_FILE, Hole, Outcome, Trial, Tried
from polyshade.workspace.builds.running import Runner


def check_branches(file: str, tried: Tried, runner: Runner, lint: Lint, cancelled: Callable[[], bool]) -> Outcome:
    trials = Trials(file, tried.others, runner, lint)
    tour = Tour(tried.firsts, trials, cancelled)
    tour.take_branches()
    units = list(trials.units)
    judge = Judge(tried.firsts, trials, runner.vocabulary)
    judge.judge(cancelled)
    misspelt = misspelt_macros(file, [first.build for first in tried.firsts], runner.vocabulary)
    holes = [*_open_in_all(file, [*tried.firsts, *trials.all]), *tour.holes(), *judge.holes]
    holes += _unproven(tried, trials)
    return Outcome([*judge.diagnostics, *misspelt], sorted(set(holes)), units)


def _unproven(tried: Tried, trials: Trials) -> list[Hole]:
    """The directives of the branches that only kernels past the limit take."""
    skipped = set(map(id, trials.unproven))
    proven = {place for trial in (*tried.firsts, *trials.all) if id(trial) not in skipped for place in trial.taken}
    reason = f"races were not sought in this branch; that is done for {MOST_KERNELS} further builds of a file"
    return [
        Hole(Span(file, offset, offset + 1), reason, STATE_IT)
        for trial in trials.unproven
        for file, offset in trial.taken - proven
        if file == trials.file and offset != WHOLE_FILE
    ]


def _open_in_all(file: str, trials: Sequence[Trial]) -> list[Hole]:
    """The holes that no build with the same text closes."""
    found = {hole: trial for trial in trials for hole in trial.holes if hole.span.file == file}
    spans = (
        [{span for _, span in trial.unresolved} | {hole.span for hole in trial.holes} for trial in trials]
        if found
        else []
    )

    def is_closed(hole: Hole, trial: Trial) -> bool:
        place = place_of(trial.build, hole.span)
        return any(
            hole.span not in open_spans and place in other.taken and text_at(other.build, hole.span)
            for other, open_spans in zip(trials, spans, strict=True)
        )

    return [hole for hole, trial in found.items() if not is_closed(hole, trial)]
