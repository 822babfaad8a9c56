"""The further builds that are made for one file's branches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from polyshade.glsl.proofs.pipeline import KERNEL_STAGES
from polyshade.glsl.unit import Unit
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.builds.branches.conditions import Conditions
from polyshade.workspace.builds.build import Build, Choice, Fault, Trial
from polyshade.workspace.builds.running import Runner

MOST_BUILDS = 24
"""For one file, to take its branches; as many again may be made to test their faults."""
MOST_KERNELS = 3
"""Of those builds, how many are proven as kernels while none has given a warning. Each may take seconds."""

Lint = Callable[[Unit, bool], list[Diagnostic]]
"""The flag asks for the proofs on a whole kernel too."""


class Trials:
    def __init__(self, file: str, known: Sequence[Trial], runner: Runner, lint: Lint) -> None:
        self.file = file
        self.all = list(known)
        self.units: list[Unit] = []
        self.unproven: list[Trial] = []
        """Kernels that run code of this file, past the limit."""
        self._kernels = 0
        self._has_warned = False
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
            is_kernel = _is_run_by_a_kernel(self.file, unit)
            is_proven = is_kernel and (self._has_warned or self._kernels < MOST_KERNELS)
            warnings = [Fault(one) for one in self._lint(unit, is_proven) if one.span.file == self.file]
            self._kernels += is_proven
            self._has_warned |= bool(warnings)
            self._made[key] = trial._replace(faults=[*trial.faults, *warnings])
            self.all.append(self._made[key])
            self.units.append(unit)
            self.unproven += [self._made[key]] * (is_kernel and not is_proven)
        return self._made[key]


def _is_run_by_a_kernel(file: str, unit: Unit) -> bool:
    mains = [item for item in unit.bodies() if item.body and item.body.function.name == "main"]
    if unit.dialect.stage not in KERNEL_STAGES or not mains:
        return False
    from polyshade.glsl.proofs.flow.effects import Callees

    bodies = [(item.origin, item.body.node) for item in Callees(unit).reachable(mains[0]) if item.body]
    return any(unit.span(origin, node.start, node.start + 1).file == file for origin, node in bodies)
