"""The commands that a CMake script would run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import takewhile

from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.scripts.flags import is_compiler
from polyshade.workspace.builds.scripts.words import Command, Variables, Word, unknown

_TOKEN = r'#\[(=*)\[(?s:.*?)\]\1\]|#.*|[()]|(?:"(?:[^"\\]|\\(?s:.))*+"|\\.|[^\s()#"\\])++'
_KEYWORDS = (
    "COMMAND", "OUTPUT", "DEPENDS", "MAIN_DEPENDENCY", "BYPRODUCTS", "WORKING_DIRECTORY", "COMMENT", "DEPFILE",
    "VERBATIM", "SOURCES", "COMMAND_EXPAND_LISTS", "IMPLICIT_DEPENDS", "RESULT_VARIABLE", "OUTPUT_VARIABLE", "&&",
)  # fmt: skip
_RUNNERS = ("add_custom_command", "add_custom_target", "execute_process")
_MOST_STEPS = 20_000


class _Statement(NamedTuple):
    name: str
    arguments: list[str]
    offset: int


def commands(file: str, text: str) -> Iterator[Command]:
    yield from _Script(os.path.dirname(file)).run(list(_statements(text)), ())


def _statements(text: str) -> Iterator[_Statement]:
    depth, name, offset = 0, "", 0
    arguments: list[str] = []
    for token in re.finditer(_TOKEN, text):
        if token[0] == "(":
            depth += 1
        elif token[0] == ")":
            if depth == 1:
                yield _Statement(name, arguments, offset)
            depth = max(depth - 1, 0)
        elif token[0][0] == "#":
            continue
        elif depth:
            arguments.append(re.sub(r'\\(.)|"', r"\1", token[0]))
        else:
            name, arguments, offset = token[0].lower(), [], token.start()


class _Script:
    def __init__(self, folder: str) -> None:
        self._variables = Variables(r"\$(?:ENV)?\{(\w+)\}")
        self._variables.bind("CMAKE_CURRENT_LIST_DIR", [Word(folder)])
        self._functions: dict[str, tuple[list[str], list[_Statement]]] = {}
        self._steps = 0

    def run(self, statements: list[_Statement], callers: tuple[str, ...]) -> Iterator[Command]:
        pending = iter(statements)
        for name, arguments, offset in pending:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                return
            if name in ("function", "macro") and arguments:
                body = list(takewhile(lambda statement: statement.name not in ("endfunction", "endmacro"), pending))
                self._functions[arguments[0].lower()] = arguments[1:], body
                # Other scripts may call it, with anything.
                name, arguments = arguments[0].lower(), [unknown(one).text for one in (*arguments[1:], "ARGN")]
            words = [word for argument in arguments for word in self._words(argument)]
            if name in _RUNNERS:
                yield from _command_lines(words, offset)
            elif name in self._functions and name not in callers:
                parameters, body = self._functions[name]
                for parameter, argument in zip(parameters, arguments, strict=False):
                    self._variables.bind(parameter, self._words(argument))
                self._variables.bind(
                    "ARGN", [word for one in arguments[len(parameters) :] for word in self._words(one)]
                )
                yield from self.run(body, (*callers, name))
            else:
                self._assign(name, words)

    def _words(self, argument: str) -> list[Word]:
        # A generator expression such as $<$<CONFIG:Debug>:-DX> gives its text under a condition.
        if guarded := re.fullmatch(r"\$<\$<.*>:([^<>]*)>", argument):
            return [Word(word.text, False) for word in self._words(guarded[1])]
        return [word for item in argument.split(";") for word in self._variables.expanded(item)]

    def _assign(self, name: str, words: list[Word]) -> None:
        variables, texts = self._variables, [word.text for word in words]
        if name in ("if", "endif"):
            variables.conditions = max(variables.conditions + (1 if name == "if" else -1), 0)
        elif not words:
            return
        elif name == "set":
            end = next((at for at, text in enumerate(texts) if text in ("CACHE", "PARENT_SCOPE")), len(texts))
            variables.assign(texts[0], words[1:end])
        elif name == "list" and texts[0] in ("APPEND", "PREPEND") and len(words) > 1:
            variables.assign(texts[1], words[2:], adds=True)
        elif name == "find_program":
            variables.bind(texts[0], [word for word in words[1:] if is_compiler(word.text)][:1] or [unknown(texts[0])])
        elif name == "foreach" and texts[1:3] == ["IN", "LISTS"]:
            variables.bind(texts[0], [word for text in texts[3:] for word in variables.get(text)])
        elif name == "foreach":
            variables.bind(texts[0], words[3:] if texts[1:3] == ["IN", "ITEMS"] else words[1:])


def _command_lines(words: list[Word], offset: int) -> Iterator[Command]:
    line: list[Word] | None = None
    for word in [*words, Word("VERBATIM")]:
        if word.text in _KEYWORDS:
            if line:
                yield Command(line, offset)
            line = [] if word.text in ("COMMAND", "&&") else None
        elif line is not None:
            line.append(word)
