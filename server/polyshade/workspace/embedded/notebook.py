"""Jupyter notebooks: the code cells are one program, whose text stands in JSON strings."""

import json
import re
from collections.abc import Iterator, Sequence

import tree_sitter_json
from tree_sitter import Node

from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import LimitExceeded
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import c, ipython, javascript, python
from polyshade.workspace.embedded import parts as values
from polyshade.workspace.embedded.parts import Part
from polyshade.workspace.embedded.region import Quoting, Region, Run

_GRAMMAR = Grammar(tree_sitter_json.language(), " ")
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_SPECIAL = ("\\", '"', *map(chr, range(32)))
_BETWEEN_CELLS = "\n\n"


class Place(NamedTuple):
    """All from 1. Cells of every type are counted."""

    cell: int
    line: int
    column: int


class _NoNotebook(LimitExceeded):
    """Like a limit, it ends the analysis with one diagnostic."""

    def __init__(self, reason: str, span: Span) -> None:
        super().__init__(reason, span)
        self.diagnostic = Diagnostic("unreadable-file", "error", f"cannot check this notebook: {reason}", span)


def regions(file: str, text: str) -> list[Region]:
    language = _language(file, text)
    cells = [source for source in _sources(text) if source]
    if not cells:
        return []
    parts = [part for cell in cells for part in values.wrapped("", cell, _BETWEEN_CELLS)[1:]]
    program = Region(file, "isl", values.text_of(parts), values.runs_of(parts))
    found = _program_regions(file, [values.text_of(cell) for cell in cells], language)
    return [region._replace(runs=tuple(_composed(region, program))) for region in found]


def cell_regions(
    file: str, text: str, earlier: Sequence[str], later: Sequence[str] = (), language: str = "python"
) -> list[Region]:
    """Those of one cell, in its own offsets, given the code cells around it. A later one may rework a shader."""
    start = sum(len(cell) + len(_BETWEEN_CELLS) for cell in earlier)
    found = _program_regions(file, [*earlier, text, *later], language)
    return [
        region._replace(runs=tuple(_moved(run, -start) for run in region.runs))
        for region in sorted(found, key=lambda region: region.span)
        if start <= region.span.start and region.span.end <= start + len(text)
    ]


class Places:
    """Where the offsets of a notebook's text are for those who see its cells."""

    def __init__(self, text: str) -> None:
        self._cells = [
            (number, Region("", "isl", values.text_of(source), values.runs_of(source)))
            for number, source in enumerate(_sources(text), 1)
            if source
        ]

    def of(self, offset: int) -> Place | None:
        """None outside the code."""
        for number, cell in self._cells:
            if (inside := cell.from_host(offset)) is not None:
                return Place(number, cell.text.count("\n", 0, inside) + 1, inside - cell.text.rfind("\n", 0, inside))
        return None

    def line_text(self, place: Place) -> str:
        return dict(self._cells)[place.cell].text.split("\n")[place.line - 1]


def _program_regions(file: str, cells: Sequence[str], language: str) -> list[Region]:
    if language.startswith(("python", "ipython", "sage")):
        return python.regions(file, ipython.joined(cells, _BETWEEN_CELLS))
    if language.startswith(("c++", "cpp")) or language == "c":
        return c.regions(file, _BETWEEN_CELLS.join(cells))
    if language in ("javascript", "typescript"):
        return javascript.regions(file, _BETWEEN_CELLS.join(cells))
    return []


def _language(file: str, text: str) -> str:
    if not text.strip():
        raise _NoNotebook("the file is empty", Span(file, 0, 0))
    try:
        found = json.loads(text.replace("\ufeff", " ", 1))
    except json.JSONDecodeError as error:
        raise _NoNotebook(f"it is not valid JSON ({error.msg})", Span(file, error.pos, error.pos)) from None
    except (RecursionError, ValueError):
        raise _NoNotebook("its JSON is nested too deeply, or has too long a number", Span(file, 0, 0)) from None
    if not isinstance(found, dict) or not ("cells" in found or "worksheets" in found):
        raise _NoNotebook("it has no 'cells'", Span(file, 0, 0))
    for path in (("language_info", "name"), ("kernelspec", "language")):
        value: object = found
        for key in ("metadata", *path):
            value = value.get(key) if isinstance(value, dict) else None
        if value and isinstance(value, str):
            return value.lower()
    return "python"


def _sources(text: str) -> Iterator[list[Part]]:
    """For each cell, its code; nothing for Markdown and raw cells. Format 3 has `worksheets` and `input`."""

    def member(node: Node, *keys: str) -> list[Node]:
        """The value of a key, or the elements of one that is an array."""
        for pair in node.named_children:
            key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
            if key and value and text[key.start_byte + 1 : key.end_byte - 1] in keys:
                return value.named_children if value.type == "array" else [value]
        return []

    for root in _GRAMMAR.parse(text).tree.root_node.named_children:
        for cell in (cell for sheet in member(root, "worksheets") or [root] for cell in member(sheet, "cells")):
            is_code = [text[type.start_byte : type.end_byte] for type in member(cell, "cell_type")] == ['"code"']
            lines = [line for line in member(cell, "source", "input") if is_code and line.type == "string"]
            yield [part for line in lines for part in _decoded(text, line)]


def _decoded(text: str, string: Node) -> list[Part]:
    content = values.verbatim(text, string.start_byte + 1, string.end_byte - 1, {})
    parts = values.substituted([content], _ESCAPE, lambda escape: str(json.loads(f'"{escape}"')))
    return [part for part in parts if part.text]


def _moved(run: Run, shift: int) -> Run:
    return run._replace(host_start=run.host_start + shift, host_end=run.host_end + shift)


def _composed(region: Region, program: Region) -> Iterator[Run]:
    """The runs of a region of the program, leading on to the notebook's text."""
    for run in region.runs:
        quoting = _in_json(run.quoting)
        if run.kind != "verbatim" or run.start == run.end:
            _, start, end = program.to_host(run.host_start, run.host_end)
            yield Run(run.start, run.end, start, end, run.kind, quoting)
            continue
        shift = run.start - run.host_start
        for outer in program.runs_of(Span(program.file, run.host_start, run.host_end)):
            first, last = max(outer.start, run.host_start), min(outer.end, run.host_end)
            _, start, end = program.to_host(first, last)
            yield Run(first + shift, last + shift, start, end, outer.kind, quoting)


def _in_json(quoting: Quoting) -> Quoting:
    spellings = {character: character for character in _SPECIAL} | dict(quoting)
    return {character: spelling and json.dumps(spelling)[1:-1] for character, spelling in spellings.items()}
