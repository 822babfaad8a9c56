"""What editor features answer. Every position is a `Span`, so embedded regions can move them all in one way."""

from typing import Literal

from polyshade.source.records import NamedTuple
from polyshade.source.span import Span

Kind = Literal[
    "function", "variable", "parameter", "constant", "struct", "block", "field", "type", "macro", "keyword",
    "operator", "loop", "object", "statement", "node", "key", "extension", "file", "folder",
]  # fmt: skip


class Hover(NamedTuple):
    span: Span
    markdown: str


class LoopSummary(NamedTuple):
    type: Literal["for", "while", "do-while"]
    trips: int | None
    total: int | None
    unroll: bool
    domain: str | None


class OutlineItem(NamedTuple):
    name: str
    kind: Kind
    detail: str
    span: Span
    name_span: Span
    children: tuple["OutlineItem", ...] = ()
    loop: LoopSummary | None = None


class Occurrence(NamedTuple):
    span: Span
    role: Literal["declaration", "read", "write"]


class Completion(NamedTuple):
    label: str
    kind: Kind
    span: Span
    """The text that it replaces."""
    detail: str = ""
    markdown: str = ""
    rank: int = 0
    """Lower ranks are listed first."""


class Completions(NamedTuple):
    items: tuple[Completion, ...] = ()
    incomplete: bool = False
    """The list was cut, so the editor must ask again as the word grows."""


class Signature(NamedTuple):
    label: str
    parameters: tuple[tuple[int, int], ...]
    """Where each parameter stands in `label`."""
    markdown: str = ""


class SignatureHelp(NamedTuple):
    signatures: tuple[Signature, ...]
    active_signature: int
    active_parameter: int


class Link(NamedTuple):
    span: Span
    file: str


class Fold(NamedTuple):
    span: Span
    kind: Literal["comment", "imports", "region"] | None = None


class InlayHint(NamedTuple):
    span: Span
    """The hint is shown at its start."""
    label: str
    kind: Literal["parameter", "loop", "value"]


class Lens(NamedTuple):
    span: Span
    title: str
    detail: str = ""
    """Plain text, shown on a click."""


TokenType = Literal[
    "variable", "parameter", "property", "function", "struct", "type", "macro", "keyword", "number", "operator",
    "comment",
]  # fmt: skip
TokenModifier = Literal["declaration", "readonly", "defaultLibrary", "modification", "inactive"]


class SemanticToken(NamedTuple):
    """May run over several lines."""

    span: Span
    type: TokenType
    modifiers: tuple[TokenModifier, ...] = ()


class Calls(NamedTuple):
    """A caller or callee, and the calls themselves."""

    function: OutlineItem
    sites: tuple[Span, ...]


class FormatOptions(NamedTuple):
    indent: str = "    "
    brace_style: Literal["keep", "same-line", "next-line"] = "keep"


class Refused(Exception):
    """The request cannot be carried out; the message tells the user why."""
