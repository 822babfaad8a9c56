"""The commands that a meson.build would run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from polyshade.workspace.builds.scripts.flags import is_compiler
from polyshade.workspace.builds.scripts.words import Command, Variables, Word, unknown

_TOKEN = r"#.*|'''(?s:.*?)'''|'(?:[^'\\\n]|\\.)*+'|meson\.\w+\(\)|\.\w+\(\)|\w+|\+=|[^ \t]"
_RUNNERS = frozenset({"custom_target", "generator", "run_command"})
_NO_PART_OF_A_COMMAND = frozenset({"output", "depfile", "depend_files", "depends", "install_dir"})


def commands(file: str, text: str) -> Iterator[Command]:
    variables = Variables(r"@(\w+)@")
    for name in ("meson.current_source_dir()", "CURRENT_SOURCE_DIR"):
        variables.bind(name, [Word(os.path.dirname(file))])
    for tokens, offset in _statements(text):
        if tokens[0] in ("if", "endif"):
            variables.conditions = max(variables.conditions + (1 if tokens[0] == "if" else -1), 0)
        elif tokens[0] == "foreach" and len(tokens) > 3:
            variables.bind(tokens[1], _words(tokens[3:], variables))
        elif not _RUNNERS.isdisjoint(tokens):
            words = _words(tokens[2:] if tokens[1] == "=" else tokens, variables)
            # The inputs may be named before the command is.
            start = next((at for at, word in enumerate(words) if is_compiler(word.text)), len(words))
            yield Command(words[start:] + words[1:start], offset)
        elif tokens[1:3] == ["=", "find_program"]:
            variables.bind(tokens[0], _words(tokens[2:], variables)[:1])
        elif tokens[1:2] in (["="], ["+="]):
            variables.assign(tokens[0], _words(tokens[2:], variables), adds=tokens[1] == "+=")


def _statements(text: str) -> Iterator[tuple[list[str], int]]:
    tokens: list[str] = []
    depth = offset = 0
    for token in re.finditer(_TOKEN, text + "\n"):
        depth = max(depth + (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}")), 0)
        if token[0] == "\n" and not depth and tokens:
            yield tokens, offset
            tokens = []
        elif token[0][0] not in "#\n.":
            offset = offset if tokens else token.start()
            tokens.append(token[0])


def _words(tokens: list[str], variables: Variables) -> list[Word]:
    """All strings and variables in order, with those joined that `+` or `/` makes one string of."""
    words: list[Word] = []
    keyword = ""
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if after == ":":
            keyword = token
        elif keyword not in _NO_PART_OF_A_COMMAND and after != "(" and (token[0] == "'" or token[0].isalpha()):
            new = variables.expanded(token.strip("'")) if token[0] == "'" else variables.get(token)
            if after == "[":  # one row of a table, whose other rows have other macros
                new = [word._replace(is_sure=False) if word.text.startswith("-D") else word for word in new]
            continues = bool(words) and (
                before == "/" or (before == "+" and words[-1].text.endswith(("-I", "-D", "=", "/")))
            )
            if continues or (words and before == "+" and token.startswith("'/")):
                last = words.pop()
                joint = "/" if before == "/" else ""
                new = [
                    Word(last.text + joint + word.text, last.is_sure and word.is_sure) for word in new or [unknown("")]
                ]
            words += new
    return words
