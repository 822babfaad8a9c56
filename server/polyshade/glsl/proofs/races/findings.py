"""Words the faults of a kernel, and offers the barrier that mends a race."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Place, Replacement
from polyshade.glsl.nodes import Binary, Node
from polyshade.glsl.proofs.flow.storage import is_shared, root_of
from polyshade.glsl.proofs.indexes import overruns
from polyshade.glsl.proofs.indexes.bounds import Witness
from polyshade.glsl.proofs.kernels.trace import Access, Index, Run, Site, Statement, Trace
from polyshade.glsl.proofs.races.obligations import Prover
from polyshade.glsl.proofs.races.pairs import Pair
from polyshade.glsl.proofs.races.survey import place_of
from polyshade.glsl.proofs.races.watching import Deed, Fault
from polyshade.source.wording import listed

Record = Callable[[Run, Node | None], Trace]
"""Given a statement too, it puts a barrier before that."""

_FAULTS_PER_VARIABLE = 4
_FIXED_RACES = 3
_PLACES_TRIED = 3
_EXAMPLES = 5


def worth_telling(faults: Sequence[Fault]) -> list[Fault]:
    """One for each place, without those that only follow from another."""
    kept: dict[tuple[str, Site], Fault] = {}
    told, places = Counter[object](), set()
    for fault in faults:
        event, place = fault.deed.event, place_of(fault)
        if (fault.kind, event.site) in kept or place in places or _is_explained(fault, faults):
            continue
        variable = event.memory if isinstance(event, Access) else root_of(event.site.node)
        told[fault.kind, variable] += 1
        if variable and told[fault.kind, variable] > (1 if fault.kind == "unwritten" else _FAULTS_PER_VARIABLE):
            continue
        kept[fault.kind, event.site] = fault
        places.add(place)
    return list(kept.values())


def _is_explained(fault: Fault, faults: Sequence[Fault]) -> bool:
    """A read finds no value if it races with the write, or if its index is out of range."""
    item, node = site = fault.deed.event.site
    return fault.kind == "unwritten" and any(
        (other.kind == "race" and site in place_of(other)[1])
        or (
            other.kind == "overrun"
            and other.deed.event.site.item is item
            and other.deed.event.site.node.start == node.start
        )
        for other in faults
    )


def findings_of(faults: Sequence[Fault], record: Record) -> Iterator[tuple[Checked, Finding]]:
    races = 0
    for fault in faults:
        item, node = fault.deed.event.site
        if fault.kind == "race":
            races += 1
            yield item, _race(fault)._replace(fixes=_barrier_fix(fault, record) if races <= _FIXED_RACES else ())
        elif fault.kind == "overrun":
            assert isinstance(node, Binary)
            yield item, overruns.finding(item, node, witness_of(fault))
        else:
            yield item, (_divergence if fault.kind == "divergence" else _unwritten)(fault)


def witness_of(fault: Fault) -> Witness:
    event = fault.deed.event
    assert isinstance(event, Index)
    when = f"{_invocation(fault, fault.deed)} runs it{_given(fault)}"
    return Witness(fault.deed.address[0], (when,), length=event.length)


def _invocation(fault: Fault, deed: Deed) -> str:
    size = fault.run.size
    dimensions = 3 if size[2] > 1 else 2 if size[1] > 1 else 1
    return f"invocation {deed.lane if dimensions == 1 else fault.run.id_of(deed.lane)[:dimensions]}"


def _given(fault: Fault) -> str:
    return f" (for example with {listed(fault.given[:_EXAMPLES], 'and')})" if fault.given else ""


def _deed(fault: Fault, deed: Deed) -> str:
    access = deed.event
    assert isinstance(access, Access)
    verb = f"{access.kind}s" if access.kind != "atomic" else f"atomically {'changes' if access.writes else 'reads'}"
    return f"{_invocation(fault, deed)} {verb} {access.spelling.format(*deed.address)}"


def _place(site: Site) -> Place:
    return Place(site.item.origin, site.node.start, site.node.end)


def _race(fault: Fault) -> Finding:
    later, earlier = fault.deed, fault.other
    assert earlier and isinstance(later.event, Access)
    if earlier.event is later.event and earlier.trips == later.trips:
        problem = "at the same time; let one invocation write it, or use an atomic function"
    else:
        problem = "with no barrier() between"
    message = f"{_deed(fault, later)} and {_deed(fault, earlier)} {problem}{_given(fault)}"
    related = ((_place(earlier.event.site), f"{_deed(fault, earlier)} here"),)
    code, node = "shared-memory-race" if is_shared(later.event.memory) else "buffer-race", later.event.site.node
    return Finding(code, message, node.start, node.end, "warning", related)


def _divergence(fault: Fault) -> Finding:
    assert fault.other
    node = fault.deed.event.site.node
    sides = f"{_invocation(fault, fault.deed)} does, {_invocation(fault, fault.other)} does not"
    message = f"only some invocations reach this barrier: {sides}{_given(fault)}"
    return Finding("divergent-barrier", message, node.start, node.end, "warning")


def _unwritten(fault: Fault) -> Finding:
    access, node = fault.deed.event, fault.deed.event.site.node
    assert isinstance(access, Access)
    message = f"{_deed(fault, fault.deed)}, which nothing has written{_given(fault)}"
    declared = access.memory.place
    related = ((declared, f"'{access.memory.name}' starts with no value"),) if declared else ()
    return Finding("uninitialized-shared-memory", message, node.start, node.end, "warning", related)


def _chain(statement: Statement | None) -> list[Site]:
    """Outermost first."""
    return [*_chain(statement.outer), statement.site] if statement else []


def _barrier_fix(fault: Fault, record: Record) -> tuple[Replacement, ...]:
    """Before the later access, where it is proven that all reach it and that it parts the two."""
    later, earlier = fault.deed.event, fault.other and fault.other.event
    assert isinstance(later, Access) and isinstance(earlier, Access)
    around, common = _chain(later.statement), _chain(earlier.statement)
    candidates = [each for each in around if each not in common] + [each for each in reversed(around) if each in common]
    sites = place_of(fault)[1]

    def is_the_race(pair: Pair) -> bool:
        return {pair.earlier.access.site, pair.later.access.site} == sites

    for item, node in [each for each in candidates if each.item is later.site.item][:_PLACES_TRIED]:
        prover = Prover(record(fault.run, node))
        diverges = any(each.event.site.node is node for each in prover.open_barriers())
        if (
            prover.trace.is_complete
            and not diverges
            and prover.open_pairs([later.memory], is_the_race, most=1) == ([], True)
        ):
            fence = "Image" if later.function.startswith("image") else "Buffer"
            calls = ["barrier();"] if is_shared(later.memory) else [f"memoryBarrier{fence}();", "barrier();"]
            before = item.text[item.text.rfind("\n", 0, node.start) + 1 : node.start]
            gap = " " if before.strip() else ("\r\n" if "\r\n" in item.text else "\n") + before
            text = "".join(call + gap for call in calls)
            return (Replacement("Add a barrier() before this statement", node.start, node.start, text),)
    return ()
