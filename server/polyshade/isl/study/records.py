"""What a study of a text finds."""

from collections.abc import Collection

from polyshade.isl.meaning.loops import tree_nodes
from polyshade.isl.meaning.schedules import Schedule
from polyshade.isl.nodes import Record
from polyshade.isl.script.outcomes import Problem
from polyshade.polyhedra import Answer
from polyshade.polyhedra.dependences import Dependences
from polyshade.polyhedra.legality import Judgement, judge
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Nest(NamedTuple):
    """A schedule whose dependences are known."""

    schedule: Schedule
    dependences: Dependences
    span: Span
    """The schedule, or the `codegen` statement that uses it."""
    sources: tuple[Span, ...]
    """Where the dependences come from; maybe another file."""
    tree: Record | None = None
    """If the text spells the schedule out as a tree."""
    statements: Collection[str] | None = None
    """If the text has only a part of the schedule, the statements in it."""

    def judgement(self) -> Answer[Judgement | None]:
        return judge.ask(self.schedule.text, self.schedule.is_tree, self.dependences)

    def nodes(self, kind: str) -> list[Record]:
        return [node for node in tree_nodes(self.tree) if node.kind == kind] if self.tree else []


class Mention(NamedTuple):
    """A statement in a dependence or an access. Spaces are written as `S[2]`."""

    span: Span
    space: str
    known: Collection[str]
    owner: str
    """What has the known statements: `the domain`."""


class Study(NamedTuple):
    nests: tuple[Nest, ...] = ()
    mentions: tuple[Mention, ...] = ()
    problems: tuple[Problem, ...] = ()
    """Of a script's statements."""
    unjudged: str = ""
    """Why the text's schedule has no nest, though there should be dependences."""
