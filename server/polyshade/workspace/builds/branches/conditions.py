"""Reads all branches of a build at once, to learn which choices of its open macros take each."""

from __future__ import annotations

import re
from collections.abc import Iterable

from polyshade.glsl import lexing
from polyshade.glsl.preprocess.context import Context, initial_macros
from polyshade.source.limits import INCLUDE_DEPTH
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.branches.expressions import Expressions, Meaning, Meanings, Words, definition, words_of
from polyshade.workspace.builds.branches.logic import FALSE, TRUE, Formula, Logic, TooComplex
from polyshade.workspace.builds.branches.outline import OPENERS, Outline, outline_of
from polyshade.workspace.builds.branches.values import Values
from polyshade.workspace.builds.build import WHOLE_FILE, Build, Choice, Place
from polyshade.workspace.builds.stages import stage_of_macro
from polyshade.workspace.files.includes import header_named

_MOST_LINES = 300_000
_MOST_OPTION_VALUES = 12
# These tell compilers and languages apart, and no GLSL compiler gets them from a project.
_NEVER_CHOSEN = re.compile(
    r"GL_\w+|VULKAN|_MSC_VER|__(?:cplusplus|STDC\w*|GNUC__|clang__|INTELLISENSE__)"
    r"|(?:\w*_)?(?:HLSL|MSL|METAL|CUDA|CUDACC|OPENCL|CPP|CPU|SLANG)(?:_\w*)?"
)


class Switch(NamedTuple):
    """An open macro."""

    others: list[tuple[int, str | None]]
    """Its bodies but the first, each with the variable that selects it; the first true one holds."""
    is_drivers: bool
    """The driver defines it, and not the project."""


class Conditions:
    """Raises `TooComplex`, as do its methods."""

    def __init__(self, build: Build) -> None:
        self.logic = Logic()
        self.presence: dict[Place, Formula] = {}
        self.allowed = TRUE
        """The choices that reach no `#error` and no text in another language."""
        self.switches: dict[str, Switch] = {}
        self._build = build
        self._predefined = _predefined(build)
        self._written: dict[str, str] = {}
        """The bodies that the text gives to an engine's options."""
        texts = build.includes.texts
        self._options = build.includes.options
        outlines = [outline_of(text) for text in [*dict(build.config.preludes).values(), *[one.text for one in texts]]]
        self._values = Values(outlines, build.config.defines)
        self._macros: dict[str, Meanings] = {}
        self._expressions = Expressions(self.logic, self._meanings)
        self._read_once: dict[str, Formula] = {}
        self._lines = 0
        for file, text in (*build.config.preludes, (build.file, build.includes.root.text)):
            self._read(file, outline_of(text), TRUE, ())

    @property
    def has_all_values(self) -> bool:
        """If not, a branch that seems to be out of reach may not be."""
        return not self._values.left_some_out

    def of(self, place: Place) -> Formula:
        return self.presence.get(place, FALSE)

    def choose(self, wishes: Iterable[Formula], with_drivers: bool = True) -> tuple[Choice, list[bool]]:
        """An allowed choice that changes little and grants the first wishes; and for each whether it is granted."""
        logic = self.logic
        given = {
            variable: False
            for switch in self.switches.values()
            for variable, _ in switch.others
            if switch.is_drivers and not with_drivers
        }
        granted = []
        for wish in wishes:
            solution = logic.solution(logic.both(wish, self.allowed), given)
            granted.append(solution is not None)
            if solution:
                given |= {variable: solution[variable] for variable in logic.variables(wish) & solution.keys()}
        given |= logic.solution(self.allowed, given) or {}
        chosen = (
            (name, [body for variable, body in switch.others if given.get(variable)])
            for name, switch in sorted(self.switches.items())
        )
        return tuple((name, bodies[0]) for name, bodies in chosen if bodies), granted

    def _read(self, file: str, outline: Outline, active: Formula, way: tuple[str, ...]) -> None:
        logic = self.logic
        self._note((file, WHOLE_FILE), active)
        self._lines += len(outline.lines)
        if self._lines > _MOST_LINES:
            raise TooComplex
        # For each open conditional: when the text around it is active, and when no branch of it was taken yet.
        stack: list[tuple[Formula, Formula]] = []
        for index, (word, rest, start, _) in enumerate(outline.lines):
            if word == "endif":
                active = stack.pop()[0] if stack else active
            elif word in OPENERS or (word in ("elif", "else") and stack):
                outer, left = (active, active) if word in OPENERS else stack.pop()
                if left != FALSE:
                    self._close_guard(outline.lines[index : index + 2])
                active = logic.both(left, self._truth(word, rest)) if left != FALSE else FALSE
                stack.append((outer, logic.without(left, active)))
                self._note((file, start), active)
                if start in outline.refused and logic.without(self.allowed, active) != FALSE:
                    self.allowed = logic.without(self.allowed, active)
            elif active == FALSE:
                continue
            elif word == "define":
                self._define(*definition(rest), active)
            elif word == "undef":
                self._define(rest, None, active)
            elif word == "include":
                self._include(rest, active, (*way, file))
            elif word == "pragma" and rest == "once":
                self._read_once[file] = logic.either(self._read_once.get(file, FALSE), active)

    def _note(self, place: Place, active: Formula) -> None:
        self.presence[place] = self.logic.either(self.of(place), active)

    def _truth(self, word: str, rest: str) -> Formula:
        if word == "else":
            return TRUE
        words = words_of(rest)
        prefix = {"ifdef": ("defined",), "ifndef": ("!", "defined")}.get(word)
        return self._expressions.truth((*prefix, *words[:1]) if prefix else words)

    def _close_guard(self, lines: list[lexing.DirectiveLine]) -> None:
        """No host defines the macro of an include guard."""
        if len(lines) == 2 and lines[1].word == "define" and lexing.is_name(name := lines[1].rest):
            is_guard = lines[0].word == "ifndef" or lines[0].rest.startswith("!")
            if is_guard and lexing.words(lines[0].rest) in ([name], ["defined", name]) and name not in self._predefined:
                self._macros.setdefault(name, {None: TRUE})

    def _include(self, rest: str, active: Formula, way: tuple[str, ...]) -> None:
        named = header_named(rest)
        header = self._build.includes.find(named[0], way[-1]) if named else None
        if header and len(way) < INCLUDE_DEPTH:
            active = self.logic.without(active, self._read_once.get(header.file, FALSE))
            if named and self._build.includes.is_once(named[0], way[-1]):
                self._read_once[header.file] = self.logic.either(self._read_once.get(header.file, FALSE), active)
            if active != FALSE:
                self._read(header.file, outline_of(header.text), active, way)

    def _define(self, name: str, meaning: Meaning | None, active: Formula) -> None:
        if name in self._options and self._is_options_line(name, meaning):
            return
        logic = self.logic
        is_set = name in self._macros or name in self._options or name in self._predefined
        old = self._meanings(name) if is_set else {None: TRUE}
        new = {one: kept for one, when in old.items() if (kept := logic.without(when, active)) != FALSE}
        new[meaning] = logic.either(new.get(meaning, FALSE), active)
        self._macros[name] = new

    def _is_options_line(self, name: str, meaning: Meaning | None) -> bool:
        """Leaves an option's own line to its first test, so that one which nothing tests costs no variable."""
        if name not in self._macros and meaning and self._options[name].is_on and name not in self._written:
            self._written[name] = " ".join(meaning.body)
            return True
        return False

    def _meanings(self, name: str) -> Meanings:
        if name not in self._macros:
            first, others, is_drivers = self._bodies(name)
            parameters = self._values.parameters(name) if first is None else None
            switch, meanings, left = Switch([], is_drivers), {}, TRUE
            for body in others:
                variable, selected = self.logic.variable()
                switch.others.append((variable, body))
                meanings[_meaning(body, parameters)] = self.logic.both(left, selected)
                left = self.logic.without(left, selected)
            self._macros[name] = meanings | {_meaning(first): left}
            if others:
                self.switches[name if parameters is None else f"{name}({', '.join(parameters)})"] = switch
        return self._macros[name]

    def _bodies(self, name: str) -> tuple[str | None, list[str | None], bool]:
        """Of a macro that the text has not defined: as it is, what else it may be, and whether drivers decide that."""
        build = self._build
        first = self._written.get(name, self._predefined.get(name))
        others: list[str | None] = []
        if name in build.fixed_macros or name in dict(build.config.defines):
            return first, [], False
        if option := self._options.get(name):
            others += option.values[:_MOST_OPTION_VALUES] or ["" if first is None else None]
        elif re.fullmatch(r"GL_[A-Z0-9]+_[a-z]\w*", name) and first:
            return first, [None], True
        elif name in ("GL_ES", "__VERSION__") and build.version is None:
            return first, ["1"] if name == "GL_ES" else ["100", "120", "300"], True
        elif first is None and (build.section.is_open_macro(name) or not _is_closed(name, build)):
            # Defined as itself, it is an unknown name wherever the text uses its value.
            others += self._values.of(name) or [name]
        return first, [body for body in others if _meaning(body) != _meaning(first)], False


def _predefined(build: Build) -> dict[str, str]:
    config = build.config
    macros = initial_macros(Context(build.version, config.target, config.partial), config.stage, config.defines, ())
    return {name: macro.body_text for name, macro in macros.items()}


def _is_closed(name: str, build: Build) -> bool:
    return bool(_NEVER_CHOSEN.fullmatch(name) or (build.config.stage and stage_of_macro(name)))


def _meaning(body: str | None, parameters: Words | None = None) -> Meaning | None:
    return None if body is None else Meaning(words_of(body), parameters)
