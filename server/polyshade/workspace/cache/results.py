"""The results that earlier runs with the same roots and flags left, as far as they still hold."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from polyshade.source.records import NamedTuple
from polyshade.workspace.cache import installation
from polyshade.workspace.cache.folder import Folder, folder_for
from polyshade.workspace.cache.ledger import TEXT, Change, Ledger
from polyshade.workspace.cache.result import Result, from_json
from polyshade.workspace.files.sources import read_file

if TYPE_CHECKING:
    from polyshade.workspace.cache.dependence import Answers, Grounds
    from polyshade.workspace.engine import Workspace
    from polyshade.workspace.settings import Overrides

_KEPT_WALKS = 4


class Walk(NamedTuple):
    files: list[str]
    left_out: list[str]


def open_results(roots: Sequence[str], overrides: Overrides, paths: Sequence[str]) -> Results | None:
    """`paths` are those to check. `None` where no cache is kept."""
    flags = overrides._replace(include=tuple(map(os.path.abspath, overrides.include)))
    if folder := folder_for(roots, paths):
        with suppress(OSError):  # we are being installed anew
            return Results(folder, repr((list(dict.fromkeys(roots)), flags)))
    return None


class Results:
    """Either `replay` answers for a whole run; or `attach` a workspace, `get` or check each file, `add` and `save`."""

    def __init__(self, folder: Folder, key: str) -> None:
        self._folder = folder
        self._key = key
        self._marks = [installation.quick_mark(), ""]
        self._clear()
        try:
            self._take(**folder.load(key))
        except (TypeError, ValueError, LookupError, AttributeError):
            self._clear()
        self._changes = self.ledger.catch_up()

    def _clear(self) -> None:
        self.ledger = Ledger({})
        self._results: dict[str, Result] = {}
        self._keys: dict[str, str] = {}
        """The number of each path and pseudo-key in `_reads`."""
        self._reads: dict[str, str] = {}
        self._answers: Answers = {}
        self._walks: dict[str, Walk] = {}
        self._has_news = False

    def _take(self, marks: Any, looks: Any, results: Any, keys: Any, reads: Any, answers: Any, walks: Any) -> None:
        is_reinstalled = marks[0] != self._marks[0]
        self._marks[1] = installation.content_mark() if is_reinstalled else marks[1]
        if marks[1] == self._marks[1]:
            self.ledger = Ledger({key: (stamp, content) for key, (stamp, content) in looks.items()})
            self._results = {file: from_json(*result) for file, result in results.items()}
            self._keys, self._reads, self._answers = keys, reads, answers
            self._walks = {request: Walk(*walk) for request, walk in walks.items()}
            self._has_news = is_reinstalled

    def replay(self, request: str) -> tuple[Walk, dict[str, Result]] | None:
        """What a run with this request came to, if nothing has changed since."""
        walk = None if self._changes else self._walks.get(request)
        if walk is None or not all(file in self._results for file in walk.files):
            return None
        return walk, {file: self._results[file] for file in walk.files}

    def attach(self, workspace: Workspace) -> None:
        """Before it has read anything. It must have the roots and flags that these results were opened for."""
        self._drop_all_if_needed()
        workspace.tree.sources.witness = self.ledger
        self._drop_outdated(workspace)

    def follow(self, workspace: Workspace) -> None:
        """For an editor's workspace, after the disk or its buffers may have changed."""
        self._changes = self.ledger.catch_up()
        self.ledger.is_torn |= bool(self._changes)
        for file, buffer in workspace.tree.sources.buffers.items():
            saved, stamp = read_file(file)
            self.ledger.read(saved, stamp)
            if saved.problem or saved.text != buffer.text:
                self._changes.append(Change(TEXT, file))
                self.ledger.is_torn = True
        if self._drop_all_if_needed():
            self.ledger.is_torn = True
        self._drop_outdated(workspace)

    def _drop_all_if_needed(self) -> bool:
        from polyshade.workspace.cache.dependence import outdates_all

        if is_needed := any(map(outdates_all, self._changes)):
            self._clear()
        return is_needed

    def _drop_outdated(self, workspace: Workspace) -> None:
        from polyshade.workspace.cache.dependence import outdated

        changes, self._changes = self._changes, []
        if changes:
            keys = outdated(workspace, changes, self._answers)
            numbers = {self._keys[key] for key in keys if key in self._keys}
            self._reads = {file: reads for file, reads in self._reads.items() if numbers.isdisjoint(reads.split())}
            self._results = {file: self._results[file] for file in self._reads}
            self._answers = {key: answer for key, answer in self._answers.items() if key not in keys}
            self._walks = {}

    @property
    def can_save(self) -> bool:
        return not self.ledger.is_torn

    def get(self, file: str) -> Result | None:
        return self._results.get(file)

    def add_from(self, workspace: Workspace, results: Mapping[str, Result]) -> None:
        from polyshade.workspace.cache.dependence import grounds_of

        self.add(results, grounds_of(workspace, results))

    def add(self, results: Mapping[str, Result], grounds: Grounds) -> None:
        """Those without grounds are not kept."""
        for file, keys in grounds.reads.items():
            self._results[file], self._has_news = results[file], True
            self._reads[file] = " ".join([self._keys.setdefault(key, str(len(self._keys))) for key in keys])
        for key, answer in grounds.answers.items():
            self._answers.setdefault(key, {}).update(answer)
        self.ledger.add_places(grounds.places)

    def add_walk(self, request: str, files: list[str], left_out: list[str]) -> None:
        if request not in self._walks:
            self._walks = dict([*self._walks.items(), (request, Walk(files, left_out))][-_KEPT_WALKS:])
            self._has_news = True

    def save(self) -> None:
        if (self._has_news or self.ledger.has_news) and self._results and self.can_save:
            self.ledger.add_places(())
            with suppress(OSError):
                self._marks[1] = self._marks[1] or installation.content_mark()
                content = {
                    "marks": self._marks,
                    "looks": self.ledger.looks,
                    "results": self._results,
                    "keys": self._keys,
                    "reads": self._reads,
                    "answers": self._answers,
                    "walks": self._walks,
                }
                self._folder.save(self._key, content)
            self._has_news = self.ledger.has_news = False
