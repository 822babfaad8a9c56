"""Picks the features that fit a file of the workspace."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from polyshade.ide.features import Features
from polyshade.ide.records import OutlineItem
from polyshade.source.limits import LimitExceeded
from polyshade.source.span import Span
from polyshade.workspace.engine import Analysis, Workspace

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


def features_for(workspace: Workspace, file: str) -> Features:
    """Definition, references, rename, callers and completion use the workspace; any thread may seek the others."""
    features = _of_file(workspace, file)
    if workspace.analyse(file).language != "isl":
        from polyshade.ide.across_stages import AcrossStages

        return AcrossStages(features, workspace, file, lambda other: _of_file(workspace, other))
    return features


def _of_file(workspace: Workspace, file: str) -> Features:
    analysis = workspace.analyse(file)
    if analysis.language != "host":
        return _of_text(analysis, workspace, in_region=False)
    from polyshade.ide.embedded import HostFeatures

    return HostFeatures([(region, _of_text(inner, workspace, in_region=True)) for region, inner in analysis.regions])


def symbols_in(workspace: Workspace, file: str) -> Sequence[OutlineItem]:
    """A header is read alone: through its includers, a library of them would be read over and over."""
    text = workspace.text(file)
    if workspace.language(file) != "glsl" or "main" in text:
        return features_for(workspace, file).symbols()
    from polyshade.glsl.analysis import analyse
    from polyshade.glsl.dialect import Config
    from polyshade.ide.glsl.features import GlslFeatures

    config = Config(defines=workspace.settings(file).defines, partial=True)
    try:
        return GlslFeatures(analyse(file, text, config, lambda *_: None)).symbols()
    except LimitExceeded:
        return ()


def _of_text(analysis: Analysis, workspace: Workspace, in_region: bool) -> Features:
    if analysis.document is not None:
        from polyshade.ide.isl.features import IslFeatures

        return IslFeatures(analysis.document)
    if not analysis.units:
        return Features()
    from polyshade.ide.glsl.context import Context
    from polyshade.ide.glsl.features import GlslFeatures
    from polyshade.workspace.programs.ties import outputs_before

    file = analysis.file
    context = Context(
        file,
        # The spans of a region count in its own text, so only its own units can be compared with it.
        lambda seen: analysis.units if in_region and seen == file else workspace.units_seeing(seen),
        lambda folder, _angled: workspace.include_entries(file, folder),
        analysis.reasons,
        lambda unit: outputs_before(workspace.survey(file), file, unit),
        pipelines=lambda unit: analysis.settings.pipelines_for(analysis.variant_of(unit)),
        text=analysis.source.text,
        branch_units=analysis.branch_units,
    )
    if len(analysis.units) == 1 and not analysis.units[0].expansion.inactive:
        return GlslFeatures(analysis.units[0], context)
    from polyshade.ide.readings import Reading, Readings

    def reading(unit: "Unit") -> Reading:
        end, length = len(unit.expansion.sources.get(file, "")), len(analysis.source.text)
        after = [Span(file, end, length + 1)] if end < length else []
        return Reading(GlslFeatures(unit, context), unit.expansion.inactive, [*analysis.outside(unit), *after])

    return Readings(file, [*map(reading, analysis.units)], lambda: map(reading, analysis.branch_units()))
