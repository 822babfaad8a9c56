"""Between the engine's files and offsets and the protocol's URIs and positions."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path

from polyshade.lsp.buffers import Buffer
from polyshade.lsp.client import Client
from polyshade.lsp.protocol import Json
from polyshade.source.installed import is_users_file
from polyshade.source.lines import LineIndex
from polyshade.source.span import Edit, Span
from polyshade.workspace.engine import Analysis


def path_of(uri: str) -> str | None:
    """None for a text that is not on disk, such as an untitled buffer."""
    if not uri.startswith("file:"):
        return None
    # pygls would replace the bytes of a name that is not UTF-8.
    return to_fs_path(uri) if os.name == "nt" else unquote(urlsplit(uri).path, errors="surrogateescape")


def texts_of(analysis: Analysis) -> dict[str, str]:
    """The texts that an analysis' spans count in, whatever has become of the files since."""
    units = [*analysis.units, *(unit for _, inner in analysis.regions for unit in inner.units)]
    texts = {file: text for unit in units for file, text in unit.expansion.sources.items()}
    return texts | {analysis.file: analysis.source.text}


class Places:
    """Keeps the buffers as they were when it was made, so an answer fits the text that was asked about."""

    def __init__(self, buffers: Mapping[str, Buffer], text_of: Callable[[str], str], client: Client) -> None:
        self.client = client
        self.buffers = dict(buffers)
        self._text_of = text_of
        self._encoding = client.encoding
        self._lines = {file: buffer.lines for file, buffer in buffers.items()}
        self._uris = {file: buffer.uri for file, buffer in buffers.items()}

    def lines(self, file: str) -> LineIndex:
        if file not in self._lines:
            self._lines[file] = LineIndex(self._text_of(file))
        return self._lines[file]

    def exists(self, file: str) -> bool:
        """Our engines' preludes have spans too, but they are none of the user's files."""
        return file in self.buffers or is_users_file(file)

    def uri(self, file: str) -> str:
        if file not in self._uris:
            self._uris[file] = Path(file).as_uri() if os.path.isabs(file) else file
        return self._uris[file]

    def version(self, file: str) -> int | None:
        return self.buffers[file].version if file in self.buffers else None

    def offset(self, file: str, position: types.Position) -> int:
        return self.lines(file).offset(position.line, position.character, self._encoding)

    def span(self, file: str, range: types.Range) -> Span:
        return Span(file, self.offset(file, range.start), self.offset(file, range.end))

    def line_and_column(self, file: str, offset: int) -> tuple[int, int]:
        return self.lines(file).position(offset, self._encoding)

    def position(self, file: str, offset: int) -> Json:
        line, character = self.lines(file).position(offset, self._encoding)
        return {"line": line, "character": character}

    def range(self, span: Span) -> Json:
        return {"start": self.position(span.file, span.start), "end": self.position(span.file, span.end)}

    def location(self, span: Span) -> Json:
        return {"uri": self.uri(span.file), "range": self.range(span)}

    def locations(self, spans: Iterable[Span]) -> list[Json]:
        return [self.location(span) for span in spans if self.exists(span.file)]

    def text_edit(self, edit: Edit) -> Json:
        return {"range": self.range(edit.span), "newText": edit.text}

    def workspace_edit(self, edits: Iterable[Edit]) -> Json:
        by_file: dict[str, list[Json]] = {}
        for edit in edits:
            by_file.setdefault(edit.span.file, []).append(self.text_edit(edit))
        if not self.client.has("workspace.workspaceEdit.documentChanges"):
            return {"changes": {self.uri(file): changes for file, changes in by_file.items()}}
        return {
            "documentChanges": [
                {"textDocument": {"uri": self.uri(file), "version": self.version(file)}, "edits": changes}
                for file, changes in by_file.items()
            ]
        }
