"""The working state of one block while it is read, shared by the code that handles its lines."""

from polyshade.glsl.preprocess.blocks import Block, Mention, Position, Problem, State
from polyshade.glsl.preprocess.context import LONGEST_TOKEN, Context
from polyshade.glsl.preprocess.expander import Expander
from polyshade.glsl.preprocess.tokens import Call, Macro, Token, spelled, written_extent
from polyshade.source import limits
from polyshade.source.diagnostic import Severity
from polyshade.source.records import NamedTuple


class Directive(NamedTuple):
    word: str
    start: int
    """Of the `#`; the tokens' offsets count from here."""
    end: int
    tokens: list[Token]
    """Those after the word."""

    def extent(self, token: "Token | None") -> tuple[int, int]:
        """Where a token was written, or the whole directive."""
        if token is None:
            return self.start, self.end
        start, end = written_extent(token)
        return self.start + start, self.start + end


class Reading:
    def __init__(
        self, source: str, text: str, state: State, position: Position, macros: dict[str, Macro], context: Context
    ) -> None:
        self.source = source
        self.text = text
        """The source without comments and line continuations, at the same offsets."""
        self.context = context
        self.macros = macros
        self.block = Block(state)
        self.state = state
        self.output: list[str] = []
        self.offset = 0
        """The length of the output so far."""
        self.replaced: dict[str, Macro | None] = {}
        """What the block's `#define` and `#undef` lines overwrote."""
        self.asked: set[str] = set()
        """Every word that was looked up as a macro, and perhaps some more."""
        self.places_asked = 0
        self.has_unclosed_call = False
        self._start = position
        self._known = (0, position)

    @property
    def active(self) -> bool:
        return not self.state.conditionals or self.state.conditionals[-1].active

    @property
    def guessed(self) -> bool:
        return self.state.is_guessed

    def report(
        self,
        code: str,
        message: str,
        extent: tuple[int, int],
        severity: Severity = "error",
        macro: Macro | None = None,
        replacement: str | None = None,
    ) -> None:
        self.block.problems.append(Problem(code, message, *extent, severity, macro, replacement))

    def refuse_length(self, length: int, extent: tuple[int, int]) -> None:
        if length > LONGEST_TOKEN:
            message = f"this token has {length} characters; the most allowed is {LONGEST_TOKEN}"
            self.report("token-too-long", message, extent)
        else:
            # The same GLSL ES 1.00 text compiles in a WebGL 2 context.
            message = f"this token has {length} characters; a WebGL 1 context allows {self.context.longest_token}"
            self.report("token-too-long", message, extent, "warning")

    def refuse_extra(self, directive: Directive, token: "Token | None") -> None:
        if token is not None:
            message = f"unexpected '{token[0][:40]}': nothing more may follow this '#{directive.word}' on its line"
            self.report("invalid-directive", message, (directive.extent(token)[0], directive.end))

    def position_at(self, offset: int) -> Position:
        self.places_asked += 1
        self.block.position = self._start
        known, position = self._known
        lines = self.source.count("\n", known, offset) - self.source.count("\n", offset, known)
        self._known = (offset, Position(position.line + lines, position.source))
        return self._known[1]

    def renumber(self, offset: int, position: Position) -> None:
        self._known = (offset, position)
        self.block.renumbered = position

    def expander(self, base: int) -> Expander:
        def place(name: str, offset: int) -> int:
            return self.position_at(base + offset)[name == "__FILE__"]

        return Expander(self.macros, self.context, limits.MACRO_TOKENS - self.block.cost, place)

    def adopt_problems(self, expander: Expander, base: int) -> None:
        for problem in expander.problems:
            self.block.problems.append(problem._replace(start=base + problem.start, end=base + problem.end))

    def expand_directive(self, directive: Directive) -> list[Token] | None:
        """The directive's tokens with macros expanded, or `None` if that gave an error."""
        expander = self.expander(directive.start)
        tokens = expander.expand(directive.tokens, condition=True)
        self.block.cost += expander.cost
        self.asked.update(expander.asked, [token[0] for token in directive.tokens])
        self.adopt_problems(expander, directive.start)
        for call, text in zip(expander.calls, expansions_of(expander.calls, tokens), strict=True):
            self.block.mentions.append(Mention(*directive.extent(("", False, 0, call)), call[0], text))
        return None if expander.problems else tokens

    def mention(self, directive: Directive, name: Token) -> Macro | None:
        """The macro that a directive names without expanding it."""
        self.asked.add(name[0])
        macro = self.macros.get(name[0])
        if macro and name[3] is None:
            self.block.mentions.append(Mention(*directive.extent(name), macro, None))
        return macro


def expansions_of(calls: list[Call], tokens: list[Token]) -> list[str]:
    """What each of the written calls became among the tokens; the first copy, where an argument is used twice."""
    extents = [written_extent(token) for token in tokens] if calls else []
    texts = []
    for call in calls:
        start, end = written_extent(("", False, 0, call))
        inside = [start <= first and last <= end for first, last in extents] + [True, False]
        index = inside.index(True)
        texts.append("".join(spelled(tokens[index : inside.index(False, index)])))
    return texts
