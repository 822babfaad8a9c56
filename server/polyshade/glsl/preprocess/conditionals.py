"""`#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`."""

import re
from collections.abc import Sequence

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.arithmetic import Evaluator
from polyshade.glsl.preprocess.blocks import BranchLine, Conditional, TooMuch
from polyshade.glsl.preprocess.macros import Malformed
from polyshade.glsl.preprocess.reading import Directive, Reading
from polyshade.glsl.preprocess.tokens import PREDEFINED, Macro, Token
from polyshade.source import limits

OPENERS = ("if", "ifdef", "ifndef")
WORDS = (*OPENERS, "elif", "else", "endif")
_BARE_DEFINE = re.compile(r"\s{0,200}+#\s*+define\s++(\w++)[ \t\r]*+\n")


def conditional(reading: Reading, directive: Directive) -> None:
    word = directive.word
    stack = reading.state.conditionals
    if word in OPENERS:
        if len(stack) >= limits.NESTING:
            raise TooMuch(f"'#if' is nested more than {limits.NESTING} deep, which is the limit")
        stack = (*stack, _decide(reading, directive) if reading.active else Conditional(False, True))
    elif not stack:
        reading.report("unbalanced-conditional", f"this '#{word}' has no '#if' before it", directive.extent(None))
        return
    else:
        if word != "elif" and (len(stack) == 1 or stack[-2].active):
            reading.refuse_extra(directive, next(iter(directive.tokens), None))
        stack = stack[:-1] if word == "endif" else (*stack[:-1], _next_branch(reading, directive, stack[-1]))
    reading.state = reading.state._replace(conditionals=stack)
    tokens = () if word in ("else", "endif") else tuple(directive.tokens[: 1 if "def" in word else None])
    macros = _dependencies(tokens, reading.macros)
    reading.asked.update(macros)
    reading.block.branches.append(BranchLine(directive.start, directive.end, word, reading.active, tokens, macros))


def _dependencies(tokens: Sequence[Token], macros: dict[str, Macro]) -> dict[str, Macro | None]:
    """The names in a condition, and those in the macros that it uses."""
    found: dict[str, Macro | None] = {}
    names = [token[0] for token in tokens]
    for name in names:
        if name not in found and name != "defined" and is_name(name):
            found[name] = macro = macros.get(name)
            if macro:
                names += [token[0] for token in macro.body if token[0] not in (macro.parameters or ())]
    return found


def _next_branch(reading: Reading, directive: Directive, last: Conditional) -> Conditional:
    if last.in_else:
        message = f"'#{directive.word}' cannot follow '#else'; is an '#endif' missing?"
        reading.report("unbalanced-conditional", message, directive.extent(None))
        return last._replace(active=False)
    if directive.word == "else":
        return Conditional(not last.settled, True, True, last.guessed)
    if last.settled:
        return last._replace(active=False)
    decided = _decide(reading, directive)
    return decided._replace(guessed=decided.guessed or last.guessed)


def _decide(reading: Reading, directive: Directive) -> Conditional:
    test = _Test(reading, directive)
    try:
        holds = test.evaluate() if directive.word in ("if", "elif") else test.look_up()
    except Malformed as fault:
        # `#if HAS(x)` or `#if 8 / N` is in order once unseen text has defined the macro.
        if not test.lacks_macro:
            reading.report("invalid-directive", fault.message, directive.extent(fault.token))
        holds = False
    return Conditional(holds, holds, False, test.guessed or test.lacks_macro)


class _Test:
    def __init__(self, reading: Reading, directive: Directive) -> None:
        self._reading = reading
        self._directive = directive
        self.guessed = False
        self.lacks_macro = False

    def look_up(self) -> bool:
        word, _, end, tokens = self._directive
        if not tokens or not is_name(tokens[0][0]):
            raise Malformed(f"expected a macro name after '#{word}'", tokens[0] if tokens else None)
        self._reading.refuse_extra(self._directive, tokens[1] if len(tokens) > 1 else None)
        holds = self._is_defined(tokens[0]) == (word == "ifdef")
        if word == "ifndef" and (guard := _BARE_DEFINE.match(self._reading.text, end)) and guard[1] == tokens[0][0]:
            self.guessed = False  # an include guard
        return holds

    def evaluate(self) -> bool:
        reading, directive = self._reading, self._directive
        context = reading.context
        tokens = reading.expand_directive(directive)
        if tokens is None:
            return False
        made = next((token for token in tokens if token[0] == "defined" and token[3]), None)
        if made and context.es:
            message = "in GLSL ES, 'defined' cannot come from a macro; write it in the condition itself"
            reading.report("invalid-directive", message, directive.extent(made))
        self.guessed = context.version is None and any(token[3] and token[3][0].serial < 0 for token in tokens)
        evaluator = Evaluator(tokens, self._is_defined)
        try:
            value = evaluator.expression()
        finally:
            self.lacks_macro = context.incomplete and bool(evaluator.undefined)
        if context.es and evaluator.undefined and not self.lacks_macro:
            name = evaluator.undefined[0]
            message = f"'{name[0]}' is not defined, and GLSL ES does not take it as 0; test 'defined({name[0]})' first"
            reading.report("undefined-macro", message, directive.extent(name))
        elif not self.lacks_macro:
            reading.refuse_extra(directive, evaluator.next)
        return value != 0

    def _is_defined(self, name: Token) -> bool:
        macro = self._reading.mention(self._directive, name)
        if self._reading.context.incomplete and (macro is None or macro.serial == PREDEFINED):
            self.guessed = True
        return macro is not None
