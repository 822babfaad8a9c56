"""Habits from other notations, recognised at the token where reading stops."""

from polyshade.isl.token import Token
from polyshade.source.records import NamedTuple

_LOOKALIKES = {
    "\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u2192": "->", "\u2212": "-", "\u2013": "-", "\u2227": "and",
    "\u2228": "or", "\u00ac": "not", "\u2203": "exists", "\u00d7": "*", "\u00b7": "*", "\u00a0": " ",
}  # fmt: skip

_PAIRS = {
    ("=", "<"): ("'=<' is written '<='", "<="),
    ("=", ">"): ("'=>' is no operator; write '>=' to compare, or 'implies'", ">="),
    ("<", ">"): ("'<>' is written '!='", "!="),
    ("*", "*"): ("'**' is no operator; a power is written '^', and only a polynomial may raise a variable", ""),
    ("/", "*"): ("isl has no '/* */' comments; a comment starts with '#'", ""),
}


class Slip(NamedTuple):
    message: str
    start: int
    end: int
    replacement: str = ""
    safe: bool = False


def explain(previous: Token, token: Token, following: Token) -> Slip | None:
    for left, right in ((previous, token), (token, following)):
        if left.end == right.start and (left.type, right.type) in _PAIRS:
            message, replacement = _PAIRS[left.type, right.type]
            return Slip(message, left.start, right.end, replacement)
    if token.type == "==":
        return Slip("equality is written '=', not '=='", token.start, token.end, "=", safe=True)
    if token.type == "//" and token.on_new_line:
        return Slip("'//' is floor division; a comment starts with '#'", token.start, token.end, "#")
    if token.type == "." and previous.type == "value" and previous.end == token.start:
        end = following.end if following.type == "value" else token.end
        return Slip("isl has no decimal numbers; write a fraction such as 3/2", previous.start, end)
    if token.type == "unknown":
        return _unknown_character(token)
    return None


def _unknown_character(token: Token) -> Slip:
    character = token.text[0]
    if character == "'":
        return Slip("a prime can only end a name, and strings take double quotes", token.start, token.end)
    shown = f"'{character}'" if character.isprintable() else f"U+{ord(character):04X}"
    if token.text in _LOOKALIKES:
        ascii_form = _LOOKALIKES[token.text]
        message = f"isl reads only ASCII; write '{ascii_form}' for {shown}"
        return Slip(message, token.start, token.end, ascii_form, safe=not ascii_form.isalpha())
    return Slip(f"the character {shown} is not part of isl's notation", token.start, token.end)
