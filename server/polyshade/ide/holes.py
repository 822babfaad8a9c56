"""Says on hover that a place was not checked."""

from polyshade.ide.markdown import escaped
from polyshade.ide.records import Hover
from polyshade.source.span import Span
from polyshade.workspace.engine import Analysis


def with_holes(hover: Hover | None, analysis: Analysis, offset: int) -> Hover | None:
    holes = [hole for hole in analysis.holes if hole.span.touches(analysis.file, offset)]
    notes = dict.fromkeys(
        f"**Not checked:** {escaped(reason)}. To check it, {escaped(remedy)}." for _, reason, remedy in holes
    )
    if not notes:
        return hover
    span = hover.span if hover else Span(analysis.file, offset, offset)
    return Hover(span, "\n\n".join([*([hover.markdown] if hover else []), *notes]))
