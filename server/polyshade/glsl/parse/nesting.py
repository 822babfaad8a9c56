"""The limit on nesting."""

import re

from polyshade.glsl.lexing import STRING
from polyshade.source import limits

_BRACKET = re.compile(rf"[][(){{}}]|{STRING}")
_PREFIXES = re.compile(rf"[-+!~](?:\s*+(?>\+\+|--|[-+!~])){{{limits.NESTING + 1}}}")


class TooDeep(Exception):
    """Brackets or prefix operators pass the limit on nesting at this offset of the item."""

    def __init__(self, offset: int) -> None:
        super().__init__(offset)
        self.offset = offset


def check_nesting(text: str) -> None:
    if len(text) <= limits.NESTING:
        return
    if text.count("(") + text.count("[") + text.count("{") > limits.NESTING:
        depth = 0
        for match in _BRACKET.finditer(text):
            if match[0] in "([{":
                depth += 1
                if depth > limits.NESTING:
                    raise TooDeep(match.start())
            elif depth and match[0] in ")]}":
                depth -= 1
    if sum(map(text.count, "-+!~")) > limits.NESTING and (chain := _PREFIXES.search(text)):
        raise TooDeep(chain.start())
