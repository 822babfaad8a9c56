"""Findings for what depends on a sampled value, and for derivatives that neighbouring fragments may not share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Place
from polyshade.glsl.nodes import Node
from polyshade.glsl.proofs.flow.dependence import Flow, Link
from polyshade.glsl.proofs.flow.effects import Callees, is_lookup
from polyshade.glsl.proofs.flow.reuse import kept
from polyshade.glsl.symbols import Function, Variable
from polyshade.source.cache import derived

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_LONGEST_CHAIN = 8
_VARYING_BUILTINS = ("gl_FragCoord", "gl_PointCoord", "gl_TexCoord", "gl_Color", "gl_SecondaryColor", "gl_FogFragCoord",
                     "gl_BaryCoord", "gl_ClipDistance", "gl_CullDistance", "gl_HelperInvocation", "gl_SampleMaskIn",
                     "gl_SubgroupInvocationID", "gl_LastFrag")  # fmt: skip
_WITHOUT_LEVELS = ("Rect", "Buffer", "MS", "External")

Found = Iterator[tuple[Checked, Finding]]
UnitFindings = dict[Checked, list[Finding]]


@derived
def sample_dependences(unit: Unit) -> UnitFindings:
    return from_roots(unit, _sample_dependences)


@derived
def non_uniform_derivatives(unit: Unit) -> UnitFindings:
    return from_roots(unit, _non_uniform_derivatives)


def from_roots(unit: Unit, find: Callable[[Callees, Checked], Found], given: Hashable = None) -> UnitFindings:
    """Starts at each function that no other calls."""

    def found_from(root: Checked) -> list[tuple[Checked, Finding]]:
        return kept(unit, root, find.__name__, given, lambda callees: list(find(callees, root)))

    called = {unit.body_of(callee) for item in unit.bodies() for callee in item.callees}
    roots = [item for item in unit.bodies() if item.body and item.body.is_sound and item not in called]
    found: dict[tuple[Checked, int, int], Finding] = {}
    for root in roots:
        for item, finding in found_from(root):
            found.setdefault((item, finding.start, finding.end), finding)
    findings = UnitFindings()
    for (item, _, _), finding in found.items():
        findings.setdefault(item, []).append(finding)
    return findings


def chained_finding(code: str, node: Node, problem: str, link: Link) -> Finding:
    chain: list[Link] = []
    step: Link | None = link
    while step:
        chain.append(step)
        step = step.earlier
    chain.reverse()
    names = [step.name for step in chain]
    if len(chain) > _LONGEST_CHAIN:
        half = _LONGEST_CHAIN // 2
        chain, names = chain[:half] + chain[-half:], [*names[:half], "...", *names[-half:]]
    related = tuple(
        (
            Place(step.item.origin, step.node.start, step.node.end),
            f"'{step.name}' depends on '{step.earlier.name}'" if step.earlier else f"it starts with '{step.name}'",
        )
        for step in chain
    )
    return Finding(code, f"{problem} ({' -> '.join(names)})", node.start, node.end, "warning", related)


def _is_sample(source: Variable | Function) -> bool:
    return isinstance(source, Function) and is_lookup(source)


def _sample_dependences(callees: Callees, root: Checked) -> Found:
    flow = Flow(callees, root, _is_sample)
    for node, (item, link) in flow.conditions.items():
        yield item, chained_finding("depends-on-sample", node, "this condition depends on a sampled value", link)
    for call, (item, node, link) in flow.arguments.items():
        if call.function and is_lookup(call.function):
            problem = f"this argument of '{call.function.name}' depends on a sampled value"
            yield item, chained_finding("depends-on-sample", node, problem, link)


def varies_in_primitive(source: Variable | Function) -> bool:
    """Derivatives are taken within one primitive, so a `flat` input is as good as a uniform."""
    if isinstance(source, Function):
        return source.is_builtin and (source.name == "subpassLoad" or "atomic" in source.name.lower())
    if source.name.startswith("gl_"):
        return source.name.startswith(_VARYING_BUILTINS)
    qualifiers = source.block.qualifiers if source.block else source.qualifiers
    if source.kind != "global" or qualifiers.storage not in ("in", "varying"):
        return False
    members = source.type.struct.members if source.type.struct else [source]
    constant = {"flat", "perprimitiveEXT", "perprimitiveNV", "pervertexEXT", "pervertexNV"}
    return any(constant.isdisjoint(qualifiers.words | member.qualifiers.words) for member in members)


def _takes_derivatives(function: Function) -> bool:
    name = function.name
    if name.startswith(("dFd", "fwidth", "textureQueryL")):
        return function.is_builtin and name != "textureQueryLevels"
    if not is_lookup(function) or any(word in name for word in ("Lod", "Grad", "Fetch", "Gather")):
        return False
    return not any(word in function.parameters[0].type.basic for word in _WITHOUT_LEVELS)


def _non_uniform_derivatives(callees: Callees, root: Checked) -> Found:
    for call, (item, link) in Flow(callees, root, varies_in_primitive).guarded.items():
        if call.function and _takes_derivatives(call.function):
            problem = f"'{call.function.name}' takes derivatives, but neighbouring fragments may not all get here"
            yield item, chained_finding("non-uniform-derivative", call, problem, link)
