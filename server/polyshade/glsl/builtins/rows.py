"""Finds rows in the files of `data/`, without reading the others.

A line `@ GATE` holds for the rows after it, `$NAME = GATE` names a gate, and `#` starts a comment. In a row, the
names that it declares stand between bars: `|min|max|`.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from polyshade.source.records import NamedTuple

Table = Literal["functions", "variables", "structs"]
_FOLDER = os.path.join(os.path.dirname(__file__), "data")


class Row(NamedTuple):
    gate: str
    text: str


@cache
def _text(table: str) -> str:
    parts = []
    for name in sorted(os.listdir(_FOLDER)):
        if name.startswith(table):
            with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
                parts.append(file.read())
    return "\n@\n" + "\n@\n".join(parts)


@cache
def _named_gates() -> dict[str, str]:
    return dict(re.findall(r"^(\$\w+) = (.*)", _text("gates"), re.MULTILINE))


def spelled_out(gate: str) -> str:
    return " ".join(spelled_out(_named_gates()[word]) if word[0] == "$" else word for word in gate.split())


def _row_at(text: str, offset: int) -> Row:
    heading = text.rfind("\n@", 0, offset) + 2
    gate = spelled_out(text[heading : text.find("\n", heading)])
    return Row(gate, text[text.rfind("\n", 0, offset) + 1 : text.find("\n", offset)])


def naming(table: Table, name: str) -> list[Row]:
    text, found = _text(table), []
    offset = text.find(f"|{name}|")
    while offset >= 0:
        found.append(_row_at(text, offset))
        offset = text.find(f"|{name}|", offset + 1)
    return found


def every(table: Table) -> Iterator[tuple[str, Row]]:
    text = _text(table)
    for names in re.finditer(r"\|([\w|]+)\|", text):
        row = _row_at(text, names.start())
        yield from ((name, row) for name in names[1].split("|"))
