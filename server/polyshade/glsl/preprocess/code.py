"""Passes the code between two directives to the output, expanding the macros in it."""

import re

from polyshade.glsl.lexing import STRING, WORD_CHARACTERS, only_words
from polyshade.glsl.preprocess.blocks import Expanded, Segment, TooMuch, Unfinished
from polyshade.glsl.preprocess.characters import blank_strays, drop_strays
from polyshade.glsl.preprocess.expander import TOO_MANY_TOKENS
from polyshade.glsl.preprocess.known_uses import KnownUses
from polyshade.glsl.preprocess.reading import Reading
from polyshade.glsl.preprocess.tokens import Token, spelled, tokenize, would_fuse
from polyshade.source import limits

_BRACKET = re.compile(rf"[(){{}}]|{STRING}")
_OPENING = re.compile(r"\s*+(\(|\Z)")
_NEAR = 1000
"""How far a `)` is looked for once one call has been found to have none; else each would scan the whole file."""


def pass_code(reading: Reading, start: int, end: int, open_ended: bool, known: KnownUses) -> None:
    """With `open_ended`, the code goes on in the next block."""
    text = blank_strays(reading, start, end)
    reading.has_unclosed_call = False
    if not text or text.isspace():
        _emit(reading, text, start, None)
        return
    if not reading.state.seen_code:
        reading.state = reading.state._replace(seen_code=True)
    bare = re.sub(STRING, lambda match: '"' * len(match[0]), text) if '"' in text else text
    spaced = f" {only_words(bare)} "
    words = set(spaced.split())
    reading.asked |= words
    _check_lengths(reading, words, spaced, start)
    done = 0
    for at, name in _occurrences(reading.macros.keys() & words, spaced):
        if at < done or (text[at - 1 : at] == "." and _ends_number(text, at - 1)):
            continue
        try:
            expanded = _Use(reading, text, start, at, open_ended).expand(name, known)
        except TooMuch as excess:
            raise TooMuch(excess.message, start + at, start + at + len(name)) from None
        if expanded is not None:
            _emit_run(reading, text[done:at], start + done, expanded.text)
            done = at + expanded.size
            _emit(reading, expanded.text, start + at, expanded)
            if would_fuse(expanded.tokens[-1][0] if expanded.tokens else "", text[done : done + 2]):
                reading.output.append(" ")
                reading.offset += 1
    _emit(reading, text[done:], start + done, None)


def _emit(reading: Reading, text: str, start: int, expanded: Expanded | None) -> None:
    if text or expanded:
        reading.block.segments.append(Segment(reading.offset, start, len(text), expanded))
        reading.output.append(text)
        reading.offset += len(text)


def _emit_run(reading: Reading, text: str, start: int, following: str) -> None:
    _emit(reading, text, start, None)
    last = text[-1:] or (reading.output[-1][-1:] if reading.output else "")
    if last.strip() and (not following or would_fuse(last, following)):
        reading.output.append(" ")
        reading.offset += 1


def _occurrences(names: set[str], spaced: str) -> list[tuple[int, str]]:
    if len(names) > 200:
        return [(match.start() - 1, match[0]) for match in re.finditer(r"\w+", spaced) if match[0] in names]
    found = []
    for name in names:
        word = f" {name} "
        at = spaced.find(word)
        while at >= 0:
            found.append((at, name))
            at = spaced.find(word, at + 1)
    found.sort()
    return found


def _ends_number(text: str, end: int) -> bool:
    start = end
    while start and text[start - 1] in WORD_CHARACTERS:
        start -= 1
    return text[start:end].isdigit()


def _check_lengths(reading: Reading, words: set[str], spaced: str, start: int) -> None:
    limit = reading.context.longest_token
    if max(map(len, words), default=0) > limit:
        for match in re.finditer(rf"(?<= )\w{{{limit + 1},}}", spaced):
            reading.refuse_length(len(match[0]), (start + match.start() - 1, start + match.end() - 1))


class _Use:
    """A macro's name in the code, and as much of the code after it as its expansion takes."""

    __slots__ = ("_at", "_base", "_end", "_exhausted", "_looks", "_open_ended", "_reading", "_text")

    def __init__(self, reading: Reading, text: str, base: int, at: int, open_ended: bool) -> None:
        self._reading = reading
        self._text = text
        self._base = base
        self._at = self._end = at
        self._open_ended = open_ended
        self._exhausted = False
        self._looks = 0

    def expand(self, name: str, known: KnownUses) -> Expanded | None:
        reading, text, at = self._reading, self._text, self._at
        self._end = at + len(name)
        macro = reading.macros[name]
        if macro.parameters is not None and not self._advance(0):
            return None
        written = text[at : self._end]
        expanded = None if self._exhausted else known.find(written, macro)
        if expanded is None:
            places_asked = reading.places_asked
            expander = reading.expander(self._base + at)
            tokens = expander.expand(tokenize(written, 0, len(written)), self._more)
            reading.adopt_problems(expander, self._base + at)
            output = "".join(spelled(tokens))
            kept = drop_strays(reading, tokens, output, self._base + at)
            broken = bool(expander.problems) or kept is not tokens
            if kept is not tokens:
                output = "".join(spelled(kept))
            expanded = Expanded(output, kept, expander.calls, self._end - at, expander.cost, broken, expander.asked, [])
            if not (broken or self._looks or reading.places_asked != places_asked):
                known.add(written, macro, expanded)
        reading.asked |= expanded.asked
        reading.block.cost += expanded.cost
        if reading.block.cost > limits.MACRO_TOKENS:
            raise TooMuch(TOO_MANY_TOKENS)
        return expanded

    def _more(self, depth: int) -> list[Token]:
        self._looks += 1
        start = self._end
        return tokenize(self._text, start, self._end, self._at) if self._advance(depth) else []

    def _advance(self, depth: int) -> bool:
        """Takes in the code up to the `)` that closes `depth` parentheses; for 0, a `(...)` if one is next."""
        text, start = self._text, self._end
        if self._exhausted:
            return False
        if depth == 0:
            opening = _OPENING.match(text, start)
            if opening and not opening[1] and self._open_ended:
                raise Unfinished
            if not opening or not opening[1]:
                return False
            start, depth = opening.end(), 1
        braces = 0
        for match in _BRACKET.finditer(text, start, start + _NEAR if self._reading.has_unclosed_call else len(text)):
            bracket = match[0]
            if bracket == ")":
                depth -= 1
                if depth == 0:
                    self._end = match.end()
                    return True
            elif bracket == "(":
                depth += 1
            elif bracket == "{":
                braces += 1
            elif bracket == "}":
                braces -= 1
                if braces < 0 and re.match(r"\n}\r?\n", text[match.start() - 1 : match.end() + 2]):
                    break  # the end of the function in which the call is being typed
        else:
            if self._open_ended:
                raise Unfinished
            self._reading.has_unclosed_call = True
        # The `)` is missing: guess that the call ends with its statement or line.
        self._exhausted = True
        self._end = start + len(re.split(r"[;{}\n]", text[start : start + _NEAR], maxsplit=1)[0].rstrip())
        return True
