"""Follows the notebooks that the editor has open. Each code cell is a document that knows the cells around it."""

from lsprotocol import types

from polyshade.lsp.protocol import Json
from polyshade.lsp.session import Session, file_of
from polyshade.workspace.engine import Cell

_LANGUAGES = ("python", "cpp", "c", "javascript", "typescript")
SYNC: Json = {"notebookSelector": [{"notebook": "*", "cells": [{"language": language} for language in _LANGUAGES]}]}


class Notebooks:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._cells: dict[str, list[str]] = {}
        """The URIs of each notebook's cells, in order."""

    def open(self, params: types.DidOpenNotebookDocumentParams) -> None:
        uri = params.notebook_document.uri
        self._cells[uri] = [cell.document for cell in params.notebook_document.cells]
        for item in params.cell_text_documents:
            self._open_cell(item)
        self._acquaint(uri)

    def change(self, params: types.DidChangeNotebookDocumentParams) -> None:
        uri, cells = params.notebook_document.uri, params.change.cells
        if uri not in self._cells or cells is None:
            return
        if structure := cells.structure:
            start, end = structure.array.start, structure.array.start + structure.array.delete_count
            self._cells[uri][start:end] = [cell.document for cell in structure.array.cells or ()]
            for closed in structure.did_close or ():
                self._session.close(closed.uri)
            for item in structure.did_open or ():
                self._open_cell(item)
        for content in cells.text_content or ():
            self._session.change(types.DidChangeTextDocumentParams(content.document, content.changes))
        self._acquaint(uri)

    def close(self, params: types.DidCloseNotebookDocumentParams) -> None:
        self._cells.pop(params.notebook_document.uri, None)
        for cell in params.cell_text_documents:
            self._session.close(cell.uri)

    def _open_cell(self, item: types.TextDocumentItem) -> None:
        if item.language_id in _LANGUAGES:
            self._session.open(item, Cell((), (), item.language_id))

    def _acquaint(self, notebook: str) -> None:
        buffers = self._session.buffers
        files = [file for file in map(file_of, self._cells[notebook]) if file in buffers]
        texts = tuple(buffers[file].lines.text for file in files)
        for index, file in enumerate(files):
            buffer = buffers[file]
            # Both of our languages need a brace, and a cell without one need not be read again.
            if buffer.cell and "{" in texts[index]:
                cell = buffer.cell._replace(earlier=texts[:index], later=texts[index + 1 :])
                if cell != buffer.cell:
                    self._session.store(file, buffer._replace(cell=cell))
