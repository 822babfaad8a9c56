"""Finds the programs that a file's shaders are part of."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from polyshade.glsl.link.program import PIPELINE
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.engines.matching import Subject, compiled
from polyshade.workspace.files.languages import is_host
from polyshade.workspace.programs.shaders import Shader
from polyshade.workspace.programs.stems import Stem, stem_of
from polyshade.workspace.programs.survey import Survey

Evidence = Literal["listed", "stated", "inferred"]
"""A `listed` program is named in full by the user. A `stated` one stands in one file or in one call of the host."""


class Group(NamedTuple):
    shaders: tuple[Shader, ...]
    """With all their variants."""
    evidence: Evidence
    mentions: tuple[tuple[str, Span], ...] = ()
    """Where the host's call names each file."""

    def programs(self) -> Iterator[tuple[str | None, list[Shader]]]:
        """One for each variant that all its shaders have; one without variants goes with any."""
        builds: dict[object, dict[str | None, Shader]] = {}
        for shader in self.shaders:
            builds.setdefault(shader.identity, {})[shader.variant] = shader
        for variant in dict.fromkeys(shader.variant for shader in self.shaders if shader.variant) or [None]:
            chosen = [each.get(variant) or each.get(None) for each in builds.values()]
            if all(chosen):
                yield variant, list(filter(None, chosen))


def groups_of(survey: Survey, file: str) -> list[Group]:
    """Each of the file's shaders is in at least one, be that alone."""
    own = survey.shaders_in(file)
    groups = _listed(survey, file)
    if not groups:
        groups = list(host_calls(survey, file)) if is_host(file) else []
        called = {shader.identity for group in groups for shader in group.shaders}
        rest = [shader for shader in own.shaders if shader.is_runnable and shader.identity not in called]
        groups += _by_strings(rest) if own.regions else _within_file(survey, file, rest) or _by_stem(survey, file, rest)
    linked = {shader.identity for group in groups for shader in group.shaders}
    alone = [shader for shader in own.shaders if shader.stage and shader.identity not in linked]
    return [*groups, *[Group((shader,), "inferred") for shader in alone]]


def is_pipeline(shaders: Iterable[Shader]) -> bool:
    """Whether they are one shader for each of several stages that draw, from the first to the last."""
    stages = [stage for *_, stage in {shader.identity for shader in shaders}]
    has_ends = "frag" in stages and ("vert" in stages) != ("mesh" in stages)
    return has_ends and len(set(stages)) == len(stages) and all(stage in PIPELINE for stage in stages)


def _listed(survey: Survey, file: str) -> list[Group]:
    programs = [files for files in survey.settings(file).programs if file in files]
    return [
        Group(tuple(one for name in files for one in survey.shaders_in(name).shaders), "listed") for files in programs
    ]


def host_calls(survey: Survey, file: str) -> Iterator[Group]:
    for call in survey.mentions_in(file).calls:
        named = [(survey.mentioned(file, mention), span) for mention, span in call.shaders]
        shaders = tuple(shader for found, _ in named for shader in found)
        if (
            all(found for found, _ in named)
            and is_pipeline(shaders)
            and not any(one.engine.never_links for one in shaders)
        ):
            yield Group(shaders, "stated", tuple((found[0].file, span) for found, span in named))


def _within_file(survey: Survey, file: str, shaders: Sequence[Shader]) -> list[Group]:
    patterns = shaders[0].engine.programs if shaders else ()
    if not patterns:
        return [Group(tuple(shaders), "stated")] if is_pipeline(shaders) else []
    code = Subject(survey.reader.source(file).text).code
    lists = [match["names"].split() for pattern in patterns for match in compiled(pattern).finditer(code)]
    named = [tuple(shader for shader in shaders if shader.label in labels) for labels in lists]
    return [Group(together, "stated") for together in named if is_pipeline(together)]


def _by_strings(shaders: Sequence[Shader]) -> list[Group]:
    if is_pipeline(shaders):
        return [Group(tuple(shaders), "inferred")]
    stems: dict[Stem | None, list[Shader]] = {}
    for shader in shaders:
        stems.setdefault(stem_of(shader.label), []).append(shader)
    return [Group(tuple(same), "inferred") for stem, same in stems.items() if stem is not None and is_pipeline(same)]


def _by_stem(survey: Survey, file: str, shaders: Sequence[Shader]) -> list[Group]:
    others = survey.siblings(file) if any(shader.stage in PIPELINE for shader in shaders) else []
    listed = {name for files in survey.settings(file).programs for name in files}
    found = [one for other in others if other not in listed for one in survey.shaders_in(other).shaders]
    found = [one for one in found if one.is_runnable and one.stage in PIPELINE]
    # A folder may hold one program in two spellings, such as `sky.vs` beside `sky.vert.glsl`.
    alike = [one for one in found if _spelling(one.file) == _spelling(file)]
    together = next(filter(is_pipeline, [(*shaders, *found), (*shaders, *alike)]), None)
    return [Group(together, "inferred")] if together and found else []


def _spelling(file: str) -> tuple[int, int]:
    name = os.path.basename(file)
    return name.count("."), len(os.path.splitext(name)[1])
