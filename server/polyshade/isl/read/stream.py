"""A cursor over tokens, and the reporting of mistakes."""

from collections.abc import Container, Hashable, Sequence

from polyshade.isl.document import Document
from polyshade.isl.gaps import Gap
from polyshade.isl.lexing import Lexer
from polyshade.isl.nodes import Node, Object
from polyshade.isl.read.holes import first_doubt
from polyshade.isl.read.rows import Row
from polyshade.isl.read.slips import explain
from polyshade.isl.token import Token
from polyshade.source.diagnostic import Diagnostic, Fix, Related
from polyshade.source.span import Edit, Span

OPENERS = {"(": ")", "[": "]", "{": "}"}
CLOSERS = frozenset(OPENERS.values())


class Mistake(Exception):
    """Leaves what is being read, once the mistake has been reported."""


class Reading:
    """What the streams of one document share."""

    def __init__(self, document: Document, lexer: Lexer, gaps: Sequence[Gap]) -> None:
        self.document = document
        self.lexer = lexer
        self.gap_before = {gap.end: gap for gap in gaps}
        self.rows: list[Row] = []
        self.mistakes = 0
        """Those that were not reported count too."""
        self.lost = False
        """A hole held something other than we guessed, so nothing after it is certain."""
        self.first_doubt = first_doubt(document.text, document.options.holes) if document.options.holes else None
        self.quoted: dict[Token, list[Token]] = {}
        """The tokens that replace each string that holds an object."""


class Stream:
    def __init__(self, reading: Reading, tokens: list[Token], end: int, container: str = "text") -> None:
        self.reading = reading
        self.file = reading.document.file
        self.container = container
        self.tokens = [*tokens, Token("end", "", end, end)]
        self.position = 0
        self.next = self.tokens[0]
        self._reported_at = -1
        self._first_hole = next((index for index, token in enumerate(tokens) if token.type == "hole"), None)

    @property
    def previous(self) -> Token:
        return self.tokens[max(self.position - 1, 0)]

    def peek(self, ahead: int) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def seek(self, position: int) -> None:
        self.position = min(position, len(self.tokens) - 1)
        self.next = self.tokens[self.position]

    def take(self) -> Token:
        token = self.next
        if token.type != "end":
            self.position += 1
            self.next = self.tokens[self.position]
        return token

    def accept(self, type: str) -> Token | None:
        return self.take() if self.next.type == type else None

    def expect(self, type: str, where: str) -> Token:
        if self.next.type != type:
            raise self.expected(f"'{type}' {where}")
        return self.take()

    def close(self, opener: Token, alternatives: str = "", code: str = "syntax-error") -> None:
        closer = OPENERS[opener.type]
        if not self.accept(closer):
            related = (Related(self.span(opener), f"the '{opener.text}' is here"),)
            raise self.expected(f"{alternatives}'{closer}' to close the '{opener.text}'", code, related)

    def after_group(self, ahead: int) -> int:
        """How far ahead the token is that follows the bracket at `ahead` and its content."""
        depth = 0
        while (type := self.peek(ahead).type) != "end":
            depth += (type in OPENERS) - (type in CLOSERS)
            ahead += 1
            if depth <= 0:
                break
        return ahead

    def skip_to(self, types: Container[str]) -> None:
        while self.next.type != "end" and self.next.type not in types:
            self.take()

    def row(self, *setting: Hashable, owner: Object | None = None) -> Row:
        self.reading.rows.append(Row((self.reading.document.kind == "iscc", self.container, *setting), owner))
        return self.reading.rows[-1]

    def span(self, token: Token) -> Span:
        return Span(self.file, token.start, token.end)

    def since(self, first: Token | Node) -> Span:
        """From the start of `first` to the last token taken."""
        start = first.start if isinstance(first, Token) else first.span.start
        return Span(self.file, start, max(start, self.previous.end))

    def replacement(self, token: Token, text: str, safe: bool = False) -> Fix:
        return Fix(f"Replace with '{text}'", (Edit(self.span(token), text),), safe)

    def report(
        self, code: str, message: str, span: Span, fixes: tuple[Fix, ...] = (), related: tuple[Related, ...] = ()
    ) -> None:
        """For a mistake that is one whatever the holes before it hold."""
        self.reading.mistakes += 1
        doubt = self.reading.first_doubt
        if not self.reading.lost and (doubt is None or span.end < doubt):
            self.reading.document.diagnostics.append(Diagnostic(code, "error", message, span, related, fixes))

    def fail(
        self, code: str, message: str, span: Span, fixes: tuple[Fix, ...] = (), related: tuple[Related, ...] = ()
    ) -> Mistake:
        """For a mistake of structure: a hole may explain it, and one place gets only one."""
        if self._first_hole is not None and self._first_hole <= self.position + 1:
            self.reading.lost = True
        if self._reported_at == self.position:
            self.reading.mistakes += 1
        else:
            self.report(code, message, span, fixes, related)
        self.hush()
        return Mistake()

    def hush(self) -> None:
        """Whatever fails at the next token follows from a mistake that has been reported."""
        self._reported_at = self.position

    def expected(self, what: str, code: str = "syntax-error", related: tuple[Related, ...] = ()) -> Mistake:
        token = self.next
        if token.type == "end":
            message = f"expected {what}, but the {self.container} {'ends' if self.position else 'is empty'}"
            return self.fail(code, message, self.span(self.previous), related=related)
        slip = explain(self.previous, token, self.peek(1))
        if slip is None:
            return self.fail(code, f"expected {what}, found {described(token)}", self.span(token), related=related)
        span = Span(self.file, slip.start, slip.end)
        title = f"Replace with '{slip.replacement}'"
        fixes = (Fix(title, (Edit(span, slip.replacement),), slip.safe),) if slip.replacement else ()
        return self.fail("syntax-error", slip.message, span, fixes)


def described(token: Token) -> str:
    if token.type == "string":
        return "a string"
    if token.type == "reserved":
        return f"'{token.text}', which iscc reserves"
    return f"'{shortened(token.text)}'"


def shortened(text: str, width: int = 40) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."
