"""The files of a workspace as seen from one of them: its settings, its include folders and its clues."""

from __future__ import annotations

import os
from collections.abc import Sequence

from polyshade.workspace.clues import Clues, clues_after_edit, clues_in
from polyshade.workspace.files.sources import Source, Sources
from polyshade.workspace.files.walking import Walker
from polyshade.workspace.settings import Overrides, Settings
from polyshade.workspace.settings.lookup import Project, Projects

_KEPT_CLUES = 2000


class Tree:
    def __init__(self, roots: Sequence[str], overrides: Overrides, isolated: bool) -> None:
        self.roots = [os.path.abspath(root) for root in roots]
        self.sources = Sources()
        self.choices: dict[str, Overrides] = {}
        self._overrides = overrides._replace(include=tuple(map(os.path.abspath, overrides.include)))
        self._projects = Projects(self.sources, isolated)
        self.walker = Walker(self.sources, self._projects)
        self._last: tuple[Settings | None, Settings] = None, Settings()
        self._clues: dict[str, tuple[str, Clues]] = {}

    def folder_of(self, file: str) -> str | None:
        """A buffer without a path counts as lying in the first root."""
        return os.path.dirname(file) if os.path.isabs(file) else next(iter(self.roots), None)

    def project(self, file: str) -> Project:
        folder = self.folder_of(file)
        return self._projects.at(folder) if folder else Project()

    def settings(self, file: str) -> Settings:
        stated = self.project(file).settings_for(file)
        # Most files share their project's settings, to which the flags need be applied only once.
        if stated is not self._last[0]:
            self._last = stated, stated.overridden(self._overrides, "from the command line")
        choice = self.choices.get(file)
        return self._last[1].overridden(choice, "as chosen in the editor") if choice else self._last[1]

    def include_folders(self, file: str, settings: Settings | None = None) -> tuple[str, ...]:
        """As in the reference compiler, the checked file's folder also serves its headers."""
        folder = self.folder_of(file)
        return (*(settings or self.settings(file)).include, *([folder] if folder else []))

    def clues(self, source: Source) -> Clues:
        known = self._clues.pop(source.file, None)
        if known is None:
            clues = clues_in(source.text)
        else:
            clues = known[1] if known[0] is source.text else clues_after_edit(source.text, *known)
        self._clues[source.file] = source.text, clues
        if len(self._clues) > _KEPT_CLUES:
            del self._clues[next(iter(self._clues))]
        return clues

    def forget_settings(self) -> None:
        self._projects.clear()
        self.walker.clear()
