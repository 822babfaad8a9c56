"""The table of requests about one document."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from lsprotocol import types

from polyshade.ide.features import Features
from polyshade.lsp.client import Client
from polyshade.lsp.places import Places
from polyshade.lsp.protocol import Json
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.workspace.engine import Analysis

Lane = Literal["loop", "indexed", "pointer", "document", "proofs"]
"""Where an answer is worked out.

Only the event `loop` may use the workspace; an answer that needs all includers runs there once they are `indexed`.
What may wait for isl or reads a whole document runs in a thread, with one lane for what is under the `pointer` and
one for what editors ask about the `document` after every edit. What needs `proofs` waits for a pause in typing.
"""


Options = Json | Callable[[Client], Json | None] | None
"""What is announced with a provider; LSP allows some of it only towards a client that knows it."""


class Question(NamedTuple):
    analysis: Analysis
    features: Features
    places: Places
    client: Client
    findings: list[Diagnostic]

    @property
    def file(self) -> str:
        return self.analysis.file

    def offset(self, position: types.Position) -> int:
        return self.places.offset(self.file, position)

    def stretch(self, range: types.Range | None = None) -> tuple[int, int]:
        if range is None:
            return 0, len(self.places.lines(self.file).text)
        return self.offset(range.start), self.offset(range.end)


class Answer(NamedTuple):
    method: str
    give: Callable[[Question, Any], object]
    provider: str | None
    """The server capability that announces it, if no other row's does."""
    options: Options
    lane: Lane
    own_only: str
    """Set where an answer for a Python or C++ file would displace its own server's: the client capability's name."""

    def options_for(self, client: Client) -> Json | None:
        return self.options(client) if callable(self.options) else self.options


ANSWERS: list[Answer] = []

_Give = TypeVar("_Give", bound=Callable[[Question, Any], object])


def answers(
    method: str, provider: str | None = None, options: Options = None, *, lane: Lane = "loop", own_only: str = ""
) -> Callable[[_Give], _Give]:
    def add(give: _Give) -> _Give:
        ANSWERS.append(Answer(method, give, provider, options, lane, own_only))
        return give

    return add
