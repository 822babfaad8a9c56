"""Puts users' text into Markdown so that it stays text."""

import re

_PUNCTUATION = re.compile(r"[\\`*_{}\[\]()<>#+\-!|&~:$=.]")


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code_block(text: str, language: str = "") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def inline_code(text: str) -> str:
    fence = _fence(text, 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"


def escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", text)
