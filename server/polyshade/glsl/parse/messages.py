"""Words for a syntax error."""

import re

from polyshade.glsl.findings import Replacement
from polyshade.glsl.parse.probing import (
    CONTROL_HEADER,
    FUNCTION_HEADER,
    LABEL,
    MEMBER,
    STATEMENT,
    TOP_LEVEL,
    Frame,
    parses,
)
from polyshade.glsl.parse.repairs import PLACEHOLDER, Repair
from polyshade.glsl.parse.words import CLOSERS, KEYWORDS, STATEMENT_KEYWORDS, Word, open_brackets, shown

_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
_CAST_TYPE = re.compile(r"bool|u?int|float|double|[biud]?vec[234]|d?mat[234](x[234])?")

Complaint = tuple[str, Word, Replacement | None]
"""The message, the token that it is about, and a fix."""


def about_repair(frame: Frame, words: list[Word], repair: Repair) -> Complaint:
    index, inserted = repair.at, repair.inserted
    if repair.removes:
        word = words[index]
        if inserted:
            fix = Replacement(f"Change to '{inserted[0]}'", word.start, word.end, inserted[0])
            return f"expected '{inserted[0]}' here, not {shown(word.text)}", word, fix
        fix = Replacement(f"Remove {shown(word.text)}", word.start, word.end, "")
        if word.text in _OPENERS:
            return f"this '{word.text}' has no '{_OPENERS[word.text]}' before it", word, fix
        return f"unexpected {shown(word.text)}; remove it", word, fix
    previous = words[index - 1]
    first = inserted[0]
    if first == PLACEHOLDER:
        return f"expected {_missing(frame, words[:index])} after {shown(previous.text)}", previous, None
    if first == ";" and frame is CONTROL_HEADER:
        message = "expected ';' here: a 'for' header has three parts"
    elif first == ";":
        message = f"expected ';' after this {_noun(frame, words[:index])}"
    elif first == ",":
        following = words[index]
        return f"expected ',' or an operator before {shown(following.text)}", following, None
    elif first == ":":
        message = "expected ':' after this label" if frame is LABEL else "expected ':' and a second value for the '?'"
    else:
        message = f"expected '{first}' to close the '{_OPENERS[first]}'"
    if PLACEHOLDER in inserted:
        return message, previous, None
    text = "".join(inserted)
    at_line_end = index == len(words) or words[index].starts_line
    safe = inserted == [";"] and at_line_end and index > 2 and frame is not CONTROL_HEADER
    return message, previous, Replacement(f"Insert '{text}'", previous.end, previous.end, text, safe)


def about_offender(frame: Frame, words: list[Word], index: int) -> Complaint:
    """For text that no small change mends."""
    word = words[min(index, len(words) - 1)]
    before = [word.text for word in words[:index]]
    if frame is TOP_LEVEL and parses(STATEMENT, [word.text for word in words]):
        return "expected a declaration; a statement can only stand inside a function", words[0], None
    if index == len(words):
        return f"expected {_expected(frame, words)} after {shown(word.text)}", word, None
    if before[-3:-2] == ["("] and before[-1] == ")" and _CAST_TYPE.fullmatch(before[-2]) and word.text[0].isalnum():
        return f"GLSL has no casts; convert with a constructor, as in '{before[-2]}(x)'", words[index - 2], None
    if frame is CONTROL_HEADER and before[-1:] == [")"] and not open_brackets(before):
        return f"unexpected {shown(word.text)}; the whole condition must be inside the parentheses", word, None
    if word.text in KEYWORDS and index:
        following = words[index + 1].text if index + 1 < len(words) else ";"
        if following in ("=", ";", ",", ")", "[", "(", ".") and word.text not in ("true", "false"):
            return f"'{word.text}' is a keyword, and cannot be used as a name", word, None
        if words[index - 1].is_name and word.text not in STATEMENT_KEYWORDS and not open_brackets(before):
            return f"expected a qualifier or ';' before '{word.text}', not '{before[-1]}'", words[index - 1], None
    if not index:
        wanted = {TOP_LEVEL: "a declaration", MEMBER: "a member", FUNCTION_HEADER: "a return type"}
        return f"expected {wanted.get(frame, 'a statement')}, not {shown(word.text)}", word, None
    return f"expected {_expected(frame, words[:index])} after {shown(before[-1])}, not {shown(word.text)}", word, None


def _expected(frame: Frame, words: list[Word]) -> str:
    texts = [word.text for word in words]
    last = words[-1]
    closers = open_brackets(texts)
    if last.text in ("if", "for", "while", "switch", "layout"):
        return "'('"
    if last.text in ("break", "continue", "discard"):
        return "';'"
    if frame is FUNCTION_HEADER:
        if closers:
            return "a parameter's type" if last.text in ("(", ",") else "',' or ')'"
        return "'{' or ';'" if last.text == ")" else "a return type, a name and then '('"
    if not (last.is_name or last.text[-1] in ")]}" or last.text[0].isdigit() or last.text in ("++", "--")):
        return _missing(frame, words)
    if _declares(frame, words) and "=" not in texts and not closers:
        return "a name" if len(words) == 1 or texts[-2] in KEYWORDS else "'=', ',' or ';'"
    return f"an operator, ',' or '{closers[0]}'" if closers else f"an operator or '{frame.last or '{'}'"


def _missing(frame: Frame, words: list[Word]) -> str:
    texts = [word.text for word in words]
    if texts[-1] == ".":
        return "a field or swizzle"
    if texts[-1] in ("(", ",") and "layout" in texts and ")" not in texts:
        return "a layout qualifier"
    if _declares(frame, words) and not open_brackets(texts) and (texts[-1] == "," or "=" not in texts):
        return "a type" if texts[-1] in KEYWORDS else "a name"
    return "an expression"


def _declares(frame: Frame, words: list[Word]) -> bool:
    if frame in (TOP_LEVEL, MEMBER) or words[0].text in ("const", "struct"):
        return True
    return len(words) > 1 and words[0].is_name and words[1].is_name


def _noun(frame: Frame, words: list[Word]) -> str:
    return "declaration" if _declares(frame, words) else "statement"
