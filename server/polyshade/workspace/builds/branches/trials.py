"""The further builds that are made for one file's branches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from polyshade.glsl.unit import Unit
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.builds.branches.conditions import Conditions
from polyshade.workspace.builds.build import Build, Choice, Fault, Trial
from polyshade.workspace.builds.running import Runner

MOST_BUILDS = 24
"""For one file, to take its branches; as many again may be made to test their faults."""

Lint = Callable[[Unit], list[Diagnostic]]


class Trials:
    def __init__(self, file: str, known: Sequence[Trial], runner: Runner, lint: Lint) -> None:
        self.file = file
        self.all = list(known)
        self.units: list[Unit] = []
        self._runner = runner
        self._lint = lint
        self._made: dict[tuple[object, ...], Trial] = {}
        self._conditions: dict[tuple[object, ...], Conditions] = {}

    @property
    def made(self) -> int:
        return len(self._made)

    def conditions(self, build: Build) -> Conditions:
        key = build.includes, build.config
        if key not in self._conditions:
            self._conditions[key] = Conditions(build)
        return self._conditions[key]

    def run(self, build: Build, choice: Choice) -> Trial:
        key = build.includes, build.config, choice
        if key not in self._made:
            trial, unit, _ = self._runner.run(build._replace(choice=choice))
            warnings = [Fault(one) for one in self._lint(unit) if one.span.file == self.file]
            self._made[key] = trial._replace(faults=[*trial.faults, *warnings])
            self.all.append(self._made[key])
            self.units.append(unit)
        return self._made[key]
