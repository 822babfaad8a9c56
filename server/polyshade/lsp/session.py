"""What the server knows about its client's files."""

import asyncio
import logging
import os
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from lsprotocol import types

from polyshade.lsp.arrivals import LONG_TEXT, Arrivals
from polyshade.lsp.buffers import Buffer, changed
from polyshade.lsp.client import Client
from polyshade.lsp.places import Places, path_of
from polyshade.lsp.protocol import Json, Protocol
from polyshade.source.lines import LineIndex
from polyshade.workspace.engine import Cell, Workspace
from polyshade.workspace.files import languages

_LANGUAGES: dict[str, languages.Language] = {"glsl": "glsl", "isl": "isl"}

logger = logging.getLogger(__name__)


def file_of(uri: str) -> str:
    """The workspace's name for a document."""
    if ".ipynb#" in uri.lower() and (parts := urlsplit(uri)).path.startswith("/"):
        # A cell lies where its notebook does, under the same settings.
        return f"{file_of('file://' + parts.path)}#{parts.fragment}"
    path = path_of(uri)
    return os.path.normpath(path) if path else uri


class Session:
    """Belongs to the event loop's thread, as its workspace does."""

    def __init__(self, protocol: Protocol, client: Client, after_work: Callable[[], None]) -> None:
        self.protocol = protocol
        self.client = client
        self.after_work = after_work
        self.workspace = Workspace()
        self.buffers: dict[str, Buffer] = {}
        self.on_outdated: Callable[[set[str], str | None], None] = lambda files, edited: None
        """Is told whose analyses are out of date, and which file the user changed, if any."""
        self.arrivals = Arrivals(self.workspace, self.buffers, lambda file: self.on_outdated({file}, file))
        self.changes = 0
        """Grows with everything that may change a finding in any file."""
        self._tasks: set[asyncio.Task[None]] = set()

    def is_checked(self, file: str) -> bool:
        """Whether the file is open, and of a language that we have something to say about."""
        return file in self.buffers and self.buffers[file].is_ours

    def places(self, text_of: Callable[[str], str] | None = None) -> Places:
        return Places(self.buffers, text_of or self.workspace.text, self.client)

    def open(self, item: types.TextDocumentItem, cell: Cell | None = None) -> None:
        file = file_of(item.uri)
        buffer = Buffer(item.uri, item.version, LineIndex(item.text), _LANGUAGES.get(item.language_id), True, cell)
        if not (cell or buffer.language or not item.language_id):
            # A client may send every file that it opens, and a Markdown file is no broken shader.
            self.outdate(buffer.put_into(self.workspace, file) - {file})
            buffer = buffer._replace(is_ours=self.workspace.is_ours(file))
        self.store(file, buffer)
        if buffer.is_ours:
            self.arrivals.expect(file)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        file = file_of(params.text_document.uri)
        if buffer := self.buffers.get(file):
            lines = changed(buffer.lines, params.content_changes, self.client.encoding)
            self.store(file, buffer._replace(version=params.text_document.version, lines=lines))
            if buffer.is_ours and len(lines.text) - len(buffer.lines.text) > LONG_TEXT:
                self.arrivals.expect(file)

    def store(self, file: str, buffer: Buffer) -> None:
        self.arrivals.before_edit(file)
        self.buffers[file] = buffer
        self.changes += 1
        self.on_outdated(buffer.put_into(self.workspace, file), file)

    def close(self, uri: str) -> None:
        file = file_of(uri)
        self.arrivals.before_close(file)
        if self.buffers.pop(file, None):
            self.changes += 1
            self.on_outdated(self.workspace.close_buffer(file), file)

    def outdate(self, files: set[str]) -> None:
        """Takes what a change to the workspace gave."""
        if files:
            self.changes += 1
            self.on_outdated(files, None)

    def changed_on_disk(self, uris: Iterable[str]) -> None:
        self.changes += 1
        self.outdate(self.workspace.changed_on_disk(file_of(uri) for uri in uris if path_of(uri)))

    def spawn(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("a background job failed", exc_info=error)

    def tell(self, method: str, params: Json | None = None) -> Future[Any] | None:
        """Sends a request whose answer does not matter, unless the session is over."""
        return self.protocol.ask(method, params) if self.protocol.phase == "running" else None
