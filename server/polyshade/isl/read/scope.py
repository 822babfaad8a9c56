"""The names that one object declares and uses."""

from polyshade.isl.nodes import Name, Object, Piece, Role, Variable
from polyshade.isl.read.stream import Stream
from polyshade.isl.token import KEYWORDS, Token
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span
from polyshade.source.spelling import closest

_MOST_SUGGESTIONS = 20


class Scope:
    def __init__(self, stream: Stream, owner: Object) -> None:
        self.stream = stream
        self.owner = owner
        self.names: dict[str, Variable] = {}
        self.piece: Piece | None = None
        self.open = False
        """A hole or a mistake may have declared anything."""
        self.excused: set[str] = set()
        """Unknown names that need no further report."""
        self.excused_uses = 0

    def declare(self, token: Token, role: Role, implicit: bool = False) -> Variable:
        variable = Variable(token.text, role, self.stream.span(token), implicit)
        self.names[token.text] = variable
        self.stream.reading.document.variables.append(variable)
        if role == "parameter":
            self.owner.parameters.append(variable)
        elif self.piece:
            self.piece.variables.append(variable)
        return variable

    def forget(self, variables: list[Variable]) -> None:
        for variable in variables:
            self.names.pop(variable.name, None)

    def visible(self) -> list[Variable]:
        return list(self.names.values())

    def use(self, token: Token) -> Name:
        span = self.stream.span(token)
        variable = self.names.get(token.text)
        if variable is None and self.stream.reading.document.options.implicit_parameters:
            variable = self.declare(token, "parameter", implicit=True)
        if variable:
            variable.uses.append(span)
        elif self.open or token.text in self.excused:
            self.stream.reading.mistakes += 1
            self.excused_uses += 1
        else:
            self._report_unknown(token)
        return Name(span, token.text, variable)

    def skipped(self, tokens: list[Token]) -> None:
        """Text that could not be read still uses the names that are known, and may declare the others."""
        for token in tokens:
            if token.type != "ident":
                continue
            variable, span = self.names.get(token.text), self.stream.span(token)
            if variable is None:
                self.excused.add(token.text)
            elif span.start > (variable.uses[-1] if variable.uses else variable.span).start:
                variable.uses.append(span)

    def _report_unknown(self, token: Token) -> None:
        stream, name = self.stream, token.text
        self.excused.add(name)
        # Where a name follows a number, a misspelt `and` reads as a product.
        keywords = [word for word in KEYWORDS if len(name) > (2 if word == "nan" else 1)]
        suggestion = similar(name, [*self.names, *keywords]) if len(self.excused) <= _MOST_SUGGESTIONS else None
        parameters = ", ".join([*(parameter.name for parameter in self.owner.parameters[-8:]), name])
        fixes = [self._declaration(name)]
        if suggestion:
            message = f"unknown name '{name}'; did you mean '{suggestion}'?"
            fixes.insert(0, stream.replacement(token, suggestion))
        else:
            shown = parameters if len(self.owner.parameters) <= 8 else f"..., {name}"
            message = f"unknown name '{name}'; declare it as a parameter: [{shown}] -> ..."
        stream.report("unknown-name", message, stream.span(token), tuple(fixes))
        stream.hush()

    def _declaration(self, name: str) -> Fix:
        written = self.owner.parameter_tuple
        if written is None:
            offset, text = self.owner.span.start, f"[{name}] -> "
        elif written.elements:
            offset, text = written.elements[-1].span.end, f", {name}"
        else:
            offset, text = written.span.end - 1, name
        return Fix(f"Declare '{name}' as a parameter", (Edit(Span(self.stream.file, offset, offset), text),))


def similar(word: str, candidates: list[str]) -> str | None:
    """`closest`, and also for words so short that a doubled letter, or two swapped ones, look like a large change."""
    if len(word) == 2 and word[0] == word[1] and word[0] in candidates:
        return word[0]
    swapped = (other for other in candidates if other != word and len(word) > 2 and sorted(other) == sorted(word))
    return closest(word, candidates) or next(swapped, None)
