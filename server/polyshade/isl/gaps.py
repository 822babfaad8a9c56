"""Stretches of text that a keystroke need not read again, and what reading them took for granted."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, repeat
from operator import attrgetter

from polyshade.source.change import Change
from polyshade.source.records import NamedTuple

MARGIN = 2
"""How many members are read again on each side of an edit."""

Binding = tuple[str, str | None]
"""A script's variable, and `set` or `map` where it is certainly one."""

ASSIGNED = "assigned"


class Member(NamedTuple):
    """A piece, an object, a YAML item or a statement that had no finding, up to where the next one starts."""

    size: int
    soundness: int
    """Rules skip text with errors, so having no finding holds only in a text that is no sounder than this."""
    traits: frozenset[Hashable]
    """What it adds to verdicts on the whole text. A member before it that is read must add the same."""
    space: str
    declares: frozenset[str]
    """Names that would be uses, were they parameters."""
    mentions: tuple[Binding, ...]
    """The variables that a statement uses, then the one that it assigns, as `ASSIGNED`."""
    assigns: tuple[Binding, ...]


class Summary:
    """Of adjacent members. It is made anew when an edit splits them, so all its loops run in C."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members
        sizes, soundness, traits, spaces, declares, mentions, assigns = zip(*members, strict=True)
        self.offsets: list[int] = [0, *accumulate(sizes)]
        self.soundness: int = min(soundness)
        self.traits: frozenset[Hashable] = frozenset().union(*set(traits))
        self.spaces: frozenset[str] = frozenset(spaces)
        self.declares: frozenset[str] = frozenset().union(*set(declares))
        self.assigns: dict[str, str | None] = dict(chain.from_iterable(assigns))
        first_mentions = dict(reversed(list(chain.from_iterable(mentions))))
        self.needs: set[Binding] = first_mentions.items() - zip(first_mentions, repeat(ASSIGNED))


class Gap(NamedTuple):
    start: int
    summary: Summary

    @property
    def end(self) -> int:
        return self.start + self.summary.offsets[-1]

    def part(self, first: int, last: int) -> list["Gap"]:
        """The gap of the members from `first` up to `last`, if there are any."""
        members = self.summary.members[first : max(last, 0)]
        return [Gap(self.start + self.summary.offsets[first], Summary(members))] if members else []

    def without(self, indexes: Iterable[int]) -> list["Gap"]:
        """What is left when these members and their neighbours are read."""
        parts, first = [], 0
        for index in indexes:
            parts += self.part(first, index - MARGIN)
            first = index + MARGIN + 1
        return parts + self.part(first, len(self.summary.members))

    def apart_from(self, offset: int, space: str | None) -> list["Gap"]:
        """What is left when the member at an offset, and the pieces of a space, are read."""
        read = set()
        if self.start <= offset < self.end:
            read.add(bisect_right(self.summary.offsets, offset - self.start) - 1)
        if space in self.summary.spaces:
            read.update(index for index, member in enumerate(self.summary.members) if member.space == space)
        return self.without(sorted(read)) if read else [self]


def after_change(gaps: Iterable[Gap], change: Change) -> Iterator[Gap]:
    """What an edit leaves of the gaps, in the offsets of the new text."""
    shift = change.new_end - change.old_end
    for gap in gaps:
        if gap.end < change.start:
            yield gap
        elif gap.start > change.old_end:
            yield gap._replace(start=gap.start + shift)
        else:
            offsets = gap.summary.offsets
            first = bisect_left(offsets, change.start - gap.start) - 1
            last = bisect_right(offsets, change.old_end - gap.start)
            yield from gap.part(0, first - MARGIN)
            yield from (part._replace(start=part.start + shift) for part in gap.part(last + MARGIN, len(offsets)))


def outermost(gaps: Iterable[Gap]) -> list[Gap]:
    """In order, and without those that lie in another."""
    kept: list[Gap] = []
    for gap in sorted(gaps, key=attrgetter("start")):
        if not kept or gap.start >= kept[-1].end:
            kept.append(gap)
    return kept
