"""Other readings of a shader that has errors under the first. One is taken if it leaves fewer."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from polyshade.glsl.dialect import Config
from polyshade.glsl.unit import Unit
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.clues import Clues
from polyshade.workspace.inference import Plan
from polyshade.workspace.placeholders import is_explained
from polyshade.workspace.stages import stage_macros

_THREE_NAMES = {"projectionMatrix", "modelViewMatrix", "modelMatrix", "viewMatrix", "normalMatrix", "cameraPosition"}


class Failure(NamedTuple):
    plan: Plan
    clues: Clues
    headers: list[Clues]
    unit: Unit
    errors: list[Diagnostic]

    def unknown(self, kind: str = r"\w+", with_slips: bool = True) -> set[str]:
        """The undeclared names of one kind: `name`, `type` or `function`."""
        errors = [error for error in self.errors if error.code == "unknown-name" and (with_slips or not error.fixes)]
        return {name for error in errors for name in re.findall(rf"^unknown {kind} '(\w+)'", error.message)}


class Guess(NamedTuple):
    plan: Plan
    is_refuted_by: Callable[[Diagnostic], bool] = lambda error: False


def _with(plan: Plan, change: Callable[[Config], Config], **reasons: str) -> Plan:
    configs = [(variant, change(config)) for variant, config in plan.configs]
    return plan._replace(configs=configs, reasons=plan.reasons | reasons)


def _is_about_vulkan(error: Diagnostic) -> bool:
    return "Vulkan" in error.message


def _other_target(failure: Failure) -> Guess | None:
    """The telltale words miss some of what only Vulkan has, and may stand in text that is switched off."""
    plan = failure.plan
    if not plan.target_is_guessed or not any(map(_is_about_vulkan, failure.errors)):
        return None
    if plan.configs[0][1].target == "opengl":
        reason = "because it uses what only Vulkan has"
        return Guess(_with(plan, lambda config: config._replace(target="vulkan"), target=reason))
    reason = "because its active text uses nothing that only Vulkan has"
    return Guess(_with(plan, lambda config: config._replace(target="opengl"), target=reason), _is_about_vulkan)


def _shadertoy_with_main(failure: Failure) -> Guess | None:
    if not failure.plan.preset and "mainImage" in failure.clues.words and failure.unknown():
        return Guess(failure.plan._replace(preset="shadertoy"))
    return None


def _cube_channels(failure: Failure) -> Guess | None:
    """What a Shadertoy channel holds is chosen outside the text."""
    if failure.plan.preset != "shadertoy":
        return None
    calls = [error.span for error in failure.errors if "sampler2D" in error.message]
    texts = failure.unit.expansion.sources
    found = [re.search(r"\biChannel[0-3]\b", texts.get(file, "")[start : end + 80]) for file, start, end in calls]
    channels = frozenset(match[0] for match in found if match)
    return Guess(failure.plan._replace(cube_channels=channels)) if channels else None


def _stage_macro(failure: Failure) -> Guess | None:
    """Engines define a macro for the stage, which shared headers test."""
    macros = stage_macros(failure.clues.tested.union(*[header.tested for header in failure.headers]))

    def selected(config: Config) -> Config:
        names = macros.get(config.stage, []) if config.stage else []
        added = {name: "1" for name in names if name not in dict(config.defines)}
        return config._replace(defines=tuple((dict(config.defines) | added).items()))

    plan = _with(failure.plan, selected)
    return Guess(plan) if plan != failure.plan else None


def _three_js(failure: Failure) -> Guess | None:
    plan, unknown = failure.plan, failure.unknown()
    lacks_vertex = "position" in unknown and failure.clues.words.isdisjoint(("attribute", "precision"))
    if plan.may_be_completed and not plan.preset and (lacks_vertex or unknown & _THREE_NAMES):
        return Guess(plan._replace(preset="three.js"))
    return None


def _completed_elsewhere(failure: Failure) -> Guess | None:
    """Without `#version`, an unknown macro or function, or several names that look like no slip, are an engine's."""
    if not failure.plan.may_be_completed:
        return None
    lacks_macro = any(len(name) > 1 and name.isupper() for name in failure.unknown())
    lacks_macro = lacks_macro or any(is_explained(error, failure.unit) for error in failure.errors)
    lacks_code = len(failure.unknown(with_slips=False)) > 1 or failure.unknown("function", with_slips=False)
    # An engine that adds declarations also states the precision.
    if lacks_macro or (lacks_code and "precision" not in failure.clues.words):
        reason = "because there is no '#version' line, and an engine seems to complete the text"
        return Guess(_with(failure.plan, lambda config: config._replace(partial=True), version=reason))
    return None


def _statements(failure: Failure) -> Guess | None:
    """A fragment may belong inside a function."""
    if not failure.plan.configs[0][1].partial or failure.clues.has_entry or failure.clues.has_version:
        return None
    return Guess(failure.plan._replace(is_statements=True), lambda error: error.code == "syntax-error")


SECOND_GUESSES = (
    _statements,
    _other_target,
    _stage_macro,
    _shadertoy_with_main,
    _cube_channels,
    _three_js,
    _completed_elsewhere,
)
