"""Links the programs that a file is part of, and decides what to tell about that file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from polyshade.glsl.interface.gathering import interface_of
from polyshade.glsl.link.linker import link
from polyshade.glsl.link.program import PIPELINE, Fault, Place, Weight, called
from polyshade.glsl.unit import Unit
from polyshade.source.cache import new_memo
from polyshade.source.diagnostic import Diagnostic, Related, Severity
from polyshade.source.span import Span
from polyshade.source.wording import listed
from polyshade.workspace.programs import rivals
from polyshade.workspace.programs.fixes import adding_output
from polyshade.workspace.programs.grouping import Evidence, Group, groups_of
from polyshade.workspace.programs.shaders import Shader
from polyshade.workspace.programs.survey import Survey

_SEVERITIES: dict[Weight, dict[Evidence, Severity]] = {
    "fatal": {"listed": "error", "stated": "error", "inferred": "warning"},
    "tolerated": {"listed": "error", "stated": "warning", "inferred": "warning"},
    "presumed": {"listed": "error"},
    "conditional": {"listed": "warning", "stated": "warning"},
    "unseen": {"listed": "warning"},
    "suspect": {"listed": "warning", "stated": "warning", "inferred": "warning"},
    "hint": {"listed": "hint", "stated": "hint", "inferred": "hint"},
}
_ENDINGS: dict[Weight, str] = {
    "tolerated": "; some drivers refuse this",
    "conditional": ", unless an #if branch that is off here mends it",
    "unseen": ", unless text that is not seen mends it",
}


def link_findings(survey: Survey, file: str, branches: Sequence[Unit]) -> list[Diagnostic]:
    """`branches` are the file's builds that take its other `#if` branches."""
    found = list(_unlinked_members(survey, file))
    groups = groups_of(survey, file)
    for group in groups:
        programs = list(group.programs())
        variants: dict[Diagnostic, list[str]] = {}
        for variant, shaders in programs:
            for diagnostic in dict.fromkeys(_Linked(survey, file, group, shaders, groups).findings()):
                variants.setdefault(diagnostic, []).append(variant or "")
        for diagnostic, names in variants.items():
            ending = "" if len(names) == len(programs) else f" (variant {listed(names, 'and')})"
            found.append(diagnostic._replace(message=diagnostic.message + ending))
    in_branches = [one for group in groups for one in _in_branches(survey, file, group, branches)]
    places = {one.span for one in found if one.code == "missing-output"}
    return [*found, *{one.span: one for one in reversed(in_branches) if one.span not in places}.values()]


def _in_branches(survey: Survey, file: str, group: Group, branches: Sequence[Unit]) -> Iterator[Diagnostic]:
    """The inputs that only a branch reads, and that no branch of the stage before has an output for."""
    for _, shaders in group.programs() if branches and len(group.shaders) > 1 else ():
        for unit in branches:
            alike = [one for one in survey.shaders_in(file).shaders if one.stage == unit.config.stage]
            bases = [one for one in alike if set(one.defines) <= set(unit.config.defines)]
            if len(bases) != 1 or not any(one is bases[0] for one in shaders) or unit.config.stage == "vert":
                continue
            base = bases[0]
            others = [one for one in shaders if one is not base]
            chosen = {name for name, _ in (*unit.config.defines, *unit.config.pinned)} - dict(base.defines).keys()
            # With a macro that its partner has never heard of, an inferred pair may not be a pair.
            if group.evidence == "inferred" and not all(any(name in one.tested for one in others) for name in chosen):
                continue
            interface = interface_of(unit)._replace(internals=base.interface.internals)
            linked = _Linked(survey, file, group, [*others, base._replace(interface=interface, memo=new_memo())])
            ending = f" (in a branch that depends on {listed(sorted(chosen), 'and')})"
            for one in linked.unfed_inputs():
                yield one._replace(message=one.message + ending)


def _unlinked_members(survey: Survey, file: str) -> Iterator[Diagnostic]:
    """Those of a listed program that cannot take part; silence would look like a clean link."""
    for files in survey.settings(file).programs:
        for member in files if file in files else ():
            shaders = survey.shaders_in(member).shaders
            problem = None
            if member == file and not all(shader.stage for shader in shaders):
                problem = "this shader is not linked, since its stage is not known; name it by its suffix or settings"
            elif member == file and not shaders:
                problem = "this file is named as part of a program, but has no shader that can be linked"
            elif reason := survey.reader.source(member).problem:
                problem = f"the program of this shader is not linked whole: '{survey.reader.shown(member)}': {reason}"
            if problem:
                yield Diagnostic("invalid-program", "error", problem, Span(file, 0, 0))


class _Linked:
    def __init__(
        self, survey: Survey, file: str, group: Group, shaders: Sequence[Shader], groups: Sequence[Group] = ()
    ) -> None:
        """`groups` are all that the file is part of."""
        self._survey, self._file, self._group = survey, file, group
        self._shaders = {id(shader.interface): shader for shader in shaders}
        self._has_other_feeder = cache(lambda key, stages: rivals.has_other_feeder(survey, self._shaders[key], stages))
        self._outputs_read = cache(lambda key: self._read_elsewhere(self._shaders[key], groups))

    def _shader(self, place: Place) -> Shader:
        return self._shaders[id(place.shader)]

    def _read_elsewhere(self, shader: Shader, groups: Sequence[Group]) -> set[Span]:
        readers = [one for group in groups for one in group.shaders if one.variant == shader.variant]
        near = () if self._group.evidence == "listed" else rivals.neighbours(self._survey, shader)
        others = {id(one.interface): one for one in (*readers, *near) if id(one.interface) not in self._shaders}
        return rivals.outputs_read(self._survey, shader, others.values())

    def findings(self) -> Iterator[Diagnostic]:
        evidence, wants = self._group.evidence, self._survey.settings(self._file).wants
        for fault in link([shader.interface for shader in self._shaders.values()], evidence == "listed"):
            severity = _SEVERITIES[fault.weight].get(evidence)
            # A host's call is told what is wrong with putting two files together; the rest is told in those files.
            is_calls = bool(self._group.mentions) and fault.is_between_shaders and severity != "hint"
            if severity and (is_calls or self._shader(fault.place).file == self._file) and wants(fault.code):
                if not self._is_excused(fault) and (diagnostic := self._diagnostic(fault, severity)):
                    yield diagnostic

    def unfed_inputs(self) -> Iterator[Diagnostic]:
        for fault in link([shader.interface for shader in self._shaders.values()]):
            is_own = self._shader(fault.place).file == self._file
            if is_own and (fault.code, fault.weight) == ("missing-output", "fatal"):
                if not self._is_excused(fault) and (diagnostic := self._diagnostic(fault, "warning")):
                    yield diagnostic

    def _is_excused(self, fault: Fault) -> bool:
        shader, other = self._shader(fault.place), self._shader(fault.other or fault.place)
        if not (shader.interface.is_parsed and other.interface.is_parsed):
            return True  # what was read of it may not be what was meant
        if fault.weight in ("suspect", "hint") and (shader.has_errors or other.has_errors):
            return True  # the statement with the error may be the use that is missing
        if fault.code == "shared-binding" and shader.engine.renumbers_bindings:
            return True
        if fault.code == "unread-output":
            return fault.place.span in self._outputs_read(id(shader.interface))
        is_inferred = self._group.evidence == "inferred"
        if fault.code == "position-never-written" and fault.weight == "suspect":
            return rivals.may_not_draw(self._survey, shader, self._shaders.values(), is_inferred)
        if shader is other or fault.code not in rivals.MISFITS:
            return False
        if is_inferred:
            later = max(shader, other, key=lambda one: PIPELINE.index(one.stage or "frag"))
            return self._has_other_feeder(id(later.interface), PIPELINE)
        # The host may add a stage between the two by another call, or by an argument that we do not follow.
        may_grow = bool(self._group.mentions) and (other.stage, shader.stage) == ("vert", "frag")
        is_varying = fault.code in ("missing-output", "varying-mismatch")
        return may_grow and is_varying and self._has_other_feeder(id(shader.interface), ("tese", "geom"))

    def _diagnostic(self, fault: Fault, severity: Severity) -> Diagnostic | None:
        shader, span = self._shader(fault.place), self._written(fault.place)
        if span is None:
            return None
        other = fault.other and self._written(fault.other)
        related = [Related(other, fault.note)] if other else []
        if shader.file != self._file:
            related.insert(0, Related(span, f"this is {called(shader.interface)}"))
            span = dict(self._group.mentions)[shader.file]
        fix = None
        if fault.missing_line and fault.other:
            fix = adding_output(self._survey.reader, self._shader(fault.other), fault.missing_line)
        message = fault.message + (_ENDINGS.get(fault.weight, "") if severity != "error" else "")
        return Diagnostic(fault.code, severity, message, span, tuple(related), (fix,) if fix else ())

    def _written(self, place: Place) -> Span | None:
        """`None` in an engine's prelude, and where the text rests on a guess about a host's interpolation."""
        shader, span = self._shader(place), place.span
        if span.file not in shader.texts:
            return None
        unsure = shader.region.unsure if shader.region and span.file == shader.file else ()
        return None if any(start <= span.end and span.start <= end for start, end in unsure) else shader.placed(span)
