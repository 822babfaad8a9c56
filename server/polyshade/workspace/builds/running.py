"""Checks one build, with the work of similar ones."""

from __future__ import annotations

from collections.abc import Sequence

from polyshade.glsl import analysis
from polyshade.glsl.dialect import Config
from polyshade.glsl.unit import Unit
from polyshade.source.cache import Cache
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.builds.build import WHOLE_FILE, Build, Hole, Place, Trial
from polyshade.workspace.builds.includes import STATEMENTS
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.vocabulary import Vocabulary

_LATEST = "latest"
_SHARED_CHARACTERS = 1_000_000
_LEAST_WEIGHT = _SHARED_CHARACTERS // 16

SharedUnits = Cache[object, Unit]
"""A few recent units, from which the next shader takes what their headers have in common."""


def new_shared_units() -> SharedUnits:
    return Cache(_SHARED_CHARACTERS, lambda _, unit: max(len(unit.expansion.text), _LEAST_WEIGHT))


class Run(NamedTuple):
    trial: Trial
    unit: Unit
    is_completed_elsewhere: bool = False


class Runner:
    """For the builds that the check of one file needs."""

    def __init__(self, reader: Reader, vocabulary: Vocabulary, shared: SharedUnits, earlier: Sequence[Unit]) -> None:
        self.reader = reader
        self.vocabulary = vocabulary
        self._shared = shared
        self._earlier = earlier
        self.units: list[Unit] = []
        """All that were made; the next edit will want them."""

    def run(self, build: Build) -> Run:
        """Raises `LimitExceeded`."""
        unit = self._analyse(build)
        build = build._replace(version=unit.expansion.version)
        diagnostics = unit.diagnostics()
        gaps = _gaps(build, unit)
        if not (diagnostics or unit.dialect.open_world):
            return Run(Trial(build, [], gaps, [], _taken(unit)), unit)

        from polyshade.workspace.builds.unknowns import Unknowns  # sound shaders do not pay for the import

        found = Unknowns(build, unit, diagnostics, self.vocabulary)
        trial = Trial(build, found.faults, [*gaps, *found.holes], found.unresolved, _taken(unit))
        return Run(trial, unit, found.is_completed_elsewhere)

    def _analyse(self, build: Build) -> Unit:
        config, texts = _with_choice(build), build.includes.texts
        file, text = build.file, build.includes.root.text
        if build.is_statements:
            file, text = STATEMENTS, self.reader.tree.source(STATEMENTS).text
        key = config.stage, config.target, texts[1].file if len(texts) > 1 else None
        same = [unit for unit in self._earlier if unit.config == config and unit.file == file]
        similar = same[:1] or [*self._earlier[:1], *self.units[-1:]]
        shared = None if self._earlier else self._shared.get(key) or self._shared.get(_LATEST)
        if shared and shared not in similar:
            similar.append(shared)
        unit = analysis.analyse(file, text, config, build.includes.resolve, similar)
        self.units.append(unit)
        self._shared.put(_LATEST, unit)
        return self._shared.put(key, unit)


def _with_choice(build: Build) -> Config:
    """The text may define anew what a host defined, but an engine's option wins over the text."""
    if not build.choice:
        return build.config
    options = build.includes.options
    defines = tuple((name, body) for name, body in build.choice if body is not None and name not in options)
    pinned = tuple(pair for pair in build.choice if pair not in defines)
    return build.config._replace(defines=(*build.config.defines, *defines), pinned=pinned)


def _taken(unit: Unit) -> frozenset[Place]:
    expansion = unit.expansion
    files = [(file, WHOLE_FILE) for file in expansion.sources]
    branches = [
        (placed.visit.file, placed.start + line.start)
        for placed in expansion.placed
        for line in placed.block.branches
        if line.active and line.word != "endif"
    ]
    return frozenset([*files, *branches])


def _gaps(build: Build, unit: Unit) -> list[Hole]:
    remedy = "say what stands for it in an engine file"
    return [
        Hole(Span(one.file, gap.start, gap.end), gap.reason, remedy)
        for one in build.includes.texts
        for gap in one.gaps
        if one.file in unit.expansion.sources and not (gap.name and _is_in_condition(one.text, gap.start))
    ]


def _is_in_condition(text: str, offset: int) -> bool:
    """A placeholder there hides nothing, since each branch is checked."""
    return text[text.rfind("\n", 0, offset) + 1 : offset].replace(" ", "").lstrip().startswith(("#if", "#elif"))
