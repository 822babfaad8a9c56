"""Folds, selections and links."""

import os.path
import re

from polyshade.ide.records import Fold, Link
from polyshade.isl.document import Document
from polyshade.isl.nodes import Constant, Entry, Items, Object, Operation, Piece, Record
from polyshade.source.lines import LineIndex
from polyshade.source.span import Span

_NEXT_LINE = re.compile(r"[ \t]*(?:\r\n|\r|\n)[ \t]*")


def folds(document: Document) -> list[Fold]:
    """At most one starts on a line: the longest."""
    lines, text = LineIndex(document.text), document.text
    spans = [node.span for node in document.roots if not isinstance(node, Record | Items)]
    for node in document.walk():
        if isinstance(node, Object | Piece | Entry):
            spans.append(node.span)
        elif isinstance(node, Items):
            spans += [item.span for item in node.items]
    found = [Fold(_without_closing_line(lines, span)) for span in spans]
    comments: list[Span] = []
    for comment in document.comments:
        if comments and _NEXT_LINE.fullmatch(text, comments[-1].end, comment.start):
            comments[-1] = comments[-1]._replace(end=comment.end)
        elif not text[lines.starts[lines.line_of(comment.start)] : comment.start].strip(" \t\ufeff"):
            comments.append(comment)
    found += [Fold(comment, "comment") for comment in comments]
    by_line = {lines.line_of(fold.span.start): fold for fold in sorted(found, key=lambda fold: fold.span.end)}
    return [fold for line, fold in sorted(by_line.items()) if lines.line_of(fold.span.end) > line]


def _without_closing_line(lines: LineIndex, span: Span) -> Span:
    last = lines.line_of(span.end)
    if last > lines.line_of(span.start) and not lines.text[lines.starts[last] : span.end].strip(' \t}])"'):
        return span._replace(end=lines.starts[last - 1] + len(lines.line_text(last - 1)))
    return span


def selections(document: Document, offset: int) -> list[Span]:
    token = document.token_at(offset)
    spans = [Span(document.file, token.start, token.end)] if token else []
    spans += [node.span for node in reversed(document.path(offset))]
    growing: list[Span] = []
    for span in (*spans, Span(document.file, 0, len(document.text))):
        if not growing or (span != growing[-1] and span.start <= growing[-1].start and growing[-1].end <= span.end):
            growing.append(span)
    return growing


def links(document: Document) -> list[Link]:
    """The files that a script reads. iscc looks from its working folder, which is taken to be the script's."""
    found = []
    for node in document.walk() if document.kind == "iscc" else ():
        if isinstance(node, Operation) and node.op in ("source", "read", "parse_file"):
            name = node.operands[0]
            if isinstance(name, Constant) and name.text and document.text.startswith('"', name.span.start):
                path = os.path.normpath(os.path.join(os.path.dirname(document.file), name.text))
                found.append(Link(Span(document.file, name.span.start + 1, name.span.end - 1), path))
    return found
