"""Checks one GLSL text in each of its first builds."""

from __future__ import annotations

import os
from collections.abc import Callable

from polyshade.glsl import rules
from polyshade.glsl.dialect import STAGE_NAMES
from polyshade.glsl.rules._rule import RuleSettings
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.wording import listed
from polyshade.workspace.builds.build import Aspect, Build, Trial, Tried
from polyshade.workspace.builds.includes import is_ours
from polyshade.workspace.builds.planning import TARGETS, Plan
from polyshade.workspace.builds.running import Run, Runner
from polyshade.workspace.builds.signs import signs_in
from polyshade.workspace.builds.telling_words import VULKAN_WORDS
from polyshade.workspace.settings import Settings

_PACKAGES = f"{os.sep}node_modules{os.sep}"


class Shader:
    """Raises `LimitExceeded`."""

    def __init__(self, plan: Plan, settings: Settings, runner: Runner) -> None:
        self._plan = plan
        self._settings = settings
        self._reader = runner.reader
        self._others: list[Trial] = []
        self.runs = [self._run(build, runner) for build in plan.builds]
        self.units = [run.unit for run in self.runs]
        self.attempts = runner.units
        """Every unit that was made, also for a reading that was given up; the next edit will want them all."""
        self.tried = Tried(tuple(run.trial for run in self.runs), tuple(self._others))

    def _run(self, build: Build, runner: Runner) -> Run:
        run = runner.run(build)
        if other := _for_other_target(run):
            run = runner.run(other)
        if run.is_completed_elsewhere and build.world in ("self-contained", "completed"):
            build = run.trial.build
            reason = "because there is no '#version' line, and it uses names that a host must declare"
            run = runner.run(build.changed(build.config._replace(partial=True), version=reason))
        if any(fault.diagnostic.severity == "error" for fault in run.trial.faults):
            from polyshade.workspace.builds.causes import by_cause  # sound shaders do not pay for the import

            run, others = by_cause(run, runner)
            self._others += others
        return run

    def lint(self) -> list[Diagnostic]:
        """What a compiler would say, and the quick rules."""
        wants = self._settings.wants
        faults = [[fault.diagnostic for fault in run.trial.faults] for run in self.runs]
        return self._merged([[*own, *rules.lint(unit, wants)] for own, unit in zip(faults, self.units, strict=True)])

    def prove(self, cancelled: Callable[[], bool]) -> list[Diagnostic]:
        settings, lists = self._settings, []
        for run in self.runs:
            given = RuleSettings(settings.max_loop_iterations, settings.pipelines_for(run.trial.build.variant))
            lists.append(rules.prove(run.unit, settings.wants, given, cancelled))
        return self._merged(lists)

    def _merged(self, lists: list[list[Diagnostic]]) -> list[Diagnostic]:
        """A finding that only some variants have names them."""
        lists = [for_users(found, self._reader.file) for found in lists]
        if len(lists) == 1:
            return lists[0]
        seen: dict[object, tuple[Diagnostic, dict[str, None]]] = {}
        for build, found in zip(self._plan.builds, lists, strict=True):
            for one in found:
                seen.setdefault((one.code, one.span, one.message), (one, {}))[1][build.variant or ""] = None
        # Text that several sections share is unused only if none of them uses it.
        for build, found in zip(self._plan.builds, lists, strict=True):
            spans, text = {one.span for one in found}, build.section.prepared.text
            for key, (one, _) in list(seen.items()) if build.section.label else ():
                file, start, end = one.span
                if one.faded and one.span not in spans and (file != build.file or text[start:end].strip()):
                    del seen[key]
        count = len({build.variant for build in self._plan.builds})
        return [
            one if len(names) == count else one._replace(message=f"{one.message} (variant {listed([*names], 'and')})")
            for one, names in seen.values()
        ]

    def aspects(self) -> list[Aspect]:
        unit, build, settings = self.units[0], self.runs[0].trial.build, self._settings
        reasons, (_, recognition, scripted) = dict(build.reasons), self._plan
        stages = ", ".join(dict.fromkeys(other.config.stage for other in self.units if other.config.stage))
        version = unit.expansion.version
        version_reason = "from the '#version' line" if unit.expansion.version_span else reasons["version"]
        aspects = [
            Aspect("stage", stages or None, reasons["stage"], tuple(STAGE_NAMES)),
            Aspect("target", unit.config.target, reasons["target"], TARGETS),
            Aspect("version", str(version) if version else None, version_reason),
        ]
        if variants := tuple(name for name, _ in settings.variants):
            checked = ", ".join(dict.fromkeys(one.variant for one in self._plan.builds if one.variant))
            reason = "as chosen" if settings.variant in variants else "from the settings"
            aspects.append(Aspect("variant", checked, reason, variants))
        if recognition.names:
            aspects.append(Aspect("engine", ", ".join(recognition.names), recognition.evidence))
        if scripted.defines:
            macros = ", ".join(f"{name}={body}" for name, body in scripted.defines)
            aspects.append(Aspect("macros", macros, scripted.reason))
        if inferred := build.includes.inferred:
            folders = ", ".join(map(self._reader.shown, inferred))
            names = listed([f"'{name}'" for name in inferred.values()], "and")
            aspects.append(Aspect("folders", folders, f"because {names} can be found there"))
        return aspects


def for_users(diagnostics: list[Diagnostic], file: str) -> list[Diagnostic]:
    """Without the places that lie in our own preludes, and the findings in packages that the checked file uses."""
    return [
        one._replace(related=tuple(note for note in one.related if not is_ours(note.span.file)))
        for one in diagnostics
        if not is_ours(one.span.file) and (_PACKAGES in file or _PACKAGES not in one.span.file)
    ]


def _for_other_target(run: Run) -> Build | None:
    """The telling words miss some of what only Vulkan has, and may stand in text that is switched off."""
    build, unit = run.trial.build, run.unit
    if not build.target_is_guessed or not any(fault.evidence.lacks == "target" for fault in run.trial.faults):
        return None
    if build.config.target == "opengl":
        return build.changed(build.config._replace(target="vulkan"), target="because it uses what only Vulkan has")
    active = signs_in(unit.expansion.text).words | unit.dialect.extensions
    if active.isdisjoint(VULKAN_WORDS) and not (build.config.stage or "").startswith("r"):
        reason = "because its active text uses nothing that only Vulkan has"
        return build.changed(build.config._replace(target="opengl"), target=reason)
    return None
