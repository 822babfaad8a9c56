"""Ties each method of the protocol to the part that serves it, and tells the client what there is."""

import asyncio
from functools import partial
from typing import Any

from lsprotocol import types

from polyshade.ide.document import features_for
from polyshade.lsp import notebooks
from polyshade.lsp.answers import ANSWERS, Answer, Question
from polyshade.lsp.commands import Commands
from polyshade.lsp.places import texts_of
from polyshade.lsp.protocol import Json
from polyshade.lsp.publishing import PAUSE_SECONDS, Publisher
from polyshade.lsp.session import Session, file_of
from polyshade.lsp.survey import Survey
from polyshade.lsp.threads import Lane
from polyshade.lsp.watching import WATCHERS, Watcher

_BEFORE_PREPARING_SECONDS = 0.3
_ON_A_KEYSTROKE = (types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_COMPLETION, types.TEXT_DOCUMENT_HOVER)


class Handlers:
    def __init__(self, session: Session, params: types.InitializeParams) -> None:
        self._session = session
        self._publisher = Publisher(session)
        self._watcher = Watcher(session, params)
        self._survey = Survey(session)
        # Two threads, so that one answer that waits for isl does not hold up the next.
        self._lanes = {"pointer": Lane("pointer", 2), "document": Lane("document", 2)}
        self._commands = Commands(session, self._lanes["document"], self._publisher)
        on = session.protocol.on
        on(types.INITIALIZED, self._initialized)
        on(types.TEXT_DOCUMENT_DID_OPEN, self._open)
        on(types.TEXT_DOCUMENT_DID_CHANGE, session.change)
        on(types.TEXT_DOCUMENT_DID_CLOSE, lambda params: session.close(params.text_document.uri))
        on(types.TEXT_DOCUMENT_DID_SAVE, lambda params: session.changed_on_disk([params.text_document.uri]))
        on(types.TEXT_DOCUMENT_DIAGNOSTIC, self._publisher.pull)
        books = notebooks.Notebooks(session)
        on(types.NOTEBOOK_DOCUMENT_DID_OPEN, books.open)
        on(types.NOTEBOOK_DOCUMENT_DID_CHANGE, books.change)
        on(types.NOTEBOOK_DOCUMENT_DID_CLOSE, books.close)
        on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._watcher.change_files)
        on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._watcher.change_folders)
        on(types.WORKSPACE_DIAGNOSTIC, self._workspace_diagnostics)
        on(types.WORKSPACE_SYMBOL, self._survey.symbols)
        on(types.WORKSPACE_EXECUTE_COMMAND, self._commands.execute)
        for answer in ANSWERS:
            on(answer.method, partial(self._answer, answer))

    def capabilities(self) -> Json:
        client = self._session.client
        found: Json = {
            "positionEncoding": client.encoding,
            "textDocumentSync": {
                "openClose": True,
                "change": types.TextDocumentSyncKind.Incremental.value,
                "save": True,
            },
            "executeCommandProvider": {"commands": list(self._commands.table)},
            "workspaceSymbolProvider": {"workDoneProgress": True},
            "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
        }
        # A client that can pull does so when it is offered, and would then show each finding twice.
        if client.pulls_diagnostics or not client.has("textDocument.diagnostic"):
            found["diagnosticProvider"] = {
                "identifier": "polyshade",
                "interFileDependencies": True,
                "workspaceDiagnostics": True,
                "workDoneProgress": True,
            }
        if client.has("notebookDocument.synchronization") is not None and client.options.get("notebooks", True):
            found["notebookDocumentSync"] = notebooks.SYNC
        for answer in ANSWERS:
            if answer.provider and not self._is_registered_later(answer):
                options = answer.options_for(client)
                found[answer.provider] = True if options is None else options
        return found

    def _is_registered_later(self, answer: Answer) -> bool:
        """Only a registration can say that we format GLSL, and not the Python that the client sends us too."""
        client = self._session.client
        if not answer.own_only or not answer.provider or not client.own_languages:
            return False
        return bool(client.has(f"textDocument.{answer.own_only}.dynamicRegistration"))

    def _initialized(self, _: types.InitializedParams) -> None:
        session = self._session
        selector = [{"language": language} for language in session.client.own_languages]
        wanted = {
            answer.method.removesuffix("/full"): {
                "documentSelector": selector,
                **(answer.options_for(session.client) or {}),
            }
            for answer in ANSWERS
            if self._is_registered_later(answer)
        }
        if session.client.watches_files:
            wanted[types.WORKSPACE_DID_CHANGE_WATCHED_FILES] = WATCHERS
        if wanted:
            rows = [{"id": method, "method": method, "registerOptions": options} for method, options in wanted.items()]
            session.tell(types.CLIENT_REGISTER_CAPABILITY, {"registrations": rows})
        self._watcher.start()
        session.protocol.parameters.prepare(_ON_A_KEYSTROKE)

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._session.open(params.text_document)
        self._session.spawn(self._prepare(file_of(params.text_document.uri)))

    async def _prepare(self, file: str) -> None:
        await asyncio.sleep(_BEFORE_PREPARING_SECONDS)
        if self._session.is_checked(file) and self._session.arrivals.is_here(file):
            await self._lanes["document"].run(features_for(self._session.workspace, file).prepare)

    def _workspace_diagnostics(self, params: types.WorkspaceDiagnosticParams) -> object:
        self._publisher.leave_closed_files()
        return self._survey.diagnostics(params)

    def _answer(self, answer: Answer, params: Any) -> object:
        """Takes the text as it is now, so an edit that follows cannot come between the request and its answer."""
        file = file_of(params.item.uri if hasattr(params, "item") else params.text_document.uri)
        return self._session.arrivals.when_here(file, partial(self._answer_about, file, answer, params))

    def _answer_about(self, file: str, answer: Answer, params: Any) -> object:
        session = self._session
        if file in session.buffers and not session.is_checked(file):
            return None
        if answer.lane == "indexed":
            self._watcher.finish_indexing()
        analysis = session.workspace.analyse(file)
        if analysis.source.problem or (analysis.language == "host" and (answer.own_only or not analysis.regions)):
            return None
        lane = self._publisher.prover if answer.lane == "proofs" else self._lanes.get(answer.lane)
        places = session.places(texts_of(analysis).__getitem__ if lane else None)
        findings = self._publisher.findings(file)
        question = Question(analysis, features_for(session.workspace, file), places, session.client, findings)
        if lane is None:
            return answer.give(question, params)
        return lane.run(partial(answer.give, question, params), PAUSE_SECONDS if answer.lane == "proofs" else 0)
