"""Checks the names that host code asks shaders for, and the calls that set them. It warns only on evidence."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property

from polyshade.glsl.interface.records import Shape
from polyshade.glsl.types import SCALARS
from polyshade.source.diagnostic import Diagnostic, Fix, Related
from polyshade.source.span import Edit
from polyshade.source.spelling import closest
from polyshade.workspace.builds.slips import is_slip
from polyshade.workspace.programs import host_names
from polyshade.workspace.programs.host_names import Asking, Found, askings, declared_by, followed, found_in, may_hide
from polyshade.workspace.programs.hosts.lookups import Kind, Lookup, Setter
from polyshade.workspace.programs.survey import Survey

_KINDS: dict[Kind, str] = {
    "uniform": "a uniform",
    "attribute": "a vertex input",
    "output": "a fragment output",
    "block": "a block",
    "resource": "anything named",
}
_SUFFIXES = {"float": "f", "double": "d", "int": "i", "uint": "ui", "bool": "i"}


def host_findings(survey: Survey, file: str) -> list[Diagnostic]:
    wants = survey.settings(file).wants
    if not (wants("undeclared-in-shader") or wants("wrong-setter")):
        return []
    return [one for asking in askings(survey, file) for one in _Names(survey, asking).findings()]


class _Names:
    def __init__(self, survey: Survey, asking: Asking) -> None:
        self._survey, self._asking = survey, asking
        self._lookups, self._own = asking.lookups, asking.own
        self._asked = {step for lookup in self._lookups for step in lookup.steps}
        """A name is no slip for one that the code asks for as well."""
        self._is_known = cache(lambda name, kind: any(True for _ in self._declarations(name, kind)))
        self._share_known = cache(self._count_known)
        self._own_names = cache(
            lambda kind: {name for one in self._own for name in declared_by(one, kind)} - self._asked
        )

    def findings(self) -> Iterator[Diagnostic]:
        for lookup in self._lookups:
            name = lookup.steps[0]
            if not name.startswith("gl_"):
                found = self._unknown(lookup, name) or self._unknown_member(lookup)
                yield from [found] if found else filter(None, [self._misfit(lookup, one) for one in lookup.setters])

    def _declarations(self, name: str, kind: Kind) -> Iterator[Found | None]:
        return host_names.declarations(self._survey, self._asking, name, kind)

    def _count_known(self, is_sure: bool) -> float:
        """Of the names that such calls ask for. Where most are known, the shaders that they are for are in sight."""
        names = {(one.steps[0], one.kind) for one in self._lookups if one.is_sure == is_sure}
        return sum(self._is_known(*name) for name in names) / len(names)

    def _slip_for(self, name: str, candidates: Iterable[str]) -> str | None:
        return closest(name, [one for one in candidates if _is_near(name, one)])

    def _unknown(self, lookup: Lookup, name: str) -> Diagnostic | None:
        kind = lookup.kind
        if found_in(self._own, name, kind) or any(may_hide(shader, name) for shader in self._own):
            return None
        if not lookup.is_sure and self._share_known(False) < 1 / 2:
            return None
        if meant := self._slip_for(name, self._own_names(kind)):
            return _undeclared(lookup, name, "the shaders here do not declare", meant, found_in(self._own, meant, kind))
        if self._is_known(name, kind):
            return None
        meant = self._slip_for(name, self._project_names)
        if meant and self._is_known(meant, kind):
            there = list(filter(None, [next(self._declarations(meant, kind))]))
            return _undeclared(lookup, name, "no shader of the project declares", meant, there)
        if self._sees_its_shaders(lookup) and not lookup.is_optional() and not self._makes_up_names:
            meant = closest(name, self._own_names(kind))
            return _undeclared(lookup, name, "no shader of the project declares", meant, [])
        return None

    def _sees_its_shaders(self, lookup: Lookup) -> bool:
        stages = {shader.stage for shader in self._own}
        is_whole = all(shader.interface.has_all_code for shader in self._own)
        if is_whole and lookup.is_sure and ("comp" in stages or {"vert", "frag"} <= stages):
            return True
        return not self._asking.are_keys and self._share_known(lookup.is_sure) >= 2 / 3

    @cached_property
    def _project_names(self) -> Collection[str]:
        return host_names.names_across_project(self._survey) - self._asked

    @cached_property
    def _makes_up_names(self) -> bool:
        return host_names.makes_up_names(self._survey)

    def _unknown_member(self, lookup: Lookup) -> Diagnostic | None:
        name, *members = lookup.steps
        first = None
        for found in self._declarations(name, lookup.kind) if members else ():
            owner, lacking = followed(found.declared, members) if found else (None, None)
            if found is None or owner is None or lacking is None or may_hide(found.shader, lacking):
                return None
            first = first or (found._replace(declared=owner), lacking)
        if first is None or lookup.is_optional():
            return None
        found, lacking = first
        meant = closest(lacking, [member.name for member in found.declared.type.members])
        return _with_guess(lookup, lacking, f"{found.declared.type.name} has no member '{lacking}'", meant, [found])

    def _misfit(self, lookup: Lookup, setter: Setter) -> Diagnostic | None:
        name, *members = lookup.steps
        misfits = []
        for found in self._declarations(name, lookup.kind):
            declared, lacking = followed(found.declared, members) if found else (None, None)
            if found is None or declared is None or (lacking is None and _takes(declared.type, setter)):
                return None
            misfits += [] if lacking else [found._replace(declared=declared)]
        if not misfits:
            return None
        shape = misfits[0].declared.type
        message = f"{setter.callee} cannot set '{lookup.path}', which is {shape}"
        if setter.basic and (form := _form_for(shape)):
            message += f"; that takes the form '{form}'"
        return Diagnostic("wrong-setter", "warning", message, setter.span, _related(misfits))


def _is_near(name: str, meant: str) -> bool:
    return is_slip(name, meant) or name.lower().replace("_", "") == meant.lower().replace("_", "")


def _takes(shape: Shape, setter: Setter) -> bool:
    if not shape.is_known or shape.members:
        return True
    if shape.basic not in SCALARS:  # a sampler or an image, set to its unit
        return setter.basic in ("int", None) and (setter.size, setter.columns) == (1, 0)
    is_same_kind = setter.basic in (None, shape.basic) or (shape.basic == "bool" and setter.basic != "double")
    return is_same_kind and (setter.size, setter.columns) == (shape.size, shape.columns)


def _form_for(shape: Shape) -> str | None:
    suffix = _SUFFIXES.get(shape.basic) if shape.basic in SCALARS else "i"
    if suffix and shape.columns:
        return f"Matrix{shape.columns}{f'x{shape.size}' * (shape.size != shape.columns)}{suffix}v"
    return suffix and f"{shape.size}{suffix}"


def _related(found: Sequence[Found]) -> tuple[Related, ...]:
    written = [one for one in found if one.declared.span.file in one.shader.texts]
    return tuple(
        Related(one.shader.placed(one.declared.span), f"'{one.declared.name}' is declared here") for one in written[:1]
    )


def _undeclared(lookup: Lookup, name: str, opening: str, meant: str | None, there: Sequence[Found]) -> Diagnostic:
    return _with_guess(lookup, name, f"{opening} {_KINDS[lookup.kind]} '{name}'", meant, there)


def _with_guess(lookup: Lookup, name: str, message: str, meant: str | None, there: Sequence[Found]) -> Diagnostic:
    span = lookup.span_of(name)
    fixes = (Fix(f"Change to '{meant}'", (Edit(span, meant),)),) if meant else ()
    message += f"; did you mean '{meant}'?" if meant else ""
    return Diagnostic("undeclared-in-shader", "warning", message, span, _related(there), fixes)
