"""The one way from a check to users' files, which notes all that its result depends on."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice

from polyshade.workspace.files.listings import folders_up_to
from polyshade.workspace.files.sources import Source
from polyshade.workspace.tree import Tree

# Besides the paths that were read or looked for, `reads` holds these.
FILES = "<files>"
"""Which files the project has."""
SCRIPTS = "<scripts>"
"""Which build scripts it has."""

_MOST_FOLDERS = 4000


class Reader:
    """For the check of one file. Any thread may use it."""

    def __init__(self, tree: Tree, file: str, reads: set[str]) -> None:
        self.tree = tree
        self.file = file
        self.reads = reads
        folder = tree.folder_of(file)
        self.folders = folders_up_to(folder, tree.top_of(folder) or folder) if folder else []
        """From the file's own up to the top of its project."""

    def note(self, read: str) -> None:
        with self.tree.lock:
            self.reads.add(read)

    def source(self, file: str) -> Source:
        with self.tree.lock:
            self.reads.add(file)
            return self.tree.sources.get(file)

    def names_in(self, folder: str, noted_as: str) -> frozenset[str]:
        with self.tree.lock:
            self.reads.add(noted_as)
            return self.tree.listings.names(folder)

    def project_files(self) -> Iterator[str]:
        """The nearest first. Folders are listed only as far as the caller goes."""
        if not self.folders:
            return
        self.note(FILES)
        listings = self.tree.listings
        for folder in islice(listings.outwards(self.folders[0], self.folders[-1]), _MOST_FOLDERS):
            with self.tree.lock:
                files, _ = listings.entries(folder)
            yield from files

    def shown(self, path: str) -> str:
        """From the top of the project."""
        return os.path.relpath(path, self.folders[-1]).replace(os.sep, "/") if self.folders else path
