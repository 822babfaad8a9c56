"""Places in a text, as offsets that count characters."""

from polyshade.source.records import NamedTuple


class Span(NamedTuple):
    """The characters from `start` up to `end` of the text that the workspace calls `file`."""

    file: str
    start: int
    end: int

    def touches(self, file: str, offset: int) -> bool:
        """Whether a cursor is in the span or at either end of it."""
        return self.start <= offset <= self.end and self.file == file


class Edit(NamedTuple):
    span: Span
    text: str
