"""The commands in the recipes of a makefile."""

from __future__ import annotations

import re
from collections.abc import Iterator

from polyshade.workspace.builds.scripts.shell import commands_in
from polyshade.workspace.builds.scripts.words import Command, Variables, Word, unknown

_REFERENCE = r"\$\(([^()]*)\)|\$\{([^{}]*)\}|\$\$\{?(\w+)\}?|\$([<^@*])"
_ASSIGNMENT = r"(?:export\s+|override\s+)?([\w.-]+)\s*([:?+]*)=(.*)"


def commands(file: str, text: str) -> Iterator[Command]:
    """A recipe sees the last value of each variable, so all assignments are read first."""
    variables = Variables(_REFERENCE)
    recipes: list[tuple[list[str], str, int]] = []
    prerequisites: list[str] = []
    for match in re.finditer(r"(?m)^.+", re.sub(r"\\ ?\n", lambda joint: " " * len(joint[0]), text)):
        line = match[0].partition("#")[0].strip()
        if assignment := re.fullmatch(_ASSIGNMENT, line) if match[0][0] != "\t" or variables.conditions else None:
            variables.assign(assignment[1], _words(assignment[3].split(), variables), "+" in assignment[2])
        elif match[0][0] == "\t":
            recipes.append((prerequisites, match[0], match.start()))
        elif re.match(r"ifn?(?:eq|def)\b|endif\b", line):
            variables.conditions = max(variables.conditions + (-1 if line[0] == "e" else 1), 0)
        elif ":" in line:
            prerequisites = line.rpartition(":")[2].split()
    for prerequisites, recipe, offset in recipes:
        variables.conditions = 0
        variables.bind("<", _words(prerequisites, variables)[:1] or [unknown("<")])
        yield from commands_in(recipe, variables, offset)


def _words(parts: list[str], variables: Variables) -> list[Word]:
    return [word for part in parts for word in variables.expanded(part.replace('"', ""))]
