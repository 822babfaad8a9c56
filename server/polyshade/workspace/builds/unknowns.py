"""Decides, for all that a build leaves unresolved, whether it is a fault or a hole."""

from __future__ import annotations

import os
import re
from collections import Counter
from functools import cached_property, lru_cache

from polyshade.glsl import holes, lexing
from polyshade.glsl.check.names import near_miss
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.findings import NO_EVIDENCE, Evidence, Role
from polyshade.glsl.unit import Unit
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span
from polyshade.workspace.builds.branches.outline import line_around
from polyshade.workspace.builds.build import Build, Fault, Hole
from polyshade.workspace.builds.host_order import DESCRIBE_IT, in_hosts_order
from polyshade.workspace.builds.includes import is_ours
from polyshade.workspace.builds.slips import is_slip, is_stumble
from polyshade.workspace.builds.unseen_macros import macros_explaining
from polyshade.workspace.builds.vocabulary import Vocabulary

DEFINE_IT = "give it a value under 'defines' in the settings"
DECLARE_IT = "declare it in a file that the setting 'prelude' names"
NAME_THE_FOLDER = "name its folder under 'include' in the settings"
_SHOW_THE_REST = "name the text that comes before it with the setting 'prelude'"
_ABOUT_QUALIFIERS = ("invalid-layout", "invalid-qualifier", "invalid-declaration")
_MOST_USES_OF_A_SLIP = 3


@lru_cache(maxsize=4096)
def _near_builtin(name: str, role: Role, dialect: Dialect) -> str:
    return near_miss(name, role, {}, dialect) or ""


class Unknowns:
    def __init__(self, build: Build, unit: Unit, diagnostics: list[Diagnostic], vocabulary: Vocabulary) -> None:
        self._build = build
        self._unit = unit
        self._vocabulary = vocabulary
        self._placeholders = {gap.name for one in build.includes.texts for gap in one.gaps}
        self._is_slip: dict[str, bool] = {}
        self.faults: list[Fault] = []
        self.holes: list[Hole] = []
        self.unresolved: list[tuple[str, Span]] = []
        self.is_completed_elsewhere = False
        """An error was withdrawn that only unseen text explains."""
        reported = {one.as_error(): one.evidence for one in holes.reported(unit)} if diagnostics else {}
        for diagnostic in diagnostics:
            if not is_ours(diagnostic.span.file):
                self._judge_reported(Fault(diagnostic, reported.get(diagnostic, NO_EVIDENCE)))
        raised = set()
        for excused in holes.holes(unit):
            # Like any unknown name, a slip is reported once in each function.
            if not is_ours(excused.span.file) and self._is_fault(excused):
                if (excused.item, excused.evidence.name) not in raised or excused.evidence.role == "overload":
                    raised.add((excused.item, excused.evidence.name))
                    self.faults.append(Fault(excused.as_error(), excused.evidence))
        told = {*[fault.diagnostic.span for fault in self.faults], *[hole.span for hole in self.holes]}
        for include in unit.expansion.includes:
            if include.file is None and include.span not in told:
                reason = build.section.headers.why_unseen(include.name) or f"'{include.name}' is not in the project"
                self.holes.append(Hole(include.span, reason, NAME_THE_FOLDER))

    def _judge_reported(self, fault: Fault) -> None:
        diagnostic, build = fault.diagnostic, self._build
        code, span, name = diagnostic.code, diagnostic.span, fault.evidence.name
        if code == "unknown-name" and name:
            self.unresolved.append((name, span))
            if self._is_hosts(name) or (build.world != "closed" and not self._is_wrong_name(name, diagnostic)):
                self.is_completed_elsewhere = True
                return self._leave_name(name, span)
        elif fault.evidence.role == "resource" and build.section.is_unseen_name(name):
            return self.holes.append(Hole(span, f"what kind of texture '{name}' is, is chosen elsewhere", DECLARE_IT))
        elif code == "invalid-layout" and fault.evidence.lacks == "target" and build.section.engine.renumbers_bindings:
            return None
        elif code == "invalid-layout" and fault.evidence.lacks == "target" and name and self._has_no_locations:
            return self.holes.append(Hole(span, "the build seems to assign all locations", "state the 'target'"))
        elif code in _ABOUT_QUALIFIERS and self._shares_a_line_with_a_gap(span):
            return None  # the placeholder, which is a hole already, may be the qualifier that is lacking
        elif code in ("type-mismatch", "no-matching-overload") and (macro := self._replaced_function(span)):
            return self.holes.append(Hole(span, f"the host defines '{macro}' as a macro", DEFINE_IT))
        elif code == "undefined-macro":
            name = self._unit.expansion.sources[span.file][span.start : span.end]
            if build.choice or self._is_hosts(name):
                return None
        elif code == "syntax-error":
            for name in macros_explaining(diagnostic, self._unit):
                if build.world != "closed" or self._is_hosts(name):
                    self.is_completed_elsewhere = True
                    return self.holes.append(Hole(span, f"'{name}' seems to be a macro that we do not see", DEFINE_IT))
        elif code in ("redeclaration", "invalid-version"):
            judged = in_hosts_order(fault, build, self._unit, self._vocabulary)
            return self.holes.append(judged) if isinstance(judged, Hole) else self.faults.append(judged)
        elif code == "include-not-found":
            name = self._unit.expansion.sources[span.file][span.start : span.end]
            if build.section.headers.why_unseen(name):
                return None
            if re.search(r"[${]|.@|%\w", name):  # `@name` is a block of an engine, or a package
                return self.holes.append(Hole(span, f"the host fills in the name '{name}'", DESCRIBE_IT))
            if not build.includes.is_unreadable(name, span.file):
                if build.includes.infers and "." in name and self._vocabulary.host_mentions(os.path.basename(name)):
                    return self.holes.append(Hole(span, f"the host seems to generate '{name}'", NAME_THE_FOLDER))
                fault = fault._replace(evidence=Evidence(name))
        return self.faults.append(fault)

    @cached_property
    def _has_no_locations(self) -> bool:
        """Compilers can assign them. One that is forgotten is a slip, and several with none stated are a custom."""
        lacking = [one for one in holes.reported(self._unit) if one.evidence.name == "location" and one.evidence.lacks]
        return self._build.target_is_guessed and len(lacking) > 1 and not self._words["location"]

    def _shares_a_line_with_a_gap(self, span: Span) -> bool:
        start, line = line_around(self._unit.expansion.sources[span.file], span.start)
        gaps = [gap for one in self._build.includes.texts if one.file == span.file for gap in one.gaps]
        return any(start <= gap.start < start + len(line) for gap in gaps)

    def _replaced_function(self, span: Span) -> str | None:
        """Hosts that add `#version` map old texture functions onto `texture`, whose types differ for these."""
        if self._build.world == "closed":
            return None
        line = line_around(self._unit.expansion.sources[span.file], span.start)[1]
        names = re.findall(r"\b(?:shadow(?:[12]D|Cube)|texture3D)\w*", line)
        return next(filter(self._vocabulary.host_defines, names), None)

    def _is_hosts(self, name: str) -> bool:
        """Whether even a whole shader may get this name from outside."""
        build = self._build
        if name in self._placeholders or build.section.is_unseen_name(name) or build.section.is_open_macro(name):
            return True
        if build.choice:
            return name in dict(build.choice) or self._vocabulary.host_declares(name)
        if is_capitals(name):
            return self._vocabulary.host_defines(name)
        if self._placeholders and self._vocabulary.host_mentions(name):
            return True  # a host that fills a template may also write declarations from a list of names
        return not build.is_stated and self._vocabulary.host_declares(name)

    def _is_fault(self, excused: holes.Hole) -> bool:
        """Notes the hole if it is none."""
        name, role, span = excused.evidence.name, excused.evidence.role, excused.span
        if excused.finding.code == "unknown-name" and role in ("variable", "function", "type"):
            self.unresolved.append((name, span))
            if name not in self._is_slip:
                self._is_slip[name] = self._is_excused_name_wrong(excused)
            if not self._is_slip[name]:
                self._leave_name(name, span)
            return self._is_slip[name]
        if role == "overload" and name in self._unit.globals and not self._unit.expansion.open_world:
            if not self._is_declared_elsewhere(name):
                return True
        self.holes.append(Hole(span, f"unseen text may explain this: {excused.finding.message}", _SHOW_THE_REST))
        return False

    def _is_excused_name_wrong(self, excused: holes.Hole) -> bool:
        name = excused.evidence.name
        # Finding what is visible costs much more than this first look.
        near = [*self._words, _near_builtin(name, excused.evidence.role, excused.item.dialect)]
        may_be_slip = any(is_slip(name, word) for word in near if abs(len(word) - len(name)) < 2)
        if not may_be_slip and self._build.world != "self-contained":
            return False
        return self._is_wrong_name(name, excused.as_error()) and not self._is_hosts(name)

    def _is_wrong_name(self, name: str, error: Diagnostic) -> bool:
        """Where unseen text may declare names."""
        guesses = [edit.text for fix in error.fixes for edit in fix.edits]
        if any(is_stumble(name, guess) for guess in guesses):
            # It may have been copied to other shaders, so their uses of it tell nothing.
            return not self._vocabulary.declares(name) and not self._vocabulary.host_mentions(name)
        if any(is_slip(name, guess) for guess in guesses) and self._words[name] <= _MOST_USES_OF_A_SLIP:
            return not (self._vocabulary.mentions(name, [error.span.file]) or self._vocabulary.host_declares(name))
        is_whole = self._build.world == "self-contained" and not self._unit.expansion.open_world
        return is_whole and not is_capitals(name) and not self._is_declared_elsewhere(name)

    def _is_declared_elsewhere(self, name: str) -> bool:
        return self._vocabulary.declares(name, outside=self._unit.expansion.sources)

    def _leave_name(self, name: str, span: Span) -> None:
        if name not in self._placeholders:  # those are holes already
            remedy = DEFINE_IT if is_capitals(name) else DECLARE_IT
            self.holes.append(Hole(span, f"'{name}' is declared in text that we do not see", remedy))

    @cached_property
    def _words(self) -> Counter[str]:
        """With the names of macros, which the expanded text lacks."""
        macros = [macro.name for placed in self._unit.expansion.placed for _, _, macro in placed.block.defined if macro]
        return Counter([*lexing.words(self._unit.expansion.text), *macros])


def is_capitals(name: str) -> bool:
    return len(name) > 1 and name.isupper()
