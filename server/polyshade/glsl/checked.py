"""The result of checking one top-level item, and of checking a function's body."""

from __future__ import annotations

from collections.abc import Sequence

from polyshade.glsl.dialect import Dialect
from polyshade.glsl.findings import Finding, Origin
from polyshade.glsl.nodes import Aggregate, Binary, Branch, Loop, Node
from polyshade.glsl.symbols import Declaration, Function, Variable
from polyshade.glsl.trees import Reference
from polyshade.source.cache import Notes
from polyshade.source.records import NamedTuple


class Checked:
    """It holds wherever the same text meets the same dialect and the same `reads`, so units share it."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text = text
        self.dialect = dialect
        self.origin = Origin()
        self.reads: dict[str, object] = {}
        """The global names and settings that it looked up, with what it found."""
        self.absent: set[str] = set()
        """Those that it looked up and did not find."""
        self.surroundings: int | None = None
        """The hash of all global names, where a did-you-mean went through them."""
        self.writes: dict[str, object] = {}
        self.nodes: list[Aggregate] = []
        self.findings: list[Finding] = []
        self.excused: list[Finding] = []
        """Errors, but for what unseen text may declare, define or enable. See `holes`."""
        self.declarations: list[Declaration] = []
        """All that it declares, locals and members too, in order."""
        self.references: Sequence[Reference] = ()
        """Uses of variables, members, structs and functions, built-in ones too; not the declaring names."""
        self.callees: list[Function] = []
        """The user's functions that it calls."""
        self.body: Body | None = None
        self.memo = Notes()
        """For whoever derives something from this item alone and wants to keep it, under a key of their own."""

    def holds_in(self, dialect: Dialect, globals: dict[str, object]) -> bool:
        return (
            self.dialect == dialect
            and self.reads.items() <= globals.items()
            and globals.keys().isdisjoint(self.absent)
            and (self.surroundings is None or self.surroundings == hash(frozenset(globals)))
        )


class Body(NamedTuple):
    """A function definition, with the nodes that rules look for gathered so that most need no walk."""

    function: Function
    node: Aggregate
    loops: Sequence[Loop]
    """Outer before inner, in the order of the text."""
    dynamic_indexes: Sequence[Binary]
    calls: Sequence[Aggregate]
    divisions: Sequence[Binary]
    """`/`, `%`, `/=` and `%=`."""
    jumps: Sequence[Branch]
    """Without the labels of a `switch`."""
    locals: list[Variable]
    written: Sequence[tuple[Variable, Node]]
    """The targets of assignments, steps and `out` arguments; not of initializers."""
    is_sound: bool
    """It has no errors and no `Invalid` node, so the tree tells all that it does."""
