"""Searches for the small change that makes one statement, declaration or header parse."""

from collections.abc import Iterator

from polyshade.glsl.parse.eliding import LONG
from polyshade.glsl.parse.probing import CONTROL_HEADER, FUNCTION_HEADER, LABEL, Frame, parses
from polyshade.glsl.parse.words import CLOSERS, KEYWORDS, Word, open_brackets
from polyshade.source.records import NamedTuple

PLACEHOLDER = "_"
"""Stands for a missing name or expression."""
_MOST_TRIED_WHEN_LONG = 8


class Repair(NamedTuple):
    at: int
    inserted: list[str]
    """Go before the token with the index `at`."""
    removes: bool = False
    """That token goes."""
    cuts: bool = False
    """That token starts the next statement."""

    def applied(self, texts: list[str]) -> list[str]:
        rest = [] if self.cuts else texts[self.at + self.removes :]
        return [*texts[: self.at], *self.inserted, *rest]


def find_repair(frame: Frame, words: list[Word], offender: int) -> Repair | None:
    texts = [word.text for word in words]
    for tried, repair in enumerate(_candidates(frame, words, texts, offender)):
        if tried >= _MOST_TRIED_WHEN_LONG and words[-1].end - words[0].start > LONG:
            break
        if repair.applied(texts) and parses(frame, repair.applied(texts)):
            return repair
    return None


def _candidates(frame: Frame, words: list[Word], texts: list[str], at: int) -> Iterator[Repair]:
    """Likelier readings come first."""
    if at == len(words):
        yield from _endings(frame, texts, at)
        return
    # A half-typed line runs into the next, and the parser may take a token or two of that before it fails.
    line = next((index for index in range(at, max(at - 3, 0), -1) if words[index].starts_line), None)
    if line and frame.last == ";" and parses(frame, texts[line:]):
        yield from _endings(frame, texts, line)
    yield from _small_changes(frame, words, texts, at)
    if frame is FUNCTION_HEADER:
        return
    if frame is CONTROL_HEADER:
        yield from _endings(frame, texts, at) if at and open_brackets(texts) else ()
    elif at and (words[at].starts_line or _looks_like_statement(frame, texts, at)):
        yield from _endings(frame, texts, at)


def _looks_like_statement(frame: Frame, texts: list[str], at: int) -> bool:
    """In `a = b c;` an operator is more likely missing than a `;`."""
    if at < 2 or len(texts) - at < 2 + (frame is not LABEL) or not texts[at].isidentifier():
        return False
    # In `cosnt float a = b;` the first two words are no declaration.
    return (at > 2 or frame is LABEL or texts[at + 1].isidentifier()) and parses(frame, texts[at:])


def _endings(frame: Frame, texts: list[str], at: int) -> Iterator[Repair]:
    closers = _closers(texts[:at])
    last = [frame.last] if frame.last else []
    fillings: list[list[str]] = [[], [PLACEHOLDER]]
    if texts[0] == "for":
        fillings = [[*filling, *[";"] * (2 - texts[:at].count(";"))] for filling in fillings]
    for filling in fillings:
        if filling or closers or last:
            yield Repair(at, [*filling, *closers, *last], cuts=True)


def _closers(texts: list[str]) -> list[str]:
    """What ends the open brackets and conditional expressions, innermost first."""
    wanted = open_brackets(texts, CLOSERS | {"?": ":"})
    return [text for closer in wanted for text in ([":", PLACEHOLDER] if closer == ":" else [closer])]


def _small_changes(frame: Frame, words: list[Word], texts: list[str], at: int) -> Iterator[Repair]:
    text = texts[at]
    before = texts[at - 1] if at else ""
    enclosing = open_brackets(texts[:at])
    lacking = open_brackets(texts)
    surplus = text in ")]" and texts.count(text) > texts.count("(" if text == ")" else "[")
    is_cast = at > 3 and texts[at - 3] == "(" and before == ")" and not words[at - 4].is_name and text[0].isalnum()
    if is_cast or (at == 1 and words[0].is_name and text in KEYWORDS):
        return
    if text == before or surplus:
        yield Repair(at, [], removes=True)
    if lacking and enclosing:
        if text in ")]":
            yield Repair(at, enclosing[:1], removes=True)
        yield Repair(at, enclosing[:1])
        yield Repair(at, enclosing)
    if before == "," and text in (")", ";") and frame is FUNCTION_HEADER:
        yield Repair(at - 1, [], removes=True)
    if at and not text.isidentifier() and not text[0].isdigit() and frame is not FUNCTION_HEADER:
        yield Repair(at, [PLACEHOLDER])
        if lacking:
            yield Repair(at, [PLACEHOLDER, *enclosing])
        if "?" in texts[:at]:
            yield Repair(at, [":", PLACEHOLDER])
    if texts[0] == "for" and texts.count(";") < 2:
        commas = [index for index, one in enumerate(texts) if one == "," and len(open_brackets(texts[:index])) == 1]
        yield from [Repair(index, [";"], removes=True) for index in reversed(commas[:8])]
        yield Repair(at, [";"])
    elif (enclosing and frame is not CONTROL_HEADER) or len(enclosing) > 1:
        yield Repair(at, [","])
    if text == ";" and enclosing and not lacking:
        yield Repair(at, [","], removes=True)
    if text == ";" and frame.last == ":":
        yield Repair(at, [":"], removes=True)
