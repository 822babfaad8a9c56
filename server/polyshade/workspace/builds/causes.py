"""Many errors with one cause become one finding, which names the setting."""

from __future__ import annotations

from polyshade.source.diagnostic import Related
from polyshade.source.wording import counted
from polyshade.workspace.builds.build import Fault, Trial
from polyshade.workspace.builds.running import Run, Runner
from polyshade.workspace.builds.signs import signs_of
from polyshade.workspace.builds.unknowns import DEFINE_IT, NAME_THE_FOLDER, is_capitals

_FEWEST_FOR_A_MACRO = 3


def by_cause(first: Run, runner: Runner) -> tuple[Run, list[Trial]]:
    """With the other builds that it took to find a cause."""
    others: list[Trial] = []
    if any(one.options or signs_of(one.file, one.text).tested for one in first.trial.build.includes.texts):
        from polyshade.workspace.builds.branches.missing_macros import reconsidered

        first, others = reconsidered(first, runner)
    groups: dict[object, list[Fault]] = {}
    for fault in first.trial.faults:
        groups.setdefault(_cause(fault), []).append(fault)
    faults = [fault for group in groups.values() for fault in _joined(group)]
    return first._replace(trial=first.trial._replace(faults=faults)), others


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
