"""From the analysis of a file to the interfaces of its first builds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from polyshade.glsl import lexing
from polyshade.glsl.interface.gathering import interface_of, interface_with_internals
from polyshade.glsl.interface.records import Interface
from polyshade.glsl.unit import Unit
from polyshade.source.cache import new_memo
from polyshade.source.span import Span
from polyshade.workspace.builds.build import Build
from polyshade.workspace.builds.includes import is_ours
from polyshade.workspace.programs.shaders import FileShaders, Shader
from polyshade.workspace.record import Analysis

if TYPE_CHECKING:
    from polyshade.workspace.embedded.region import Region


def shaders_of(analysis: Analysis) -> FileShaders:
    is_listed = any(analysis.file in files for files in analysis.settings.programs)
    parts: list[tuple[Region | None, Analysis]] = [(None, analysis), *analysis.regions]
    shaders = [shader for region, part in parts for shader in _of_text(part, region, is_listed)]
    return FileShaders(tuple(shaders), tuple(region for region, _ in analysis.regions))


def _of_text(analysis: Analysis, region: Region | None, is_listed: bool) -> Iterator[Shader]:
    runs = list(zip(analysis.tried.firsts, analysis.units, strict=True))
    for trial, unit in runs:
        build, sources = trial.build, unit.expansion.sources
        interface = interface_with_internals(unit) if is_listed else interface_of(unit)
        if unit.expansion.inactive:
            stages = [one for other, one in runs if other.build.variant == build.variant]
            interface = _with_inactive(interface, _inactive_text(build, unit, stages))
        if (region and region.holes) or any(one.gaps for one in build.includes.texts if one.file in sources):
            interface = interface._replace(is_whole=False, has_all_code=False)
        yield Shader(
            interface,
            analysis.file,
            label=region.name if region else build.section.label,
            variant=build.variant,
            engine=build.section.engine,
            texts=frozenset(file for file in sources if not is_ours(file)),
            has_errors=any(fault.diagnostic.severity == "error" for fault in trial.faults),
            defines=unit.config.defines,
            tested=frozenset(one.name for branch in unit.expansion.branches for one in branch.tested),
            region=region,
            memo=new_memo(),
        )


def _with_inactive(interface: Interface, text: str) -> Interface:
    from polyshade.workspace.builds.declarations import declarations_in  # a shader without `#if` does not pay for it

    names = [name for name, places in declarations_in(text).items() if not all(one.is_local for one in places)]
    return interface._replace(inactive_words=frozenset(lexing.words(text)), inactive_names=frozenset(names))


def _inactive_text(build: Build, unit: Unit, stages: Sequence[Unit]) -> str:
    """Of the branches that a host may switch on: not those of another stage, nor those that the settings decide."""
    expansion = unit.expansion
    of_stages = {name for other in stages for name, _ in other.config.defines}
    of_stages -= {name for name, _ in set.intersection(*[set(other.config.defines) for other in stages])}
    decided = build.fixed_macros | of_stages
    spans: list[Span] = []
    for branch in expansion.branches:
        if branch.reached and not branch.taken:
            if any(tested.name not in decided for other in branch.group for tested in other.tested):
                spans.append(branch.body)
    return lexing.without_comments("\n".join(expansion.sources[file][start:end] for file, start, end in spans))
