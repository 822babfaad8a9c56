"""Follows the workspace on disk: its folders, who includes whom, and changes that the client does not report."""

import asyncio
import os
import re
import time
from collections.abc import Iterable, Iterator

from lsprotocol import types

from polyshade.lsp.places import path_of
from polyshade.lsp.progress import Progress, new_token
from polyshade.lsp.protocol import Json
from polyshade.lsp.session import Session, file_of
from polyshade.workspace.selection import may_be_ours
from polyshade.workspace.settings import Settings
from polyshade.workspace.settings.lookup import SETTINGS_FILES

_POLL_SECONDS = 0.5
_PATHS_A_POLL = 500
_SLICE_SECONDS = 0.002
_MANY_CHANGES = 100
_NO_SOURCES = re.compile(r"/\.(?:git|polyshade_cache)(?:/|$)")

WATCHERS: Json = {"watchers": [{"globPattern": "**/*"}]}


def _folders(uris: Iterable[str]) -> list[str]:
    return [file_of(uri) for uri in uris if path_of(uri)]


class Watcher:
    def __init__(self, session: Session, params: types.InitializeParams) -> None:
        self._session = session
        self._steps: Iterator[set[str]] = iter(())
        self._indexing: asyncio.Task[None] | None = None
        uris = [folder.uri for folder in params.workspace_folders or ()] or filter(None, [params.root_uri])
        session.workspace.set_roots(_folders(uris) or list(filter(None, [params.root_path])))

    def start(self) -> None:
        self._index_anew()
        self._session.spawn(self._poll())

    def change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        workspace = self._session.workspace
        removed = _folders(folder.uri for folder in params.event.removed)
        kept = [root for root in workspace.roots if root not in removed]
        added = _folders(folder.uri for folder in params.event.added)
        self._session.outdate(workspace.set_roots(list(dict.fromkeys([*kept, *added]))))
        self._session.changes += 1
        self._index_anew()

    def change_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        uris = [change.uri for change in params.changes if not _NO_SOURCES.search(change.uri)]
        if len(uris) > _MANY_CHANGES:
            # A build writes thousands of files that are none of ours. Polling finds a header with an odd name.
            read = self._session.workspace.source
            uris = [
                uri
                for uri in uris
                if may_be_ours(file_of(uri), Settings(), read) or os.path.basename(uri) in SETTINGS_FILES
            ]
        if uris:
            self._session.changed_on_disk(uris)

    def finish_indexing(self) -> None:
        """For an answer that would be wrong without every includer, such as a rename."""
        for stale in self._steps:
            self._session.outdate(stale)

    def _index_anew(self) -> None:
        if self._indexing:
            self._indexing.cancel()
        if self._session.workspace.roots:
            self._steps = self._session.workspace.index()
            self._indexing = self._session.spawn(self._index())

    async def _index(self) -> None:
        session = self._session
        with Progress(session.protocol, await new_token(session.protocol, session.client), "Indexing shaders") as shown:
            pause = time.monotonic() + _SLICE_SECONDS
            for stale in self._steps:
                session.outdate(stale)
                shown.advance()
                if time.monotonic() > pause:
                    await asyncio.sleep(0)
                    pause = time.monotonic() + _SLICE_SECONDS

    async def _poll(self) -> None:
        """Also where the client watches: it sees nothing outside its folders, and include folders may lie there."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            self._session.outdate(self._session.workspace.poll(_PATHS_A_POLL))
