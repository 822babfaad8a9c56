"""A constraint follows from the others, so the set is the same without it.

One end of a chain such as `0 <= i < n` is reported only when a single other constraint implies it.

```isl bad
{ [i] : 0 <= i < 10 and i < 20 }
```

```isl good
{ [i] : 0 <= i < 10 }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning.pieces import Conjunct
from polyshade.isl.rules._pieces import Constrained, quoted
from polyshade.isl.rules._rule import PieceRule
from polyshade.polyhedra.constraints import redundancies
from polyshade.source.diagnostic import Diagnostic, Fix, Related
from polyshade.source.span import Edit, Span
from polyshade.source.wording import listed

_MOST_CONSTRAINTS = 40
"""More are a program's output, and take isl long to compare."""


def check(document: Document, piece: Constrained) -> Iterator[Diagnostic]:
    _, frame, parts = piece
    links = [(part, link) for part in parts for link in part.links]
    if not 1 < len(parts) <= _MOST_CONSTRAINTS:
        return
    chains = tuple(tuple(frame.text(document.clean(link)) for link in part.links) for part in parts)
    answer = redundancies(frame.text(), chains)
    for first, last, reasons in answer or ():
        part, link = links[first]
        is_whole = last - first + 1 == len(part.links)
        span = part.node.span if is_whole else link
        causes = [links[reason][1] for reason in reasons]
        names = listed([quoted(document.clean(cause)) for cause in causes], "and")
        message = f"{quoted(document.clean(span))} {f'follows from {names}' if causes else 'always holds'}"
        fix = Fix("Remove the constraint", (Edit(_with_and(part) if is_whole else _end_of(part, link), ""),))
        related = tuple(Related(cause, "it follows from this") for cause in causes)
        yield Diagnostic("redundant-constraint", "hint", message, span, related, (fix,), faded=True)


def _with_and(part: Conjunct) -> Span:
    position = part.siblings.index(part.node)
    if position:
        return part.node.span._replace(start=part.siblings[position - 1].span.end)
    return part.node.span._replace(end=part.siblings[1].span.start)


def _end_of(part: Conjunct, link: Span) -> Span:
    """The first or last link of a chain, without the side that it shares with its neighbour."""
    return link._replace(end=part.links[1].start) if link == part.links[0] else link._replace(start=part.links[-2].end)


RULE = PieceRule(check)
