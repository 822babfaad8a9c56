"""Reports a fault in a branch only if no choice of the open macros is found that takes the branch without it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from polyshade.glsl import lexing
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import LimitExceeded
from polyshade.workspace.builds.branches.doubts import changes_for, is_rid_of, unknown_name, wishes_for
from polyshade.workspace.builds.branches.evidence import unseen_in
from polyshade.workspace.builds.branches.logic import TooComplex
from polyshade.workspace.builds.branches.outline import line_around, place_of, text_at
from polyshade.workspace.builds.branches.touring import STATE_IT
from polyshade.workspace.builds.branches.trials import MOST_BUILDS, Trials
from polyshade.workspace.builds.branches.wording import described
from polyshade.workspace.builds.build import WHOLE_FILE, Build, Choice, Fault, Hole, Trial
from polyshade.workspace.builds.vocabulary import Vocabulary

_HLSL_TYPE = r"(?:half|float)[234]"
_MOST_DOUBTS = 3
_MOST_OTHER_SHADERS = 2


class _Undecided(Exception):
    pass


class Judge:
    def __init__(self, firsts: Sequence[Trial], trials: Trials, vocabulary: Vocabulary) -> None:
        self._firsts = firsts
        self._trials = trials
        self._vocabulary = vocabulary
        self.diagnostics: list[Diagnostic] = []
        self.holes: list[Hole] = []

    def judge(self, cancelled: Callable[[], bool]) -> None:
        known = {fault.diagnostic.span for first in self._firsts for fault in first.faults}
        for trial in list(self._trials.all):
            for fault in trial.faults:
                span = fault.diagnostic.span
                if span.file == self._trials.file and span not in known and not cancelled():
                    known.add(span)
                    try:
                        self._judge(fault, trial)
                    except (_Undecided, TooComplex, LimitExceeded):
                        self._leave(fault, trial)

    def _judge(self, fault: Fault, trial: Trial) -> None:
        diagnostic, build = fault.diagnostic, trial.build
        place = place_of(build, diagnostic.span)
        if diagnostic.severity != "error" and any(place in first.taken for first in self._firsts):
            return
        if any(is_rid_of(other, fault, trial) for other in (*self._firsts, *self._trials.all)):
            return
        if _rests_on_a_guess(fault, trial):
            raise _Undecided
        conditions = self._trials.conditions(build)
        wishes = list(wishes_for(changes_for(fault, trial), place, conditions))
        if wishes and unknown_name(fault):
            raise _Undecided
        least = self._run(trial, conditions.choose([conditions.of(place)])[0])
        if is_rid_of(least, fault, trial):
            return
        if not any(one.diagnostic.span == diagnostic.span for one in least.faults):
            least = trial  # the fault shows only once other branches have declared the names around it
        if any(is_rid_of(other, fault, trial) for other in self._doubts(fault, least)):
            return
        choice = least.build.choice
        if fault.diagnostic.code == "no-matching-overload" and any(
            name.startswith(("GL_", "__")) for name, _ in choice
        ):
            raise _Undecided  # we chose another compiler's macro, but not its built-ins
        if unseen_in(choice, build, self._vocabulary, place[0] == build.file):
            if _clashes_with_another_branch(diagnostic, build):
                raise _Undecided
            diagnostic = diagnostic._replace(severity="warning")
        where = f" (where {described(choice, build)})" if choice else ""
        self.diagnostics.append(diagnostic._replace(message=diagnostic.message + where))

    def _doubts(self, fault: Fault, trial: Trial) -> Iterator[Trial]:
        """Builds that take the fault's branch in another way, or through another shader."""
        place = place_of(trial.build, fault.diagnostic.span)
        conditions = self._trials.conditions(trial.build)
        changes = changes_for(fault, trial)
        for wish in list(wishes_for(changes, place, conditions))[:_MOST_DOUBTS]:
            yield self._run(trial, conditions.choose([wish])[0])
        if fault.diagnostic.code == "syntax-error":
            return
        others = [first for first in self._firsts if first.build.config is not trial.build.config]
        # Best are those that define for themselves what we had to choose; and the largest declare most.
        chosen = {name for name, body in trial.build.choice if body is not None} - trial.build.includes.set_by_hosts
        others.sort(key=lambda first: (-len(chosen & first.build.includes.defined), -len(first.taken)))
        for other in others[:_MOST_OTHER_SHADERS]:
            conditions = self._trials.conditions(other.build)
            choice, granted = conditions.choose([conditions.of(place)])
            if granted[0]:
                yield self._run(other, choice)

    def _run(self, like: Trial, choice: Choice) -> Trial:
        if self._trials.made >= 2 * MOST_BUILDS:
            raise _Undecided
        return self._trials.run(like.build, choice)

    def _leave(self, fault: Fault, trial: Trial) -> None:
        where = f" where {described(trial.build.choice, trial.build)}" if trial.build.choice else ""
        reason = f"this fails{where}, but that may be no build of this project: {fault.diagnostic.message}"
        self.holes.append(Hole(fault.diagnostic.span, reason, STATE_IT))


def _clashes_with_another_branch(diagnostic: Diagnostic, build: Build) -> bool:
    """`#if PC` and `#if CONSOLE` may each define a name, since nobody sets both."""
    places = [place_of(build, note.span) for note in diagnostic.related]
    is_apart = any(place[1] != WHOLE_FILE and place != place_of(build, diagnostic.span) for place in places)
    return diagnostic.code in ("redeclaration", "macro-redefined") and is_apart


def _rests_on_a_guess(fault: Fault, trial: Trial) -> bool:
    """A host that sets a macro may also set the version or the target, and gives it values of its own."""
    if fault.evidence.lacks or fault.diagnostic.code in ("unsupported-extension", "invalid-version"):
        return True
    if any(re.fullmatch(_HLSL_TYPE, name) for name, _ in trial.unresolved):
        return True
    line = line_around(text_at(trial.build, fault.diagnostic.span) or "", fault.diagnostic.span.start)[1]
    if fault.diagnostic.code == "syntax-error":
        return any(body and re.search(rf"\b{name}\s*\(", line) for name, body in trial.build.choice)
    if unknown_name(fault):
        return False
    names = lexing.words(line)
    return any(name in names and body and body.isdigit() for name, body in trial.build.choice)
