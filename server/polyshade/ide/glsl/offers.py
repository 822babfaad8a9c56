"""What completion may offer, and the choice among offers by what has been typed."""

from collections.abc import Callable, Iterable

from polyshade.ide.records import Completion, Completions, Kind
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span

LOCAL, GLOBAL, KEYWORD, TYPE, BUILT_IN_FUNCTION, BUILT_IN_VARIABLE, RARE = range(7)
"""Ranks."""

_MOST_OF_A_RANK = 250
_MOST_DOCUMENTED = 40
_SHORTEST_INFIX = 3


class Offer(NamedTuple):
    label: str
    kind: Kind
    rank: int = LOCAL
    detail: str = ""
    documentation: Callable[[], str] = str
    """Called only when the list, or the user's own part of it, is short enough for someone to read."""


def matcher(typed: str) -> Callable[[str], bool]:
    """A few letters must start the name; more may stand anywhere in it, as `frag` does in `gl_FragCoord`."""
    folded = typed.lower()
    if len(typed) < _SHORTEST_INFIX:
        return lambda name: name.lower().startswith(folded)
    return lambda name: folded in name.lower()


def chosen(offers: Iterable[Offer], span: Span, typed: str) -> Completions:
    """Of two offers with one label the first stays."""
    matches = matcher(typed)
    kept: dict[str, Offer] = {}
    counts = [0] * (RARE + 1)
    for offer in offers:
        if matches(offer.label) and offer.label not in kept:
            counts[offer.rank] += 1
            if counts[offer.rank] <= _MOST_OF_A_RANK:
                kept[offer.label] = offer
    is_short = len(kept) <= _MOST_DOCUMENTED
    documented_rank = RARE if is_short else GLOBAL if sum(counts[: GLOBAL + 1]) <= _MOST_DOCUMENTED else -1
    items = [
        Completion(label, kind, span, detail, documentation() if rank <= documented_rank else "", rank)
        for label, kind, rank, detail, documentation in kept.values()
    ]
    return Completions(tuple(items), not is_short or 0 < len(typed) < _SHORTEST_INFIX)
