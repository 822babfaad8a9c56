"""What the checks of all GLSL files in a workspace share, and the way into each."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from polyshade.glsl import rules
from polyshade.glsl.rules._rule import RuleSettings, UnitRule
from polyshade.glsl.unit import Unit
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.builds.build import Outcome, Tried
from polyshade.workspace.builds.planning import plan
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.builds.running import Runner, new_shared_units
from polyshade.workspace.builds.shader import Shader, for_users
from polyshade.workspace.builds.signs import signs_of
from polyshade.workspace.builds.vocabulary import Glossary, Vocabulary
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Settings


class Workshop:
    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._shared = new_shared_units()

    def shader(
        self, source: Source, settings: Settings, reader: Reader, earlier: Sequence[Unit], is_fragment: bool = False
    ) -> Shader:
        """Its first builds. Raises `LimitExceeded`."""
        runner = self._runner(reader, earlier)
        return Shader(plan(source, settings, reader, runner.vocabulary, is_fragment), settings, runner)

    def branches(
        self, tried: Tried, settings: Settings, reader: Reader, earlier: Sequence[Unit], cancelled: Callable[[], bool]
    ) -> Outcome:
        """The rest of the reader's file, given its first builds or those of its includers. Any thread may ask."""
        file = reader.file
        texts = [text for first in tried.firsts for text in first.build.includes.texts_of(file)]
        if all(first.build.is_given_up for first in tried.firsts):
            return Outcome([], [hole for first in tried.firsts[:1] for hole in first.holes if hole.span.file == file])
        tried = tried._replace(firsts=tuple(first for first in tried.firsts if not first.build.is_given_up))
        if not tried.others and len(tried.firsts) == 1 and not any(signs_of(file, text).tested for text in texts):
            return Outcome([], sorted({hole for hole in tried.firsts[0].holes if hole.span.file == file}))

        from polyshade.workspace.builds.branches.checking import check_branches  # most shaders do not pay for it

        def wants(code: str, default: bool) -> bool:
            """Whether a name is used or not is no matter for one build of many."""
            return not isinstance(rules.rules()[code], UnitRule) and settings.wants(code, default)

        def lint(unit: Unit, as_kernel: bool) -> list[Diagnostic]:
            limits = RuleSettings(settings.max_loop_iterations, settings.pipelines_for(tried.firsts[0].build.variant))
            found = [*rules.lint(unit, wants), *rules.prove(unit, wants, limits, cancelled, as_kernel)]
            return [one for one in found if one.severity != "hint"]

        outcome = check_branches(file, tried, self._runner(reader, earlier), lint, cancelled)
        return outcome._replace(diagnostics=for_users(outcome.diagnostics, file))

    def _runner(self, reader: Reader, earlier: Sequence[Unit]) -> Runner:
        return Runner(reader, Vocabulary(reader, self._glossary), self._shared, earlier)
