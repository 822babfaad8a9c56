"""One analysed isl text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Literal

from polyshade.isl.gaps import Gap
from polyshade.isl.nodes import Group, Node, Object, Piece, Variable
from polyshade.isl.token import Deferred, Token
from polyshade.source.cache import new_memo
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.syntax.parsing import Parsed

DocumentKind = Literal[
    "empty", "object", "objects", "codegen_input", "pip", "schedule", "schedule_constraints", "access_info",
    "flow_result", "fixed_box", "ast", "ast_expression", "iscc",
]  # fmt: skip


class IslOptions(NamedTuple):
    reader: str | None = None
    """The islpy class that reads the text, such as `Set` or `UnionMap`."""
    implicit_parameters: bool = False
    """Unknown names are parameters, as in loopy."""
    holes: tuple[tuple[int, int], ...] = ()
    """Ranges of the text that stand for unknown, interpolated text."""


class Beside(NamedTuple):
    """The file that holds the dependences of a text: a `.sc` for a `.st`, or the original for a string of a JSCoP."""

    file: str
    text: str
    host: str | None = None
    """The JSCoP that the string is part of."""


class Reusable(NamedTuple):
    """What the next version of a text need not read, if the same rules are run on it."""

    gaps: list[Gap]
    codes: frozenset[str]


class Document:
    """
    `roots` are, by kind: `Object`s (a codegen input has three; a PIP file has two, then `Constant` words), one
    `Record` (an AST block is `Items`), or a script's statements.
    """

    __slots__ = (
        "beside",
        "comments",
        "diagnostics",
        "file",
        "kind",
        "memo",
        "options",
        "parsed",
        "reusable",
        "roots",
        "text",
        "tokens",
        "trailing",
        "variables",
    )

    def __init__(self, file: str, text: str, options: IslOptions) -> None:
        self.file = file
        self.text = text
        self.options = options
        self.beside: Beside | None = None
        self.kind: DocumentKind = "empty"
        self.roots: list[Node] = []
        self.tokens: list[Token] = []
        """In order. A quoted object is there as a `"` token, its own tokens and another `"`."""
        self.comments: list[Span] = []
        self.variables: list[Variable] = []
        self.diagnostics: list[Diagnostic] = []
        self.trailing: Span | None = None
        """Text after the outermost YAML mapping, which isl drops."""
        self.parsed: Parsed | None = None
        self.reusable: Reusable | None = None
        self.memo = new_memo()

    def walk(self) -> Iterator[Node]:
        for root in self.roots:
            yield from root.walk()

    def objects(self) -> Iterator[Object]:
        """All of them, members of other objects included."""
        return (node for node in self.walk() if isinstance(node, Object))

    def path(self, offset: int) -> list[Node]:
        """The nodes around a cursor, outermost first."""
        path: list[Node] = []
        level = self.roots
        while touching := [node for node in level if node.span.start <= offset <= node.span.end]:
            path.append(touching[-1])
            level = list(touching[-1].children())
        return path

    def tokens_in(self, span: Span) -> list[Token]:
        first = bisect_left(self.tokens, span.start, key=_start)
        return self.tokens[first : bisect_left(self.tokens, span.end, key=_start)]

    def token_at(self, offset: int) -> Token | None:
        """The token under a cursor; between two, a word wins over punctuation."""
        after = bisect_right(self.tokens, offset, key=_start)
        touching = [token for token in self.tokens[max(after - 2, 0) : after] if offset <= token.end]
        words = [token for token in touching if token.is_keyword or token.type in ("ident", "value")]
        return (words or touching)[-1] if touching else None

    def clean(self, span: Span) -> str:
        """The text of a span on one line, without comments and continuations."""
        return joined(self.tokens_in(span))

    def piece_text(self, owner: Object, piece: Piece, formula: str | None = None) -> str:
        """One piece as an object of its own; `formula`, if given, stands in for its constraints."""
        if formula is None:
            body = self.clean(piece.span)
        else:
            end = piece.formula.span.start if piece.formula else piece.span.end
            head = self.clean(Span(self.file, piece.span.start, end))
            body = f"{head.rstrip(':| ')} : {formula}"
        return f"{self.parameter_prefix(owner)}{{ {body} }}"

    def parameter_prefix(self, owner: Object) -> str:
        """`[n, m] -> `, or nothing."""
        written = owner.parameter_tuple.elements if owner.parameter_tuple else ()
        named = [element.variable for element in written]
        entries = [self.clean(element.span) for element in written]
        entries += [parameter.name for parameter in owner.parameters if parameter not in named]
        return f"[{', '.join(entries)}] -> " if entries else ""

    def group_token(self, group: Group) -> Token | None:
        """The one `map` or `aff` token that isl makes of parentheses; None if they hold a mistake or a polynomial."""
        tokens = self.tokens_in(group.span)
        broken = any(group.span.start <= found.span.start < group.span.end for found in self.diagnostics)
        if group.scope is None or broken or any(token.type == "hole" for token in tokens):
            return None
        text = joined(tokens)
        token = Token("map" if group.is_formula else "aff", text, group.span.start, group.span.end)
        token.line, token.col, token.on_new_line = tokens[0].line, tokens[0].col, tokens[0].on_new_line
        token.deferred = _deferred(group, text)
        return token


def _deferred(group: Group, text: str) -> Deferred:
    def names(*roles: str) -> str:
        return ", ".join(variable.name for variable in group.scope or () if variable.role in roles)

    prefix = f"[{names('parameter')}] -> " if names("parameter") else ""
    dimensions = names("set", "input", "output", "existential")
    if not group.is_formula:
        domain = f"[{dimensions}] -> " if dimensions else ""
        return Deferred("PwAff", f"{prefix}{{ {domain}[{text}] }}")
    if names("output"):
        return Deferred("Map", f"{prefix}{{ [{names('input')}] -> [{names('output', 'existential')}] : {text} }}")
    space = f"[{dimensions}] " if dimensions else ""
    return Deferred("Set", f"{prefix}{{ {space}: {text} }}")


def _start(token: Token) -> int:
    return token.start


def joined(tokens: list[Token]) -> str:
    """Tokens on one line, with a space wherever the text has a gap."""
    parts = []
    end = tokens[0].start if tokens else 0
    for token in tokens:
        parts.append(token.text if token.start == end else " " + token.text)
        end = token.end
    return "".join(parts)
