"""Other readings of a shader that has errors under the first. One is taken if it leaves fewer."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from polyshade.glsl.dialect import Config
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.clues import Clues
from polyshade.workspace.inference import Plan

_THREE_NAMES = {"projectionMatrix", "modelViewMatrix", "modelMatrix", "viewMatrix", "normalMatrix", "cameraPosition"}


class Failure(NamedTuple):
    plan: Plan
    clues: Clues
    text: str
    errors: list[Diagnostic]

    def unknown_names(self, with_slips: bool = True) -> set[str]:
        errors = [error for error in self.errors if error.code == "unknown-name" and (with_slips or not error.fixes)]
        return {name for error in errors for name in re.findall(r"^unknown \w+ '(\w+)'", error.message)}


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
    if not failure.plan.preset and "mainImage" in failure.clues.words and failure.unknown_names():
        return Guess(failure.plan._replace(preset="shadertoy"))
    return None


def _cube_channels(failure: Failure) -> Guess | None:
    """What a Shadertoy channel holds is chosen outside the text."""
    if failure.plan.preset != "shadertoy":
        return None
    calls = [error.span for error in failure.errors if "sampler2D" in error.message]
    found = [re.search(r"\biChannel[0-3]\b", failure.text[span.start : span.end + 80]) for span in calls]
    channels = frozenset(match[0] for match in found if match)
    return Guess(failure.plan._replace(cube_channels=channels)) if channels else None


def _three_js(failure: Failure) -> Guess | None:
    plan = failure.plan
    if plan.may_be_completed and not plan.preset and failure.unknown_names() & _THREE_NAMES:
        return Guess(plan._replace(preset="three.js"))
    return None


def _completed_elsewhere(failure: Failure) -> Guess | None:
    """Without `#version`, an unknown macro, or several names that look like no slip, come from an engine."""
    if not failure.plan.may_be_completed:
        return None
    names = failure.unknown_names(with_slips=False)
    # An engine that declares names also states the precision.
    is_several = len(names) > 1 and "precision" not in failure.clues.words
    if is_several or any(len(name) > 1 and name.isupper() for name in names):
        reason = "because there is no '#version' line, and an engine seems to complete the text"
        return Guess(_with(failure.plan, lambda config: config._replace(partial=True), version=reason))
    return None


SECOND_GUESSES = (_other_target, _shadertoy_with_main, _cube_channels, _three_js, _completed_elsewhere)
