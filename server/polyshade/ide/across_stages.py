"""Definition, references and rename that go on into other stages, into a host's strings and to its look-ups."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import TypeVar

from polyshade.ide.embedded import renamed_in_host
from polyshade.ide.features import Features
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.features import GlslFeatures
from polyshade.ide.records import Occurrence
from polyshade.source.span import Edit, Span
from polyshade.workspace.embedded.region import Region
from polyshade.workspace.engine import Workspace
from polyshade.workspace.files.languages import is_host
from polyshade.workspace.programs import host_names, ties
from polyshade.workspace.programs.grouping import Group

Found = TypeVar("Found", Occurrence, Edit)


class AcrossStages(Features):
    """It asks each file's own features, and follows the interface records from one file to the next."""

    def __init__(self, own: Features, workspace: Workspace, file: str, features_of: Callable[[str], Features]) -> None:
        for question in vars(Features).keys() - vars(AcrossStages).keys():
            if not question.startswith("_"):
                setattr(self, question, getattr(own, question))
        self._workspace, self._file, self._features_of = workspace, file, features_of
        self._survey = workspace.survey(file)

    def definition(self, offset: int) -> Sequence[Span]:
        """A use of an input leads to the output too, and a declaration to those of the other stages."""
        own = self._features_of(self._file).definition(offset)
        if not own:
            return self._asked_for(offset)
        word = self._text_of(own[0])
        found = list(ties.ties_in(self._groups([self._file], word)))
        sources = [tie.earlier for tie in found if tie.is_fed and tie.later in own and tie.earlier not in own]
        if not any(span.touches(self._file, offset) for span in own):
            return list(dict.fromkeys([*own, *sources]))
        return list(dict.fromkeys(sources)) or sorted(set(_other_ends(found, own)).difference(own)) or own

    def references(self, offset: int) -> Sequence[Occurrence]:
        def occurrences(region: Region, found: Sequence[Occurrence]) -> list[Occurrence]:
            return [one._replace(span=region.span_to_host(one.span)) for one in found]

        start = next(iter(self._asked_for(offset)), Span(self._file, offset, offset))
        found = self._spread(start, lambda features, at: features.references(at), occurrences, is_rename=False)
        found |= {span: Occurrence(span, "read") for span in self._literals(found, is_rename=False)}
        return sorted(found.values())

    def rename(self, offset: int, name: str) -> Sequence[Edit]:
        start = Span(self._file, offset, offset)
        found = self._spread(start, lambda features, at: features.rename(at, name), renamed_in_host, is_rename=True)
        found |= {span: Edit(span, name) for span in self._literals(found, is_rename=True)}
        return sorted(found.values())

    def _text_of(self, span: Span) -> str:
        return self._workspace.text(span.file)[span.start : span.end]

    def _spread(
        self,
        start: Span,
        ask: Callable[[Features, int], Sequence[Found]],
        to_host: Callable[[Region, Sequence[Found]], Iterable[Found]],
        is_rename: bool,
    ) -> dict[Span, Found]:
        """A rename stops where the name changes, as it may between an output and an input at one location."""
        found: dict[Span, Found] = {}
        known: set[ties.Tie] = set()
        searched: set[tuple[str, str]] = set()
        pending, asked = [start], {start}
        fresh: Span
        while pending:
            place = pending.pop()
            if place not in found:
                found |= {one.span: one for one in ask(self._features_of(place.file), place.start)}
            for fresh in self._unsearched(found, searched):
                word = self._text_of(fresh)
                homes = [fresh.file, *self._workspace.includers(fresh.file)]
                for region, features in self._strings_including(fresh.file):
                    found.update({one.span: one for one in to_host(region, ask(features, fresh.start))})
                    homes.append(region.file)
                groups = self._groups(homes, word)
                known.update(tie for tie in ties.ties_in(groups) if tie.is_same_word or not is_rename)
                known.update(ties.greyed_ties(self._survey, groups, word))
            pending += sorted(set(_other_ends(known, found)).difference(found, asked))
            asked.update(pending)
        return found

    def _unsearched(self, spans: Iterable[Span], searched: set[tuple[str, str]]) -> Iterator[Span]:
        """One place for each word in each file, also of those that come to `spans` meanwhile."""
        while fresh := [span for span in spans if (span.file, self._text_of(span)) not in searched]:
            searched.add((fresh[0].file, self._text_of(fresh[0])))
            yield fresh[0]

    def _groups(self, files: Iterable[str], word: str) -> list[Group]:
        survey = self._survey
        homes = [file for file in files if any(ties.may_declare(one, word) for one in survey.shaders_in(file).shaders)]
        return [group for file in homes for group in ties.groups_around(survey, file)]

    def _strings_including(self, header: str) -> Iterator[tuple[Region, Features]]:
        """Each with the features of the header as that string sees it."""
        survey = self._survey
        is_header = not is_host(header) and not any(one.interface.main for one in survey.shaders_in(header).shaders)
        for host in survey.project_files() if is_header else ():
            if is_host(host) and all(word in self._workspace.text(host) for word in ("include", "main")):
                for region, inner in self._workspace.analyse(host).regions:
                    units = [unit for unit in inner.units if header in unit.expansion.sources]
                    yield from [(region, GlslFeatures(unit, Context(header))) for unit in units]

    def _asked_for(self, offset: int) -> list[Span]:
        """The declarations that a literal of the host names."""
        requests = host_names.requests(self._survey, self._file) if is_host(self._file) else ()
        request = next((one for one in requests if one.span.touches(self._file, offset)), None)
        return list(dict.fromkeys(filter(None, request.declarations()))) if request else []

    def _literals(self, found: Iterable[Span], is_rename: bool) -> Iterator[Span]:
        """The host's literals that ask for what is declared at these places."""
        spans, survey = set(found), self._survey
        for word in sorted({self._text_of(span) for span in spans}):
            files = sorted({span.file for span in spans})
            homes = [home for file in files for home in (file, *self._workspace.includers(file))]
            shaders = [shader for home in homes for shader in survey.shaders_in(home).shaders]
            if not any(spans.intersection(ties.spans_named(shader, word)) for shader in shaders):
                continue
            hosts = [file for file in survey.project_files() if is_host(file) and word in self._workspace.text(file)]
            for host in hosts:
                for request in host_names.requests(survey, host):
                    # A literal that also serves a shader that keeps the old name stays as it is.
                    meant = [one in spans for one in request.declarations()] if request.word == word else []
                    if any(meant) and (all(meant) or not is_rename):
                        yield request.span


def _other_ends(known: Iterable[ties.Tie], spans: Container[Span]) -> Iterator[Span]:
    for tie in known:
        if tie.later in spans or tie.earlier in spans:
            yield from (tie.later, tie.earlier)
