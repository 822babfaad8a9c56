"""Tells the proof rules whether a function has anything to prove. Most have not, and `glsl/proofs` stays unloaded."""

from collections.abc import Sequence

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Binary, Loop
from polyshade.glsl.rules._rule import RuleSettings
from polyshade.glsl.unit import Unit


def open_indexes(item: Checked, only_suspects: bool = False) -> Sequence[Binary]:
    if not (item.body and item.body.dynamic_indexes):
        return ()
    from polyshade.glsl.proofs.indexes.open_indexes import open_questions

    found = open_questions(item)
    return [node for node in found.indexes if not only_suspects or node in found.suspects]


def unusual_loops(item: Checked) -> Sequence[Loop]:
    if not (item.body and item.body.loops):
        return ()
    from polyshade.glsl.proofs.loops import ordinary

    return ordinary.unusual_loops(item)


def kernel_findings(unit: Unit, settings: RuleSettings, code: str) -> Sequence[tuple[Checked, Finding]]:
    from polyshade.glsl.proofs.races.kernel import kernel_of

    kernel = kernel_of(unit, settings.pipelines)
    return [(item, finding) for item, finding in kernel.findings if finding.code == code] if kernel else ()


def kernel_hints(unit: Unit, settings: RuleSettings, code: str) -> Sequence[tuple[Checked, Finding]]:
    from polyshade.glsl.proofs.races.hints import hints
    from polyshade.glsl.proofs.races.kernel import kernel_of

    kernel = kernel_of(unit, settings.pipelines)
    return [(item, hint) for item, hint in hints(unit, kernel.costs) if hint.code == code] if kernel else ()
