"""The unit of reuse: what a block of some dozens of lines comes to, given the state that it starts in.

Every offset in a `Block` counts from the block's start, so it stays true wherever the same lines turn up again.
"""

from polyshade.glsl.dialect import Version
from polyshade.glsl.preprocess.tokens import Call, Macro, Token
from polyshade.source.diagnostic import Severity
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Conditional(NamedTuple):
    """An open `#if`."""

    active: bool
    settled: bool
    """No later branch can be taken."""
    in_else: bool = False
    guessed: bool = False
    """The choice rests on a macro that unseen text might define."""


class State(NamedTuple):
    """All that earlier lines decide, apart from the macros."""

    conditionals: tuple[Conditional, ...] = ()
    """Those opened in the present file."""
    guessed: bool = False
    """The present file was included under a guessed condition."""
    extensions: frozenset[str] = frozenset()
    """Enabled ones, with those that they imply."""
    seen_directive: bool = False
    seen_code: bool = False
    seen_version: bool = False

    @property
    def is_guessed(self) -> bool:
        """Whether unseen text might have switched off the present line."""
        return self.guessed or any(conditional.guessed for conditional in self.conditionals)


class Problem(NamedTuple):
    code: str
    message: str
    start: int
    end: int
    severity: Severity = "error"
    macro: Macro | None = None
    """Its definition is related information."""
    replacement: str | None = None


class Expanded(NamedTuple):
    """One outermost use of a macro, with offsets that count from its name."""

    text: str
    tokens: list[Token]
    calls: list[Call]
    """The macro uses written in it, itself first."""
    size: int
    """How many characters the use takes."""
    cost: int
    """How many tokens were made on the way."""
    broken: bool
    asked: set[str]
    """The words that were looked up as macros on the way, beyond those of the use."""
    ends: list[int]
    """Where each token ends in `text`; filled in on first need."""


class Segment(NamedTuple):
    """From `offset` of the output on comes the text at `start`: as it stands, or expanded."""

    offset: int
    start: int
    size: int
    """In the output."""
    expanded: Expanded | None


class Mention(NamedTuple):
    """A macro's name in a directive."""

    start: int
    end: int
    macro: Macro
    expansion: str | None


class Header(NamedTuple):
    """An `#include` to carry out."""

    start: int
    end: int
    name: str
    angled: bool


class BranchLine(NamedTuple):
    """A conditional directive, and whether the text after it is active."""

    start: int
    end: int
    word: str
    active: bool
    tokens: tuple[Token, ...]
    macros: dict[str, Macro | None]
    """The names that the condition depends on, with their meanings there."""


class Position(NamedTuple):
    """The values of `__LINE__` and `__FILE__`."""

    line: int
    source: int


class Block:
    __slots__ = (
        *("branches", "changes", "cost", "defined", "extensions", "header", "lines", "mentions", "notable", "once"),
        *("open_world", "position", "pragmas", "problems", "renumbered", "segments", "size", "state", "text"),
        *("_absent_from", "absent", "used", "version"),
    )

    def __init__(self, state: State) -> None:
        self.state = state
        """The state after the block."""
        self.used: dict[str, Macro] = {}
        """The macros before the block on which its result depends."""
        self.absent: tuple[str, ...] = ()
        """The words that it depends on being no macros."""
        self._absent_from: int | None = None
        self.size = 0
        """How much of the source it took: a block ends early after `#include` and `#version`."""
        self.text = ""
        self.segments: list[Segment] = []
        self.cost = 0
        self.lines = 0
        self.position: Position | None = None
        """Where the block started, if its result depends on that."""
        self.renumbered: Position | None = None
        """Where the next block starts, if a `#line` decided that."""
        self.defined: list[tuple[int, str, Macro | None]] = []
        """Each `#define` and `#undef`, with the offset of its `#`."""
        self.changes: dict[str, Macro | None] = {}
        self.mentions: list[Mention] = []
        self.branches: list[BranchLine] = []
        self.notable = False
        """Whether any of the following is set."""
        self.problems: list[Problem] = []
        self.extensions: list[tuple[int, frozenset[str]]] = []
        self.pragmas: list[tuple[int, str, int, int]] = []
        self.version: tuple[Version | None, int, int] | None = None
        self.header: Header | None = None
        self.once = False
        self.open_world = False

    def holds(self, macros: dict[str, Macro], names: int, position: Position) -> bool:
        """`names` is a hash that stands for the names of the macros."""
        if self.position not in (None, position) or not self.used.items() <= macros.items():
            return False
        if names != self._absent_from and not macros.keys().isdisjoint(self.absent):
            return False
        self._absent_from = names
        return True


class Visit:
    """One reading of a file; a header may have several."""

    __slots__ = ("file", "included_at", "parent")

    def __init__(self, file: str, parent: "Visit | None" = None, included_at: Span | None = None) -> None:
        self.file = file
        self.parent = parent
        self.included_at = included_at


class Placed(NamedTuple):
    block: Block
    visit: Visit
    start: int
    """In the file."""
    offset: int
    """In the expanded text."""

    def span(self, start: int, end: int) -> Span:
        return Span(self.visit.file, self.start + start, self.start + end)


class Unfinished(Exception):
    """A comment or a macro's arguments go on past the end of the block, which must be taken longer."""


class TooMuch(Exception):
    """A limit was passed at this place in the block."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
