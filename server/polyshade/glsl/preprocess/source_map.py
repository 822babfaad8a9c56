"""The map between the expanded text and what the user wrote."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from operator import itemgetter

from polyshade.glsl.preprocess.blocks import Expanded, Placed, Segment, Visit
from polyshade.glsl.preprocess.records import Located
from polyshade.glsl.preprocess.tokens import MADE, Macro, Token, spelled, written_extent
from polyshade.source.diagnostic import Related
from polyshade.source.span import Span

_MOST_MACROS_RELATED = 4


class SourceMap:
    def __init__(self) -> None:
        self.text = ""
        """ASCII. Comments, directives, inactive text and stray characters are gone or blank."""
        self.sources: dict[str, str] = {}
        self.placed: list[Placed] = []

    def locate(self, start: int, end: int) -> Located:
        """Where the user wrote what became `text[start:end]`. An empty range goes with the character before it."""
        if not self.text:
            return Located(Span(next(iter(self.sources)), 0, 0), (), True)
        end = min(end, len(self.text))
        if start >= end:
            after = end > 0 and (end == len(self.text) or not self.text[end - 1].isspace())
            located = self.locate(end - 1, end) if after else self.locate(end, end + 1)
            edge = located.span.end if after else located.span.start
            return located._replace(span=Span(located.span.file, edge, edge))
        placed, segment = self._segment_at(start)
        first = self._locate_within(placed, segment, start, end)
        if end <= placed.offset + segment.offset + segment.size:
            return first
        last_placed, last_segment = self._segment_at(end - 1)
        if segment is last_segment and placed is last_placed:
            return first
        last = self._locate_within(last_placed, last_segment, start, end)
        if placed.visit is not last_placed.visit:
            return first._replace(verbatim=False)
        # A range that leaves a macro's expansion takes in the whole use.
        span = Span(
            first.span.file,
            placed.start + segment.start if segment.expanded else first.span.start,
            last_placed.start + last_segment.start + last_segment.expanded.size
            if last_segment.expanded
            else last.span.end,
        )
        verbatim = first.verbatim and last.verbatim and self._is_run(start, end, span)
        related = first.related if len(first.related) >= len(last.related) else last.related
        return Located(span, related, verbatim, first.broken or last.broken)

    def spelling(self, start: int, end: int) -> Span | None:
        """Where the token `text[start:end]` is spelled out, be that in a macro's body; `None` if it is pasted."""
        placed, segment = self._segment_at(start)
        base = placed.offset + segment.offset
        if segment.expanded is None:
            return placed.span(segment.start + start - base, segment.start + min(end - base, segment.size))
        for text, _, offset, call in _tokens_between(segment.expanded, start - base, start - base + 1):
            if call is None:
                return placed.span(segment.start + offset, segment.start + offset + len(text))
            if offset != MADE and (directive := self.directive_span(call[0])):
                return Span(directive.file, directive.start + offset, directive.start + offset + len(text))
        return None

    def offsets_of(self, file: str, offset: int) -> list[int]:
        """Where a character went in `text`: nowhere, or to several places through macros and repeated includes."""
        found = []
        for placed in self.placed_at(file, offset):
            block, inner = placed.block, offset - placed.start
            index = bisect_right(block.segments, inner, key=itemgetter(1)) - 1
            if index >= 0:
                segment = block.segments[index]
                base = placed.offset + segment.offset
                if segment.expanded:
                    found += [base + at for at in _offsets_in(segment.expanded, None, inner - segment.start)]
                elif inner - segment.start < segment.size:
                    found.append(base + inner - segment.start)
            for start, _, macro in block.defined:
                if macro and start <= inner < start + macro.size:
                    found += self._offsets_from_body(macro, inner - start)
        return sorted(found)

    def placed_at(self, file: str, offset: int) -> list[Placed]:
        return [
            placed
            for placed in self.placed
            if placed.start <= offset < placed.start + placed.block.size and placed.visit.file == file
        ]

    def directive_span(self, macro: Macro) -> Span | None:
        """Its `#define`. Only for a finished run."""
        return self._directives.get((macro.name, macro.serial))

    @cached_property
    def _directives(self) -> dict[tuple[str, int], Span]:
        return {
            (name, macro.serial): placed.span(start, start + macro.size)
            for placed in self.placed
            for start, name, macro in placed.block.defined
            if macro
        }

    def definition_span(self, macro: Macro) -> Span | None:
        """The name in the macro's `#define`."""
        directive = self.directive_span(macro)
        if directive is None:
            return None
        start = directive.start + macro.name_offset
        return Span(directive.file, start, start + len(macro.name))

    def _segment_at(self, offset: int) -> tuple[Placed, Segment]:
        placed = self.placed[bisect_right(self.placed, min(offset, len(self.text) - 1), key=itemgetter(3)) - 1]
        segments = placed.block.segments
        return placed, segments[bisect_right(segments, offset - placed.offset, key=itemgetter(0)) - 1]

    def _locate_within(self, placed: Placed, segment: Segment, start: int, end: int) -> Located:
        """Locates the part of a range that lies in one segment."""
        base = placed.offset + segment.offset
        start, end = max(start - base, 0), end - base
        source = self.sources[placed.visit.file]
        origin = placed.start + segment.start
        chain = include_chain(placed.visit) if placed.visit.parent else ()
        expanded = segment.expanded
        if expanded is None:
            limit = min(origin + segment.size, len(source))
            first, last = min(origin + start, limit), min(origin + end, limit)
            verbatim = (
                "\\" not in source[max(first - 2, 0) : last + 1]
                or source[first:last] == self.text[base + start : base + end]
            )
            return Located(Span(placed.visit.file, first, last), chain, verbatim)
        tokens = _tokens_between(expanded, start, end)
        extents = [written_extent(token) for token in tokens] or [(0, expanded.size)]
        first, last = min(extents)[0], max(extents, key=itemgetter(1))[1]
        made = next((token for token in tokens if token[3]), None)
        span = Span(placed.visit.file, origin + first, origin + last)
        written = source[span.start : span.end]
        wanted = expanded.text[start:end]
        if made is None and len(tokens) == 1 and wanted and wanted != written and wanted in written:
            inner = span.start + written.index(wanted)
            return Located(Span(span.file, inner, inner + len(wanted)), chain, True, expanded.broken)
        verbatim = made is None and "".join(written.split()) == "".join(wanted.split())
        return Located(span, (*self._macro_chain(made), *chain), verbatim, expanded.broken)

    def _is_run(self, start: int, end: int, span: Span) -> bool:
        """Whether nothing was expanded or left out between two offsets, though they lie in different segments."""
        offset = start
        while offset < end:
            placed, segment = self._segment_at(offset)
            shift = placed.start + segment.start - placed.offset - segment.offset
            following = placed.offset + segment.offset + segment.size
            if segment.expanded or shift != span.start - start or following <= offset:
                return False
            offset = following
        return True

    def _macro_chain(self, token: "Token | None") -> tuple[Related, ...]:
        related: list[Related] = []
        while token and token[3] and len(related) < _MOST_MACROS_RELATED:
            macro, token, _ = token[3]
            if span := self.definition_span(macro):
                related.append(Related(span, f"in the expansion of '{macro.name}', defined here"))
        return tuple(related)

    def _offsets_from_body(self, macro: Macro, offset: int) -> list[int]:
        found = []
        known: dict[int, list[int]] = {}
        for placed in self.placed:
            for segment in placed.block.segments:
                if expanded := segment.expanded:
                    if id(expanded) not in known:
                        known[id(expanded)] = _offsets_in(expanded, macro, offset)
                    found += [placed.offset + segment.offset + at for at in known[id(expanded)]]
        return found


def include_chain(visit: Visit) -> tuple[Related, ...]:
    """The `#include` lines that led to a file, innermost first."""
    chain = []
    while visit.parent and visit.included_at:
        chain.append(Related(visit.included_at, "included from here"))
        visit = visit.parent
    return tuple(chain)


def _token_ends(expanded: Expanded) -> list[int]:
    if not expanded.ends:
        expanded.ends[:] = accumulate(map(len, spelled(expanded.tokens)))
    return expanded.ends


def _tokens_between(expanded: Expanded, start: int, end: int) -> list[Token]:
    ends = _token_ends(expanded)
    return expanded.tokens[bisect_right(ends, start) : bisect_left(ends, end) + 1]


def _offsets_in(expanded: Expanded, macro: Macro | None, offset: int) -> list[int]:
    """Where in the expansion a character of a macro's body went, or with no `macro` one of the use itself."""
    return [
        end - len(text) + offset - start
        for (text, _, start, call), end in zip(expanded.tokens, _token_ends(expanded), strict=True)
        if 0 <= start <= offset < start + len(text) and (call[0] if call else None) == macro
    ]
