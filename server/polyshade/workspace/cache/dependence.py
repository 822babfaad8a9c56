"""
What each result depends on, and which of that a change on disk outdates.

The keys are those of a workspace's `reads`: paths, and pseudo-keys in angle brackets. Where in doubt, it is outdated.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from polyshade.source.installed import is_installed
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.reader import FILES, SCRIPTS
from polyshade.workspace.builds.scripted import concerns_scripts
from polyshade.workspace.builds.vocabulary import NEAR_MACROS, word_read
from polyshade.workspace.cache.folder import digest
from polyshade.workspace.cache.ledger import LINK, TEXT, WATCHED, Change
from polyshade.workspace.cache.result import Result
from polyshade.workspace.engine import GRAPH, Workspace
from polyshade.workspace.files.languages import has_glsl_suffix
from polyshade.workspace.programs.interfaces import listing_read
from polyshade.workspace.settings.project import layered
from polyshade.workspace.store import analysis_of

if TYPE_CHECKING:
    from polyshade.workspace.builds.terms import Terms

Answers = dict[str, dict[str, str]]
"""For a pseudo-key, what each file gave to it, if anything."""

_ANYTHING = "<anything>"
"""Stands for the pseudo-keys that are not known here."""
_WORD, _LISTING, _ANALYSIS = word_read(""), listing_read(""), analysis_of("")
_KNOWN = (FILES, SCRIPTS, GRAPH, NEAR_MACROS, _WORD, _LISTING)


class Grounds(NamedTuple):
    """Of the results that one workspace gave, as far as they may be kept."""

    reads: dict[str, set[str]]
    answers: Answers
    places: set[str]
    """The paths in the settings, which are wrong if they are of another kind."""


def grounds_of(workspace: Workspace, results: Mapping[str, Result]) -> Grounds:
    reads = {file: _all_reads(workspace, file) for file in results}
    # Work on a text is shared, and only the first who needs it hears that it was cut short.
    doubtful = {key for file in results if results[file].is_cut_short for key in _code_among(workspace, reads[file])}
    reads = {
        file: keys
        for file, keys in reads.items()
        if keys.isdisjoint(doubtful) and not results[file].is_cut_short
        if all(one.code != "invalid-settings" for one in results[file].diagnostics)
    }
    asked = {key for keys in reads.values() for key in keys if key[0] == "<"}
    answers: Answers = {key: {} for key in asked if key.startswith((_WORD, NEAR_MACROS))}
    for file, terms in workspace.glossary.known().items() if answers else ():
        for key, said in _said(terms, answers):
            answers[key][file] = said
    answers |= {key: _includers(workspace, key) for key in asked if key.startswith(GRAPH)}
    return Grounds(reads, answers, set(_paths_in_settings(workspace, reads)))


def outdates_all(change: Change) -> bool:
    """Settings, ignore files, links and repositories act on a check without being among its reads."""
    if change.kind == WATCHED:
        return any(LINK in entry and _matters(entry.partition(LINK)[0]) for entry in change.entries)
    return change.kind != TEXT or _is_for_all(change.path)


def outdated(workspace: Workspace, changes: Iterable[Change], answers: Answers) -> set[str]:
    keys = {_ANYTHING}
    for kind, path, entries in changes:
        if kind == TEXT:
            keys.add(path)
            keys.update(_said_otherwise(workspace, path, answers))
        elif names := [name for name in (entry.partition("/")[0] for entry in entries) if _matters(name)]:
            keys.update((FILES, listing_read(path)), [SCRIPTS] * any(map(concerns_scripts, names)))
    keys.update(key for key, old in answers.items() if key.startswith(GRAPH) and _includers(workspace, key) != old)
    return keys


def _matters(name: str) -> bool:
    """An editor's swap file does not: walks leave out hidden files."""
    return name[0] != "." or concerns_scripts(name) or has_glsl_suffix(name)


def _is_for_all(path: str) -> bool:
    return path.endswith((".toml", ".gitignore", os.path.join("info", "exclude"))) or is_installed(path)


def _all_reads(workspace: Workspace, file: str) -> set[str]:
    """With those of the analyses that it read."""
    found: set[str] = set()
    files, seen = [file], {file}
    for one in files:
        for key in workspace.reads_of(one) - found:
            if key.startswith(_ANALYSIS):
                if (other := key.removeprefix(_ANALYSIS)) not in seen:
                    seen.add(other)
                    files.append(other)
            elif not os.path.isabs(key):
                found.add(GRAPH + one if key == GRAPH else key if key.startswith(_KNOWN) else _ANYTHING)
            elif not _is_for_all(key):
                found.add(key)
    return found


def _code_among(workspace: Workspace, keys: set[str]) -> list[str]:
    from polyshade.workspace.builds.terms import kind_of

    return [key for key in keys if os.path.isabs(key) and kind_of(key) != "data" and workspace.source(key).exists]


def _includers(workspace: Workspace, key: str) -> dict[str, str]:
    file = key.removeprefix(GRAPH)
    return {file: digest(repr((workspace.language(file), workspace.checked_through(file))))}


def _said(terms: Terms, answers: Answers) -> Iterator[tuple[str, str]]:
    if terms.macros and NEAR_MACROS in answers:
        yield NEAR_MACROS, digest(" ".join(sorted(terms.macros)))
    for name in terms.words | terms.declared | terms.macros:
        if (key := word_read(name)) in answers:
            facts = terms.is_host, name in terms.words, name in terms.declared, name in terms.macros
            yield key, "".join("y" if fact else "n" for fact in facts)


def _said_otherwise(workspace: Workspace, file: str, answers: Answers) -> list[str]:
    questions = [key for key in answers if not key.startswith(GRAPH)]
    now = dict(_said(workspace.glossary.terms(file), answers)) if questions else {}
    return [key for key in questions if now.get(key) != answers[key].get(file)]


def _paths_in_settings(workspace: Workspace, files: Iterable[str]) -> Iterator[str]:
    for project in {project.folder: project for project in map(workspace.tree.project, files)}.values():
        for settings in (project.settings, *[layered(project.settings, fields) for _, fields in project.overrides]):
            yield from (*settings.include, *settings.engine_files, *filter(None, [settings.prelude]))
            yield from (file for program in settings.programs for file in program)
