"""The files of a workspace as seen from one of them: its settings, its project and the folders around it."""

from __future__ import annotations

import os
from _thread import RLock
from collections.abc import Callable, Sequence

from polyshade.source.cache import Cache
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.engines import catalog
from polyshade.workspace.files import links
from polyshade.workspace.files.listings import Listings, is_below
from polyshade.workspace.files.sources import Source, Sources
from polyshade.workspace.files.walking import Walker, repository_of
from polyshade.workspace.settings import Overrides, Settings
from polyshade.workspace.settings.lookup import Projects
from polyshade.workspace.settings.project import Project


class Tree:
    def __init__(self, roots: Sequence[str], overrides: Overrides, isolated: bool) -> None:
        self.lock = RLock()
        """Held to read or to change anything here, since the thread that proves reads files too."""
        self.roots = [os.path.abspath(root) for root in roots]
        self.sources = Sources()
        self.choices: dict[str, Overrides] = {}
        self._overrides = overrides._replace(include=tuple(map(os.path.abspath, overrides.include)))
        self._projects = Projects(self.sources, isolated)
        self.walker = Walker(self.sources, self._projects)
        self.listings = Listings(self.sources, self.walker)
        self._last: tuple[Settings | None, Settings] = None, Settings()
        self._tops: dict[str, str] = {}
        self._names: Cache[tuple[str, str], str] = Cache(20_000)

    def source(self, file: str) -> Source:
        with self.lock:
            return self.sources.get(file)

    def folder_of(self, file: str) -> str | None:
        """A buffer without a path counts as lying in the first root."""
        return os.path.dirname(file) if os.path.isabs(file) else next(iter(self.roots), None)

    def project(self, file: str) -> Project:
        folder = self.folder_of(file)
        with self.lock:
            return self._projects.at(folder) if folder else Project()

    def settings(self, file: str) -> Settings:
        stated, last = self.project(file).settings_for(file), self._last
        # Most files share their project's settings, to which the flags need be applied only once.
        if stated is not last[0]:
            last = self._last = stated, stated.overridden(self._overrides, "from the command line")
        choice = self.choices.get(file)
        return last[1].overridden(choice, "as chosen in the editor") if choice else last[1]

    def problems(self, file: str, read: Callable[[str], Source]) -> Sequence[Diagnostic]:
        """With the settings that hold for a file, or with the engine files that they name."""
        return self.project(file).problems or catalog.problems(self.settings(file), read)

    def top_of(self, folder: str) -> str:
        """Where the project ends: the outermost of its repository, its settings and the roots. It may have none."""
        with self.lock:
            if folder not in self._tops:
                tops = filter(None, (self._projects.at(folder).folder, repository_of(folder), *self.roots))
                inside = os.path.join(folder, "")
                self._tops[folder] = min((top for top in tops if is_below(inside, top)), key=len, default="")
            return self._tops[folder]

    def one_name(self, path: str, near: str) -> str:
        """The same for all links to a file."""
        return self._names.remember((path, near), lambda: links.one_name(path, near))

    def files_changed(self) -> None:
        self._names.clear()

    def forget_settings(self) -> None:
        self._projects.clear()
        self.walker.clear()
        self.listings.clear()
        self._tops.clear()
