"""From a file to its first builds: one for each section, variant and stage, with the reasons."""

from __future__ import annotations

from collections.abc import Iterator

from polyshade.glsl.dialect import STAGE_NAMES, Config, Stage, Target, Version
from polyshade.glsl.lexing import code_of
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.build import Build, World
from polyshade.workspace.builds.includes import Includes
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.scripted import Scripted, scripted_for
from polyshade.workspace.builds.signs import Signs, signs_of
from polyshade.workspace.builds.stages import Stages, stage_macros, stages_of
from polyshade.workspace.builds.telling_words import OPENGL_WORDS, SPIRV_WORDS, VULKAN_WORDS
from polyshade.workspace.builds.vocabulary import Vocabulary
from polyshade.workspace.engines.recognition import Recognition, recognise
from polyshade.workspace.engines.sections import Section, sections
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Defines, Settings

TARGETS: tuple[Target, ...] = ("opengl", "vulkan", "webgl1", "webgl2", "opengl-spirv")
_RAY_STAGES = ("rgen", "rint", "rahit", "rchit", "rmiss", "rcall")


class Plan(NamedTuple):
    builds: list[Build]
    recognition: Recognition
    scripted: Scripted


def plan(source: Source, settings: Settings, reader: Reader, vocabulary: Vocabulary, is_fragment: bool = False) -> Plan:
    recognition = recognise(source, settings, reader.source)
    scripted = scripted_for(source.file, reader)
    builds: list[Build] = []
    for section in sections(source, recognition.engine, reader.source, settings.include):
        includes = Includes(reader, section, settings.include, scripted.include_folders, vocabulary.is_usual)
        if settings.prelude and settings.prelude != source.file:
            includes.prelude = section.headers.prepared(reader.source(settings.prelude))
        builds += _Planner(section, includes, settings, scripted).builds(is_fragment or section.is_whole is False)
    return Plan(builds, recognition, scripted)


def includes_for(source: Source, settings: Settings, reader: Reader) -> Includes:
    """What `#include` would mean if the file were a shader."""
    engine = recognise(source, settings, reader.source).engine
    section = sections(source, engine, reader.source, settings.include)[0]
    return Includes(reader, section, settings.include, scripted_for(source.file, reader).include_folders)


class _Planner:
    def __init__(self, section: Section, includes: Includes, settings: Settings, scripted: Scripted) -> None:
        self._section = section
        self._includes = includes
        self._settings = settings
        self._scripted = scripted
        self._signs = [signs_of(one.file, one.text) for one in includes.texts]
        self._words = frozenset[str]().union(*[signs.words for signs in self._signs])
        self._by_engine = f"because it is written for {section.engine.title}"

    def builds(self, is_fragment: bool) -> Iterator[Build]:
        section, settings, includes = self._section, self._settings, self._includes
        is_shader = bool(section.is_whole) or any(signs.is_shader for signs in self._signs)
        stages = self._stages(is_shader)
        is_stated = stages.is_stated and settings.target is not None
        world = "open" if is_fragment or not (is_shader or is_stated) else self._world()
        target, target_reason = self._target(stages.each[0])
        version, version_reason = self._version(world, is_shader)
        reasons = ("stage", stages.reason), ("target", target_reason), ("version", version_reason)
        macros = stage_macros(_switches(self._signs))
        variants: list[tuple[str | None, Defines]] = [pair for pair in settings.variants if pair[0] == settings.variant]
        fixed = frozenset(name for _, defines in (("", settings.defines), *settings.variants) for name, _ in defines)
        own_prelude = ((includes.prelude.file, includes.prelude.text),) if includes.prelude else ()
        is_statements = not is_shader and _is_statements(includes)
        for variant, defines in variants or settings.variants or [(None, ())]:
            for stage in stages.each:
                selectors = tuple((name, "1") for name in macros.get(stage, ())) if stage else ()
                layers = selectors, section.defines, self._scripted.defines, settings.defines, defines
                merged = tuple({name: value for layer in layers for name, value in layer}.items())
                yield Build(
                    section,
                    includes,
                    Config(stage, target, version, merged, section.preludes(stage) + own_prelude, world == "open"),
                    world,
                    reasons,
                    variant,
                    fixed_macros=fixed,
                    is_stated=is_stated or bool(fixed),
                    target_is_guessed=not (settings.target or section.target or self._scripted.target),
                    is_statements=is_statements and world == "open",
                )

    def _stages(self, is_shader: bool) -> Stages:
        section = self._section
        if section.stage and (section.label or not self._settings.stage):
            return Stages([section.stage], self._by_engine, True)
        stages = stages_of(section.prepared.file, self._signs[0], self._settings, is_shader)
        if self._scripted.stage and not stages.is_stated:
            return Stages([self._scripted.stage], self._scripted.reason, True)
        return stages

    def _world(self) -> World:
        section, settings, own = self._section, self._settings, self._signs[0]
        has_version = any(signs.has_version for signs in self._signs)
        # Bundlers and engines put text in the place of these.
        if any(not gap.name for one in self._includes.texts for gap in one.gaps):
            return "open"
        if not has_version and not settings.target:
            file = section.prepared.file
            if any(angled and not self._includes.find(name, file) for name, angled in own.includes):
                return "open"
        if has_version or section.is_whole or settings.version or settings.prelude:
            return "closed"
        if section.version:
            return "self-contained"
        if settings.target in ("opengl", "webgl1", "webgl2"):
            return "closed"
        return "completed" if own.words.isdisjoint(("precision", "attribute")) else "self-contained"

    def _target(self, stage: Stage | None) -> tuple[Target, str]:
        if self._settings.target:
            return self._settings.target, self._settings.origin("target")
        if self._section.target:
            return self._section.target, self._by_engine
        if self._scripted.target:
            return self._scripted.target, self._scripted.reason
        used = self._words & VULKAN_WORDS.keys()
        if used and used <= SPIRV_WORDS:
            tested = {name for signs in self._signs for name in signs.tested}
            if sign := min((self._words & OPENGL_WORDS) | (tested & {"GL_SPIRV"}), default=None):
                return "opengl-spirv", f"because it uses both {min(used)} and {sign}"
        if used:
            return "vulkan", f"because it uses {next(text for word, text in VULKAN_WORDS.items() if word in used)}"
        if stage and stage in _RAY_STAGES:
            return "vulkan", f"because only Vulkan has {STAGE_NAMES[stage]} shaders"
        return "opengl", "because it uses nothing that only Vulkan has"

    def _version(self, world: World, is_shader: bool) -> tuple[Version | None, str]:
        """The version that holds if the text turns out to have no `#version`."""
        settings = self._settings
        if settings.version:
            return settings.version, "from the settings"
        if self._section.version and is_shader and settings.target in (None, self._section.target):
            return self._section.version, self._by_engine
        if settings.target in ("webgl1", "webgl2") and world != "open":
            return Version(100, "es"), "because WebGL takes that without '#version'"
        if settings.target == "opengl" and world != "open":
            return Version(110, "compatibility"), "because OpenGL takes that without '#version'"
        return None, "because there is no '#version' line"


def _switches(all_signs: list[Signs]) -> frozenset[str]:
    tested = frozenset[str]().union(*[signs.switches for signs in all_signs])
    return tested.difference(*[signs.defined for signs in all_signs]) if tested else tested


def _is_statements(includes: Includes) -> bool:
    """A text of nothing but directives is what its headers are."""
    from polyshade.workspace.builds.declarations import is_statements  # whole shaders do not pay for the import

    codes = (code_of(one.text.removeprefix("\ufeff")) for one in includes.texts if one is not includes.prelude)
    return is_statements(next(filter(str.strip, codes), ""))
