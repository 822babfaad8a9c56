"""The isl texts of one file, for the commands that ask isl about them."""

from argparse import Namespace
from collections.abc import Callable

from polyshade.cli.failure import Failure
from polyshade.cli.findings import shown_path
from polyshade.cli.inputs import gather_one
from polyshade.isl.document import Document
from polyshade.source.lines import LineIndex
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.engine import Analysis


class IslText(NamedTuple):
    """A whole file, or one string of a program."""

    document: Document
    lines: LineIndex
    to_file: Callable[[Span], Span]

    @property
    def whole(self) -> Span:
        return Span(self.document.file, 0, len(self.document.text))

    def covers(self, span: Span, line: int | None) -> bool:
        _, start, end = self.to_file(span)
        return line is None or self.lines.line_of(start) < line <= self.lines.line_of(end) + 1

    def failure(self, span: Span, message: str) -> Failure:
        line, column = self.lines.position(self.to_file(span).start)
        return Failure(f"{shown_path(span.file)}:{line + 1}:{column + 1}: {message}")

    def refuse_errors(self, span: Span) -> None:
        if self.document.options.holes:
            raise self.failure(span, "part of this string is known only when the program runs")
        for found in self.document.diagnostics:
            if found.severity == "error" and found.span.start <= span.end and span.start <= found.span.end:
                raise self.failure(found.span, found.message)


def isl_texts(options: Namespace) -> list[IslText]:
    return texts_of(gather_one(options)[1])


def texts_of(analysis: Analysis) -> list[IslText]:
    lines = analysis.source.lines
    if analysis.document:
        return [IslText(analysis.document, lines, lambda span: span)]
    return [IslText(inner.document, lines, region.span_to_host) for region, inner in analysis.regions if inner.document]


def nothing_found(options: Namespace, what: str) -> Failure:
    where = "" if options.line is None else f" on line {options.line}"
    return Failure(f"'{options.file}' has no {what}{where}")
