"""For which choices an `#if` expression holds, where each macro may mean several things."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.arithmetic import Evaluator
from polyshade.glsl.preprocess.blocks import TooMuch
from polyshade.glsl.preprocess.macros import Malformed
from polyshade.glsl.preprocess.tokens import tokenize
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.branches.logic import FALSE, TRUE, Formula, Logic, TooComplex

Words = tuple[str, ...]

_MOST_STEPS = 60_000
_DEEPEST = 100


class Meaning(NamedTuple):
    body: Words
    parameters: Words | None = None


Meanings = dict[Meaning | None, Formula]
"""When a macro has which meaning; `None` is for undefined."""


@lru_cache(maxsize=16384)
def words_of(text: str) -> Words:
    return tuple(token[0] for token in tokenize(text, 0, len(text)))


@lru_cache(maxsize=16384)
def definition(rest: str) -> tuple[str, Meaning]:
    """From what follows `#define`."""
    name, *body = words_of(rest) or ("",)
    if rest.startswith(f"{name}(") and ")" in body:
        end = body.index(")")
        return name, Meaning(tuple(body[end + 1 :]), tuple(body[1:end:2]))
    return name, Meaning(tuple(body))


def parts(words: Words, separator: str) -> Iterator[Words]:
    """Between the separators outside parentheses."""
    depth = start = 0
    for index, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if word == separator and not depth:
            yield words[start:index]
            start = index + 1
    yield words[start:]


class Expressions:
    """One that is malformed never holds."""

    def __init__(self, logic: Logic, meanings: Callable[[str], Meanings]) -> None:
        self._logic = logic
        self._meanings = meanings
        self._steps = 0

    def defined(self, name: str) -> Formula:
        return self._logic.without(TRUE, self._meanings(name).get(None, FALSE))

    def truth(self, words: Words, depth: int = 0) -> Formula:
        logic = self._logic
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooComplex
        if depth > _DEEPEST:
            return FALSE
        for sign, join, result in (("||", logic.either, FALSE), ("&&", logic.both, TRUE)):
            if sign in words and len(operands := list(parts(words, sign))) > 1:
                for operand in operands:
                    result = join(result, self.truth(operand, depth + 1))
                return result
        if words[:1] == ("(",) and _group_end(words, 0) == len(words):
            return self.truth(words[1:-1], depth + 1)
        if words[:1] == ("!",) and _group_end(words, 1 + (words[1:2] == ("defined",))) == len(words):
            return logic.without(TRUE, self.truth(words[1:], depth + 1))
        index = next((index for index, word in enumerate(words) if is_name(word)), None)
        if index is None:
            return TRUE if _holds(words) else FALSE
        result = FALSE
        for replaced, when in self._replacements(words, index):
            if when != FALSE:
                result = logic.either(result, logic.both(when, self.truth(replaced, depth + 1)))
        return result

    def _replacements(self, words: Words, index: int) -> Iterator[tuple[Words, Formula]]:
        """Of the name at an index, by each thing that it may mean."""
        name, before, after = words[index], words[:index], words[index + 1 :]
        if name == "defined":
            end = _group_end(after, 0)
            when = self.defined("".join(after[:end]).strip("()"))
            yield (*before, "1", *after[end:]), when
            yield (*before, "0", *after[end:]), self._logic.without(TRUE, when)
            return
        for meaning, when in self._meanings(name).items():
            body, rest = ("0",) if meaning is None else meaning.body, after
            if meaning and meaning.parameters is not None:
                end = _group_end(after, 0) if after[:1] == ("(",) else 0
                arguments = dict(zip(meaning.parameters, parts(after[1 : end - 1], ","), strict=False))
                body, rest = tuple(word for one in body for word in arguments.get(one, (one,))), after[end:]
                body = words_of(" ".join(body).replace(" ## ", ""))
            yield (*before, *["0" if word == name else word for word in body], *rest), when


def _group_end(words: Words, start: int) -> int:
    """After the word at `start`, or after the parentheses that open there."""
    depth = 0
    for index in range(start, len(words)):
        depth += (words[index] == "(") - (words[index] == ")")
        if depth <= 0:
            return index + 1
    return len(words) + 1


@lru_cache(maxsize=4096)
def _holds(words: Words) -> bool:
    evaluator = Evaluator([(word, True, 0, None) for word in words], lambda _: False)
    try:
        return evaluator.expression() != 0 and evaluator.next is None
    except (Malformed, TooMuch):
        return False
