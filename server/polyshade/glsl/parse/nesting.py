"""The limit on nesting."""

import re

from polyshade.glsl.lexing import STRING
from polyshade.source import limits

_BRACKET = re.compile(rf"[][(){{}}]|{STRING}")
_PREFIXES = re.compile(rf"[-+!~](?:\s*+(?>\+\+|--|[-+!~])){{{limits.NESTING + 1}}}")
_ONE_KIND = bytes.maketrans(b"[{]}+!~", b"(())---")
_NOT_BRACKETS = bytes(point for point in range(256) if point not in b"()[]{}")
_MOST_ROUNDS = 16


class TooDeep(Exception):
    """Brackets or prefix operators pass the limit on nesting at this offset of the item."""

    def __init__(self, offset: int) -> None:
        super().__init__(offset)
        self.offset = offset


def check_nesting(text: str) -> None:
    if len(text) <= limits.NESTING:
        return
    data = text.encode("ascii", "replace")
    if '"' in text or _may_be_deep(data.translate(_ONE_KIND, _NOT_BRACKETS)):
        depth = 0
        for match in _BRACKET.finditer(text):
            if match[0] in "([{":
                depth += 1
                if depth > limits.NESTING:
                    raise TooDeep(match.start())
            elif depth and match[0] in ")]}":
                depth -= 1
    if b"-" * limits.NESTING in data.translate(_ONE_KIND, b" \t\r\n\v\f") and (chain := _PREFIXES.search(text)):
        raise TooDeep(chain.start())


def _may_be_deep(brackets: bytes) -> bool:
    """Each round takes the innermost pairs away, and so one level at most."""
    for rounds in range(_MOST_ROUNDS):
        if rounds + brackets.count(b"(") <= limits.NESTING:
            return False
        brackets = brackets.replace(b"()", b"")
    return True
