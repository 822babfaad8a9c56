"""Makes a few builds that together take the branches of one file which its first builds leave out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from polyshade.source.limits import LimitExceeded
from polyshade.source.span import Span
from polyshade.workspace.builds.branches.conditions import Conditions
from polyshade.workspace.builds.branches.doubts import declaring, wishes_for
from polyshade.workspace.builds.branches.logic import FALSE, Formula, TooComplex
from polyshade.workspace.builds.branches.outline import Branch, Outline, outline_of, place_of
from polyshade.workspace.builds.branches.trials import MOST_BUILDS, Trials
from polyshade.workspace.builds.build import Build, Hole, Place, Trial

_MOST_SHADERS = 3
"""Through which one branch of a header is tried."""

STATE_IT = "state a build that takes it under 'variants' in the settings"
_NEVER_TAKEN = "no choice of the macros that are left open takes this branch"
_TOO_MANY = f"this file's branches need more than {MOST_BUILDS} builds, which is the limit"
_TOO_COMPLEX = "the conditions are too many to choose builds from"


class Tour:
    def __init__(self, firsts: Sequence[Trial], trials: Trials, cancelled: Callable[[], bool]) -> None:
        """`firsts` are the first builds of the file or of its includers."""
        self._file = file = trials.file
        self._firsts = firsts
        self._trials = trials
        self._cancelled = cancelled
        self._outlines = [[outline_of(text) for text in first.build.includes.texts_of(file)] for first in firsts]
        taken = frozenset[Place]().union(*[first.taken for first in firsts])
        self._left: dict[Place, tuple[Outline, Branch]] = {
            (file, branch.offset): (outline, branch)
            for outline in dict.fromkeys(outline for some in self._outlines for outline in some)
            for branch in outline.branches.values()
            if (file, branch.offset) not in taken and _is_meant(branch, outline)
        }
        self._why: dict[Place, str] = {}

    def take_branches(self) -> None:
        rankings = {place: self._ranked(branch) for place, (_, branch) in self._left.items()}
        for turn in range(_MOST_SHADERS):
            by_first: dict[int, list[Place]] = {}
            for place, ranking in rankings.items():
                if turn < len(ranking):
                    by_first.setdefault(ranking[turn], []).append(place)
            for index, places in sorted(by_first.items(), key=lambda pair: -len(pair[1])):
                if places := [place for place in places if place in self._left]:
                    try:
                        self._take(self._firsts[index].build, places)
                    except (TooComplex, LimitExceeded):
                        self._why |= dict.fromkeys(places, _TOO_COMPLEX)

    def holes(self) -> Iterator[Hole]:
        for place, (outline, branch) in self._left.items():
            for start, end in outline.code_in(branch):
                yield Hole(Span(self._file, start, end), self._why.get(place, _NEVER_TAKEN), STATE_IT)

    def _ranked(self, branch: Branch) -> list[int]:
        """First builds that differ in what matters to a branch; those first that come nearest to taking it."""
        outer = [(self._file, one.offset) for one in branch.and_outer()]
        tested = branch.tested()
        best: dict[object, tuple[tuple[int, int, int], int]] = {}
        for index, (build, _, _, _, taken) in enumerate(self._firsts):
            if any(branch.offset in outline.branches for outline in self._outlines[index]):
                defined = frozenset(tested & build.includes.defined)
                distance = next((far for far, place in enumerate(outer) if place in taken), len(outer))
                rank = (distance, -len(defined), len(build.includes.texts)), index
                kind = build.config.stage, build.config.defines, defined, distance
                best[kind] = min(best.get(kind, rank), rank)
        return [index for _, index in sorted(best.values())]

    def _take(self, build: Build, places: list[Place]) -> None:
        conditions = self._trials.conditions(build)
        wishes = {place: conditions.of(place) for place in places if conditions.of(place) != FALSE}
        if not conditions.has_all_values:
            self._why |= {place: _TOO_COMPLEX for place in places if place not in wishes}
        retried: set[Place] = set()
        while wishes and not self._cancelled():
            choice, granted = conditions.choose(wishes.values())
            if not any(granted):
                # Only choices that reach `#error` take these.
                self._left = {place: one for place, one in self._left.items() if place not in wishes}
                return
            if self._trials.made >= MOST_BUILDS:
                self._why |= dict.fromkeys(wishes, _TOO_MANY)
                return
            trial = self._trials.run(build, choice)
            again = self._lacking(trial, conditions, wishes.keys() - retried)
            retried |= again.keys()
            left = [place for place, is_granted in zip(wishes, granted, strict=True) if not is_granted]
            wishes = {place: wishes[place] for place in left if place in retried or place not in trial.taken} | again
            self._left = {place: one for place, one in self._left.items() if place not in trial.taken}

    def _lacking(self, trial: Trial, conditions: Conditions, places: set[Place]) -> dict[Place, Formula]:
        """The branches that use what other branches declare, each with the choices that take all of those."""
        logic = conditions.logic
        needs: dict[Place, Formula] = {}
        for name, span in trial.unresolved:
            if span.file == self._file and (place := place_of(trial.build, span)) in places:
                wish = reduce(logic.either, wishes_for(declaring(name, span, trial), place, conditions), FALSE)
                wish = logic.both(wish, needs.get(place, wish))
                if logic.both(wish, conditions.allowed) != FALSE:
                    needs[place] = wish
        return needs


def _is_meant(branch: Branch, outline: Outline) -> bool:
    """Whether it has code that somebody may want compiled."""
    for outer in branch.and_outer():
        is_never = outer.line and outer.line.rest in ("0", "false")
        is_passed = outer.before and outer.before.line and outer.before.line.rest == "1"
        if is_never or is_passed or outer.offset in outline.refused:
            return False
    return bool(outline.code_in(branch))
