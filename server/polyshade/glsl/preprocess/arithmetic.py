"""The integer expressions of `#if` and `#line`, after macro expansion."""

import re
from collections.abc import Callable

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.blocks import TooMuch
from polyshade.glsl.preprocess.macros import Malformed
from polyshade.glsl.preprocess.tokens import Token
from polyshade.glsl.scalars import COMPARISONS, folding, wrapped
from polyshade.source import limits

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_UNARY = ("+", "-", "~", "!")


def _binary(sign: str, left: int, right: int) -> int | None:
    # These are undefined in C++, and the results are glslang's.
    if (sign, left, right) == ("/", -(2**31), -1):
        return 0
    if sign in ("<<", ">>") and not 0 <= right < 32:
        return -1 if sign == ">>" and left < 0 else 0
    if sign in ("&&", "||"):
        left, right = bool(left), bool(right)
    is_test = sign in ("&&", "||") or sign in COMPARISONS
    value = folding(sign, "bool" if is_test else "int")(left, right)
    return None if value is None else int(value)


def _unary(sign: str, operand: int) -> int:
    return int(not operand) if sign == "!" else wrapped({"+": operand, "-": -operand, "~": ~operand}[sign], "int")


class Evaluator:
    def __init__(self, tokens: list[Token], is_defined: Callable[[Token], bool]) -> None:
        self._pending = tokens[::-1]
        self._is_defined = is_defined
        self._depth = 0
        self.undefined: list[Token] = []
        """The names that were evaluated, as 0."""

    @property
    def next(self) -> "Token | None":
        return self._pending[-1] if self._pending else None

    def expression(self, level: int = 1, live: bool = True) -> int:
        """Reads one expression. It is not `live` where `&&` or `||` has no need of its value."""
        left = self._operand(live)
        while (token := self.next) and _PRECEDENCE.get(token[0], 0) >= level:
            sign = self._pending.pop()[0]
            decided = (sign == "&&" and not left) or (sign == "||" and bool(left))
            value = _binary(sign, left, self.expression(_PRECEDENCE[sign] + 1, live and not decided))
            if value is None and live:
                raise Malformed("this divides by zero", token)
            left = value or 0
        return left

    def _operand(self, live: bool) -> int:
        if not self._pending:
            raise Malformed("expected an integer expression before the end of the line")
        token = self._pending.pop()
        text = token[0]
        if text == "defined":
            return self._defined(token)
        if is_name(text):
            if live:
                self.undefined.append(token)
            return 0
        if text != "(" and text not in _UNARY:
            return _integer(token)
        self._depth += 1
        if self._depth > limits.NESTING:
            raise TooMuch(f"this expression is nested more than {limits.NESTING} deep, which is the limit")
        value = self.expression(live=live) if text == "(" else _unary(text, self._operand(live))
        if text == "(" and not self._take(")"):
            raise Malformed("expected ')' to close the '(' in this expression", self.next)
        self._depth -= 1
        return value

    def _defined(self, keyword: Token) -> int:
        parenthesized = self._take("(")
        name = self.next
        if name is None or not is_name(name[0]):
            raise Malformed("expected a macro name after 'defined'", name or keyword)
        self._pending.pop()
        if parenthesized and not self._take(")"):
            raise Malformed(f"expected ')' after 'defined({name[0]}'", self.next)
        return int(self._is_defined(name))

    def _take(self, text: str) -> bool:
        found = bool(self._pending) and self._pending[-1][0] == text
        if found:
            self._pending.pop()
        return found


def _integer(token: Token) -> int:
    text = token[0]
    match = re.fullmatch(r"(?:0[xX]([0-9a-fA-F]+)|(0[0-7]*)|([1-9][0-9]*))[uU]?", text)
    if match is None:
        if text.lstrip(".")[:1].isdigit():
            raise Malformed(f"the preprocessor computes only with integers, and '{text[:40]}' is not one", token)
        raise Malformed(f"expected an integer or a macro name, not '{text[:40]}'", token)
    digits, base = (match[1], 16) if match[1] else (match[2], 8) if match[2] else (match[3], 10)
    value = int(digits.lstrip("0")[:16] or "0", base)
    if value >= 2**32:
        raise Malformed("this integer does not fit in 32 bits", token)
    return wrapped(value, "int")
