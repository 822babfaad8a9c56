"""Errors that a first build has only because a macro is missing which the project's own builds define."""

from __future__ import annotations

from polyshade.source.diagnostic import Diagnostic, Related
from polyshade.source.wording import counted
from polyshade.workspace.builds.branches.conditions import Conditions
from polyshade.workspace.builds.branches.doubts import changes_for, is_rid_of, unknown_name, wishes_for
from polyshade.workspace.builds.branches.evidence import unseen_in
from polyshade.workspace.builds.branches.logic import TRUE, Formula, TooComplex
from polyshade.workspace.builds.branches.outline import may_refuse, outline_of, place_of
from polyshade.workspace.builds.branches.wording import described
from polyshade.workspace.builds.build import Choice, Fault, Trial
from polyshade.workspace.builds.running import Run, Runner

MANY = 5
"""Fewer errors than this in a build that the user stated are shown as they are."""
_NAMING_THE_CAUSE = ("error-directive", "undefined-macro")
_MOST_BUILDS = 5
_MOST_ERRORS = 60


def reconsidered(first: Run, runner: Runner) -> tuple[Run, list[Trial]]:
    """The first build without those errors, and the other builds that showed this."""
    trial = first.trial
    errors = [fault for fault in trial.faults if fault.diagnostic.severity == "error"]
    files = {error.diagnostic.span.file for error in errors}
    is_refused = any(
        (file, offset) in trial.taken
        for file in files
        for text in filter(may_refuse, trial.build.includes.texts_of(file))
        for offset in outline_of(text).refused
    )
    if not is_refused and not any(changes_for(error, trial) for error in errors[:_MOST_ERRORS]):
        return first, []
    try:
        return _Search(first, runner).result(errors)
    except TooComplex:
        return first, []


class _Search:
    def __init__(self, first: Run, runner: Runner) -> None:
        self._first = first
        self._runner = runner
        self._conditions = Conditions(first.trial.build)
        self._runs: dict[Choice, Run] = {(): first}
        self._cured: dict[Fault, Choice] = {}

    def result(self, errors: list[Fault]) -> tuple[Run, list[Trial]]:
        first, conditions = self._first, self._conditions
        base = self._run([TRUE]) or first
        if base is not first:
            left = [error for error in errors if error not in base.trial.faults]
            self._cured = dict.fromkeys(left, base.trial.build.choice)
        trial = base.trial
        remaining = [fault for fault in trial.faults if fault.diagnostic.severity == "error"]
        wishes = {
            error: list(wishes_for(changes_for(error, trial), place_of(trial.build, error.diagnostic.span), conditions))
            for error in remaining[:_MOST_ERRORS]
        }
        # One build can bring in many missing declarations; any other fault gets builds of its own.
        for error in sorted(wishes, key=lambda error: not unknown_name(error)):
            for wish in wishes[error][:2]:
                names = [
                    some[0] for one, some in wishes.items() if some and unknown_name(one) and one not in self._cured
                ]
                if error not in self._cured and (other := self._run([wish, *names])):
                    cured = [one for one in remaining if one not in self._cured and is_rid_of(other.trial, one, trial)]
                    self._cured |= dict.fromkeys(cured, other.trial.build.choice)
        if not self._cured:
            return first, []
        faults = [fault for fault in trial.faults if fault not in self._cured]
        others = [run.trial for run in self._runs.values() if run is not first and run is not base]
        return base._replace(trial=trial._replace(faults=[*faults, *self._summary()])), others

    def _run(self, wishes: list[Formula]) -> Run | None:
        choice, granted = self._conditions.choose(wishes, with_drivers=False)
        if granted[0] and choice not in self._runs and len(self._runs) <= _MOST_BUILDS:
            self._runs[choice] = self._runner.run(self._first.trial.build._replace(choice=choice))
        return self._runs.get(choice) if granted[0] else None

    def _summary(self) -> list[Fault]:
        """Nothing is said where the project is seen to define the macros. No other shader does so for a whole one."""
        build, vocabulary = self._first.trial.build, self._runner.vocabulary
        unseen = {
            fault: lacking
            for fault, choice in self._cured.items()
            if (lacking := unseen_in(choice, build, vocabulary, build.world != "closed"))
        }
        says_why = build.world == "closed" and all(fault.diagnostic.code in _NAMING_THE_CAUSE for fault in unseen)
        if not unseen or ((build.is_stated or says_why) and len(unseen) < MANY):
            return list(unseen)
        choice = tuple(sorted({name: body for choice in unseen.values() for name, body in choice}.items()))
        first, *rest = (fault.diagnostic for fault in unseen)
        more = f", and {counted(len(rest), 'more error')}" if rest else ""
        message = (
            f"{first.message}{more}; that is not so where {described(choice, build)}. "
            "If your build does that, say so under 'defines' in the settings"
        )
        related = (*first.related, *[Related(one.span, one.message) for one in rest[:MANY]])
        return [
            Fault(Diagnostic("missing-macro", "error" if build.is_stated else "warning", message, first.span, related))
        ]
