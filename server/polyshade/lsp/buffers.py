"""The texts that the editor has open.

pygls's own documents break lines at form feeds, and split the whole text for every position that they convert.
"""

from collections.abc import Iterable

from lsprotocol import types

from polyshade.source.lines import Encoding, LineIndex
from polyshade.source.records import NamedTuple
from polyshade.workspace.engine import Cell, Workspace
from polyshade.workspace.files.languages import Language


class Buffer(NamedTuple):
    uri: str
    """As the client spells it."""
    version: int
    lines: LineIndex
    language: Language | None
    """As the client says; None leaves it to the name and the content."""
    is_ours: bool
    cell: Cell | None = None

    def put_into(self, workspace: Workspace, file: str) -> set[str]:
        return workspace.set_buffer(file, self.lines.text, self.language, self.lines, self.cell)


def replaced(lines: LineIndex, start: int, end: int, new: str) -> LineIndex:
    """The index of the edited text. Only the lines around the edit are read again."""
    result = LineIndex(lines.text[:start] + new + lines.text[end:])
    starts, growth = lines.starts, len(new) - (end - start)
    # From the line before, whose CR the edit may join to an LF.
    first, after = max(lines.line_of(start) - 1, 0), lines.line_of(end) + 1
    stretch = result.text[starts[first] : starts[after] + growth if after < len(starts) else None]
    within = [starts[first] + offset for offset in LineIndex(stretch).starts]
    result.starts = starts[:first] + within + [offset + growth for offset in starts[after + 1 :]]
    return result


def changed(lines: LineIndex, changes: Iterable[types.TextDocumentContentChangeEvent], encoding: Encoding) -> LineIndex:
    for change in changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            ends = (change.range.start, change.range.end)
            start, end = sorted(lines.offset(place.line, place.character, encoding) for place in ends)
            lines = replaced(lines, start, end, change.text)
        else:
            lines = LineIndex(change.text)
    return lines
