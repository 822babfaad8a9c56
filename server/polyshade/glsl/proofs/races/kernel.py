"""What running a workgroup shows of a compute, task or mesh shader: races, divergent barriers and overruns."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Place
from polyshade.glsl.nodes import Binary, Node, Symbol
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.flow.reuse import kept
from polyshade.glsl.proofs.flow.storage import uses_workgroup
from polyshade.glsl.proofs.indexes.bounds import Witness
from polyshade.glsl.proofs.interpret.machine import OutOfBudget
from polyshade.glsl.proofs.races.races import Race, Side
from polyshade.glsl.proofs.races.stores import Stores
from polyshade.glsl.proofs.races.workgroup import Divergence, Guesses, Workgroup
from polyshade.glsl.symbols import Variable
from polyshade.source.wording import listed

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_LARGEST = 4096
_RACES_PER_VARIABLE = 4
_VERBS = {"read": "reads", "write": "writes", "atomic read": "atomically reads", "atomic": "atomically changes"}


class Kernel:
    def __init__(self) -> None:
        self.findings: list[tuple[Checked, Finding]] = []
        self.overruns: dict[Binary, Witness] = {}


def kernel_of(unit: Unit) -> Kernel:
    kernel: Kernel = unit.memo.remember("loops.kernel", lambda: _kernel_of(unit))
    return kernel


def _kernel_of(unit: Unit) -> Kernel:
    mains = unit.globals.get("main")
    main = unit.body_of(mains[0]) if isinstance(mains, tuple) and mains else None
    size = [length for length in unit.local_size or () if length]
    if main is None or main.body is None or not main.body.is_sound or len(size) < 3 or not 1 < prod(size) <= _LARGEST:
        return Kernel()
    declarations = [item for _, item in unit.items if not item.body and _initializers(item)]
    given = tuple(size), tuple(declarations)
    return kept(unit, main, "loops.kernel", given, lambda callees: _run(callees, main, size, declarations))


def _initializers(item: Checked) -> list[Binary]:
    found = [part for node in item.nodes for part in node.items if isinstance(part, Binary)]
    return [part for part in found if isinstance(part.left, Symbol) and part.left.variable.value is None]


def _reaches_workgroup(callees: Callees, main: Checked) -> bool:
    pending, seen = [main], {main}
    while pending:
        item = pending.pop()
        if uses_workgroup(item):
            return True
        bodies = {body for callee in item.callees if (body := callees.body(callee))} - seen
        seen |= bodies
        pending += bodies
    return False


def _run(callees: Callees, main: Checked, size: list[int], declarations: list[Checked]) -> Kernel:
    kernel = Kernel()
    if not _reaches_workgroup(callees, main):
        return kernel
    constants: set[str] = set()
    stores = Stores(callees, main)

    def run(guesses: Guesses) -> Workgroup:
        assert main.body
        group = Workgroup(callees, main, size, guesses, stores)
        with suppress(OutOfBudget):
            for initializer in (part for item in declarations for part in _initializers(item)):
                assert isinstance(initializer.left, Symbol)
                variable = initializer.left.variable
                if "constant_id" in variable.qualifiers.layout:
                    constants.add(variable.name)
                elif variable.qualifiers.storage in ("", "const"):
                    group.declare(initializer)
            group.run(main.body.node.items[-1])
        group.synchronise()
        return group

    # A problem much larger than the workgroup; then loops that end soon; then a problem that ends within the group.
    large = run(Guesses(1 << 16, {}, in_guards=True))
    racing, diverging = [large], [large]
    if large.cut_a_guessed_loop:
        racing += [run(Guesses(usual, {}, in_guards=False)) for usual in (2, 2 * size[0])]
    if small := dict.fromkeys(large.guarded - constants, 1):
        diverging.append(run(Guesses(1 << 16, small, in_guards=True)))
    reported: set[Node] = set()
    told = Counter[Variable]()
    for group in racing:
        for race in group.races:
            nodes = {race.earlier[0].node, race.later[0].node}
            if not nodes & reported and told[race.later[0].variable] < _RACES_PER_VARIABLE:
                told[race.later[0].variable] += 1
                kernel.findings.append((race.later[0].item, _race(group, race)))
            reported |= nodes
    for group in diverging:
        causes = set()
        for divergence in group.divergences:
            cause = tuple(divergence.reach.each) if group is not large else divergence.reach
            if divergence.node not in reported and cause not in causes:
                kernel.findings.append((divergence.item, _divergence(group, divergence)))
            reported.add(divergence.node)
            causes.add(cause)
    for node, (value, lane) in large.overruns.items():
        kernel.overruns[node] = Witness(value, (f"{_invocation(large, lane)} runs it",))
    return kernel


def _invocation(group: Workgroup, lane: int) -> str:
    dimensions = 3 if group.size[2] > 1 else 2 if group.size[1] > 1 else 1
    return f"invocation {lane if dimensions == 1 else group.id_of(lane)[:dimensions]}"


def _given(group: Workgroup, assumed: frozenset[str]) -> str:
    guesses = group.guesses
    values = [f"{name} = {guesses.small.get(name, guesses.usual)}" for name in sorted(assumed)]
    return f" (for example with {listed(values, 'and')})" if values else ""


def _race(group: Workgroup, race: Race) -> Finding:
    def deed(side: Side) -> str:
        touch, lane = side
        return f"{_invocation(group, lane)} {_VERBS[touch.access]} {touch.element(lane)}"

    (earlier, _), (later, _) = race
    if earlier is later:
        problem = "at the same time; let one invocation write it, or use an atomic function"
    else:
        problem = "with no barrier() between"
    message = f"{deed(race.later)} and {deed(race.earlier)} {problem}{_given(group, earlier.assumed | later.assumed)}"
    related = ((Place(earlier.item.origin, earlier.node.start, earlier.node.end), f"{deed(race.earlier)} here"),)
    return Finding("shared-memory-race", message, later.node.start, later.node.end, "warning", related)


def _divergence(group: Workgroup, divergence: Divergence) -> Finding:
    each, node = divergence.reach.each, divergence.node
    sides = f"{_invocation(group, each.index(1))} does, {_invocation(group, each.index(0))} does not"
    message = f"only some invocations reach this barrier: {sides}{_given(group, divergence.assumed)}"
    return Finding("divergent-barrier", message, node.start, node.end, "warning")
