"""Rename and formatting."""

from typing import Any, cast

from lsprotocol import types

from polyshade.ide.records import FormatOptions, Refused
from polyshade.lsp.answers.table import Question, answers
from polyshade.lsp.client import Client
from polyshade.lsp.protocol import Json
from polyshade.workspace.settings.indent import WIDEST, UnreadableEditorConfig, stated_indent


@answers(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(asked: Question, params: types.PrepareRenameParams) -> Json | None:
    name = asked.features.prepare_rename(asked.offset(params.position))
    return asked.places.range(name) if name else None


def _rename_options(client: Client) -> Json | None:
    return {"prepareProvider": True} if client.has("textDocument.rename.prepareSupport") else None


@answers(types.TEXT_DOCUMENT_RENAME, "renameProvider", _rename_options, lane="indexed")
def rename(asked: Question, params: types.RenameParams) -> Json | None:
    edits = asked.features.rename(asked.offset(params.position), params.new_name)
    return asked.places.workspace_edit(edits) if edits else None


def _formatted(asked: Question, editor: types.FormattingOptions, range: types.Range | None) -> list[Json]:
    try:
        indent = stated_indent(asked.file, asked.analysis.settings)
    except UnreadableEditorConfig as error:
        raise Refused(str(error)) from None
    indent = indent or (" " * min(editor.tab_size, WIDEST) if editor.insert_spaces else "\t")
    options = FormatOptions(indent, cast(Any, asked.analysis.settings.brace_style or "keep"))
    return [asked.places.text_edit(edit) for edit in asked.features.format(options, *asked.stretch(range))]


@answers(types.TEXT_DOCUMENT_FORMATTING, "documentFormattingProvider", own_only="formatting")
def format_document(asked: Question, params: types.DocumentFormattingParams) -> list[Json]:
    return _formatted(asked, params.options, None)


@answers(types.TEXT_DOCUMENT_RANGE_FORMATTING, "documentRangeFormattingProvider", own_only="rangeFormatting")
def format_range(asked: Question, params: types.DocumentRangeFormattingParams) -> list[Json]:
    return _formatted(asked, params.options, params.range)
