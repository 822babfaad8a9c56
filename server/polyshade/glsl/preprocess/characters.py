"""Characters that are no part of GLSL outside comments."""

import re

from polyshade.glsl.lexing import STRING
from polyshade.glsl.preprocess.reading import Reading
from polyshade.glsl.preprocess.tokens import Token, written_extent

_LEGAL = r"\t-\r !%&(-?A-\[\]-_a-~"
_UNUSUAL = re.compile(f"[^{_LEGAL}]")
_STRING_OR_STRAY = rf'({STRING})|\'[^\'\n;]{{0,2}}\'|"|[^"{_LEGAL}]+'
_LOOKALIKES = {"\u00a0": " ", "\u200b": "", "\ufeff": "", "\u2212": "-", "\u2013": "-", "\u00d7": "*", "\uff1b": ";"}


def blank_strays(reading: Reading, start: int, end: int) -> str:
    """The code from `start` to `end` in ASCII, with each stray character reported and blanked."""
    text = reading.text[start:end]
    if not _UNUSUAL.search(text):
        return text
    line_end = -1

    def blank(match: re.Match[str]) -> str:
        nonlocal line_end
        found = match[0]
        if match[1]:
            return re.sub(r"[^ -~]", "?", found)
        replacement = _LOOKALIKES.get(found)
        if match.start() > line_end:
            line_end = text.find("\n", match.start()) % (len(text) + 1)
            extent = (start + match.start(), start + match.end())
            reading.report("invalid-character", _complaint(found), extent, replacement=replacement)
        return (replacement or "").ljust(len(found))

    # What is blanked or replaced must not leave the start of a comment behind.
    return re.sub(rf"({STRING})|/(?=[/*])", lambda match: match[1] or " ", re.sub(_STRING_OR_STRAY, blank, text))


def drop_strays(reading: Reading, tokens: list[Token], text: str, base: int) -> list[Token]:
    """The tokens of an expansion, spelled `text`, without stray ones; the same list if there is none."""
    if not _UNUSUAL.search(text):
        return tokens
    strays = [token for token in tokens if _is_stray(token[0])]
    if not strays:
        return tokens
    start, end = written_extent(strays[0])
    call = strays[0][3]
    message = _complaint(strays[0][0])
    if strays[0][0] == "#":
        message = "a macro cannot make a directive, and this '#' is no operator here"
    reading.report("invalid-character", message, (base + start, base + end), macro=call[0] if call else None)
    return [token for token in tokens if not _is_stray(token[0])]


def _is_stray(text: str) -> bool:
    return (len(text) == 1 or text == "##") and _UNUSUAL.match(text) is not None


def _complaint(found: str) -> str:
    character = found[0]
    if character == "#":
        return "'#' can only start a directive, at the beginning of a line"
    if character == "\\":
        return "a backslash can only continue a line, and then nothing may follow it, not even a space"
    if character == '"':
        return "this string has no closing '\"' on its line"
    if character == "'":
        return "GLSL has no character literals or single quotes"
    if character.isascii() and character.isprintable():
        return f"the character '{character}' is not allowed outside comments"
    if "\udc80" <= character <= "\udcff":
        return f"the byte 0x{ord(character) - 0xDC00:02X} is not allowed outside comments"
    from unicodedata import name

    called = f" ({name(character).lower()})" if name(character, "") else ""
    return f"the character U+{ord(character):04X}{called} is not allowed outside comments"
