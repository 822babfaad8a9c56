"""Macro replacement and rescanning, as in C++."""

from collections.abc import Callable
from operator import itemgetter

from polyshade.glsl.preprocess.blocks import Problem, TooMuch
from polyshade.glsl.preprocess.context import Context
from polyshade.glsl.preprocess.growth import least_cost
from polyshade.glsl.preprocess.tokens import MADE, PREDEFINED, TOKEN, Call, Macro, Token, spelled, written_extent
from polyshade.source import limits
from polyshade.source.wording import counted

TOO_MANY_TOKENS = f"macros make more than {limits.MACRO_TOKENS:,} tokens, which is the limit"
_TOO_DEEP = f"macro arguments are nested more than {limits.NESTING} deep, which is the limit"
_SUSPICIOUS_COST = 20_000
_TEXT = itemgetter(0)

Pending = list["Token | Macro"]
"""What is still to be scanned, last first. A macro marks the end of its own replacement."""
More = Callable[[int], list[Token]]
"""Gives the source's tokens up to the `)` that closes so many open parentheses; for 0, a `(...)` if one is next."""


class Painted(str):
    """A macro's name met inside its own replacement, which is never expanded again."""

    __slots__ = ()


class Expander:
    """Expands one use of a macro, or one directive. Problems have the offsets of its tokens."""

    __slots__ = (
        "_active",
        "_budget",
        "_context",
        "_depth",
        "_macros",
        "_place",
        "_replaced",
        "asked",
        "calls",
        "cost",
        "problems",
    )

    def __init__(
        self, macros: dict[str, Macro], context: Context, budget: int, place: Callable[[str, int], int]
    ) -> None:
        """`place` gives the value of `__LINE__` or `__FILE__` at an offset."""
        self._macros = macros
        self._context = context
        self._budget = budget
        self._place = place
        self._active: set[str] = set()
        self._replaced: set[str] = set()
        self._depth = 0
        self.cost = 0
        self.asked: set[str] = set()
        """The tokens that macros brought; each may be looked up as a macro."""
        self.calls: list[Call] = []
        self.problems: list[Problem] = []

    def expand(self, tokens: list[Token], more: More | None = None, condition: bool = False) -> list[Token]:
        """In a `condition`, the operand of `defined` is left as it is."""
        macros, active = self._macros, self._active
        pending: Pending = [*reversed(tokens)]
        output: list[Token] = []
        while pending:
            token = pending.pop()
            if isinstance(token, Macro):
                active.discard(token.name)
                continue
            name = token[0]
            if name not in macros or type(name) is Painted or (condition and _awaits_operand(output)):
                output.append(token)
            elif name in active:
                output.append((Painted(name), *token[1:]))
            elif (made := self._replace(macros[name], token, pending, more)) is None:
                output.append(token)
            elif macros.keys().isdisjoint(map(_TEXT, made)):
                output += made
            else:
                active.add(name)
                pending.append(macros[name])
                pending += reversed(made)
        return output

    def _replace(self, macro: Macro, name: Token, pending: Pending, more: More | None) -> list[Token] | None:
        """`None` if the name of a macro with parameters is not called."""
        last = name
        arguments: list[list[Token]] = []
        if macro.parameters is not None:
            if not self._opens_call(pending, more):
                return None
            arguments, last = self._arguments(macro, name, pending, more)
        call = (macro, name, last)
        if name[3] is None:
            self.calls.append(call)
        if macro.name not in self._replaced:
            self._replaced.add(macro.name)
            self.asked.update([token[0] for token in macro.body])
        if macro.pastes:
            tokens = self._pasted(call, arguments)
        elif arguments:
            tokens = self._substituted(call, arguments)
        elif macro.serial == PREDEFINED and macro.name in ("__LINE__", "__FILE__"):
            tokens = [(str(self._place(macro.name, written_extent(name)[1])), True, MADE, call)]
        else:
            tokens = [(text, space, offset, call) for text, space, offset, _ in macro.body]
        self._charge(len(tokens) or 1)
        if tokens:
            text, _, offset, origin = tokens[0]
            tokens[0] = (text, name[1], offset, origin)
        return tokens

    def _charge(self, cost: int) -> None:
        before, self.cost = self.cost, self.cost + cost
        if self.cost > self._budget:
            raise TooMuch(TOO_MANY_TOKENS)
        if before < _SUSPICIOUS_COST <= self.cost and least_cost(self._active, self._macros) > self._budget:
            raise TooMuch(TOO_MANY_TOKENS)

    def _opens_call(self, pending: Pending, more: More | None) -> bool:
        while pending:
            token = pending[-1]
            if not isinstance(token, Macro):
                return token[0] == "("
            self._active.discard(token.name)
            pending.pop()
        if more:
            pending += reversed(more(0))
        return bool(pending)

    def _arguments(
        self, macro: Macro, name: Token, pending: Pending, more: More | None
    ) -> tuple[list[list[Token]], Token]:
        active = self._active
        argument: list[Token] = []
        arguments = [argument]
        last = name
        depth = 0
        while True:
            if not pending and more:
                pending += reversed(more(depth))
            if not pending:
                self._report(f"expected ')' to end the arguments of the macro '{macro.name}'", macro, name)
                break
            token = pending.pop()
            if isinstance(token, Macro):
                active.discard(token.name)
                continue
            last = token
            text = token[0]
            if text == "(":
                depth += 1
                if depth == 1:
                    continue
                if depth > limits.NESTING:
                    raise TooMuch(_TOO_DEEP)
            elif text == ")":
                depth -= 1
                if depth == 0:
                    break
            elif text == "," and depth == 1:
                argument = []
                arguments.append(argument)
                continue
            argument.append((Painted(text), *token[1:]) if text in active else token)
        wanted = len(macro.parameters or ())
        given = 0 if arguments == [[]] and wanted != 1 else len(arguments)
        if given != wanted:
            if depth == 0:
                self._report(f"the macro '{macro.name}' takes {counted(wanted, 'argument')}, not {given}", macro, name)
            arguments += [[] for _ in range(wanted - given)]
        return arguments[:wanted], last

    def _expanded_argument(self, tokens: list[Token]) -> list[Token]:
        macros = self._macros
        for token in tokens:
            if token[0] in macros:
                break
        else:
            return tokens
        self._depth += 1
        if self._depth > limits.NESTING:
            raise TooMuch(_TOO_DEEP)
        tokens = self.expand(tokens)
        self._depth -= 1
        return tokens

    def _substituted(self, call: Call, arguments: list[list[Token]]) -> list[Token]:
        macro = call[0]
        raw = dict(zip(macro.parameters or (), arguments, strict=True))
        expanded: dict[str, list[Token]] = {}
        tokens: list[Token] = []
        for text, space, offset, _ in macro.body:
            if text not in raw:
                tokens.append((text, space, offset, call))
                continue
            if text not in expanded:
                expanded[text] = self._expanded_argument(raw[text])
            self._append(tokens, expanded[text], space)
        if len(expanded) < len(raw):
            # glslang expands even the arguments that it drops, and reports what is wrong with them.
            for parameter, argument in raw.items():
                if parameter not in expanded:
                    self._expanded_argument(argument)
        return tokens

    def _append(self, tokens: list[Token], argument: list[Token], space: bool) -> None:
        if argument:
            text, _, offset, origin = argument[0]
            tokens.append((text, space, offset, origin))
            tokens += argument[1:]
            if len(tokens) > self._budget:
                raise TooMuch(TOO_MANY_TOKENS)

    def _pasted(self, call: Call, arguments: list[list[Token]]) -> list[Token]:
        macro, name, _ = call
        raw = dict(zip(macro.parameters or (), arguments, strict=True))
        words = ["", *(token[0] for token in macro.body), ""]
        # No specification has `#`, but glslang takes it wherever there is `##`, for debugPrintfEXT.
        quotes = not (self._context.es or self._context.before(130, 0))
        if not quotes and "##" in words and not macro.refused:
            self._report(f"'{macro.name}' uses '##', which {self._context.version} lacks", macro, name, "token-paste")
        if "##" in (words[1], words[-2]):
            self._report(f"'##' in '{macro.name}' needs a token on each side", macro, name, "token-paste")
        tokens: list[Token] = []
        has_left = False
        for index, (text, space, offset, _) in enumerate(macro.body):
            if text == "##" or (quotes and text == "#" and words[index + 2] in raw):
                continue
            if quotes and words[index] == "#" and text in raw:
                tokens.append((self._quoted(raw[text]), True, MADE, call))
                continue
            operand = raw.get(text, [(text, space, offset, call)])
            joins = words[index] == "##"
            if text in raw and not joins and words[index + 2] != "##":
                operand = self._expanded_argument(operand)
            if joins and has_left and operand:
                tokens[-1:] = self._paste(tokens[-1], operand[0], call)
                tokens += operand[1:]
            else:
                self._append(tokens, operand, space)
            has_left = bool(operand) or (joins and has_left)
        return tokens

    def _quoted(self, tokens: list[Token]) -> str:
        text = "".join(spelled(tokens)).replace("\\", "\\\\").replace('"', '\\"')
        self._charge(len(text) // 16)
        return f'"{text}"'

    def _paste(self, left: Token, right: Token, call: Call) -> list[Token]:
        text = left[0] + right[0]
        # Pasting can double a token's length at each step without adding to their number.
        self._charge(len(text) // 16)
        if TOKEN.fullmatch(text):
            self.asked.add(text)
            return [(text, left[1], MADE, call)]
        message = f"pasting '{left[0]}' and '{right[0]}' in '{call[0].name}' does not give one token; remove the '##'"
        self._report(message, call[0], call[1], "token-paste")
        return [left, right]

    def _report(self, message: str, macro: Macro, name: Token, code: str = "macro-arguments") -> None:
        if not self.problems:
            self.problems.append(Problem(code, message, *written_extent(name), macro=macro))


def _awaits_operand(output: list[Token]) -> bool:
    words = [token[0] for token in output[-2:]]
    return words[-1:] == ["defined"] or words == ["defined", "("]
