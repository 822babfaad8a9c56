"""Checks one GLSL text for each of its stages and variants."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from polyshade.glsl import analysis, rules
from polyshade.glsl.dialect import STAGE_NAMES, Config
from polyshade.glsl.preprocess import Included, IncludeError
from polyshade.glsl.rules._rule import RuleSettings
from polyshade.glsl.unit import Unit
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.wording import listed
from polyshade.workspace import presets
from polyshade.workspace.clues import Clues
from polyshade.workspace.files.sources import Source
from polyshade.workspace.inference import TARGETS, Plan, plan
from polyshade.workspace.placeholders import is_explained
from polyshade.workspace.record import Aspect, Cancelled
from polyshade.workspace.second_guesses import SECOND_GUESSES, Failure
from polyshade.workspace.settings import Settings

_SHARED_UNITS = 16
_SHARED_CHARACTERS = 1_000_000


class Surroundings(NamedTuple):
    """The way from one shader to the files around it."""

    find: Callable[[str, str], Source | None]
    """A header, from its name as written and the including file."""
    clues: Callable[[Source], Clues]
    prelude: Source | None


class Outcome(NamedTuple):
    variant: str | None
    unit: Unit
    found: list[Diagnostic]
    """What a compiler would say."""


class Shader:
    def __init__(self, outcomes: list[Outcome], attempts: list[Unit], reasons: dict[str, str], settings: Settings):
        self.units = [outcome.unit for outcome in outcomes]
        self.attempts = attempts
        """Every unit that was made, also for a guess that was given up; the next edit will want them all."""
        self._outcomes = outcomes
        self._reasons = reasons
        self._settings = settings

    def lint(self) -> list[Diagnostic]:
        wants = self._settings.wants
        return self._merged([[*outcome.found, *rules.lint(outcome.unit, wants)] for outcome in self._outcomes])

    def prove(self, cancelled: Cancelled) -> list[Diagnostic]:
        limits = RuleSettings(self._settings.max_loop_iterations)
        return self._merged([rules.prove(unit, self._settings.wants, limits, cancelled) for unit in self.units])

    def _merged(self, lists: list[list[Diagnostic]]) -> list[Diagnostic]:
        """A finding that only some variants have names them."""
        lists = [[one for one in found if not presets.is_preset(one.span.file)] for found in lists]
        if len(lists) == 1:
            return lists[0]
        seen: dict[object, tuple[Diagnostic, dict[str, None]]] = {}
        for outcome, found in zip(self._outcomes, lists, strict=True):
            for one in found:
                seen.setdefault((one.code, one.span, one.message), (one, {}))[1][outcome.variant or ""] = None
        count = len({outcome.variant for outcome in self._outcomes})
        return [
            one if len(names) == count else one._replace(message=f"{one.message} (variant {listed([*names], 'and')})")
            for one, names in seen.values()
        ]

    def aspects(self) -> list[Aspect]:
        unit, reasons, settings = self.units[0], self._reasons, self._settings
        stages = ", ".join(dict.fromkeys(other.config.stage for other in self.units if other.config.stage))
        version = unit.expansion.version
        version_reason = "from the '#version' line" if unit.expansion.version_span else reasons["version"]
        variants = tuple(name for name, _ in settings.variants)
        checked = ", ".join(dict.fromkeys(outcome.variant for outcome in self._outcomes if outcome.variant))
        variant_reason = "as chosen" if settings.variant in variants else "from the settings"
        return [
            Aspect("stage", stages or None, reasons["stage"], tuple(STAGE_NAMES)),
            Aspect("target", unit.config.target, reasons["target"], TARGETS),
            Aspect("version", str(version) if version else None, version_reason),
            *([Aspect("variant", checked, variant_reason, variants)] if variants else []),
        ]


class ShaderChecker:
    """Remembers a few recent units, from which the next shader takes what their headers have in common."""

    def __init__(self) -> None:
        self._recent: dict[object, Unit] = {}

    def check(
        self,
        source: Source,
        settings: Settings,
        around: Surroundings,
        earlier: Sequence[Unit],
        is_fragment: bool = False,
    ) -> Shader:
        """Raises `LimitExceeded`."""
        own = around.clues(source)
        headers = _reachable(source, around)
        lacks_chunk = any(angled and not around.find(name, source.file) for name, angled in own.includes)
        others_clues = [around.clues(one) for one in headers]
        first = plan(source.file, own, others_clues, settings, is_fragment, lacks_chunk)
        attempts: list[Unit] = []

        def resolve(name: str, including_file: str, _angled: bool) -> Included | None:
            header = source if presets.is_preset(including_file) else around.find(name, including_file)
            if header and header.problem:
                raise IncludeError(f"cannot include '{name}': {header.problem}")
            return Included(header.file, header.text) if header else None

        def run(chosen: Plan) -> list[Outcome]:
            outcomes = []
            file, text = presets.enclosing_function() if chosen.is_statements else (source.file, source.text)
            for variant, config in chosen.configs:
                config = config._replace(preludes=_preludes(chosen, config, source, headers, around.prelude))
                key = (config.stage, config.target, headers[0].file if headers else None)
                same = [unit for unit in earlier if unit.config == config and unit.file == file]
                similar = same[:1] or [*earlier[:1], *attempts[-1:]]
                if not earlier and (shared := self._recent.get(key)):
                    similar.append(shared)
                unit = analysis.analyse(file, text, config, resolve, similar)
                self._remember(key, unit)
                attempts.append(unit)
                found = unit.diagnostics()
                if config.partial:
                    found = [one for one in found if not is_explained(one, unit)]
                outcomes.append(Outcome(variant, unit, found))
            return outcomes

        chosen, outcomes = first, run(first)
        for reconsider in SECOND_GUESSES:
            errors = _errors(outcomes)
            if errors and (guess := reconsider(Failure(chosen, own, others_clues, outcomes[0].unit, errors))):
                others = run(guess.plan)
                remaining = _errors(others)
                if len(remaining) < len(errors) and not any(map(guess.is_refuted_by, remaining)):
                    chosen, outcomes = guess.plan, others
        return Shader(outcomes, attempts, chosen.reasons, settings)

    def _remember(self, key: object, unit: Unit) -> None:
        recent = self._recent
        recent.pop(key, None)
        recent[key] = unit
        while len(recent) > 1 and (
            len(recent) > _SHARED_UNITS or sum(len(one.expansion.text) for one in recent.values()) > _SHARED_CHARACTERS
        ):
            del recent[next(iter(recent))]


def _reachable(source: Source, around: Surroundings) -> list[Source]:
    """The prelude and all that may be included, whatever the conditionals say."""
    found = [source, around.prelude] if around.prelude else [source]
    seen = {one.file for one in found}
    for including in found:
        for name, _ in around.clues(including).includes:
            header = around.find(name, including.file)
            if header and header.file not in seen and len(found) < 2000:
                seen.add(header.file)
                found.append(header)
    return found[1:]


def _preludes(
    chosen: Plan, config: Config, source: Source, headers: list[Source], prelude: Source | None
) -> tuple[tuple[str, str], ...]:
    texts = [one.text for one in (source, *headers)]
    found = presets.preludes(chosen.preset, config.stage, texts, chosen.cube_channels) if chosen.preset else ()
    return (*found, (prelude.file, prelude.text)) if prelude and prelude.file != source.file else found


def _errors(outcomes: list[Outcome]) -> list[Diagnostic]:
    return [one for outcome in outcomes for one in outcome.found if one.severity == "error"]
