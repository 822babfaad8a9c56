"""The values worth trying for a macro that conditions compute with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from polyshade.glsl.lexing import is_name
from polyshade.workspace.builds.branches.expressions import Words, definition, words_of
from polyshade.workspace.builds.branches.outline import Outline

_MOST_VALUES = 24


class Values:
    def __init__(self, outlines: Sequence[Outline], defines: Sequence[tuple[str, str]]) -> None:
        self._bodies: dict[str, list[str]] = {name: [f"{name} {body}"] for name, body in defines}
        self.left_some_out = False
        self._asked: set[str] = set()
        conditions = []
        for outline in outlines:
            for word, rest, _, _ in outline.lines:
                if word == "define":
                    self._bodies.setdefault(definition(rest)[0], []).append(rest)
                elif word in ("if", "elif", "ifdef", "ifndef"):
                    self._asked.update(words_of(rest))
                    conditions += [] if "def" in word else [rest]
        self._numbers: dict[str, set[int]] = {}
        self._arities: dict[str, int] = {}
        for condition in dict.fromkeys(conditions):
            calls = re.findall(r"(\w+)\(([^()]*)\)", condition) if "(" in condition else ()
            self._arities |= {name: arguments.count(",") + 1 for name, arguments in calls}
            for comparison in _comparisons(condition):
                self._note(comparison)

    def of(self, name: str) -> list[str]:
        """None for a macro of which conditions only ask whether it is defined."""
        if name not in self._numbers:
            return [] if name in self._asked else ["1"]  # then a macro pastes its name together
        # Those first that are likely to be sound as a size or a count.
        numbers = sorted(self._numbers[name] | {0, 1}, key=lambda number: (number < 1, abs(number)))
        self.left_some_out |= len(numbers) > _MOST_VALUES
        return [str(number) for number in [*numbers[: _MOST_VALUES - 1], *numbers[_MOST_VALUES - 1 :][-1:]]]

    def parameters(self, name: str) -> Words | None:
        """For a macro that conditions call."""
        return tuple(f"p{index}" for index in range(self._arities[name])) if name in self._arities else None

    def _note(self, comparison: tuple[str, ...]) -> None:
        """Each name in it, or in the macros that it uses, may have to match each number there."""
        words, seen = list(comparison), set(comparison)
        for word in words:
            for rest in self._bodies.get(word, ()):
                inner = [one for part in _comparisons(" ".join(definition(rest)[1].body)) for one in part]
                words += [one for one in dict.fromkeys(inner) if one not in seen]
                seen.update(inner)
        numbers = {int(word) for word in words if word.isascii() and word.isdigit() and len(word) < 10}
        if not seen.isdisjoint(("<", ">", "<=", ">=", "!=")):
            numbers |= {number + 1 for number in numbers} | {number - 1 for number in numbers if number}
        for word in filter(is_name, words):
            self._numbers.setdefault(word, set()).update(numbers)


@lru_cache(maxsize=8192)
def _comparisons(condition: str) -> list[tuple[str, ...]]:
    computed = re.sub(r"\bdefined\b\s*(?:\(\s*\w+\s*\)|\w+)", " ", condition)
    return [words_of(part) for part in re.split(r"&&|\|\|", computed)]
