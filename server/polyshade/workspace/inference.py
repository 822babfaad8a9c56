"""Settles the stage, target and version that a shader is checked for, and says why."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from polyshade.glsl.dialect import STAGE_NAMES, Config, Stage, Target, Version
from polyshade.source.wording import listed
from polyshade.workspace.clues import Clues
from polyshade.workspace.settings import Defines, Preset, Settings
from polyshade.workspace.stages import stage_called, stage_in_name, stage_macros, stages_allowing
from polyshade.workspace.telltales import VULKAN_WORDS

TARGETS: tuple[Target, ...] = ("opengl", "vulkan", "webgl1", "webgl2")
_RAY_STAGES = ("rgen", "rint", "rahit", "rchit", "rmiss", "rcall")


class Stages(NamedTuple):
    each: list[tuple[Stage | None, Defines]]
    """With the macros that select the stage's part of the file."""
    reason: str
    is_stated: bool = False


class Plan(NamedTuple):
    """How to check one shader."""

    configs: list[tuple[str | None, Config]]
    """One for each variant, by name, and stage; still without preludes."""
    preset: Preset | None
    reasons: dict[str, str]
    target_is_guessed: bool
    may_be_completed: bool
    """Nothing rules out that an engine puts text of its own in front."""
    cube_channels: frozenset[str] = frozenset()
    """Shadertoy's inputs that are cube maps."""
    is_statements: bool = False
    """The text is part of a function's body."""


def is_whole(file: str, clues: Clues, settings: Settings) -> bool:
    """Whether a file is a shader in its own right, even if another file includes it."""
    if clues.has_version and clues.has_entry:
        return True
    return (clues.has_version or clues.has_entry) and settings.target is not None and stage_in_name(file)[1]


def plan(
    file: str, own: Clues, headers: Sequence[Clues], settings: Settings, is_fragment: bool, lacks_chunk: bool
) -> Plan:
    """`headers` are the clues of its prelude and all that it includes; `lacks_chunk` is for an unfound `<name>`."""
    words = own.words.union(*[header.words for header in headers])
    has_version = own.has_version or any(header.has_version for header in headers)
    has_entry = "main" in words or "mainImage" in words
    preset = settings.preset or ("shadertoy" if "mainImage" in words and "main" not in words else None)
    stages = _stages(file, own, settings, has_entry or has_version, preset)
    is_stated = stages.is_stated and settings.target is not None
    partial = is_fragment or not (has_version or has_entry or is_stated)
    # Bundlers and engines put text in the place of these lines.
    partial |= not own.pragmas.isdisjoint(("glslify", "include"))
    partial |= lacks_chunk and not has_version and (settings.target is None or preset == "three.js")
    # RetroArch always defines this macro of its own.
    engine = (("PARAMETER_UNIFORM", "1"),) if "PARAMETER_UNIFORM" in own.tested else ()
    target, target_reason = _target(words, stages, settings)
    version, version_reason = _version(settings, partial)
    variants: list[tuple[str | None, Defines]] = [pair for pair in settings.variants if pair[0] == settings.variant]
    configs = [
        (name, Config(stage, target, version, _merged(selectors, engine, settings.defines, defines), (), partial))
        for name, defines in variants or settings.variants or [(None, ())]
        for stage, selectors in stages.each
    ]
    reasons = {"stage": stages.reason, "target": target_reason, "version": version_reason}
    may_be_completed = not (has_version or partial or version or settings.prelude)
    return Plan(configs, preset, reasons, not (settings.target or settings.preset), may_be_completed)


def _merged(*layers: Defines) -> Defines:
    return tuple({name: value for layer in layers for name, value in layer}.items())


def _stages(file: str, clues: Clues, settings: Settings, is_shader: bool, preset: Preset | None) -> Stages:
    macros = stage_macros(clues.tested) if clues.tested else {}

    def selected(stage: Stage) -> tuple[Stage | None, Defines]:
        return stage, tuple((name, "1") for name in macros.get(stage, ()))

    named, is_sure = stage_in_name(file)
    if settings.stage:
        only = (settings.stage, ()) if named and is_sure else selected(settings.stage)
        return Stages([only], settings.origin("stage"), True)
    if stage := stage_called(clues.pragma_stage or ""):
        return Stages([selected(stage)], "from '#pragma shader_stage'", True)
    if named and is_sure:
        return Stages([(named, ())], "from the file's name", True)
    possible, word = stages_allowing(clues.words)
    if len(macros) > 1 or (not possible and macros.keys() & {"vert", "frag"}):
        stages: list[Stage] = list(macros) if len(macros) > 1 else ["vert", "frag"]
        names = listed([name for names in macros.values() for name in names], "and")
        return Stages([selected(stage) for stage in stages], f"because the file tests {names}")
    if not is_shader:
        return Stages([(None, ())], "because no shader includes this file")
    if named in possible and (named in ("vert", "frag") or (word and named == possible[0])):
        return Stages([selected(named)], "from the file's name")
    if preset == "shadertoy":
        return Stages([("frag", ())], "because it is a Shadertoy shader")
    if word and possible and (len(possible) == 1 or possible[0] in ("vert", "comp", "rgen")):
        return Stages([selected(possible[0])], f"because it uses {word}")
    if len(macros) == 1 and (stage := next(iter(macros))) in possible and stage in ("vert", "frag"):
        return Stages([selected("vert"), selected("frag")], f"because the file tests {macros[stage][0]}")
    return Stages([(None, ())], "because nothing in the name or the text tells")


def _target(words: frozenset[str], stages: Stages, settings: Settings) -> tuple[Target, str]:
    if settings.target:
        return settings.target, settings.origin("target")
    if settings.preset:
        return "webgl2", f"from the preset {settings.preset}"
    if used := words & VULKAN_WORDS.keys():
        return "vulkan", f"because it uses {next(text for word, text in VULKAN_WORDS.items() if word in used)}"
    stage = stages.each[0][0]
    if stage in _RAY_STAGES:
        return "vulkan", f"because only Vulkan has {STAGE_NAMES[stage]} shaders"
    return "opengl", "because it uses nothing that only Vulkan has"


def _version(settings: Settings, partial: bool) -> tuple[Version | None, str]:
    """The version that holds if the text turns out to have no `#version`."""
    if settings.version:
        return settings.version, "from the settings"
    if settings.preset and settings.target in (None, "webgl2"):
        return Version(300, "es"), f"from the preset {settings.preset}"
    if settings.target in ("webgl1", "webgl2") and not partial:
        return Version(100, "es"), "because WebGL takes that without '#version'"
    if settings.target == "opengl" and not partial:
        return Version(110, "compatibility"), "because OpenGL takes that without '#version'"
    return None, "because there is no '#version' line"
