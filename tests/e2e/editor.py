"""A small editor around pytest-lsp's client. In texts, `$0` marks the cursor."""

import asyncio
import sys
from collections import defaultdict

import pytest
from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities

from polyshade.source.lines import LineIndex

COMMAND = [sys.executable, "-m", "polyshade"]
PATIENCE_SECONDS = 60
PROFILES = ("visual-studio-code", "neovim", "emacs")
ANY = "any code"

on_shared_servers = pytest.mark.asyncio(loop_scope="session")
in_each_editor = pytest.mark.parametrize("editor", PROFILES, indirect=True)


def recording_client():
    client = LanguageClient(converter_factory=default_converter)
    client.published = defaultdict(list)
    client.heard = []

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def published(params):
        client.published[params.uri].append(params)

    def listen(method):
        client.feature(method)(lambda params: client.heard.append((method, params)))

    for method in (
        types.CLIENT_REGISTER_CAPABILITY,
        types.WINDOW_LOG_MESSAGE,
        types.WINDOW_SHOW_MESSAGE,
        types.WINDOW_WORK_DONE_PROGRESS_CREATE,
        types.WORKSPACE_DIAGNOSTIC_REFRESH,
        types.WORKSPACE_INLAY_HINT_REFRESH,
        types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
    ):
        listen(method)
    return client


async def eventually(probe):
    """The first true result of an asynchronous probe."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (result := await probe()):
            await asyncio.sleep(0.02)
    return result


class Editor:
    def __init__(self, client, root, capabilities, pulls):
        self.client, self.root, self.capabilities, self.pulls = client, root, capabilities, pulls
        self.documents = []

    @classmethod
    async def start(cls, client, root, profile):
        offered = client_capabilities(profile)
        folders = [types.WorkspaceFolder(root.as_uri(), root.name)]
        result = await client.initialize_session(types.InitializeParams(offered, workspace_folders=folders))
        return cls(client, root, result.capabilities, offered.text_document.diagnostic is not None)

    def write(self, name, text, tells=True):
        """Untold, the server learns of it only at its next poll, if it has listed the folder already."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        kind = types.FileChangeType.Changed if path.exists() else types.FileChangeType.Created
        path.write_bytes(text.encode())
        if tells:
            event = types.FileEvent(path.as_uri(), kind)
            self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        return path

    def open(self, name, text, language=None):
        untitled = name.startswith("untitled:")
        uri = name if untitled else self.write(name, text.replace("$0", "")).as_uri()
        document = Document(self, uri, text)
        language = language or ("isl" if name.endswith((".isl", ".st", ".iscc")) else "glsl")
        item = types.TextDocumentItem(uri, language, document.version, document.text)
        self.client.published.pop(uri, None)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.documents.append(document)
        return document

    def close_all(self):
        while self.documents:
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.documents.pop().id))

    async def ask(self, method, params):
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), PATIENCE_SECONDS)

    async def execute(self, command, *arguments):
        return await self.ask(types.WORKSPACE_EXECUTE_COMMAND, types.ExecuteCommandParams(command, list(arguments)))


class Document:
    def __init__(self, editor, uri, text):
        self.editor, self.uri, self.version = editor, uri, 1
        self.id = types.TextDocumentIdentifier(uri)
        self.cursor, self.text = text.find("$0"), text.replace("$0", "")
        self._encoding = getattr(editor.capabilities.position_encoding, "value", editor.capabilities.position_encoding)

    def position(self, offset):
        return types.Position(*LineIndex(self.text).position(offset, self._encoding))

    def offset(self, position):
        return LineIndex(self.text).offset(position.line, position.character, self._encoding)

    def range_of(self, piece):
        start = self.text.index(piece)
        return types.Range(self.position(start), self.position(start + len(piece)))

    def text_at(self, range):
        return self.text[self.offset(range.start) : self.offset(range.end)]

    def replace(self, old, new):
        change = types.TextDocumentContentChangePartial(self.range_of(old), new)
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        identifier = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.editor.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, [change]))

    def edited(self, edits):
        """The text with a list of edits, or its part of a workspace edit, applied."""
        if isinstance(edits, types.WorkspaceEdit):
            changes = edits.changes or {one.text_document.uri: one.edits for one in edits.document_changes}
            edits = changes.get(self.uri, ())
        text = self.text
        for edit in sorted(edits, key=lambda edit: self.offset(edit.range.start))[::-1]:
            text = text[: self.offset(edit.range.start)] + edit.new_text + text[self.offset(edit.range.end) :]
        return text

    async def ask(self, name, **fields):
        """Sends `textDocument/NAME`, at the cursor if the request takes a position."""
        method = f"textDocument/{name}"
        shape = types.METHOD_TO_TYPES[method][2]
        if "position" in shape.__annotations__:
            fields.setdefault("position", self.position(self.cursor))
        return await self.editor.ask(method, shape(text_document=self.id, **fields))

    async def hover(self):
        found = await self.ask("hover")
        return found and found.contents.value

    async def completions(self):
        return {item.label: item for item in (await self.ask("completion")).items}

    async def diagnostics(self, *codes):
        """Waits until the errors and warnings of this version have these codes, and returns them."""
        seen = None

        async def probe():
            nonlocal seen
            if self.editor.pulls:
                seen = (await self.ask("diagnostic")).items
            elif (published := self.editor.client.published[self.uri]) and published[-1].version == self.version:
                seen = published[-1].diagnostics
            else:
                return False
            seen = [one for one in seen if one.severity != types.DiagnosticSeverity.Hint]
            return len(seen) == len(codes) and all(
                code in (one.code, ANY) for code, one in zip(codes, seen, strict=True)
            )

        try:
            await eventually(probe)
        except TimeoutError:
            raise AssertionError(f"expected {codes}, last saw {seen}") from None
        return seen
