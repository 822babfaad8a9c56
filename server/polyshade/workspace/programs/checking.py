"""All that programs add to the findings of a file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from polyshade.glsl.link.alone import is_plainly_sound
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.programs.survey import Survey
from polyshade.workspace.record import Cancelled

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


def program_findings(survey: Survey, is_host: bool, branches: Sequence[Unit], cancelled: Cancelled) -> list[Diagnostic]:
    """`branches` are the file's builds that take its other `#if` branches."""
    file = survey.reader.file
    found = []
    if not cancelled() and (is_host or not _is_alone_and_sound(survey, file)):
        from polyshade.workspace.programs.findings import link_findings  # start-up counts

        found = link_findings(survey, file, branches)
    if is_host and not cancelled():
        from polyshade.workspace.programs.host_findings import host_findings

        found += host_findings(survey, file)
    return found


def _is_alone_and_sound(survey: Survey, file: str) -> bool:
    shaders = survey.shaders_in(file).shaders
    has_partners = len(shaders) > 1 or survey.settings(file).programs or survey.siblings(file)
    return not has_partners and all(is_plainly_sound(shader.interface) for shader in shaders)
