"""Decides which members of a row the next keystroke may leave out, and whether this one was right to."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby

from polyshade.isl.gaps import MARGIN, Gap, Member, Summary, outermost
from polyshade.isl.nodes import Constant, Element, Name, Node, Object, Piece, Record
from polyshade.isl.read import kinds
from polyshade.isl.read.rows import Cell, Row
from polyshade.isl.read.stream import Reading
from polyshade.source.change import Change
from polyshade.source.diagnostic import Diagnostic

_LEADERS = 3
"""So many members start a row, since the number of objects tells the form of a file up to three."""
_WITNESSES = 2
"""So many members with each trait are read, so that typing in one does not lose the trait."""


class Review:
    """Of one reading, which had these findings."""

    def __init__(self, reading: Reading, findings: Iterable[Diagnostic]) -> None:
        self._reading = reading
        self._gaps = reading.gap_before.values()
        self._gap_before = reading.gap_before
        self._remarked = sorted(offset for finding in findings for offset in _places(finding))
        self._rows = [(row, self._members(row)) for row in reading.rows if len(row.cells) > _LEADERS]

    def corrected(self) -> list[Gap] | None:
        """The gaps to try instead; None if reading the whole text would have given the same findings."""
        instead = dict(verdict for row, members in self._rows for verdict in self._judged(row, members))
        if all(instead.get(gap) == [gap] for gap in self._gaps):
            return None
        # Where the reading did not come by a gap as between two members, a mistake may have reached its edge.
        return [part for gap in self._gaps for part in (instead[gap] if gap in instead else _narrowed(gap))]

    def next_gaps(self, change: Change | None) -> list[Gap]:
        """The members around the change stay in, since the next key is likely to go there too."""
        found = [gap for row, members in self._rows for gap in self._grown(row, members, change)]
        return outermost(found)

    def _soundness(self, row: Row) -> int:
        if not self._reading.document.diagnostics:
            return 2
        return int(row.owner is None or row.owner.valid)

    def _members(self, row: Row) -> list[Member | None]:
        """None for those that have a finding."""
        ends = [cell.start for cell in row.cells[1:]] + [row.cells[-1].node.span.end]
        members: list[Member | None] = []
        for cell, following in zip(row.cells, ends, strict=True):
            end = self._gap_before[following].start if following in self._gap_before else following
            is_quiet = bisect_left(self._remarked, cell.start) == bisect_left(self._remarked, end)
            members.append(_member(row, cell, end, self._soundness(row)) if cell.is_sound and is_quiet else None)
        return members

    def _judged(self, row: Row, members: list[Member | None]) -> Iterator[tuple[Gap, list[Gap]]]:
        """Each gap that lies between two quiet members, with what may stay of it."""
        traits: set[Hashable] = set()
        spaces: set[str] = set()
        for index, (cell, member) in enumerate(zip(row.cells, members, strict=True)):
            gap = self._gap_before.get(cell.start)
            if gap and index >= _LEADERS and member and members[index - 1]:
                yield gap, self._fitting(row, gap, traits, spaces)
            if member:
                traits |= member.traits
                spaces.add(member.space)

    def _fitting(self, row: Row, gap: Gap, traits: set[Hashable], spaces: set[str]) -> list[Gap]:
        soundness, lacking = self._soundness(row), row.lacking.get(gap, set())
        parameters = {parameter.name for parameter in row.owner.parameters} if row.owner else set()

        def fits(part: Summary | Member, own_spaces: Iterable[str]) -> bool:
            # Two spaces make a union, and a third changes nothing.
            return (
                part.soundness >= soundness
                and part.traits <= traits
                and part.declares.isdisjoint(parameters)
                and (len(spaces) > 1 or spaces.issuperset(own_spaces))
            )

        if not lacking and fits(gap.summary, gap.summary.spaces):
            return [gap]
        return gap.without(
            index
            for index, member in enumerate(gap.summary.members)
            if not (fits(member, [member.space]) and lacking.isdisjoint(member.mentions))
        )

    def _grown(self, row: Row, members: list[Member | None], change: Change | None) -> Iterator[Gap]:
        """The row's gaps, joined with the members that need no more reading."""
        stretches: list[Gap | tuple[int, Member] | None] = []
        for cell, member, is_spare in zip(row.cells, members, _spare(row, members, change), strict=True):
            if gap := self._gap_before.get(cell.start):
                stretches.append(gap)
            stretches.append((cell.start, member) if member and is_spare else None)
        for is_gap, group in groupby(stretches, key=bool):
            if is_gap:
                yield _joined([stretch for stretch in group if stretch])


def _narrowed(gap: Gap) -> list[Gap]:
    return gap.part(MARGIN, len(gap.summary.members) - MARGIN)


def _joined(stretches: list[Gap | tuple[int, Member]]) -> Gap:
    if len(stretches) == 1 and isinstance(stretches[0], Gap):
        return stretches[0]
    members: list[Member] = []
    for stretch in stretches:
        members += stretch.summary.members if isinstance(stretch, Gap) else [stretch[1]]
    return Gap(stretches[0][0], Summary(members))


def _spare(row: Row, members: list[Member | None], change: Change | None) -> Iterator[bool]:
    """For each member, whether it lies between quiet ones and shows nothing that those before it do not."""
    edited = bisect_right(row.cells, change.start, key=lambda cell: cell.start) - 1 if change else -1
    near = range(edited - MARGIN - 1, edited + MARGIN + 2) if edited >= 0 else range(0)
    shown: Counter[Hashable] = Counter()
    spaces: set[str] = set()
    for index, member in enumerate(members):
        is_inner = _LEADERS <= index < len(members) - 1 and all(members[index - 1 : index + 2])
        is_spare = bool(
            member
            and is_inner
            and index not in near
            and all(shown[trait] >= _WITNESSES for trait in member.traits)
            and (member.space in spaces or len(spaces) > _WITNESSES)
        )
        if member and not is_spare:
            shown.update(member.traits)
            spaces.add(member.space)
        yield is_spare


def _member(row: Row, cell: Cell, end: int, soundness: int) -> Member:
    piece = cell.node if isinstance(cell.node, Piece) else None
    traits = frozenset({row.setting, bool(cell.assigns), *_traits(cell.node)})
    space = kinds.space_of(piece) if piece else ""
    declares = frozenset(variable.name for variable in piece.variables) if piece else frozenset()
    return Member(end - cell.start, soundness, traits, space, declares, cell.mentions, cell.assigns)


def _traits(member: Node) -> Iterator[Hashable]:
    """All that the reader and the quick rules gather from more than one member."""
    for node in member.walk():
        if isinstance(node, Name):
            # A name that is unknown, and was reported before, reads as a parameter does, except where it may declare.
            if _is_parameter(node) or node.variable is None:
                yield "uses", node.text
        elif isinstance(node, Element) and node.value:
            first = node.value
            while (below := first.children()) and below[0].span.start == first.span.start:
                first = below[0]
            if isinstance(first, Name) and _is_parameter(first):
                yield "starts an element", first.text
        elif isinstance(node, Constant):
            if node.text == "false":
                yield node.text
        elif isinstance(node, Piece):
            yield kinds.piece_kind(node), kinds.fold_of(node), bool(node.tuples), bool(node.formula)
            yield "empty", kinds.may_be_plainly_empty(node)
        elif isinstance(node, Object) and node.parameter_tuple:
            for element in node.parameter_tuple.elements:
                if element.variable:
                    yield "uses" if element.value else "declares", element.variable.name
        elif isinstance(node, Record):
            yield "record", node.kind


def _is_parameter(name: Name) -> bool:
    return name.variable is not None and name.variable.role == "parameter"


def _places(finding: Diagnostic) -> Iterator[int]:
    yield finding.span.start
    yield from (edit.span.start for fix in finding.fixes for edit in fix.edits)
