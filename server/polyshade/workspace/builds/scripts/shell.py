"""The commands of a shell script or a Windows batch file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from polyshade.workspace.builds.scripts.words import Command, Variables, Word

_TOKEN = r"""#.*|[\n;&|]|(?:\$?\((?:[^()\n]|\([^()\n]*\))*+\)(?!\s*\{)|"[^"\n]*"|'[^'\n]*'|\\.|[^\s;&|"'])++"""
_REFERENCE = r"\$\{(\w+)[^{}]*\}|\$\(([^()]*)\)|\$(\w+|[<^@*])|%%~?(\w+)|%~(\w+0)|%(\w+)%"
_LEADING = (
    "do", "then", "else", "if", "!", "{", "(", "time", "exec", "call", "export", "local", "set", "readonly",
)  # fmt: skip


def commands(file: str, text: str) -> Iterator[Command]:
    if file.lower().endswith((".bat", ".cmd")):
        text = re.sub(r"\^ ?\n", lambda joint: " " * len(joint[0]), text)
        text = re.sub(r"\\(?!\n)", "/", text).replace("%~dp0", "././/")
        # `set` takes the rest of its line.
        text = re.sub(
            r"(?im)^([ \t]*)set[ \t]+(\w+)=(.*)",
            lambda line: f'{line[1]}{line[2]}="{line[3]}"'.ljust(len(line[0])),
            text,
        )
    return commands_in(text, Variables(_REFERENCE))


def commands_in(text: str, variables: Variables, start: int = 0) -> Iterator[Command]:
    tokens: list[str] = []
    offset = 0
    for token in re.finditer(_TOKEN, re.sub(r"\\ ?\n", lambda joint: " " * len(joint[0]), text) + "\n"):
        if token[0] in "\n;&|":
            if words := _carried_out(tokens, variables):
                yield Command(words, start + offset)
            tokens = []
        elif token[0][0] != "#":
            offset = offset if tokens else token.start()
            tokens.append(token[0])


def _carried_out(tokens: list[str], variables: Variables) -> list[Word]:
    """Notes assignments, and gives the words of any other command."""
    if tokens and tokens[0] in ("if", "case", "fi", "esac"):
        variables.conditions = max(variables.conditions + (1 if tokens[0] in ("if", "case") else -1), 0)
    if tokens[:1] == ["for"] and len(tokens) > 3:
        if "do" not in tokens:
            variables.bind(tokens[1], [word for token in tokens[3:] for word in _words(token, variables)])
            return []
        tokens = tokens[tokens.index("do") :]
    if "-exec" in tokens:
        tokens = tokens[tokens.index("-exec") + 1 :]
    for at, token in enumerate(tokens):
        if assignment := re.fullmatch(r"""["']?(\w+)(\+?)=(.*)""", token):
            value = re.sub(r"""["']|^\((.*)\)$""", r"\1", assignment[3])
            parts = re.findall(r"(?:\$\([^()]*\)|\S)+", value)
            variables.assign(
                assignment[1], [word for part in parts for word in _words(part, variables)], bool(assignment[2])
            )
        elif token.lstrip("@").lower() not in _LEADING:
            return [word for one in (token.lstrip("@-+"), *tokens[at + 1 :]) for word in _words(one, variables)]
    return []


def _words(token: str, variables: Variables) -> list[Word]:
    return variables.expanded(re.sub(r"""["']""", "", token))
