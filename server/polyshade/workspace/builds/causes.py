"""Many errors with one cause become one finding, which names the setting."""

from __future__ import annotations

import os

from polyshade.source.diagnostic import Diagnostic, Related
from polyshade.source.span import Span
from polyshade.source.wording import counted
from polyshade.workspace.builds.build import Fault, Hole, Trial
from polyshade.workspace.builds.host_order import DESCRIBE_IT
from polyshade.workspace.builds.running import Run, Runner
from polyshade.workspace.builds.signs import signs_of
from polyshade.workspace.builds.unknowns import DEFINE_IT, NAME_THE_FOLDER, is_capitals

_INCLUDING = frozenset({"GL_GOOGLE_include_directive", "GL_ARB_shading_language_include"})
_FEWEST_FOR_A_MACRO = 3
_FEWEST_IN_AN_AVALANCHE = 20
_FEWEST_IN_ANOTHER_LANGUAGE = 2


def by_cause(first: Run, runner: Runner) -> tuple[Run, list[Trial]]:
    """With the other builds that it took to find a cause."""
    others: list[Trial] = []
    if any(one.options or signs_of(one.file, one.text).tested for one in first.trial.build.includes.texts):
        from polyshade.workspace.builds.branches.missing_macros import reconsidered

        first, others = reconsidered(first, runner)
    first = _with_headers_once(first, runner)
    if foreign := _in_a_language_of_its_own(first.trial):
        return first._replace(trial=foreign), []
    groups: dict[object, list[Fault]] = {}
    for fault in _without_avalanche(first.trial):
        groups.setdefault(_cause(fault), []).append(fault)
    faults = [fault for group in groups.values() for fault in _joined(group)]
    return first._replace(trial=first.trial._replace(faults=faults)), others


def _with_headers_once(run: Run, runner: Runner) -> Run:
    """OpenGL has no `#include` of its own, and many of the hosts that give it one paste each header only once."""
    build, expansion = run.trial.build, run.unit.expansion
    if not build.target_is_guessed or build.config.target != "opengl" or _INCLUDING & run.unit.dialect.extensions:
        return run
    clashes = [one.diagnostic for one in run.trial.faults if one.diagnostic.code == "redeclaration"]
    twice = {one.span.file for one in clashes if any(note.span == one.span for note in one.related)} - {build.file}
    if not twice:
        return run
    warnings, seen = [], set()
    for include in expansion.includes:
        if include.file in twice and include.file in seen:
            twice.remove(include.file)
            build.includes.pasted_once.add(include.file)
            message = (
                f"'{include.name}' is included a second time and has no guard, "
                "so this compiles only if the host pastes each header once"
            )
            warnings.append(Fault(Diagnostic("redeclaration", "warning", message, include.span)))
        seen.add(include.file)
    run = runner.run(build)
    return run._replace(trial=run.trial._replace(faults=[*warnings[:1], *run.trial.faults]))


def _in_a_language_of_its_own(trial: Trial) -> Trial | None:
    """A text with lines of the host's and several syntax errors has more of the host's syntax than we can tell."""
    build = trial.build
    errors = [one.diagnostic for one in trial.faults if one.diagnostic.code == "syntax-error"]
    with_gaps = {one.file for one in build.includes.texts if any(not gap.name for gap in one.gaps)}
    files = {one.span.file for one in errors} & with_gaps
    errors = [one for one in errors if one.span.file in files]
    if len(errors) < _FEWEST_IN_ANOTHER_LANGUAGE or build.section.engine.name or build.is_stated:
        return None
    reason = "it has lines that are no GLSL, so its host seems to have a syntax of its own"
    message = f"{errors[0].message}. This shader was not checked: {reason}; {DESCRIBE_IT}"
    warning = errors[0]._replace(severity="warning", message=message, fixes=())
    texts = [one for one in build.includes.texts if one.file in {build.file, *files}]
    holes = [Hole(Span(one.file, 0, len(one.text)), reason, DESCRIBE_IT) for one in texts]
    return trial._replace(build=build._replace(is_given_up=True), faults=[Fault(warning)], holes=holes)


def _without_avalanche(trial: Trial) -> list[Fault]:
    """Several headers are seldom full of errors at once; more likely the shader has not prepared for them."""
    own = trial.build.file
    errors = [one for one in trial.faults if one.diagnostic.severity == "error" and one.diagnostic.span.file != own]
    headers = {one.diagnostic.span.file for one in errors}
    if len(errors) < _FEWEST_IN_AN_AVALANCHE or len(headers) < 2:
        return trial.faults
    first = errors[0].diagnostic
    message = (
        f"{first.message}. {counted(len(errors) - 1, 'more error')} follow in {counted(len(headers), 'header')}, so "
        f"{os.path.basename(own)} may lack an '#include' before them, or the settings a macro under 'defines'"
    )
    rest = set(errors)
    return [Fault(first._replace(message=message)), *[one for one in trial.faults if one not in rest]]


def _cause(fault: Fault) -> object:
    diagnostic, name = fault.diagnostic, fault.evidence.name
    if diagnostic.code == "include-not-found" and name:
        return diagnostic.code, diagnostic.span.file
    return name if diagnostic.code == "unknown-name" and is_capitals(name) and not diagnostic.fixes else None


def _joined(group: list[Fault]) -> list[Fault]:
    first, *rest = (fault.diagnostic for fault in group)
    if _cause(group[0]) is None:
        return group
    if first.code == "include-not-found":
        more = f", nor {counted(len(rest), 'more header')}" if rest else ""
        message = f"{first.message}{more}; {NAME_THE_FOLDER}"
    else:
        more = f", here and in {counted(len(rest), 'more place')}; if your build defines it, {DEFINE_IT}"
        message = first.message + more if len(group) >= _FEWEST_FOR_A_MACRO else ""
    if not message:
        return group
    related = (*first.related, *[Related(one.span, one.message) for one in rest])
    return [group[0]._replace(diagnostic=first._replace(message=message, related=related))]
