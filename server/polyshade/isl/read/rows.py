"""The runs of like members that a reading came by, and the gaps that it found between them."""

from collections.abc import Hashable

from polyshade.isl.gaps import Binding, Gap
from polyshade.isl.nodes import Node, Object
from polyshade.source.records import NamedTuple


class Cell(NamedTuple):
    start: int
    node: Node
    is_sound: bool
    """It has no mistake of its own, and its place in the row is all that its reading rests on."""
    mentions: tuple[Binding, ...] = ()
    assigns: tuple[Binding, ...] = ()


class Row:
    """The pieces of an object, the objects of a file, the items of a YAML list, or the statements of a script."""

    def __init__(self, setting: Hashable, owner: Object | None = None) -> None:
        self.setting = setting
        """All else that decides how a member is read."""
        self.owner = owner
        self.cells: list[Cell] = []
        self.lacking: dict[Gap, set[Binding]] = {}
        """The variables of a script that were not as a gap needs them."""
